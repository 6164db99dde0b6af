// All that the views draw at one moment.

import type {
  ClientSnapshot,
  Lab,
  Race,
  ScriptFile as WrittenFile,
  Snapshot,
  TerminalId,
  TerminalSnapshot,
} from '../engine/load';
import type { Example } from './examples';
import type { Recap } from './recap/recap';
import type { Crash } from './backup';
import type { Actor, Cast } from './cast';
import type { Entry } from './scrollback';
import type { Time } from './time';

export interface Frame {
  seats: Seat[];
  server: Snapshot;
  cast: Cast;
  recap: Recap;
  /** Another object whenever other work has been opened. */
  work: { readonly example: Example | undefined };
  /** Whether other work of the user's was open before this. */
  hasEarlierWork: boolean;
  files: readonly ScriptFile[];
  openFile: string | undefined;
  /** The one that is open: an example, or one of `ownRaces`. */
  race: Race | undefined;
  ownRaces: readonly Race[];
  /** The lab plays an author's transcript, so a view must not put other work in its place. */
  isStaged?: boolean;
  time: Time;
  crash: Crash | undefined;
  /** Puts a query to the lab that is shown. The lab must not be kept or given inputs. */
  ask<Answer>(query: (lab: Lab) => Answer): Answer;
}

/** A terminal, with the server's side of its connection if it has one. */
export interface Seat {
  terminal: TerminalId;
  actor: Actor;
  client: ClientSnapshot | undefined;
  /** Lines that were entered, and will be sent when the current command has its reply. */
  pendingLines: number;
  repeat: TerminalSnapshot['repeat'];
  reader: TerminalSnapshot['reader'];
  entries: readonly Entry[];
}

export interface ScriptFile extends WrittenFile {
  /** It stays the same through renaming and editing. */
  id: number;
}

export type NewFile = Pick<WrittenFile, 'name' | 'source'> & Partial<WrittenFile>;

export type Status =
  'disconnected' | 'running' | 'blocked' | 'waiting' | 'queueing' | 'subscribed' | 'watching' | 'idle';

export function statusOf({ client }: Seat): Status {
  if (!client) return 'disconnected';
  const activity = client.activity.type;
  if (activity === 'running' || activity === 'blocked') return activity;
  if (client.isWaiting) return 'waiting';
  if (activity === 'queueing') return activity;
  if (client.subscriptionCount > 0) return 'subscribed';
  return client.watches.length > 0 ? 'watching' : 'idle';
}

export const awaitsReply = (seat: Seat): boolean => ['running', 'blocked', 'waiting'].includes(statusOf(seat));
