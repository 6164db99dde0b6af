// A lab, with what the page has made of its outputs.

import { cloneDeepWith } from 'es-toolkit';
import type { Lab, LabOutput, Seek } from '../engine/load';
import { ViewState } from './view-state';

/** Brings a lab to some point in its life, a little at a time. */
export interface Replay {
  /** Works on the lab for about `fuel`, and returns whether there is more to do. */
  run(lab: Lab, fuel: number): boolean;
  /** Called once, when the replay is over or given up. */
  free(): void;
}

let lastId = 0;

/** What is frozen counts as unchanging all the way down, and is shared. */
const copyOf = <Value>(value: Value): Value =>
  cloneDeepWith(value, (part: unknown) => (Object.isFrozen(part) ? part : undefined));

export class TrackedLab {
  readonly id = ++lastId;
  readonly lab: Lab;
  readonly viewState: ViewState;
  #replay: Replay | undefined;

  constructor(lab: Lab, replay?: Replay, viewState = new ViewState()) {
    this.lab = lab;
    this.#replay = replay;
    this.viewState = viewState;
  }

  /** The lab that this seek will bring about. */
  static following(seek: Seek): TrackedLab {
    const lab = seek.takeLab() as Lab;
    return new TrackedLab(lab, seek, copyOf(lab.attachment() as ViewState | undefined));
  }

  get isReplaying(): boolean {
    return this.#replay !== undefined;
  }

  /** Returns whether there is more to do. */
  replay(fuel: number): boolean {
    if (!this.#replay?.run(this.lab, fuel)) this.stopReplaying();
    this.drain();
    return this.isReplaying;
  }

  stopReplaying(): void {
    this.#replay?.free();
    this.#replay = undefined;
  }

  /** Takes the lab's outputs in, and returns them. */
  drain(): LabOutput[] {
    const outputs = this.lab.drain();
    for (const output of outputs) {
      if (output.type === 'checkpoint') this.lab.attach(output.step, copyOf(this.viewState));
      else this.viewState.take(output);
    }
    return outputs;
  }

  free(): void {
    this.stopReplaying();
    this.lab.free();
  }
}
