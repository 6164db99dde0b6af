// Which work is open, and which of its branches. Whatever is left is kept: a branch in its work, and work for going back to.

import type { Instance, SnapshotName } from '../engine/load';
import { FIRST_DOCUMENTS } from './examples';
import type { Before, Backup } from './backup';
import type { Branch } from './branch';
import type { Clock } from './clock';
import { Documents } from './documents';
import type { Lecture, Progress } from './steps/lecture';
import { TranscriptReplay } from './transcript-replay';
import { addFirstClients } from './terminals';
import { Work } from './work';
import { TrackedLab } from './tracked-lab';
import { TimeTravel } from './time-travel';

/**
 * `changed`: there may be something new to save; time that merely passes does not count.
 * `leaving`: other work is about to take the place of this, or the session is about to close.
 * `needsSnapshot`: a replay has stopped at a step that loads a file which is not open.
 */
export type SessionEvent = 'changed' | 'leaving' | 'needsSnapshot';

export interface AwaitedSnapshot {
  name: SnapshotName;
  /** All the steps that were to be replayed. */
  branch: Branch;
}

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
  awaitedSnapshot: AwaitedSnapshot | undefined;
  readonly #host: WorkspaceHost;
  #blank: Work;
  /** The replay that is bringing the present up. */
  #opening: TranscriptReplay | undefined;

  /** With a `tracked` lab it starts on that, and has neither the usual clients nor the usual file. */
  constructor(engine: Instance, host: WorkspaceHost, tracked?: TrackedLab) {
    this.#host = host;
    this.work = this.#blank = new Work(tracked ? noDocuments() : firstDocuments(engine));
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

  /** Call after a lecture has changed the work. Once the user has added to it, all of it is theirs. */
  touchIfOwn(): void {
    if (this.work.revision > 0) this.touch();
  }

  /** Brings the work up to date with the present. */
  catchUp(): void {
    this.finishOpening();
    this.work.note(this.timeTravel.present);
    this.work.isPaused = this.#host.clock.isPauseKept;
  }

  /** If the replay was stopped or failed, the whole of it stays as a branch. */
  finishOpening(): void {
    const [opening, { present }] = [this.#opening, this.timeTravel];
    if (!opening || present.isReplaying) return;
    this.#opening = undefined;
    const [name, branch] = [opening.missingSnapshot, this.work.open];
    if (!opening.isComplete) this.work.putAside();
    this.work.note(present);
    this.awaitedSnapshot = name ? { name, branch } : undefined;
    if (name) this.#host.announce('needsSnapshot');
    this.#host.announce('changed');
  }

  /** Throws an error that names the line and the cause, if the branch cannot be read. */
  openingOf({ transcript }: Branch, before: Before = Infinity): TranscriptReplay {
    return new TranscriptReplay(this.engine, transcript, before, this.#host.backup);
  }

  /** A lecture starts over, and the documents stay. */
  reset(): void {
    const { lecture } = this.work;
    const progress = lecture?.progressFrom(0);
    this.#leaveBranch(this.#makePresent(lecture?.startOver() ?? newLab(this.engine)), progress);
    this.#followPause(lecture?.isPaused);
  }

  /** The lab becomes a new branch of the work. */
  adopt(tracked: TrackedLab): void {
    this.#leaveBranch(this.#makePresent(tracked), undefined);
    this.#followPause(false);
  }

  /** The branch is one of the work's others, or is new to it. */
  openBranch(branch: Branch): void {
    const { work } = this;
    const old = this.#makePresent(work.takeLab(branch) ?? this.openingOf(branch));
    this.#leaveBranch(old, work.lecture?.progressFrom(), branch);
    work.lecture?.enter(branch);
    this.#followPause(branch.isPaused);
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

  /** A lecture is work of its own, and its steps go nowhere else. */
  openLecture(lecture: Lecture): void {
    const documents = lecture.outline.example ? firstDocuments(this.engine) : noDocuments();
    const work = new Work(documents, lecture);
    work.isPaused = lecture.isPaused;
    this.openWork(work, lecture.startOver());
  }

  /** As on a first visit. */
  openBlank(): void {
    const blank = new Work(firstDocuments(this.engine));
    this.openWork(blank, newLab(this.engine));
    this.#blank = blank;
  }

  openWork(work: Work, next: TrackedLab | TranscriptReplay): void {
    this.#host.announce('leaving');
    this.catchUp();
    const { work: left, earlier } = this;
    left.leave(this.#makePresent(next));
    this.work = work;
    this.awaitedSnapshot = undefined;
    this.earlier = this.#isWorthGoingBackTo(left) ? left : earlier === work ? undefined : earlier;
    for (const old of [left, earlier]) if (old !== work && old !== this.earlier) old?.free();
    this.#host.clock.pausedBy = work.isPaused ? 'branch' : undefined;
    if (this.isOpening && work.documents.race) this.timeTravel.present.viewState.recap.turnTo('race');
    this.#host.announce('changed');
  }

  /** The steps that led to a trap stay as a branch, since the new lab stops short of them. */
  rebuildOn(engine: Instance, remains: { transcript: string; before: Before } | undefined): void {
    const { work } = this;
    for (const held of [work, this.earlier]) held?.forgetLabs();
    if (remains) work.open = { transcript: remains.transcript, leftAt: Date.now() };
    else work.putAside();
    work.lecture?.enter(work.open);
    this.engine = engine;
    const opening = (this.#opening = remains && this.openingOf(work.open, remains.before));
    this.#startOn(opening ? new TrackedLab(opening.lab, opening) : newLab(engine));
  }

  /** However many examples come after it, the way back leads to the user's own work. */
  #isWorthGoingBackTo(work: Work): boolean {
    if (isExample(work)) return work.revision > 0 && (!this.earlier || isExample(this.earlier));
    return work !== this.#blank || work.revision > 0;
  }

  #startOn(first: TrackedLab): void {
    this.timeTravel = new TimeTravel(first, {
      shown: () => this.#host.shown(),
      forkedFrom: (old) => {
        const [{ lab }, { lecture, documents }] = [this.timeTravel.present, this.work];
        this.#host.backup.note(lab);
        this.#leaveBranch(old, lecture?.progressFrom(lab.stepCount()));
        lecture?.forkAt(lab.stepCount(), documents);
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
  #leaveBranch(old: TrackedLab, progress: Progress | undefined, next?: Branch): void {
    const { work } = this;
    if (progress?.isRepeatable) {
      old.free();
      work.note(this.timeTravel.present);
      return this.touchIfOwn();
    }
    work.leave(old);
    work.open.isPaused = this.#host.clock.pausedBy === 'branch';
    if (progress) work.lecture?.keep(work.open, progress);
    work.putAside();
    if (next) work.turnTo(next);
    work.note(this.timeTravel.present);
    this.touch();
  }

  /** The user's own pause, and the debugger's, outlast a change of branch. */
  #followPause(isBranchPaused: boolean | undefined): void {
    const { clock } = this.#host;
    if (!clock.isPaused || clock.pausedBy === 'branch') clock.pausedBy = isBranchPaused ? 'branch' : undefined;
  }
}

const isExample = (work: Work): boolean => work.lecture?.outline.example !== undefined;

const noDocuments = (): Documents => new Documents({ files: [], races: [] });

const firstDocuments = (engine: Instance): Documents => new Documents(engine.documentsIn(FIRST_DOCUMENTS));

function newLab(engine: Instance): TrackedLab {
  const tracked = new TrackedLab(new engine.Lab(Math.floor(Math.random() * 2 ** 32), Date.now()));
  addFirstClients(tracked.lab);
  tracked.drain();
  return tracked;
}
