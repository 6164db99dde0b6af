// The keys that changed in the last step that changed any.

import type { ClientId, EngineEvent } from '../../engine/load';
import type { EventOf } from './event';

const KEPT_MARKS = 12;

export type Fate = 'created' | 'changed' | 'deleted' | 'expired' | 'evicted';

export interface Mark {
  db: number;
  key: string;
  fate: Fate;
  by: ClientId | null;
  /** The first change's name in keyspace notifications, such as `lpush`. */
  change: string;
}

export class KeyRecap {
  marks: Mark[] = [];
  /** More keys changed than have a mark. */
  hasMore = false;
  /** Where a client last wrote. A new object for each step, so that the view follows only once. */
  written: { db: number } | undefined;
  /** Goes up whenever a key comes or goes. */
  arrivalsAndDepartures = 0;
  private step = -1;

  take(event: EngineEvent, step: number): void {
    if (event.type !== 'keyChanged' && event.type !== 'databaseReplaced' && event.type !== 'restarted') return;
    // Each deadline is a step of its own, and keys that expire one after another are marked together.
    const isExpiry = event.type === 'keyChanged' && event.change === 'expired';
    if (isExpiry && this.marks.length === KEPT_MARKS && this.hasOnlyExpiries && step !== this.step) this.marks.shift();
    if ((step !== this.step && !(isExpiry && this.hasOnlyExpiries)) || event.type !== 'keyChanged') {
      this.marks = [];
      this.hasMore = false;
    }
    this.step = step;
    if (event.type !== 'keyChanged' || event.effect !== 'changed') this.arrivalsAndDepartures++;
    if (event.type === 'keyChanged') this.mark(event);
  }

  private get hasOnlyExpiries(): boolean {
    return this.marks.every(({ fate }) => fate === 'expired');
  }

  private mark(event: EventOf<'keyChanged'>): void {
    const { db, key, by, change } = event;
    const fate = fateOf(event);
    if (by != null && this.marks.length === 0) this.written = { db };
    const earlier = this.marks.find((mark) => mark.db === db && mark.key === key);
    if (!earlier && this.marks.length < KEPT_MARKS) this.marks.push({ db, key, fate, by, change });
    else if (!earlier) this.hasMore = true;
    else if (earlier.by !== by) Object.assign(earlier, { fate, by, change });
    // SET with EX creates a key and then changes it, which is still a creation.
    else if (fate !== 'changed') earlier.fate = fate;
  }
}

export function fateOf({ effect, change }: EventOf<'keyChanged'>): Fate {
  if (effect !== 'removed') return effect;
  return change === 'expired' || change === 'evicted' ? change : 'deleted';
}
