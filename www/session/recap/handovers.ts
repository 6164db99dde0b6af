// The blocked clients that were served in the last step that changed a line of them.

import type { EngineEvent } from '../../engine/load';
import { type EventOf, Tail } from './event';

const SHOWN = 12;

const CHANGES_LINES: EngineEvent['type'][] = ['blocked', 'served', 'waitFailed', 'gaveUpWaiting', 'restarted'];

export class HandoverRecap {
  served = new Tail<EventOf<'served'>>(SHOWN);
  /** It may have dropped out of `served`. */
  first: EventOf<'served'> | undefined;
  /** Whether all were served from one key, thanks to one client. */
  hasOneSource = true;
  private step = -1;

  take(event: EngineEvent, step: number): void {
    if (!CHANGES_LINES.includes(event.type)) return;
    if (step !== this.step) {
      this.served = new Tail(SHOWN);
      this.first = undefined;
      this.hasOneSource = true;
      this.step = step;
    }
    if (event.type !== 'served') return;
    const { db, key, by } = (this.first ??= event);
    this.hasOneSource &&= event.db === db && event.key === key && event.by === by;
    this.served.add(event);
  }
}
