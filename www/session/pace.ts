// Holds a long script to the budget's rate, so that `lua-time-limit` feels like milliseconds on a fast machine too.

/** A script that needs no more than this much of the budget is never slowed. */
const HEAD_START_MILLIS = 200;
/** Run in bursts of about a frame, rather than waking for every few instructions. */
const REST_MILLIS = 8;

export class Pace {
  readonly #instructionsPerMillisecond: number;
  #script: { startedAt: number; instructions: number } | undefined;

  constructor(instructionsPerMillisecond: number) {
    this.#instructionsPerMillisecond = instructionsPerMillisecond;
  }

  start(): void {
    this.#script = { startedAt: performance.now(), instructions: 0 };
  }

  stop(): void {
    this.#script = undefined;
  }

  /** Fuel is an estimate, because the engine may overshoot it. */
  spend(fuel: number): void {
    if (this.#script) this.#script.instructions += fuel;
  }

  correct(instructions: number): void {
    if (this.#script) this.#script.instructions = instructions;
  }

  /** How long to rest before running on, if the script is ahead of the clock. */
  get restMillis(): number | undefined {
    return this.#leadMillis > HEAD_START_MILLIS ? REST_MILLIS : undefined;
  }

  get isLongScript(): boolean {
    return (this.#script?.instructions ?? 0) > HEAD_START_MILLIS * this.#instructionsPerMillisecond;
  }

  get isBehind(): boolean {
    return this.#leadMillis < 0;
  }

  get #leadMillis(): number {
    if (!this.#script) return 0;
    const { instructions, startedAt } = this.#script;
    return instructions / this.#instructionsPerMillisecond - (performance.now() - startedAt);
  }
}
