// Shares the thread between the engine and everything else.

export interface Work {
  /** Works for about `fuel` Lua instructions, and returns whether work remains. */
  run(fuel: number): boolean;
  /** Called after each slice: the time to hand out replies, or to draw. */
  flush(): void;
  /** The milliseconds until time alone brings more work, if it ever does. */
  idleFor?(): number | undefined;
  /** Whether the last answer of `idleFor` still holds, if that can be told without reading a clock. */
  keepsDeadline?(): boolean;
  /** Whether the work is worth some dropped frames, or there are none to drop. */
  wantsLongSlices?(): boolean;
  /** Whether Node must stay alive for this work. Without it, Node does not. */
  isAwaited?(): boolean;
}

/** With a timer between slices of this length, browsers keep drawing 60 frames a second. */
const SLICE_MILLIS = 4;
/** The timer takes 4 ms, so this raises the work's share of the thread from a half to three quarters. */
const LONG_SLICE_MILLIS = 12;
/** A fraction of a slice, even on a phone. */
const FUEL_BETWEEN_CLOCK_READS = 10_000;
/** A timer set for longer fires at once. */
const LONGEST_TIMER_MILLIS = 2 ** 31 - 1;

export class Slices {
  readonly #work: Work;
  #state: 'idle' | 'working' | 'stopped' = 'idle';
  #timer: ReturnType<typeof setTimeout> | undefined;
  #timerDue = Infinity;

  constructor(work: Work) {
    this.#work = work;
  }

  /** Call after each input. Short work is done and flushed before this returns, unless long work is under way. */
  wake(): void {
    if (this.#state === 'idle') this.#slice();
    else this.#holdProcess();
  }

  stop(): void {
    this.#state = 'stopped';
    this.#clearTimer();
  }

  #slice(): void {
    const remains = this.#runForOneSlice();
    this.#state = remains ? 'working' : 'idle';
    this.#work.flush();
    this.#sleep();
  }

  #runForOneSlice(): boolean {
    // Most commands are done here, before the clock is read.
    if (!this.#work.run(FUEL_BETWEEN_CLOCK_READS)) return false;
    const end = performance.now() + (this.#work.wantsLongSlices?.() ? LONG_SLICE_MILLIS : SLICE_MILLIS);
    while (this.#work.run(FUEL_BETWEEN_CLOCK_READS)) {
      if (performance.now() >= end) return true;
    }
    return false;
  }

  #sleep(): void {
    if (this.#state === 'stopped') return;
    if (this.#state === 'idle' && this.#timer !== undefined && this.#work.keepsDeadline?.()) return this.#holdProcess();
    const millis = this.#state === 'working' ? 0 : this.#work.idleFor?.();
    if (millis === undefined) return this.#clearTimer();
    const due = performance.now() + millis;
    // Waking early is harmless, and cheaper than a new timer for every command.
    if (due < this.#timerDue - 1) {
      this.#clearTimer();
      this.#timerDue = due;
      this.#timer = setTimeout(this.#onTimer, Math.min(Math.max(millis, 0), LONGEST_TIMER_MILLIS));
    }
    this.#holdProcess();
  }

  readonly #onTimer = (): void => {
    this.#clearTimer();
    this.#slice();
  };

  #clearTimer(): void {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#timerDue = Infinity;
  }

  /** A browser's timer is a number, and holds nothing. */
  #holdProcess(): void {
    if (typeof this.#timer !== 'object') return;
    if (this.#work.isAwaited?.()) this.#timer.ref();
    else this.#timer.unref();
  }
}
