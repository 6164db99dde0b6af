// A lab with its story, and a copy of the story for each of the lab's checkpoints.

import type { Lab, LabOutput, Seek } from '../engine/load';
import { copyOf } from './copy';
import { Story } from './story';

/** Brings a lab to some point in its life, a little at a time. */
export interface Replay {
  /** Works on the lab for about `fuel`, and returns whether there is more to do. */
  run(lab: Lab, fuel: number): boolean;
  /** Called once, when the replay is over or given up. */
  free(): void;
}

export class World {
  readonly lab: Lab;
  readonly story: Story;
  readonly #stories: Map<number, Story>;
  #replay: Replay | undefined;

  constructor(lab: Lab, replay?: Replay, story = new Story(), stories = new Map<number, Story>()) {
    this.lab = lab;
    this.#replay = replay;
    this.story = story;
    this.#stories = stories;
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

  /** Takes the lab's outputs into the story, and returns them. */
  drain(): LabOutput[] {
    const outputs = this.lab.drain();
    const count = this.#stories.size;
    for (const output of outputs) {
      if (output.type === 'checkpoint') this.#stories.set(output.step, copyOf(this.story));
      else this.story.take(output);
    }
    if (this.#stories.size > count) this.#forgetThinnedOut();
    return outputs;
  }

  /** The world that this seek, made by this world's lab, will bring about. */
  follow(seek: Seek): World {
    const from = seek.checkpointStep();
    const stories = new Map([...this.#stories].filter(([step]) => step <= from));
    return new World(seek.takeLab() as Lab, seek, copyOf(stories.get(from)), stories);
  }

  free(): void {
    this.stopReplaying();
    this.lab.free();
  }

  #forgetThinnedOut(): void {
    const kept = new Set(this.lab.checkpointSteps());
    for (const step of this.#stories.keys()) if (!kept.has(step)) this.#stories.delete(step);
  }
}
