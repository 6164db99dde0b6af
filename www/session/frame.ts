// All that the views draw at one moment.

import type {
  Answers,
  ClientSnapshot,
  NetworkSnapshot,
  Query,
  Race,
  ScriptFile as WrittenFile,
  Snapshot,
  TerminalId,
  TerminalSnapshot,
} from '../engine/load';
import type { Example } from './examples';
import type { Recap } from './recap/recap';
import type { Port, ServersRecap } from './recap/servers';
import type { Crash } from './backup';
import type { ClientLabel, ClientLabels } from './client-labels';
import type { Debugging } from './jobs/debugger';
import type { Findings } from './jobs/race-search';
import type { Entry } from './scrollback';
import type { Outline } from './steps/lecture';
import type { LectureState } from './steps/lecture-player';
import type { Time } from './time';

/** The part of a frame that is about one server. */
export interface ServerFrame {
  port: Port;
  server: Snapshot;
  recap: Recap;
  query: Ask;
}

/** Its own server is the one that the action is on. */
export interface Frame extends ServerFrame {
  terminals: TerminalState[];
  clientLabels: ClientLabels;
  /** Absent with one server. */
  network: NetworkSnapshot | undefined;
  serversRecap: ServersRecap;
  /** Another object whenever a line has been typed. */
  action: object;
  recapAt(port: Port): Recap;
  serverAt(port: Port): ServerFrame;
  /** Another object whenever other work has been opened. */
  work: object;
  /** The transcript that the guide plays in this work. */
  lecture: LectureState | undefined;
  outlineOf: (example: Example) => Outline;
  /** Whether other work of the user's was open before this. */
  hasEarlierWork: boolean;
  files: readonly ScriptFile[];
  openFile: string | undefined;
  /** The one that is open: an example, or one of `ownRaces`. */
  race: Race | undefined;
  ownRaces: readonly Race[];
  /** The lab plays an author's transcript, so a view must not put other work in its place. */
  isEmbedded?: boolean;
  time: Time;
  crash: Crash | undefined;
  findings: Findings | undefined;
  debugging: Debugging | undefined;
}

/** Asks the lab that is shown for what is too much to put in every frame. Plain data goes in, and comes out. */
export type Ask = <Asked extends Query>(query: Asked) => Answers[Asked['type']];

/** A terminal, with the server's side of its connection if it has one. */
export interface TerminalState {
  id: TerminalId;
  label: ClientLabel;
  client: ClientSnapshot | undefined;
  /** Where there are several servers, the one that it is on. */
  port?: Port;
  /** It is a real program's connection, and takes no typing. */
  isProgram?: boolean;
  /** Lines that were entered, and will be sent when the current command has its reply. */
  pendingLines: number;
  repeat: TerminalSnapshot['repeat'];
  reader: TerminalSnapshot['reader'];
  entries: readonly Entry[];
  /** The latest lines that it was given, the oldest first. */
  typed: readonly string[];
}

export const typedIn = (terminals: TerminalState[]): TerminalState[] => terminals.filter(({ isProgram }) => !isProgram);

export interface ScriptFile extends WrittenFile {
  /** It stays the same through renaming and editing. */
  id: number;
}

export type NewFile = Pick<WrittenFile, 'name' | 'source'> & Partial<WrittenFile>;

export type Status =
  'disconnected' | 'running' | 'blocked' | 'waiting' | 'queueing' | 'subscribed' | 'watching' | 'idle';

export function statusOf({ client }: TerminalState): Status {
  if (!client) return 'disconnected';
  const activity = client.activity.type;
  if (activity === 'running' || activity === 'blocked') return activity;
  if (client.isWaiting) return 'waiting';
  if (activity === 'queueing') return activity;
  if (client.subscriptionCount > 0) return 'subscribed';
  return client.watches.length > 0 ? 'watching' : 'idle';
}

export const awaitsReply = (terminal: TerminalState): boolean =>
  ['running', 'blocked', 'waiting'].includes(statusOf(terminal));
