// Keeps the engine running against the wall clock, and hands on what it puts out.

import type { Lab, LabOutput, LabSnapshot } from '../../engine/load';
import { Slices, type Work } from '../../engine/slices';
import { Pace } from './pace';

/** How often a blocked client's countdown is brought up to date. */
const COUNTDOWN_MILLIS = 250;

export interface Audience {
  take(output: LabOutput): void;
  /** Time alone is about to expire a key or end a wait. */
  deadlineReached(): void;
  changed(): void;
  crashed(error: unknown): void;
}

export class Driver implements Work {
  readonly #lab: Lab;
  readonly #audience: Audience;
  readonly #pace: Pace;
  readonly #slices = new Slices(this);
  #hasCountdown = false;
  #isResting = false;
  #isStopped = false;

  constructor(lab: Lab, instructionsPerMillisecond: number, audience: Audience) {
    this.#lab = lab;
    this.#audience = audience;
    this.#pace = new Pace(instructionsPerMillisecond);
  }

  /** Gives the engine an input at the present time. A refusal, such as of a name, is thrown on to the caller. */
  act<Result>(input: (lab: Lab) => Result): Result {
    try {
      this.#lab.setTime(Date.now());
      return input(this.#lab);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) this.#crash(error);
      throw error;
    } finally {
      this.#slices.wake();
    }
  }

  snapshot(): LabSnapshot {
    const snapshot = this.#lab.snapshot();
    const { script, clients } = snapshot.server;
    if (script) this.#pace.correct(script.instructions);
    const hadCountdown = this.#hasCountdown;
    this.#hasCountdown = clients.some(({ activity }) => activity.type === 'blocked' && activity.millisLeft != null);
    if (this.#hasCountdown && !hadCountdown) this.#slices.wake();
    return snapshot;
  }

  run(fuel: number): boolean {
    this.#isResting = this.#pace.restMillis !== undefined;
    if (this.#isResting || this.#isStopped) return false;
    try {
      const now = Date.now();
      if ((this.#lab.nextDeadline() ?? Infinity) <= now) this.#audience.deadlineReached();
      this.#lab.setTime(now);
      const remains = this.#lab.run(fuel);
      if (remains) this.#pace.spend(fuel);
      // Draining can cost more than running, so it happens here, where the slice's clock counts it.
      for (const output of this.#lab.drain()) this.#pass(output);
      return remains;
    } catch (error) {
      this.#crash(error);
      return false;
    }
  }

  flush(): void {
    if (!this.#isStopped) this.#audience.changed();
  }

  idleFor(): number | undefined {
    if (this.#isStopped) return undefined;
    if (this.#isResting) return this.#pace.restMillis ?? 0;
    const deadline = this.#lab.nextDeadline();
    if (deadline == null) return undefined;
    return Math.min(deadline - Date.now(), this.#hasCountdown ? COUNTDOWN_MILLIS : Infinity);
  }

  #pass(output: LabOutput): void {
    const type = output.type === 'event' && output.event.type;
    if (type === 'scriptStarted') this.#pace.start();
    else if (type === 'scriptEnded' || type === 'scriptParked' || type === 'restarted') this.#pace.stop();
    this.#audience.take(output);
  }

  #crash(error: unknown): void {
    this.#isStopped = true;
    this.#audience.crashed(error);
  }
}
