// The course of a search: each client alone, then all schedules, then a second look before any verdict.

import { availableParallelism } from 'node:os';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { ProcessRace, ProcessSearch } from '../../engine/load';
import { type Clients, StartOver } from './clients';
import { describeCommand } from './lanes';
import { MOST_STEPS, play, type Played } from './play';
import { Silence } from './run';
import { STATUS, Stop } from './stop';

const FUEL_PER_SLICE = 200_000;
/** A program that tosses a coin may well repeat itself once. So a quick one is asked again, this often or this long. */
const MOST_REPEATS = 8;
const REPEATING_MILLIS = 1500;

export interface Plan {
  race: ProcessRace;
  /** The same race with one client and no condition. */
  raceOf(name: string): ProcessRace;
  triesAll: boolean;
  onBad(played: Played): void;
}

export class Exploration {
  search: ProcessSearch | undefined;
  bad: Played | undefined;
  #stage = 'Running each client alone';

  constructor(
    private readonly clients: Clients,
    private readonly plan: Plan,
  ) {}

  get progress(): string {
    const tried = this.search ? `schedules: ${this.search.tally().schedules}, ` : '';
    return `${this.#stage}: ${tried}runs: ${this.clients.launch.runs}`;
  }

  /** What keeps a search that ended from being a proof, or its counts from being true. */
  get doubt(): string | undefined {
    const { endlessPoll, launch, programs } = this.clients;
    if (launch.overlapping !== undefined) {
      return (
        `${launch.overlapping} has commands under way on two connections at once, and only one order of those was ` +
        'tried. Make each thread or task a client of its own, chosen by RESPLAY_CLIENT.'
      );
    }
    if (endlessPoll) {
      return (
        `${endlessPoll.name} polls with ${describeCommand(endlessPoll.words)}, and never ends if the others do not ` +
        'get their turn. It was followed for two tries. Give the loop a small, fixed number of tries.'
      );
    }
    const { name, withChangingNumber } = programs.find((program) => program.withChangingNumber) ?? {};
    return (
      withChangingNumber &&
      `${name} does not repeat itself: a number in ${describeCommand(withChangingNumber)} changes from run to run, ` +
        'and only one value was tried. If it is the time, use a fixed one when RESPLAY_CLIENT is set.'
    );
  }

  async run(): Promise<void> {
    for (;;) {
      try {
        await this.#runAlone();
        await this.#search();
        if (!this.bad && this.search?.isProof() && !this.doubt) await this.#repeatAll();
        return;
      } catch (error) {
        // Commands on two connections come in any order, which looks like a program that does not repeat itself.
        if (error instanceof Stop && error.status === STATUS.noProof && this.#startsOver()) continue;
        if (!(error instanceof StartOver)) throw error;
      }
    }
  }

  #startsOver(): boolean {
    try {
      this.clients.checkAssumptions();
      return false;
    } catch {
      return true;
    }
  }

  async #runAlone(): Promise<void> {
    const { clients, plan } = this;
    const everyone = [...clients.names.keys()];
    const failing: { client: number; message: string }[] = [];
    const runAlone = async (client: number) => {
      const name = clients.names[client]!;
      const { last, turns, ending } = await play(plan.raceOf(name), clients, { only: client }).catch((error) => {
        throw error instanceof Silence ? new Stop(STATUS.unfit, error.message) : error;
      });
      const { action } = last[client]!;
      if (action.type === 'exit' && action.failure) {
        failing.push({ client, message: `${name} fails even alone: it ${action.failure}.${action.lastWords}` });
      } else if (ending === 'unfinished' && turns.length === MOST_STEPS) {
        throw new Stop(
          STATUS.noProof,
          `${name} never ends, or is too long: even alone, it takes over ${MOST_STEPS} steps.`,
        );
      }
    };
    // A program with a hard-wired address is talking to some real server, and must not be started a second time.
    await runAlone(0);
    await inParallel(everyone.slice(1), runAlone);
    clients.checkAssumptions();

