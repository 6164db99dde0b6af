// Which world is the present, which one is shown, and the moves between them: seeking, forking and starting anew.

import type { World } from './world';

/** Why one present gives way to another. */
export type Loss = 'fork' | 'undo' | 'reset' | 'load';

export class Worlds {
  present: World;
  /** Shown in place of the present, which stands still meanwhile. */
  #past: World | undefined;
  /** Being replayed out of sight. With a `loss` it will become the present. */
  #arriving: { world: World; step: number; loss?: Loss } | undefined;
  /** The present that was last put aside. */
  #lost: World | undefined;
  /** How many steps the last undo left. */
  #undoneTo: number | undefined;
  readonly #onShow: (world: World, loss?: Loss) => void;

  constructor(present: World, onShow: (world: World, loss?: Loss) => void) {
    this.present = present;
    this.#onShow = onShow;
  }

  get shown(): World {
    return this.#past ?? this.present;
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
    return !this.#past && !this.isReplaying;
  }

  /** How many steps the work has that can be brought back. */
  get lostSteps(): number | undefined {
    return this.#lost?.lab.stepCount();
  }

  /** Returns whether there is more to do. */
  replay(fuel: number): boolean {
    if (!this.#arriving) return this.present.replay(fuel);
    const { world, loss } = this.#arriving;
    if (world.replay(fuel)) return true;
    this.#arriving = undefined;
    if (loss) this.#branchOff(world, loss);
    else this.#show(world);
    return false;
  }

  /** A present that was being loaded stays as far as it got. */
  stopReplaying(): void {
    this.#arriving?.world.free();
    this.#arriving = undefined;
    this.present.stopReplaying();
  }

  /** The last step is the present. */
  seek(step: number): void {
    if (this.present.isReplaying || step === this.step) return;
    this.stopReplaying();
    const seek = step < this.present.lab.stepCount() && this.present.lab.lookBack(Math.max(step, 0));
    if (seek) this.#arriving = { world: this.present.follow(seek), step: Math.max(step, 0) };
    else this.#show(undefined);
  }

  /** Makes the past that is shown the present, at once or after a replay. */
  fork(): void {
    if (this.#arriving?.loss) return;
    if (this.#arriving || this.#past?.lab.isStill()) this.#goBack(this.step, 'fork');
    else if (this.#past) this.#branchOff(this.#past, 'fork');
  }

  undo(): void {
    const step = this.step - 1;
    if (step >= 0 && !this.present.isReplaying) this.#goBack(step, 'undo');
  }

  replace(world: World, by: Loss): void {
    this.stopReplaying();
    const old = this.present;
    // A second reset, or a run of undos, must not push out the work that the first one put aside.
    if (old.lab.stepCount() === 0 || (by === 'undo' && old.lab.stepCount() === this.#undoneTo)) {
      old.free();
    } else {
      this.#lost?.free();
      this.#lost = old;
    }
    this.#undoneTo = by === 'undo' ? world.lab.stepCount() : undefined;
    this.present = world;
    if (this.#past === world) this.#past = undefined;
    this.#show(undefined, by);
  }

  /** Swaps the present for the work that was last put aside. */
  bringBack(): void {
    const lost = this.#lost;
    this.#lost = undefined;
    if (lost) this.replace(lost, 'load');
  }

  #goBack(step: number, loss: Loss): void {
    this.stopReplaying();
    const seek = this.present.lab.goBack(step);
    if (seek) this.#arriving = { world: this.present.follow(seek), step, loss };
  }

  #branchOff(world: World, loss: Loss): void {
    world.lab.branchOff();
    this.replace(world, loss);
  }

  #show(past: World | undefined, loss?: Loss): void {
    this.#past?.free();
    this.#past = past;
    this.#onShow(this.shown, loss);
  }
}
