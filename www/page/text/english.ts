// Every sentence of the interface. The other languages must have this shape, and the compiler holds them to it.

import { html } from 'lit';
import { englishCauses } from './causes';
import { englishKeep } from './keep';
import { englishEmbed } from './embed';
import { englishKeys } from './keys';
import type { NoticeWords } from './notices';
import { englishRace } from './race';
import { englishRealRedis } from './real-redis';
import { englishSettings } from './settings';
import { englishDebugger } from './debugger';
import { englishMessages } from './messages';
import { englishWorkbench } from './scripts';
import { englishSimulated } from './simulated';
import { englishQueue } from './transactions';
import { englishTime, englishTimeNotices } from './time';
import { counted, number, type Part } from './wording';

type Verdict = [title: string, detail: Part];

const verdict = (title: string, detail: Part): Verdict => [title, detail];

const notices: NoticeWords = {
  ...englishTimeNotices,
  disconnected: () => 'Disconnected.',
  closedByServer: () => 'The server closed the connection.',
  reconnected: () => 'Connected afresh.',
  interrupted: () => 'Ctrl-C: left, and connected afresh.',
  linesDropped: ({ count }) => `${counted(count, 'waiting line')} will not run.`,
  outputSkipped: ({ count }) => `Skipped ${counted(count, 'line')} without a prompt, as copied output.`,
  commandSkipped: ({ line, more }) =>
    `Line ${number(line)} looks like a command, but did not run: it lacks a prompt such as the others have.` +
    (more > 0 ? ` The same goes for ${counted(more, 'later line')}.` : ''),
  pasteTooLarge: ({ limitBytes }) =>
    `Nothing ran: a terminal takes ${counted(limitBytes, 'byte')} at a time. Up brings the text back.`,
  tooManyRepeats: ({ limit }) => `A command can be repeated ${counted(limit, 'time')} at most.`,
  unknownFile: ({ name }) => `There is no file ${name}. Add it in the Scripts view.`,
  unknownOption: ({ option }) => `redis-cli’s option ${option} does not work here. Try --eval FILE key , arg.`,
  unknownHelpTopic: ({ topic }) => `There is no help on ${topic}. Type HELP for the topics.`,
};