    // A role may need another's work, as a reader needs a writer's. Then to fail alone is to lose a race.
    for (const { client, message } of failing.sort((one, other) => one.client - other.client)) {
      if (failing.length === everyone.length) throw new Stop(STATUS.unfit, message);
      const favourites = [...everyone.filter((other) => other !== client), client];
      const { action } = (await play(plan.race, clients, { favourites })).last[client]!;
      if (action.type === 'exit' && action.failure) throw new Stop(STATUS.unfit, message);
    }
  }

  async #search(): Promise<void> {
    const { clients, plan } = this;
    const search = (this.search = new clients.launch.engine.ProcessSearch(plan.race));
    // Most races are lost when the clients take turns. That is the easiest schedule to read, and often needs no new run.
    await this.#try(Array.from({ length: MOST_STEPS }, (_, step) => step % clients.names.length));
    for (let hasMore = true; hasMore && (plan.triesAll || !this.bad); await letOthersRun()) {
      this.#stage = 'Searching';
      await clients.answer(search);
      clients.checkAssumptions();
      hasMore = search.run(FUEL_PER_SLICE);
      const steps = search.shortestBad();
      if (steps) await this.#try(steps);
    }
  }

  async #try(steps: Iterable<number>): Promise<void> {
    if (this.bad) return;
    const played = await play(this.plan.race, this.clients, { steps });
    this.clients.checkAssumptions();
    if (!isBad(played)) return;
    this.bad = played.ending === 'broken' && !mayHoldTime(played) ? played : await this.#playLive(played);
    this.plan.onBad(this.bad);
  }

  /**
   * A schedule is pieced together from runs that were made at different times, and that may have waited for long. So a
   * failure, a hang or a clock's reading may be of our making. This plays it with one new process for each client.
   */
  async #playLive({ ending, paths, turns }: Played): Promise<Played> {
    const { clients, plan } = this;
    this.#stage = 'Playing a bad schedule again';
    const steps = turns.map(({ client }) => client);
    const live = clients.live(paths, ending === 'hung');
    try {
      await inParallel(live.programs, (program) => program.pathTo([]));
      const played = await play(plan.race, live, { steps });
      clients.checkAssumptions();
      // Another thread of the program might have ended the wait.
      if (played.ending === 'hung' && clients.launch.overlapping !== undefined)
        throw new Stop(STATUS.noProof, this.doubt!);
      if (isBad(played)) return played;
    } finally {
      live.killRuns();
    }
    const cause = 'the program does not repeat itself: a schedule was bad once, and not when it was played again.';
    throw new Stop(STATUS.noProof, this.doubt ?? cause);
  }

  /** The search may have seen each way through a program only once, which cannot show that it repeats itself. */
  async #repeatAll(): Promise<void> {
    this.#stage = 'Checking that the program repeats itself';
    const { programs } = this.clients;
    const ways = programs.flatMap((program) => program.leaves().map((replies) => ({ program, replies })));
    const deadline = performance.now() + REPEATING_MILLIS;
    let repeats = 0;
    do {
      await inParallel(ways, ({ program, replies }) => program.repeat(replies));
      repeats += ways.length / programs.length;
      this.clients.checkAssumptions();
    } while (repeats < MOST_REPEATS && performance.now() < deadline);
  }
}

const isBad = ({ ending }: Played) => ending !== 'holds' && ending !== 'unfinished';

const mayHoldTime = ({ turns }: Played) =>
  turns.some(({ action }) => action.type === 'command' && action.words.some((word) => /\d{6}|\d:\d\d/.test(word)));

/** After a failure it starts nothing more, and waits for what is under way. */
async function inParallel<Item>(items: Item[], work: (item: Item) => Promise<unknown>): Promise<void> {
  const [queue, errors]: [Item[], unknown[]] = [[...items], []];
  const worker = async () => {
    while (queue.length > 0 && errors.length === 0) await work(queue.shift()!).catch((error) => errors.push(error));
  };
  await Promise.all(Array.from({ length: Math.max(2, Math.min(8, availableParallelism())) }, worker));
  if (errors.length > 0) throw errors[0];
}
