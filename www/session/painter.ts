// Decides when to draw: at the next frame, but in a flood only so often that input and the engine keep their share.

/** After a frame that took N ms, drawing rests for this many times N. */
const REST_PER_WORK = 2;
const CHEAP_FRAME_MILLIS = 8;
const LONGEST_REST_MILLIS = 500;

export class Painter {
  readonly #paint: () => void;
  #state: 'idle' | 'busy' | 'busyAndStale' = 'idle';

  constructor(paint: () => void) {
    this.#paint = paint;
  }

  request(): void {
    if (this.#state !== 'idle') {
      this.#state = 'busyAndStale';
      return;
    }
    this.#state = 'busy';
    requestAnimationFrame(() => this.#frame());
  }

  #frame(): void {
    const start = performance.now();
    this.#state = 'busy';
    // A timer set in a frame fires after that frame's layout and paint, so it sees their whole cost.
    setTimeout(() => {
      const cost = performance.now() - start;
      if (cost <= CHEAP_FRAME_MILLIS) this.#resume();
      else setTimeout(() => this.#resume(), Math.min(cost * REST_PER_WORK, LONGEST_REST_MILLIS));
    });
    this.#paint();
  }

  #resume(): void {
    const isStale = this.#state === 'busyAndStale';
    this.#state = 'idle';
    if (isStale) this.request();
  }
}
