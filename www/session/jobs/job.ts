// Long work beside the lab, in slices: a race's search, a move of the debugger, an export or a grading.

import type { Instance, Lab } from '../../engine/load';
import { isRefusal } from '../../engine/refusal';
import { Slices } from '../../engine/slices';

/** Figures that change faster than this cannot be read, and drawing them would slow the work. */
const PROGRESS_MILLIS = 100;

/** An object of the engine that works on fuel. */
export interface Task {
  /** Returns whether there is more to do. */
  run(fuel: number): boolean;
  free(): void;
}

/** Runs work on one instance of the engine. Once that has trapped or is closed, it runs none and gives nothing. */
export type Guard = <Result>(work: () => Result) => Result | undefined;

export interface JobHost {
  /** `make` gets the lab that is shown. There is no job if it makes no task. */
  makeJob<Made extends Task>(make: (engine: Instance, lab: Lab) => Made | undefined): Job<Made> | undefined;
  /** There is something new to draw. */
  changed(): void;
}

export class Job<Made extends Task> {
  #task: Made | undefined;
  readonly #guard: Guard;
  readonly #slices: Slices;
  #running: { resolve(isOver: boolean): void; reject(refusal: Error): void; onProgress?: () => void } | undefined;
  #reportedAt = 0;

  /** One that `isUrgent` is worth some dropped frames. */
  constructor(task: Made, guard: Guard, isUrgent = false) {
    this.#slices = new Slices({
      run: (fuel) => this.#work(fuel),
      flush: () => this.#report(),
      wantsLongSlices: () => isUrgent,
    });
    this.#task = task;
    this.#guard = guard;
  }

  /** It gives nothing once the task is freed, or its engine has trapped. */
  use<Result>(work: (task: Made) => Result): Result | undefined {
    return this.#guard(() => this.#task && work(this.#task));
  }

  /** Resolves to whether it came to its end, and not to a pause or a trap. Rejects if the engine refuses. */
  run(onProgress?: () => void): Promise<boolean> {
    this.pause();
    this.#reportedAt = -Infinity;
    return new Promise((resolve, reject) => {
      this.#running = { resolve, reject, onProgress };
      this.#slices.wake();
    });
  }

  /** Runs to the end, reads the outcome and frees the task. There is none after `signal` or a trap. */
  async finish<Outcome>(
    read: (task: Made) => Outcome,
    signal: AbortSignal,
    watch?: (task: Made) => void,
  ): Promise<Outcome | undefined> {
    signal.addEventListener('abort', () => this.pause());
    try {
      return (await this.run(watch && (() => this.use(watch)))) ? this.use(read) : undefined;
    } finally {
      this.free();
    }
  }

  pause(): void {
    this.#end(false);
  }

  free(): void {
    this.pause();
    this.use((task) => task.free());
    this.#task = undefined;
  }

  #work(fuel: number): boolean {
    const running = this.#running;
    if (!running) return false;
    const hasMore = this.use((task) => {
      try {
        return task.run(fuel);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        return running.reject(error);
      }
    });
    if (!hasMore) this.#end(hasMore === false);
    return hasMore === true;
  }

  #end(isOver: boolean): void {
    this.#running?.resolve(isOver);
    this.#running = undefined;
  }

  #report(): void {
    if (performance.now() < this.#reportedAt + PROGRESS_MILLIS) return;
    this.#running?.onProgress?.();
    this.#reportedAt = performance.now();
  }
}
