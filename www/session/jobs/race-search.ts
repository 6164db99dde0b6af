// The search through the schedules of the race that a view shows.

import type { Race, RaceFindings, RaceSearch as EngineSearch } from '../../engine/load';
import type { Job, JobHost } from './job';

export interface Findings extends RaceFindings {
  race: Race;
  phase: 'searching' | 'stopped' | 'over';
}

export class RaceSearch {
  findings: Findings | undefined;
  readonly #host: JobHost;
  #job: Job<EngineSearch> | undefined;
  /** It was stopped only because nobody could see it. */
  #isSuspended = false;

  constructor(host: JobHost) {
    this.#host = host;
  }

  begin(race: Race | undefined): void {
    if (race === this.findings?.race) return;
    this.#job?.free();
    this.findings = undefined;
    this.#job = race && this.#host.makeJob((engine) => new engine.RaceSearch(race));
    if (race) void this.#run(race);
  }

  stop(): void {
    this.#job?.pause();
  }

  /** After a trap it starts again. */
  resume(): void {
    const race = this.findings?.race;
    if (race && this.#job?.use(() => true)) return void this.#run(race);
    this.findings = undefined;
    this.begin(race);
  }

  setInSight(isInSight: boolean): void {
    if (isInSight && this.#isSuspended) this.resume();
    this.#isSuspended = !isInSight && this.findings?.phase === 'searching';
    if (this.#isSuspended) this.stop();
  }

  async #run(race: Race): Promise<void> {
    const job = this.#job;
    const report = (phase: Findings['phase']) => {
      if (job !== this.#job) return;
      const found = job?.use((search) => search.findings()) ?? this.findings;
      this.findings = found && { ...found, race, phase };
      this.#host.changed();
    };
    report((await job?.run(() => report('searching'))) ? 'over' : 'stopped');
  }
}
