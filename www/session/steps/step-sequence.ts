// A transcript's steps, and those of them that a lab has been given. Embeds and the guide both play by this.

import type { EmbedSteps, Lab } from '../../engine/load';
import { type EmbedStep, goesByItself, isPressed } from './step-kinds';
import type { StepRunner } from './step-runner';

/** `Note` is what its owner wants to remember of the moment at which each step was given. */
export class StepSequence<Note extends object> {
  readonly steps: readonly EmbedStep[];
  /** `steps` is the timeline's length before each. */
  given: (Note & { steps: number })[] = [];
  readonly #reader: () => EmbedSteps;

  /** The `reader` is asked for at each use, because the engine is a new one after a crash. */
  constructor(steps: readonly EmbedStep[], reader: () => EmbedSteps) {
    this.steps = steps;
    this.#reader = reader;
  }

  /** The step to give now, if any, while so many presses have yet to be answered. */
  due(presses: number): EmbedStep | undefined {
    const step = this.steps[this.given.length];
    return step && (presses > 0 || goesByItself(step)) ? step : undefined;
  }

  /** Begins the next step, which the runner brings to its end. Throws if the lab refuses it. */
  give(lab: Lab, runner: StepRunner, note: Note): void {
    const index = this.given.push({ ...note, steps: lab.stepCount() }) - 1;
    if (this.steps[index]?.kind === 'skipped') return;
    runner.begin(lab, { run: (present, fuel) => this.#reader().run(present, fuel) });
    this.#reader().give(lab, index);
  }

  /** How many steps had been given at the end of that step of the timeline. */
  positionAt(timelineStep: number): number {
    const index = this.given.findIndex(
      ({ steps }, at) => steps >= timelineStep && !goesByItself(this.steps[at] as EmbedStep),
    );
    return index < 0 ? this.given.length : index;
  }
}

/** How many presses are still to be answered once this step has been given. */
export const pressesAfter = (step: EmbedStep, presses: number): number =>
  step.kind === 'cut' ? presses || 1 : presses - Number(isPressed(step));
