// Each client's latest transaction, kept after EXEC so that its ending can be read beside its queue.

import type { ClientId, EngineEvent, Snapshot, TransactionOutcome } from '../../engine/load';
import { type EventOf, Tail } from './event';

const SHOWN_COMMANDS = 30;
const SHOWN_BREAKS = 30;

export interface TransactionRecord {
  queue: Tail<EventOf<'queued' | 'queueRefused'>>;
  breaks: EventOf<'watchBroken'>[];
  outcome?: TransactionOutcome;
}

export const isSameKey = (a: { db: number; key: string }, b: { db: number; key: string }): boolean =>
  a.db === b.db && a.key === b.key;

export class TransactionRecap {
  readonly records = new Map<ClientId, TransactionRecord>();

  take(event: EngineEvent): void {
    switch (event.type) {
      case 'watched':
        this.open(event.client);
        break;
      case 'transactionStarted':
        this.open(event.client).queue = new Tail(SHOWN_COMMANDS);
        break;
      case 'watchBroken': {
        const record = this.open(event.client);
        record.breaks = [...record.breaks.filter((old) => !isSameKey(old, event)), event].slice(-SHOWN_BREAKS);
        break;
      }
      case 'queued':
      case 'queueRefused':
        this.open(event.client).queue.add(event);
        break;
      case 'transactionEnded':
        this.open(event.client).outcome = event.outcome;
        break;
      case 'disconnected':
        this.records.delete(event.client);
        break;
      case 'restarted':
        this.records.clear();
    }
  }

  /** Drops the breaks that UNWATCH has made harmless. */
  reconcile({ clients }: Snapshot): void {
    for (const { id, watches, activity } of clients) {
      const record = this.records.get(id);
      if (record && !record.outcome && activity.type !== 'running' && watches.length === 0) record.breaks = [];
    }
  }

  private open(client: ClientId): TransactionRecord {
    let record = this.records.get(client);
    if (!record || record.outcome) this.records.set(client, (record = { queue: new Tail(SHOWN_COMMANDS), breaks: [] }));
    return record;
  }
}
