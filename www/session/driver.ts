// Keeps the engine running in slices: the present against the clock, or else a replay.

import type { Lab, LabOutput, LabSnapshot } from '../engine/load';
import { Slices, type Work } from '../engine/slices';
import type { Clock } from './clock';
import { Pace } from './pace';
import type { Worlds } from './worlds';

/** How often a blocked client's countdown is brought up to date. */
const COUNTDOWN_MILLIS = 250;
/** Deadlines that come thick and fast are dealt with in batches. */
const SHORTEST_SLEEP_MILLIS = 8;

/** Works on the present in place of `Lab.run`. The clock stands still meanwhile, unless this moves it. */
export interface Runner {
  run(lab: Lab, fuel: number): boolean;
}

export interface Audience {
  runner(): Runner | undefined;
  changed(): void;
  heard(outputs: LabOutput[]): void;
  crashed(error: unknown): void;
}

export class Driver implements Work {
  readonly #clock: Clock;
  readonly #worlds: Worlds;
  readonly #audience: Audience;
  readonly #pace: Pace;
  readonly #slices = new Slices(this);
  /** Inputs that wait for a replay to end, and the moves that came after them. */
  readonly #waiting: ({ input: (lab: Lab) => void } | { move: () => void })[] = [];
  #hasCountdown = false;
  #isResting = false;
  #isInSight = true;
  readonly #life = new AbortController();

  constructor(worlds: Worlds, clock: Clock, instructionsPerMillisecond: number, audience: Audience) {
    this.#worlds = worlds;
    this.#clock = clock;
    this.#audience = audience;
    this.#pace = new Pace(instructionsPerMillisecond);
    document.addEventListener('visibilitychange', () => this.#slices.wake(), { signal: this.#life.signal });
  }

  get isStopped(): boolean {
    return this.#life.signal.aborted;
  }

  get hasWaitingInput(): boolean {
    return this.#waiting.length > 0;
  }

  stop(): void {
    this.#life.abort();
  }

  /** Gives the engine an input at the time that is shown, which forks the past. It waits for a replay to end. */
  act(input: (lab: Lab) => void): void {
    this.#waiting.push({ input });
    this.guard(() => this.#giveInputs());
    this.#slices.wake();
  }

  /** Changes which world is shown. Inputs that wait go first, so that none is lost or lands in other work. */
  travel(move: () => void): void {
    this.#waiting.push({ move });
    this.guard(() => this.#giveInputs());
    this.#slices.wake();
  }

  /** Inputs that waited for the replay go to the present. */
  stopReplaying(): void {
    this.guard(() => {
      this.#worlds.stopReplaying();
      this.#giveInputs();
    });
    this.#slices.wake();
  }

  /** Pausing also gives up the rest of a jump that simulated clients are still getting through. */
  setPaused(isPaused: boolean): void {
    this.guard(() => {
      this.#tick();
      this.#clock.isPaused = isPaused;
      if (isPaused && this.#worlds.isLive) this.#worlds.present.lab.stopCatchingUp();
    });
    this.#slices.wake();
  }

  setInSight(isInSight: boolean): void {
    if (isInSight === this.#isInSight) return;
    this.#isInSight = isInSight;
    this.#slices.wake();
  }

  /** Call when the audience's runner has come or gone, or has more to do. */
  wake(): void {
    this.#slices.wake();
  }

  /** Call when another world is shown. */
  restart(): void {
    this.#clock.hold();
    this.#pace.stop();
  }

  snapshot(): LabSnapshot {
    const snapshot = this.#worlds.shown.lab.snapshot();
    const { script, clients } = snapshot.server;
    if (script) this.#pace.correct(script.instructions);
    const hadCountdown = this.#hasCountdown;
    this.#hasCountdown = clients.some(({ activity }) => activity.type === 'blocked' && activity.millisLeft != null);
    if (this.#hasCountdown && !hadCountdown) this.#slices.wake();
    return snapshot;
  }

  run(fuel: number): boolean {
    return this.guard(() => (this.#worlds.isReplaying ? this.#replay(fuel) : this.#live(fuel))) ?? false;
  }

  flush(): void {
    this.guard(() => this.#audience.changed());
  }

  isLate(): boolean {
    return this.#pace.isBehind;
  }

  idleFor(): number | undefined {
    if (this.isStopped || !this.#worlds.isLive) return undefined;
    if (this.#isResting) return this.#pace.restMillis ?? 0;
    if (!this.#clock.isRunning) return undefined;
    const { lab } = this.#worlds.present;
    const [now, deadline] = [lab.horizon(), lab.nextDeadline()];
    // With nothing due, time changes no view but the clock, which counts on by itself.
    if (deadline == null) return undefined;
    const nextSecond = 1000 - ((now - lab.startedAt()) % 1000);
    const nextDrawing =
      document.hidden || !this.#isInSight ? Infinity : this.#hasCountdown ? COUNTDOWN_MILLIS : nextSecond;
    return Math.max(Math.min(deadline - now, nextDrawing), SHORTEST_SLEEP_MILLIS);
  }

  #replay(fuel: number): boolean {
    this.#clock.hold();
    return this.#worlds.replay(fuel) || this.#worlds.isLive || this.hasWaitingInput;
  }

  #live(fuel: number): boolean {
    this.#giveInputs();
    if (!this.#worlds.isLive) return this.#worlds.isReplaying;
    this.#tick();
    this.#isResting = this.#pace.restMillis !== undefined;
    const world = this.#worlds.present;
    const remains = !this.#isResting && (this.#audience.runner()?.run(world.lab, fuel) ?? world.lab.run(fuel));
    if (remains) this.#pace.spend(fuel);
    // Draining can cost more than running, so it happens here, where the slice's clock counts it.
    const outputs = world.drain();
    for (const output of outputs) this.#watchScripts(output);
    this.#audience.heard(outputs);
    return remains;
  }

  #giveInputs(): void {
    for (let next; (next = this.#waiting[0]);) {
      if ('input' in next) this.#worlds.fork();
      if ('input' in next && !this.#worlds.isLive) return;
      this.#waiting.shift();
      this.#tick();
      if ('move' in next) {
        next.move();
      } else {
        next.input(this.#worlds.present.lab);
        this.#audience.heard(this.#worlds.present.drain());
      }
    }
  }

  #tick(): void {
    if (this.#audience.runner()) this.#clock.hold();
    else if (this.#worlds.isLive) this.#clock.tick(this.#worlds.present.lab);
  }

  #watchScripts(output: LabOutput): void {
    const type = output.type === 'event' && output.event.type;
    if (type === 'scriptStarted') this.#pace.start();
    else if (type === 'scriptEnded' || type === 'scriptParked' || type === 'restarted') this.#pace.stop();
  }

  /** After a trap the engine's memory is in no known state, so any error that gets this far stops it for good. */
  guard<Result>(work: () => Result): Result | undefined {
    try {
      return this.isStopped ? undefined : work();
    } catch (error) {
      this.stop();
      this.#audience.crashed(error);
      return undefined;
    }
  }
}
