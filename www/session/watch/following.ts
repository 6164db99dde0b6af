// The page's copy of the watched server, and the moments of its past.

import type {
  ExcerptError,
  Instance,
  Lab,
  TrafficAnswers,
  TrafficQuery,
  WatchFollower,
  WatchImage,
  WatchPast,
  WatchStatus,
} from '../../engine/load';
import { type Guard, Job, type Task } from '../jobs/job';
import { TrackedLab } from '../tracked-lab';
import { ViewState } from '../view-state';
import { introduceTerminals, Picture } from './picture';
import { entriesIn } from './rows';

/** A picture remembers every client that it has met, so a new one takes over after this many. */
const MOST_CLIENTS_MET = 5000;
const ROWS_IN_COPY = 40;

export type AskTraffic = <Asked extends TrafficQuery>(query: Asked) => TrafficAnswers[Asked['type']];

/** A lab on its way to a moment of the past, or there. */
export class Moment {
  /** The last step that is over. */
  readonly step: number;
  /** That one, or the next if this is just before it. */
  readonly subject: number;
  readonly tracked: TrackedLab;
  readonly past: WatchPast;
  readonly #job: Job<Task>;

  constructor(past: WatchPast, step: number, subject: number, guard: Guard) {
    const lab = past.takeLab() as Lab;
    const tracked = (this.tracked = new TrackedLab(lab, undefined, new Picture(lab, false)));
    [this.past, this.step, this.subject] = [past, step, subject];
    const run = (fuel: number) => {
      const hasMore = past.run(lab, fuel);
      tracked.drain();
      return hasMore;
    };
    this.#job = new Job({ run, free: () => past.free() }, guard);
  }

  /** Resolves to whether it got there. */
  arrive(): Promise<boolean> {
    return this.#job.run();
  }

  /** The lab is then the caller's. */
  release(): void {
    this.#job.free();
  }

  free(): void {
    this.#job.use(() => this.tracked.free());
    this.#job.free();
  }
}

export class Following {
  /** Another one whenever the picture starts afresh. */
  present: TrackedLab;
  readonly guard: Guard;
  readonly #follower: WatchFollower;
  readonly #job: Job<Task>;
  #unheard = 0;

  constructor(engine: Instance, image: WatchImage, guard: Guard) {
    this.guard = guard;
    this.#follower = new engine.WatchFollower(image);
    const lab = this.#follower.takeLab() as Lab;
    this.present = new TrackedLab(lab, undefined, new Picture(lab, true));
    const free = () => {
      this.#follower.free();
      lab.free();
    };
    this.#job = new Job({ run: (fuel) => this.#run(fuel), free }, guard, true);
  }

  get entriesHad(): number | undefined {
    return this.#job.use(() => this.#follower.entriesHad());
  }

  get status(): WatchStatus {
    return this.#follower.status(this.present.lab);
  }

  /** Resolves once it has replayed them, or to false if the engine has trapped. */
  takeNews(news: Uint8Array, onProgress: () => void): Promise<boolean> {
    this.#job.use(() => this.#follower.takeNews(news));
    return this.#job.run(onProgress);
  }

  /** As things stand, or as they stood at that moment. */
  asker(moment?: Moment): AskTraffic {
    return (query) => (moment ? this.#follower.queryIn(moment.past, query) : this.#follower.query(query)) as never;
  }

  /** There is none if the history no longer has it. */
  afterStep(step: number): Moment | undefined {
    return this.#moment(step, step, () => this.#follower.afterStep(step));
  }

  beforeStep(step: number): Moment | undefined {
    return this.#moment(step - 1, step, () => this.#follower.beforeStep(step));
  }

  /** Makes the moment's lab an ordinary one, whose terminals show what they did then. */
  branchOff(moment: Moment): TrackedLab {
    const [{ lab }, viewState] = [moment.tracked, new ViewState()];
    introduceTerminals(lab, viewState);
    for (const [terminal, scrollback] of viewState.scrollbacks) {
      const { rows } = this.asker(moment)({ type: 'list', filter: { terminal, count: ROWS_IN_COPY } });
      for (const entry of rows.flatMap(entriesIn)) if ('text' in entry) scrollback.addText(entry.kind, entry.text);
    }
    this.#follower.branchOff(lab, moment.past);
    moment.release();
    return new TrackedLab(lab, undefined, viewState);
  }

  async excerpt(first: number, last: number): Promise<{ Ok: string } | { Err: ExcerptError }> {
    const moment = this.beforeStep(first);
    const write = (await moment?.arrive()) && moment;
    const written = write
      ? this.#job.use(() => this.#follower.excerpt(write.tracked.lab, write.past, last))
      : undefined;
    moment?.free();
    return written ?? { Err: 'gone' };
  }

  free(): void {
    this.#job.free();
  }

  #moment(step: number, subject: number, seek: () => WatchPast | undefined): Moment | undefined {
    return this.#job.use(() => {
      const past = seek();
      return past && new Moment(past, step, subject, this.guard);
    });
  }

  #run(fuel: number): boolean {
    const { lab, viewState } = this.present;
    const hasMore = this.#follower.run(lab, fuel);
    const outputs = lab.drain();
    // After commands that went by unseen, what the picture remembers may no longer be true.
    const isStale = this.#follower.unheard() > this.#unheard || viewState.scrollbacks.size > MOST_CLIENTS_MET;
    if (isStale && outputs.some(({ type }) => type === 'newCause')) {
      this.#unheard = this.#follower.unheard();
      this.present = new TrackedLab(lab, undefined, new Picture(lab, true, viewState as Picture));
    }
    for (const output of outputs) if (output.type !== 'checkpoint') this.present.viewState.take(output);
    return hasMore;
  }
}
