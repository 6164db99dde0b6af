// Runs one race's search in slices while its view is on the page.

import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { RaceFault, RaceSearch, RaceStory, RaceTally } from '../../engine/load';
import { Slices, type Work } from '../../engine/slices';

/** Counts that change faster than this cannot be read, and drawing them would slow the search. */
const REPORT_MILLIS = 120;

export interface Findings {
  phase: 'searching' | 'stopped' | 'over';
  tally: RaceTally;
  progress: number;
  fault: RaceFault | undefined;
  /** The shortest bad one or, once it is known that there is none, a good one. */
  schedule: number[] | undefined;
}

export class Search implements ReactiveController, Work {
  findings: Findings | undefined;
  readonly #host: ReactiveControllerHost;
  #search: RaceSearch | undefined;
  #slices: Slices | undefined;
  #phase: Findings['phase'] = 'over';
  #reportedAt = 0;
  #told: { steps: string; story: RaceStory | undefined } | undefined;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    if (this.#phase === 'searching') this.resume();
  }

  hostDisconnected(): void {
    this.#slices?.stop();
  }

  begin(search: RaceSearch | undefined): void {
    this.#slices?.stop();
    this.#search?.free();
    [this.#search, this.#told, this.findings] = [search, undefined, undefined];
    this.#reportedAt = -Infinity;
    this.resume();
  }

  resume(): void {
    this.#slices?.stop();
    this.#phase = 'searching';
    this.#slices = new Slices(this);
    this.#slices.wake();
  }

  stop(): void {
    this.#slices?.stop();
    this.#phase = 'stopped';
    this.flush();
  }

  tell(schedule: number[]): RaceStory | undefined {
    const steps = schedule.join();
    if (this.#told?.steps !== steps) this.#told = { steps, story: this.#search?.tell(Uint8Array.from(schedule)) };
    return this.#told.story;
  }

  run(fuel: number): boolean {
    const search = this.#search;
    // If the engine traps, the search must not be touched again, not even to free it.
    this.#search = undefined;
    if (!search?.run(fuel)) this.#phase = 'over';
    this.#search = search;
    return this.#phase === 'searching';
  }

  flush(): void {
    const [search, phase, now] = [this.#search, this.#phase, performance.now()];
    if (!search || (phase === 'searching' && now < this.#reportedAt + REPORT_MILLIS)) return;
    this.#reportedAt = now;
    const schedule = search.shortestBad() ?? (phase === 'searching' ? undefined : search.mostMixedGood());
    this.findings = {
      phase,
      tally: search.tally(),
      progress: search.progress(),
      fault: search.fault(),
      schedule: schedule && [...schedule],
    };
    this.#host.requestUpdate();
  }

  idleFor(): undefined {
    return undefined;
  }
}
