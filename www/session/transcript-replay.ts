// Brings a lab up from a transcript.

import type { Instance, Lab, Playback, SnapshotName } from '../engine/load';
import { causeOf } from '../engine/refusal';
import type { Before, Backup } from './backup';
import type { Replay } from './tracked-lab';

export class TranscriptReplay implements Replay {
  readonly lab: Lab;
  readonly isPaused: boolean;
  /** Settles when the replay is over or given up, with the cause if the transcript could not go on. */
  readonly ended: Promise<string | undefined>;
  /** The file for lack of which it could not go on. */
  missingSnapshot: SnapshotName | null = null;
  readonly #transcript: string;
  readonly #playback: Playback;
  readonly #backup: Backup;
  readonly #steps: number;
  readonly #allSteps: number;
  #step = 0;
  #end!: (cause?: string) => void;

  /** Throws an error that names the line and the cause, if the transcript cannot be read. */
  constructor(engine: Instance, transcript: string, before: Before, backup: Backup) {
    this.#playback = new engine.Playback(transcript);
    this.#transcript = transcript;
    this.#backup = backup;
    this.#allSteps = this.#playback.steps;
    this.#steps = before === 'last' ? this.#playback.lastStep : Math.min(before, this.#allSteps);
    this.lab = this.#playback.takeLab() as Lab;
    this.isPaused = this.#playback.isPaused;
    this.ended = new Promise((resolve) => (this.#end = resolve));
  }

  /** Whether every step of the transcript has been played. */
  get isComplete(): boolean {
    return this.#step === this.#allSteps;
  }

  /** It goes a step at a time, so that the backup knows which one trapped. */
  run(lab: Lab, fuel: number): boolean {
    if (this.#step >= this.#steps) return false;
    this.#backup.noteOpening(this.#transcript, this.#step);
    try {
      if (!this.#playback.runStep(lab, this.#step, fuel)) this.#step++;
      return true;
    } catch (error) {
      this.#end(causeOf(error));
      this.missingSnapshot = this.#playback.missingSnapshot();
      return false;
    }
  }

  free(): void {
    this.#end();
    this.#playback.free();
  }
}
