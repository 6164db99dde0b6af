// Which work is open, and which of its branches. Whatever is left is kept: a branch in its work, and work for going back to.

import type { Instance } from '../engine/load';
import { type Example, FIRST_DOCUMENTS } from './examples';
import type { Before, Backup } from './backup';
import type { Branch } from './branch';
import type { Clock } from './clock';
import { Documents } from './documents';
import { TranscriptReplay } from './transcript-replay';
import { addFirstClients } from './terminals';
import { Work } from './work';
import { TrackedLab } from './tracked-lab';
import { TimeTravel } from './time-travel';

/**
 * `changed`: there may be something new to save; time that merely passes does not count.
 * `leaving`: other work is about to take the place of this, or the session is about to close.
 */
export type SessionEvent = 'changed' | 'leaving';

export interface WorkspaceHost {
  clock: Clock;
  backup: Backup;
  announce(event: SessionEvent): void;
  /** Another lab is shown. */
  shown(): void;
}

export class Workspace {
  engine: Instance;
  timeTravel!: TimeTravel;
  work: Work;
  /** What was open before. */
  earlier: Work | undefined;
  readonly #host: WorkspaceHost;
  readonly #blank: Work;
  /** The replay that is bringing the present up. */
  #opening: TranscriptReplay | undefined;

  /** With a `tracked` lab it starts on that, and has neither the usual clients nor the usual file. */
  constructor(engine: Instance, host: WorkspaceHost, tracked?: TrackedLab) {
    this.#host = host;
    this.work = this.#blank = new Work(tracked ? new Documents({ files: [], races: [] }) : firstDocuments(engine));
    this.engine = engine;
    this.#startOn(tracked ?? newLab(engine));
  }

  get isOpening(): boolean {
    return this.#opening !== undefined;
  }

  /** Call after the user has changed the work. */
  touch(): void {
    this.work.revision++;
    this.#host.announce('changed');
  }

  /** Brings the work up to date with the present. */
  catchUp(): void {
    this.finishOpening();
    this.work.note(this.timeTravel.present);
    this.work.isPaused = this.#host.clock.pausedBy === 'user';
  }

  /** If the replay was stopped or failed, the whole of it stays as a branch. */
  finishOpening(): void {
    const [opening, { present }] = [this.#opening, this.timeTravel];
    if (!opening || present.isReplaying) return;
    this.#opening = undefined;
    if (!opening.isComplete) this.work.putAside();
    this.work.note(present);
    this.#host.announce('changed');
  }

  /** Throws an error that names the line and the cause, if the branch cannot be read. */
  openingOf({ transcript }: Branch, before: Before = Infinity): TranscriptReplay {
    return new TranscriptReplay(this.engine, transcript, before, this.#host.backup);
  }

  reset(): void {
    this.#leaveBranch(this.#makePresent(newLab(this.engine)));
  }

  /** The branch is one of the work's others, or is new to it. */
  openBranch(branch: Branch): void {
    this.#leaveBranch(this.#makePresent(this.work.takeLab(branch) ?? this.openingOf(branch)), branch);
  }

  /** Returns to the branch or the work that was left last. */
  bringBack(): void {
    const [branch] = this.work.others;
    if (branch && branch.leftAt >= (this.earlier?.open.leftAt ?? 0)) this.openBranch(branch);
    else this.goBackToWork();
  }

  goBackToWork(): void {
    const work = this.earlier;
    if (work) this.openWork(work, work.takeLab(work.open) ?? this.openingOf(work.open));
  }

  /** Played again, an example that the user has added to keeps their documents and their steps. */
  beginExample(example: Example): void {
    if (this.work.example === example && this.work.revision > 0) this.reset();
    else this.openWork(new Work(firstDocuments(this.engine), example), newLab(this.engine));
    this.timeTravel.present.viewState.recap.turnTo(example.view);
  }

  openWork(work: Work, next: TrackedLab | TranscriptReplay): void {
    this.#host.announce('leaving');
    this.catchUp();
    const { work: left, earlier } = this;
    left.leave(this.#makePresent(next));
    this.work = work;
    this.earlier = this.#isWorthGoingBackTo(left) ? left : earlier === work ? undefined : earlier;
    for (const old of [left, earlier]) if (old !== work && old !== this.earlier) old?.free();
    this.#host.clock.pausedBy = work.isPaused ? 'user' : undefined;
    if (this.isOpening && work.documents.race) this.timeTravel.present.viewState.recap.turnTo('race');
    this.#host.announce('changed');
  }

  /** The steps that led to a trap stay as a branch, since the new lab stops short of them. */
  rebuildOn(engine: Instance, remains: { transcript: string; before: Before } | undefined): void {
    const { work } = this;
    for (const held of [work, this.earlier]) held?.forgetLabs();
    if (remains) work.open = { transcript: remains.transcript, leftAt: Date.now() };
    else work.putAside();
    this.engine = engine;
    const opening = (this.#opening = remains && this.openingOf(work.open, remains.before));
    this.#startOn(opening ? new TrackedLab(opening.lab, opening) : newLab(engine));
  }

  /** However many examples come after it, the way back leads to the user's own work. */
  #isWorthGoingBackTo(work: Work): boolean {
    if (work.example) return work.revision > 0 && (!this.earlier || this.earlier.example !== undefined);
    return work !== this.#blank || work.revision > 0;
  }

  #startOn(first: TrackedLab): void {
    this.timeTravel = new TimeTravel(first, {
      shown: () => this.#host.shown(),
      forkedFrom: (old) => {
        this.#host.backup.note(this.timeTravel.present.lab);
        this.#leaveBranch(old);
      },
    });
  }

  /** Returns the old one. */
  #makePresent(next: TrackedLab | TranscriptReplay): TrackedLab {
    this.#opening = next instanceof TranscriptReplay ? next : undefined;
    if (next instanceof TrackedLab) this.#host.backup.note(next.lab);
    return this.timeTravel.replace(next instanceof TrackedLab ? next : new TrackedLab(next.lab, next));
  }

  /** Without a `next` branch that it plays, the new present starts one. */
  #leaveBranch(old: TrackedLab, next?: Branch): void {
    const { work } = this;
    work.leave(old);
    work.putAside();
    if (next) work.turnTo(next);
    work.note(this.timeTravel.present);
    this.touch();
  }
}

const firstDocuments = (engine: Instance): Documents => new Documents(engine.documentsIn(FIRST_DOCUMENTS));

function newLab(engine: Instance): TrackedLab {
  const tracked = new TrackedLab(new engine.Lab(Math.floor(Math.random() * 2 ** 32), Date.now()));
  addFirstClients(tracked.lab);
  tracked.drain();
  return tracked;
}
