// Runs a server whose steps have not all been played, so that a reader's pause between two of them changes no reply.

import type { Lab } from '../../engine/load';
import type { Runner } from '../driver';

export class StepRunner implements Runner {
  /** Steps are being given one after another. The next may be due in the middle of the last one's work. */
  isPlaying = false;
  #step: Runner | undefined;
  /** A script that a step has left running rests until the next. One that the reader started runs on. */
  #isJobTheReaders = false;

  get isStepOver(): boolean {
    return !this.#step;
  }

  /** Call just before the lab is given that step. */
  begin(lab: Lab, step: Runner): void {
    this.#isJobTheReaders &&= lab.isRunningJob();
    this.#step = step;
  }

  /** Call when the lab goes back in time, or a step could not be given. */
  abandon(): void {
    this.#step = undefined;
    this.#isJobTheReaders = false;
  }

  /** A step would have to wait behind it, while the steps after that moved the clock. */
  isReadersScriptInTheWay(lab: Pick<Lab, 'snapshot'>): boolean {
    return this.#isJobTheReaders && lab.snapshot().server.script?.phase === 'underBudget';
  }

  run(lab: Lab, fuel: number): boolean {
    if (this.#step) {
      if (!this.#step.run(lab, fuel)) this.#step = undefined;
      return !this.isStepOver;
    }
    if (this.isPlaying) return false;
    this.#isJobTheReaders ||= !lab.isRunningJob();
    return this.#isJobTheReaders ? lab.run(fuel) : lab.runAroundJob(fuel);
  }
}
