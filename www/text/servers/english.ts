// The words about several servers: the Servers view, its sentences, and the lines under a replica's replies.

import { html } from 'lit';
import { number, type Part, seconds } from '../wording';

const counted = (count: number, word: string): string => `${number(count)} ${word}${count === 1 ? '' : 's'}`;

export const serversInEnglish = {
  empty: {
    title: 'There is one server so far',
    advice: html`A replica keeps a copy of it. An independent server knows nothing of it.`,
  },
  addReplica: 'Add a replica',
  addServer: 'Add a server',
  shown: 'Server that is shown',
  server: (port: number) => `Server ${port}`,
  roles: { primary: 'primary', replica: 'replica', alone: 'independent', down: 'down' },
  offset: (offset: number) => `offset ${number(offset)}`,
  behind: (bytes: number) => `${counted(bytes, 'byte')} behind`,
  connecting: (port: number) => `cannot reach ${port}`,
  syncing: 'waits for the data',
  snapshotIn: (left: number) => `snapshot in ${number(left)} s`,
  noKeys: 'no keys',
  moreKeys: (count: number) => `${number(count)} more`,
  moreDiffer: 'more keys differ',
  absent: 'missing',
  overdue: 'expired, hidden',
  differs: 'differs between servers',

  link: (one: number, other: number) => `Link between ${one} and ${other}`,
  delayOf: (one: number, other: number) => `Delay between ${one} and ${other}`,
  delay: (millis: number): string => (millis === 0 ? 'no delay' : `${seconds(millis)} s delay`),
  onTheirWay: 'Writes on their way',
  moreWrites: (count: number) => `${number(count)} more`,
  cut: 'Cut',
  heal: 'Heal',

  actionsOf: (port: number) => `More for server ${port}`,
  actions: {
    promote: ['Promote', 'It becomes the primary, and the other replicas follow it.'],
    start: ['Start', 'It comes back with what is on its disk.'],
    shutdown: ['Shut down', 'It stops in good order, and saves if it has save points.'],
    kill: ['Kill', 'It stops at once, and saves nothing.'],
    powerCut: ['Cut the power', 'It stops at once, and loses what was not synced to its disk.'],
    addReplica: ['Add a replica', 'A new server follows this one, and starts in sync.'],
    remove: ['Remove', 'It is gone, with its disk.'],
  },
  follow: 'Make it a replica of',
  moveHere: 'Move a client here',
  lost: (count: number) => `${counted(count, 'acknowledged write')} lost`,
  acknowledgedBy: (port: number) => `acknowledged by ${port}`,

  /** For the timeline and lists of steps. */
  steps: {
    add: (port: number) => `Server ${port} is added`,
    addReplica: (port: number, primary: number) => `${port} is added as a replica of ${primary}`,
    removeServer: (port: number) => `Server ${port} is removed`,
    shutdown: (port: number) => `${port} is shut down`,
    kill: (port: number) => `${port} is killed`,
    powerCut: (port: number) => `${port} loses power`,
    start: (port: number) => `${port} is started`,
    promote: (port: number) => `${port} is promoted`,
    slow: (one: number, other: number, millis: number) => `The link ${one}–${other} takes ${seconds(millis)} s`,
    cut: (one: number, other: number) => `The link ${one}–${other} is cut`,
    heal: (one: number, other: number) => `The link ${one}–${other} is healed`,
    hold: (one: number, other: number) => `The link ${one}–${other} holds its writes`,
    deliver: (from: number, to: number) => `A write from ${from} reaches ${to}`,
    configure: (port: number) => `${port} gets its settings`,
  },
  captions: {
    welcome: 'Each terminal is a client of one of these servers. Its prompt says which.',
    on: (port: number, sentence: Part) => html`On ${port}: ${sentence}`,
    after: (step: string, sequel: Part) => html`${step}. ${sequel}`,
    sequels: {
      add: 'It knows nothing of the others.',
      addReplica: 'It has a copy of the data, and gets each write from now on.',
      stop: 'Nothing takes its place by itself.',
      slow: 'The primary answers its clients without waiting for it.',
      cut: 'Neither server is told, and writes wait on their way.',
      promote: 'It takes writes now.',
    },
    isBehind: (port: number) => `${port} has yet to get some writes, so a read from it may be stale.`,
    onItsWay: 'The write is acknowledged, but has not reached every replica.',
    moved: (who: Part, port: number) => html`${who} has turned to ${port}.`,
    follows: (port: number, primary: number) => `${port} now follows ${primary}, and asks for its data.`,
    promoted: (port: number) => `${port} follows nobody now, and takes writes.`,
    fullSync: (port: number, before: number, after: number) =>
      `${port} loaded its primary’s snapshot. It had ${counted(before, 'key')}, and now has ${number(after)}.`,
    partialSync: (port: number) => `${port} goes on from its offset, and needs no snapshot.`,
    linkLost: (port: number) => `${port} has lost the connection to its primary.`,
    waits: (who: Part) => html`${who} waits for replicas to acknowledge. Other clients carry on.`,
    waitEnded: (who: Part, count: number, wanted: number) =>
      html`${who}’s wait is over: ${number(count)} of ${counted(wanted, 'replica')} acknowledged.`,
    unheardHere: 'Nobody listens on this server. The message also goes to replicas, whose subscribers are not counted.',
  },
  causes: {
    readOnlyReplica: (port: number) =>
      html`This server is a replica. To write, type <code>connect 127.0.0.1 ${port}</code>.`,
    tooFewReplicas: (good: number, needed: number) =>
      `Replicas in touch: ${number(good)}. min-replicas-to-write asks for ${number(needed)}.`,
    primaryDown: 'This replica has lost its primary, and replica-serve-stale-data is off.',
    overdueOnReplica: (key: Part) => html`${key} has expired. A replica hides it until the primary’s DEL arrives.`,
    tooFewAcknowledged: 'The wait ended before enough replicas had the writes. Nothing is undone.',
  },
  example: {
    title: 'A lock lost in a failover',
    intro: 'A primary answers before its replica has the write. Then the replica takes over.',
    moral: 'Both clients were told OK. A failover can lose any write that was still on its way.',
    task: html`Heal the link, and make 6379 a replica of 6380. Whose lock is left after five seconds?`,
  },
};

export type ServerWords = typeof serversInEnglish;
