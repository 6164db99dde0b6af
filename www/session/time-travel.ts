// Which lab is the present, which one is shown, and the moves between them: seeking, forking and starting anew.

import { TrackedLab } from './tracked-lab';

export interface TimeTravelHost {
  /** Another lab is shown. */
  shown(): void;
  /** An undo or an input in the past has made a new present, and this is the old one. */
  forkedFrom(old: TrackedLab): void;
}

export class TimeTravel {
  present: TrackedLab;
  /** Shown in place of the present, which stands still meanwhile. */
  #past: TrackedLab | undefined;
  /** A lab that someone else runs and frees, shown in place of both until there is another present. */
  guest: TrackedLab | undefined;
  /** Being replayed out of sight. A fork will become the present. */
  #arriving: { tracked: TrackedLab; step: number; isFork?: boolean } | undefined;
  readonly #host: TimeTravelHost;

  constructor(present: TrackedLab, host: TimeTravelHost) {
    this.present = present;
    this.#host = host;
  }

  get shown(): TrackedLab {
    return this.guest ?? this.#past ?? this.present;
  }

  /** The step that is shown, or is about to be. */
  get step(): number {
    return this.#arriving?.step ?? this.shown.lab.stepCount();
  }

  get isReplaying(): boolean {
    return this.#arriving !== undefined || this.present.isReplaying;
  }

  /** Whether the present is shown, and takes inputs. */
  get isLive(): boolean {
    return !this.guest && !this.#past && !this.isReplaying;
  }

  /** Returns whether there is more to do. */
  replay(fuel: number): boolean {
    if (!this.#arriving) return this.present.replay(fuel);
    const { tracked, isFork } = this.#arriving;
    if (tracked.replay(fuel)) return true;
    this.#arriving = undefined;
    if (isFork) this.#branchOff(tracked);
    else this.#show(tracked);
    return false;
  }

  /** A present that was being loaded stays as far as it got. */
  stopReplaying(): void {
    this.#arriving?.tracked.free();
    this.#arriving = undefined;
    this.present.stopReplaying();
  }

  /** The last step is the present. */
  seek(step: number): void {
    if (this.present.isReplaying || step === this.step) return;
    this.stopReplaying();
    const seek = step < this.present.lab.stepCount() && this.present.lab.lookBack(Math.max(step, 0));
    if (seek) this.#arriving = { tracked: TrackedLab.following(seek), step: Math.max(step, 0) };
    else this.#show(undefined);
  }

  /** Makes the past that is shown the present, at once or after a replay. */
  fork(): void {
    if (this.#arriving?.isFork) return;
    if (this.#arriving || this.#past?.lab.isReadOnly()) this.#goBack(this.step);
    else if (this.#past) this.#branchOff(this.#past);
  }

  undo(): void {
    const step = this.step - 1;
    if (step >= 0 && !this.present.isReplaying) this.#goBack(step);
  }

  /** Returns the old present, which is then the caller's to keep or free. */
  replace(tracked: TrackedLab): TrackedLab {
    this.#arriving?.tracked.free();
    this.#arriving = undefined;
    const old = this.present;
    this.present = tracked;
    this.guest = undefined;
    if (this.#past === tracked) this.#past = undefined;
    this.#show(undefined);
    return old;
  }

  #goBack(step: number): void {
    this.stopReplaying();
    const seek = this.present.lab.goBack(step);
    if (seek) this.#arriving = { tracked: TrackedLab.following(seek), step, isFork: true };
  }

  #branchOff(tracked: TrackedLab): void {
    tracked.lab.branchOff();
    this.#host.forkedFrom(this.replace(tracked));
  }

  #show(past: TrackedLab | undefined): void {
    this.#past?.free();
    this.#past = past;
    this.#host.shown();
  }
}