export const english = {
  number,
  time: englishTime,
  keep: englishKeep,
  realRedis: englishRealRedis,
  earlier: (count: number) => `${number(count)} earlier, not shown`,
  page: {
    tagline: 'A Redis you can watch',
    language: 'Language',
    badRepeat: 'A simulated client acts 1,000 times a second at most, and repeats up to 10,000 bytes.',
    dismiss: 'Dismiss',
    noWasm: {
      title: 'Resplay cannot start here',
      advice: html`Its Redis runs as WebAssembly, which this browser or this site’s security policy does not allow. Try
        a current browser. If the site is yours, add <code>'wasm-unsafe-eval'</code> to <code>script-src</code>.`,
    },
    crashed: 'The engine has stopped because of a fault in Resplay. Copy what you want to keep, then reload the page.',
    badClientName:
      'That name will not do. Use a short one that no other client has: a letter or digit, then those, _, - or a dot.',
    unreadableBranch: 'This branch is damaged, so it was not opened.',
    takenFileName: 'Another file already has that name.',
  },
  causes: englishCauses,
  settings: englishSettings,
  terminal: {
    clients: 'Clients',
    add: 'Add a client',
    full: (most: number) => `There is room for ${most} clients`,
    input: (name: string) => `Command for ${name}`,
    output: (name: string) => `Output of ${name}`,
    rename: (name: string) => `Rename ${name}`,
    disconnect: (name: string) => `Disconnect ${name}`,
    reconnect: (name: string) => `Reconnect ${name}`,
    remove: (name: string) => `Remove ${name}`,
    interrupt: 'Stop waiting, and start again on a new connection',
    openQuote: 'open quote · Shift+Enter adds a line',
    pending: (lines: number) => `${counted(lines, 'line')} to go`,
    omitted: (characters: number) => `… and ${counted(characters, 'more character')}, not shown`,
    status: {
      disconnected: 'disconnected',
      running: 'running',
      blocked: 'blocked',
      waiting: 'waiting',
      queueing: 'in MULTI',
      subscribed: 'subscribed',
      watching: 'watching',
    },
    placeholder: {
      idle: 'type a command, or HELP',
      disconnected: 'a command reconnects',
      running: 'script running',
      blocked: 'waiting for a reply',
      waiting: 'waiting for the server',
      queueing: 'a command, EXEC or DISCARD',
      subscribed: 'listening',
      watching: 'a command, or MULTI',
    },
  },
  notices,
  keys: englishKeys,
  race: englishRace,
  stage: {
    title: 'What the server is doing',
    views: 'Views',
    topics: {
      keys: 'Keys',
      pubsub: 'Pub/Sub',
      lines: 'Queues',
      transactions: 'Transactions',
      scripts: 'Scripts',
      race: 'Races',
    },
  },
  pubsub: {
    empty: {
      title: 'Nobody is listening yet',
      advice: html`Press Play, or type <code>SUBSCRIBE news</code> in one terminal and
        <code>PUBLISH news hello</code> in another.`,
    },
    columns: { publishers: 'Publishers', topics: 'Channels and patterns', subscribers: 'Subscribers' },
    kinds: { channel: 'channel', pattern: 'pattern', shard: 'shard channel' },
    sent: (count: number) => `${number(count)} sent`,
    received: (count: number) => (count > 0 ? `${number(count)} received` : 'none yet'),
    stoodFor: (token: string, matched: string) => `${token} matched “${matched}”`,
    unheard: 'nobody listens',
    more: (shown: number) => `Only ${shown} are drawn. PUBSUB CHANNELS lists every channel.`,
  },
  messages: englishMessages,
  simulated: englishSimulated,
  queue: englishQueue,
  workbench: englishWorkbench,
  debugger: englishDebugger,
  lines: {
    empty: {
      title: 'Nobody is waiting for a key',
      advice: html`Type <code>BLPOP jobs 0</code> in two terminals, then <code>RPUSH jobs resize</code> in a third.`,
    },
    pushed: 'pushed',
    served: 'served',
    waiting: (count: number) => `${count} waiting`,
    nobodyLeft: 'nobody left',
    place: (place: number) => (place === 1 ? 'next' : `no. ${place}`),
    noTimeout: 'no timeout',
    secondsLeft: (seconds: number) => `${number(seconds)} s left`,
    more: (shown: number) => `Only ${shown} keys are drawn.`,
  },
  transactions: {
    empty: {
      title: 'No transaction yet',
      advice: html`Type <code>WATCH seats</code>, <code>MULTI</code> and a few commands. Change the key from another
        terminal, then <code>EXEC</code>.`,
    },
    watched: 'Watched keys',
    queue: 'Queue',
    forecast: 'If EXEC came now',
    ending: 'How it ended',
    noWatch: 'None',
    unchanged: 'unchanged',
    lapses: { expired: 'expired', evicted: 'evicted', fieldExpired: 'a field expired' },
    brokenBy: (who: Part, command: Part) => html`broken by ${who} with ${command}`,
    moreWatches: 'and more',
    beforeMulti: 'MULTI opens the queue',
    emptyQueue: 'Empty',
    refusedCommand: 'refused',
    running: 'EXEC is running.',
    willRun: 'The whole queue would run, with no other client in between.',
    needsMulti: 'It would be an error: MULTI comes first.',
    willBeRefused: 'Nothing would run: Redis would refuse EXEC itself.',
    willAbort: 'Nothing would run: a command was refused.',
    willBeNil: 'Nothing would run: a watched key has changed.',
    executed: (commands: number, errors: number) =>
      verdict(
        `${counted(commands, 'command')} ran`,
        errors > 0 ? `${number(errors)} failed. Nothing was undone.` : 'No other client came in between.',
      ),
    discarded: verdict('Discarded', 'Nothing ran.'),
    aborted: verdict('EXECABORT', 'A command was refused, so nothing ran.'),
    refused: verdict('EXECABORT', 'Redis refused EXEC itself, so nothing ran.'),
    watchBroken: verdict('EXEC answered nil', 'A watched key had changed, so nothing ran.'),
  },
  scripts: {
    empty: {
      title: 'No script has run yet',
      advice: html`Type <code>EVAL "return 1 + 1" 0</code>, or run a file from the editor.`,
    },
    title: (who: Part) => html`${who}’s script`,
    meter: 'Instruction budget',
    used: (used: number, budget: number | undefined) =>
      budget ? `${counted(used, 'instruction')} · budget\u00a0${number(budget)}` : counted(used, 'instruction'),
    phases: { underBudget: 'under budget', busy: 'BUSY', parked: 'parked, still BUSY' },
    othersWait: 'others wait',
    othersBusy: 'others get BUSY',
    noBudget: 'lua-time-limit is 0, so others wait for as long as it runs.',
    killable: (kill: Part) => verdict('Can be killed.', html`It has not written, so ${kill} ends it once it is BUSY.`),
    neverBusy: (kill: Part) => verdict('Cannot be killed.', html`It will never be BUSY, so ${kill} would only wait.`),
    unkillable: verdict('Cannot be killed.', html`It has written. Only <code>SHUTDOWN NOSAVE</code> can cut it short.`),
    others: { waiting: 'is waiting', refusedBusy: 'got BUSY', killRefused: 'got UNKILLABLE', quiet: 'is not waiting' },
    returned: 'Finished.',
    failed: 'Ended with an error.',
    stopped: 'Stopped at the ceiling.',
    killed: (name: string) => `Killed by ${name}.`,
    restart: {
      title: 'The server restarted',
      before: 'Keys before',
      after: 'Keys now',
      lost: 'Changes lost',
      detail: 'It has only what had been saved. Connections, subscriptions, settings and cached scripts are gone.',
    },
  },
  files: {
    title: 'Files',
    none: 'No script files',
    add: 'New file',
    editor: (name: string) => `Lua source of ${name}`,
    rename: (name: string) => `Rename ${name}`,
    remove: (name: string) => `Delete ${name}`,
    confirmRemove: (name: string) => `Delete ${name}? This cannot be undone.`,
  },
  captions: {
    welcome: 'Each terminal below is a client of one Redis, which runs in this page.',
    disconnected: (who: Part) => html`${who}’s connection closed. Any subscription, wait or transaction ended with it.`,
    subscribed: (who: Part, channel: Part) =>
      html`${who} subscribed to ${channel}, and hears what is published there from now on.`,
    subscribedToPattern: (who: Part, pattern: Part) =>
      html`${who} subscribed to ${pattern}, and hears every channel whose name fits it.`,
    unsubscribed: (who: Part, name: Part) => html`${who} unsubscribed from ${name}.`,
    published: (who: Part, channel: Part, reception: Part) => html`${who} published to ${channel}. ${reception}`,
    unheard: 'Nobody was listening, and Redis keeps no copy: the message is gone.',
    heardByOne: (who: Part) => html`${who} was subscribed, and got it.`,
    heardByPattern: (who: Part, pattern: Part) => html`${who} got it, because the name fits ${pattern}.`,
    heardByTwo: (one: Part, other: Part) => html`${one} and ${other} were listening, so each got a copy.`,
    heardByMany: (count: number) => `${count} clients were listening, so each got a copy.`,
    heardRepeatedly: (who: Part, times: number) =>
      html`${who} got it ${times === 2 ? 'twice' : `${number(times)} times`}, once for each subscription that matched.`,
    databaseReplaced: (who: Part) => html`${who} emptied or swapped a whole database.`,
    blocked: {
      element: (who: Part, keys: Part) => html`${who} found nothing in ${keys}, and waits in line for it.`,
      entries: (who: Part, keys: Part) => html`${who} found nothing new in ${keys}, and waits for more.`,
      replicas: (who: Part) => html`${who} waits for replicas, and this server has none.`,
    },
    served: {
      added: (by: Part, key: Part) => html`${by} added to ${key}.`,
      cameToHave: (key: Part) => html`There was something to take from ${key}.`,
      first: (cause: Part, who: Part) => html`${cause} ${who} was first in line, and was served.`,
      outOfTurn: (cause: Part, who: Part) => html`${cause} ${who} was served: those ahead wait for something else.`,
      inOrder: (cause: Part, count: number, first: Part) =>
        html`${cause} ${count} clients were served in order of arrival, ${first} first.`,
      fromSeveral: (count: number) => `${count} waiting clients were served, each from a key that it waited for.`,
    },
    waitFailed: (who: Part, key: Part, error: Part) => html`${who}’s wait for ${key} ended with an error: ${error}`,
    gaveUpOnReplicas: (who: Part) => html`${who}’s wait ended, and no replica had answered.`,
    gaveUpWaiting: (who: Part) => html`${who}’s wait ended before anything came.`,
    watched: (who: Part, key: Part) => html`${who} watches ${key}. If it changes before EXEC, nothing will run.`,
    watchBroken: (who: Part, key: Part, by: Part, command: Part) =>
      html`${by} changed ${key} with ${command}, which broke ${who}’s watch.`,
    watchLapsed: {
      expired: (who: Part, key: Part) => html`${key} expired, which broke ${who}’s watch.`,
      evicted: (who: Part, key: Part) => html`Redis evicted ${key}, which broke ${who}’s watch.`,
      fieldExpired: (who: Part, key: Part) => html`A field of ${key} expired, which broke ${who}’s watch.`,
    },
    transactionStarted: (who: Part) => html`${who} began a transaction. Commands now queue until EXEC.`,
    queued: (who: Part, command: Part) => html`${who} queued ${command}. It has not run yet.`,
    queueRefused: (who: Part, command: Part) =>
      html`Redis refused to queue ${command}, so ${who}’s EXEC will run nothing.`,
    executed: (who: Part, commands: number, errors: number) =>
      html`${who}’s EXEC ran ${counted(commands, 'command')} in one
      go.${errors > 0 ? ` ${number(errors)} failed, and Redis undoes nothing.` : ''}`,
    notExecuted: {
      discarded: (who: Part) => html`${who} discarded the transaction. Nothing in it ran.`,
      aborted: (who: Part) => html`${who}’s EXEC ran nothing, because a command had been refused.`,
      refused: (who: Part) => html`Redis refused ${who}’s EXEC and dropped the transaction. Nothing in it ran.`,
      watchBroken: (who: Part) => html`${who}’s EXEC ran nothing and answered nil, because a watched key had changed.`,
    },
    scriptStarted: (who: Part) => html`${who}’s script has the server to itself. Every other client must wait.`,
    scriptOverBudget: (who: Part) =>
      html`${who}’s script has used up its budget. It runs on, and other clients now get BUSY.`,
    scriptParked: (who: Part) =>
      html`${who}’s script reached the ceiling after a write. It is parked, and Redis stays BUSY until SHUTDOWN NOSAVE.`,
    refusedBusy: (who: Part) => html`${who} got BUSY, because a script is over its budget and has not ended.`,
    refusedParked: (who: Part) => html`${who} got BUSY, because a script is parked and has not ended.`,
    killRefused: (who: Part) =>
      html`${who} cannot kill the script: it has written, and half its work would stay behind.`,
    killed: (who: Part, by: Part) =>
      html`${by} killed ${who}’s script. It had written nothing, so it left nothing half done.`,
    scriptEnded: {
      returned: (who: Part) => html`${who}’s script ran from start to finish, with no other client in between.`,
      returnedLate: (who: Part) => html`${who}’s script went over its budget, and still ran to its end.`,
      failed: (who: Part) => html`${who}’s script ended with an error. Whatever it wrote before that stays.`,
      stopped: (who: Part) => html`${who}’s script reached Resplay’s ceiling without writing, and was stopped.`,
    },
    saved: (who: Part, keys: number) =>
      html`${who} saved ${counted(keys, 'key')}. SHUTDOWN NOSAVE comes back to this point.`,
    restarted: (who: Part, lost: number) =>
      html`${who} shut the server down. It restarted with what had been saved, and lost
      ${lost > 0 ? counted(lost, 'change') : 'no data'}.`,
  },
  embed: englishEmbed,
  guide: {
    title: 'Examples',
    play: 'Play',
    pause: 'Pause',
    step: 'One step',
    again: 'Again',
    next: 'Next example',
    apart: 'Your work is kept.',
    yourTurn: 'Your turn',
    examples: {
      slow: englishSimulated.example,
      errors: englishQueue.example,
      message: {
        title: 'Send a message',
        intro: 'Two clients listen to a channel, and a third speaks. Watch where the message goes.',
        moral: 'The publisher names a channel, never a receiver.',
        task: html`Type <code>PUBLISH news bye</code> in the third terminal. Press Ctrl-C in the first, and send it
          again.`,
      },
      patterns: {
        title: 'Patterns',
        intro: 'A pattern subscribes to every channel whose name fits it, even one that nobody has used yet.',
        moral: 'PUBLISH counts deliveries, not clients. Two matching patterns mean two copies.',
        task: html`Publish one message that reaches both subscribers exactly once each.`,
      },
      queue: {
        title: 'A queue of jobs',
        intro: 'BLPOP waits for a list to have something in it. Workers stand in line, and each job goes to just one.',
        moral: 'Unlike a message, a job that nobody waits for stays in its list.',
        task: html`Type <code>RPUSH jobs a b</code>, then <code>LRANGE jobs 0 -1</code>. Which job is left?`,
      },
      watch: {
        title: 'A broken WATCH',
        intro: 'Two clients want the last seat. WATCH cancels a transaction if someone else gets to the key first.',
        moral: 'WATCH locks nothing. The loser finds out at EXEC, and can try again.',
        task: html`Do the same without WATCH. What does <code>GET seats</code> say then?`,
      },
      file: {
        title: 'A script from a file',
        intro:
          'This rate limiter lets two visits through in twenty seconds. Keys go before the comma, arguments after it.',
        moral: 'A script reads, decides and writes as one step, so no visit slips between.',
        task: html`Edit <code>limit.lua</code> to return how many visits are left, and run it again.`,
      },
      runaway: {
        title: 'A runaway script',
        intro:
          'Redis does one thing at a time. An endless loop makes everyone wait, and after five seconds they get BUSY.',
        moral: 'The limit stops nothing by itself. It only lets SCRIPT KILL be heard.',
        task: html`Type <code>CONFIG SET lua-time-limit 500</code>, and play it again.`,
      },
      unkillable: {
        title: 'Too late to kill',
        intro: 'A script that has written cannot be killed. The one way out loses every write since the last save.',
        moral: 'Redis would rather lose the whole script than keep half of it.',
        task: html`Set a key, then type <code>SHUTDOWN NOSAVE</code>. Try it again with <code>SAVE</code> in between.`,
      },
    },
  },
};

export type Catalogue = typeof english;
