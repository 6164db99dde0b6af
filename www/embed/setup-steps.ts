// How many of a timeline's first steps are the set-up, which a reader can neither go back into nor undo.

import type { Time } from '../session/time';

const stepsOf = (time: Time, count: number): string[] =>
  Array.from({ length: count }, (_, index) => JSON.stringify(time.stepAt(index + 1)?.step));

export class SetupSteps {
  count = 0;
  #steps: string[] = [];
  #compared: { branch: number; length: number } | undefined;

  /** All the steps so far are the set-up. */
  endAt(time: Time): void {
    this.#steps = stepsOf(time, time.steps);
    this.#compared = undefined;
    this.follow(time);
  }

  /** A stored answer may begin otherwise than its exercise now does, and none of the learner's steps may be hidden. */
  follow(time: Time): void {
    const length = Math.min(time.steps, this.#steps.length);
    if (this.#compared?.branch === time.branch && this.#compared.length === length) return;
    this.#compared = { branch: time.branch, length };
    const firstOther = stepsOf(time, length).findIndex((step, index) => step !== this.#steps[index]);
    this.count = firstOther < 0 ? length : firstOther;
  }
}
