// Each client's latest transaction and the one before, kept after EXEC so that endings can be read and compared.

import type { ClientId, EngineEvent, ShortReply, TransactionOutcome } from '../../engine/load';
import { type EventOf, Tail } from './event';

const SHOWN_COMMANDS = 30;
const SHOWN_KEYS = 12;

export interface QueuedCommand {
  command: string[];
  isRefused: boolean;
  /** Why it was refused, or what it answered in EXEC. */
  reply?: ShortReply;
}

export interface WatchBreak {
  event: EventOf<'watchBroken'>;
  /** How many commands were queued by then. Absent before MULTI. */
  after: number | undefined;
}

export interface TransactionRecord {
  watches: Tail<EventOf<'watched'>>;
  breaks: Tail<WatchBreak>;
  /** Absent before MULTI. */
  queue?: Tail<QueuedCommand>;
  outcome?: TransactionOutcome;
}

export class TransactionRecap {
  readonly records = new Map<ClientId, TransactionRecord>();
  readonly earlier = new Map<ClientId, TransactionRecord>();

  take(event: EngineEvent): void {
    switch (event.type) {
      case 'watched':
        this.open(event.client).watches.add(event);
        break;
      case 'unwatched':
        this.records.delete(event.client);
        break;
      case 'transactionStarted':
        this.open(event.client).queue = new Tail(SHOWN_COMMANDS);
        break;
      case 'watchBroken': {
        const { breaks, queue } = this.open(event.client);
        breaks.add({ event, after: queue?.total });
        break;
      }
      case 'queued':
        this.open(event.client).queue?.add({ command: event.command, isRefused: false });
        break;
      case 'queueRefused':
        this.open(event.client).queue?.add({ command: event.command, isRefused: true, reply: event.reply });
        break;
      case 'queuedRan': {
        const { queue } = this.open(event.client);
        const queued = queue?.items[event.place - queue.omitted];
        if (queued) queued.reply = event.reply;
        break;
      }
      case 'transactionEnded':
        this.open(event.client).outcome = event.outcome;
        break;
      case 'disconnected':
        this.records.delete(event.client);
        this.earlier.delete(event.client);
        break;
      case 'restarted':
        this.records.clear();
        this.earlier.clear();
    }
  }

  private open(client: ClientId): TransactionRecord {
    const latest = this.records.get(client);
    if (latest && !latest.outcome) return latest;
    if (latest) this.earlier.set(client, latest);
    const record: TransactionRecord = { watches: new Tail(SHOWN_KEYS), breaks: new Tail(SHOWN_KEYS) };
    this.records.set(client, record);
    return record;
  }
}

/** How the server broke a watch by itself, if no command did. */
export function lapseOf({ command, change }: EventOf<'watchBroken'>): Lapse | undefined {
  if (command.length > 0) return undefined;
  return change === 'expired' || change === 'evicted' ? change : 'fieldExpired';
}

export type Lapse = 'expired' | 'evicted' | 'fieldExpired';

type Key = { db: number; key: string };

export const isSameKey = (a: Key, b: Key): boolean => a.db === b.db && a.key === b.key;
