// Keeps the engine running in slices: the present against the clock, or else a replay.

import type { Lab, LabOutput, LabSnapshot } from '../engine/load';
import { Slices, type Work } from '../engine/slices';
import type { Clock } from './clock';
import type { Guard } from './jobs/job';
import { Pace } from './pace';
import { clientsOf } from './terminals';
import type { TimeTravel } from './time-travel';

/** How often a blocked client's countdown, or the place of a write on its way, is brought up to date. */
const COUNTDOWN_MILLIS = 250;
/** Deadlines that come thick and fast are dealt with in batches. */
const SHORTEST_SLEEP_MILLIS = 8;
/** The more of a long script's calls come at once, the more of them the lab can leave out. */
const FUEL_BETWEEN_DRAINS = 100_000;

/** Works on the present in place of `Lab.run`. The clock stands still meanwhile, unless this moves it. */
export interface Runner {
  run(lab: Lab, fuel: number): boolean;
}

export interface DriverHost {
  runner(): Runner | undefined;
  changed(): void;
  onOutput(outputs: LabOutput[]): void;
  crashed(error: unknown): void;
}

export class Driver implements Work {
  readonly #clock: Clock;
  readonly #timeTravel: TimeTravel;
  readonly #host: DriverHost;
  readonly #pace: Pace;
  readonly #slices = new Slices(this);
  /** Inputs that wait for a replay to end, and the moves that came after them. */
  readonly #waiting: ({ input: (lab: Lab) => void } | { move: () => void })[] = [];
  #undrainedFuel = 0;
  #hasCountdown = false;
  #isResting = false;
  #isInSight = true;
  readonly #life = new AbortController();

  constructor(timeTravel: TimeTravel, clock: Clock, instructionsPerMillisecond: number, host: DriverHost) {
    this.#timeTravel = timeTravel;
    this.#clock = clock;
    this.#host = host;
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

  /** Changes which lab is shown. Inputs that wait go first, so that none is lost or lands in other work. */
  travel(move: () => void): void {
    this.#waiting.push({ move });
    this.guard(() => this.#giveInputs());
    this.#slices.wake();
  }

  /** Inputs that waited for the replay go to the present. */
  stopReplaying(): void {
    this.guard(() => {
      this.#timeTravel.stopReplaying();
      this.#giveInputs();
    });
    this.#slices.wake();
  }

  /** Pausing also gives up the rest of a jump that simulated clients are still getting through. */
  setPaused(by: Clock['pausedBy']): void {
    this.guard(() => {
      this.#tick();
      this.#clock.pausedBy = by;
      if (by && this.#timeTravel.isLive) this.#timeTravel.present.lab.stopCatchingUp();
    });
    this.#slices.wake();
  }

  setInSight(isInSight: boolean): void {
    if (isInSight === this.#isInSight) return;
    this.#isInSight = isInSight;
    this.#slices.wake();
  }

  /** Call when the host's runner has come or gone, or has more to do. */
  wake(): void {
    this.#slices.wake();
  }

  /** Call when another lab is shown. */
  restart(): void {
    this.#clock.hold();
    this.#pace.stop();
  }

  snapshot(): LabSnapshot {
    const { lab, viewState } = this.#timeTravel.shown;
    const snapshot = lab.snapshot(viewState.action.port);
    const { script } = snapshot.server;
    if (script) this.#pace.correct(script.instructions);
    const hadCountdown = this.#hasCountdown;
    this.#hasCountdown =
      clientsOf(snapshot).some(({ activity }) => activity.type === 'blocked' && activity.millisLeft != null) ||
      Boolean(snapshot.network?.onTheirWay.some(({ millisLeft }) => millisLeft != null));
    if (this.#hasCountdown && !hadCountdown) this.#slices.wake();
    return snapshot;
  }

  run(fuel: number): boolean {
    return this.guard(() => (this.#timeTravel.isReplaying ? this.#replay(fuel) : this.#live(fuel))) ?? false;
  }

  flush(): void {
    this.guard(() => this.#host.changed());
  }

  wantsLongSlices(): boolean {
    return this.#pace.isBehind;
  }

  idleFor(): number | undefined {
    if (this.isStopped || !this.#timeTravel.isLive) return undefined;
    if (this.#isResting) return this.#pace.restMillis ?? 0;
    if (!this.#clock.isRunning) return undefined;
    const { lab } = this.#timeTravel.present;
    const [now, deadline] = [lab.targetTime(), lab.nextDeadline()];
    // With nothing due, time changes no view but the clock, which counts on by itself.
    if (deadline == null) return undefined;
    const nextSecond = 1000 - ((now - lab.startedAt()) % 1000);
    const nextDrawing =
      document.hidden || !this.#isInSight ? Infinity : this.#hasCountdown ? COUNTDOWN_MILLIS : nextSecond;
    return Math.max(Math.min(deadline - now, nextDrawing), SHORTEST_SLEEP_MILLIS);
  }

  #replay(fuel: number): boolean {
    this.#clock.hold();
    return this.#timeTravel.replay(fuel) || this.#timeTravel.isLive || this.hasWaitingInput;
  }

  #live(fuel: number): boolean {
    this.#giveInputs();
    if (!this.#timeTravel.isLive) return this.#timeTravel.isReplaying;
    this.#tick();
    this.#isResting = this.#pace.restMillis !== undefined;
    const tracked = this.#timeTravel.present;
    const remains = !this.#isResting && (this.#host.runner()?.run(tracked.lab, fuel) ?? tracked.lab.run(fuel));
    if (remains) this.#pace.spend(fuel);
    this.#undrainedFuel += fuel;
    // Draining can cost more than running, so it happens here, where the slice's clock counts it.
    if (!remains || !this.#pace.isLongScript || this.#undrainedFuel >= FUEL_BETWEEN_DRAINS) this.#drain();
    return remains;
  }

  #drain(): void {
    this.#undrainedFuel = 0;
    const outputs = this.#timeTravel.present.drain();
    for (const output of outputs) this.#watchScripts(output);
    this.#host.onOutput(outputs);
  }

  #giveInputs(): void {
    for (let next; (next = this.#waiting[0]);) {
      if ('input' in next) this.#timeTravel.fork();
      if ('input' in next && !this.#timeTravel.isLive) return;
      this.#waiting.shift();
      this.#tick();
      if (this.#undrainedFuel > 0) this.#drain();
      if ('move' in next) {
        next.move();
      } else {
        next.input(this.#timeTravel.present.lab);
        this.#host.onOutput(this.#timeTravel.present.drain());
      }
    }
  }

  #tick(): void {
    if (this.#host.runner()) this.#clock.hold();
    else if (this.#timeTravel.isLive) this.#clock.tick(this.#timeTravel.present.lab);
  }

  #watchScripts(output: LabOutput): void {
    const type = output.type === 'event' && output.event.type;
    if (type === 'scriptStarted') this.#pace.start();
    else if (type === 'scriptEnded' || type === 'scriptParked' || type === 'restarted') this.#pace.stop();
  }

  /** After a trap the engine's memory is in no known state, so any error that gets this far stops it for good. */
  readonly guard: Guard = (work) => {
    try {
      return this.isStopped ? undefined : work();
    } catch (error) {
      return void this.crash(error);
    }
  };

  crash(error: unknown): void {
    if (this.isStopped) return;
    this.stop();
    this.#host.crashed(error);
  }
}
