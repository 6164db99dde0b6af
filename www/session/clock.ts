// Lets a lab's clock run with the wall clock, unless it is paused.

import type { Lab } from '../engine/load';

/** While simulated clients are further behind than this, as after a jump, no more time is added. */
const TOLERATED_LAG_MILLIS = 250;
/** A lag this long that comes all at once means that the computer slept. */
const SLEEP_MILLIS = 2000;

export class Clock {
  /** The pause that a link or a race's schedule came with lasts while its branch is open, and the debugger's ends with it. */
  pausedBy: 'user' | 'branch' | 'debugger' | undefined;
  /** The wall time of the last tick, if the clock was running then. */
  #since: number | undefined;

  get isPaused(): boolean {
    return this.pausedBy !== undefined;
  }

  /** Whether there is a pause to save and to share. */
  get isPauseKept(): boolean {
    return this.isPaused && this.pausedBy !== 'debugger';
  }

  get isRunning(): boolean {
    return this.#since !== undefined;
  }

  get tickedAt(): number | undefined {
    return this.#since;
  }

  tick(lab: Lab): void {
    const wall = Date.now();
    if (this.#since !== undefined && lagOf(lab) <= TOLERATED_LAG_MILLIS) {
      lab.setTime(lab.targetTime() + wall - this.#since);
      if (lagOf(lab) > SLEEP_MILLIS) lab.stopCatchingUp();
    }
    // Simulated clients would keep a hidden page busy for nobody.
    const restsUnseen = document.hidden && lab.nextSimulatedAction() != null;
    this.#since = this.isPaused || restsUnseen ? undefined : wall;
  }

  /** The time until the next tick will not count. */
  hold(): void {
    this.#since = undefined;
  }
}

/** How much time simulated clients have yet to get through, if it is enough to notice. */
export const catchingUp = (lab: Lab): number => (lagOf(lab) > SLEEP_MILLIS ? lagOf(lab) : 0);

const lagOf = (lab: Lab): number => lab.targetTime() - lab.now();
