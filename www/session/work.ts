// A piece of work: its documents, and a tree of steps. No branch of the tree goes until the user deletes it.

import type { Instance } from '../engine/load';
import { type Branch, continues, packBranches, unpackBranches } from './branch';
import { Documents } from './documents';
import type { Lecture } from './steps/lecture';
import type { StoredWork } from './stored-work';
import type { TrackedLab } from './tracked-lab';

export class Work {
  readonly documents: Documents;
  /** The example or the teacher's transcript that it began as. It is not saved. */
  readonly lecture: Lecture | undefined;
  /** Counts what the user has done to it. Time that passes and a lecture's own steps do not count. */
  revision = 0;
  /** Unknown until its transcript has been opened. */
  isPaused: boolean | undefined;
  /** As last noted. While it is being replayed, it is the whole of what is to come. */
  open: Branch = { transcript: '', steps: 0, leftAt: Date.now() };
  /** The one that was left last comes first. */
  others: readonly Branch[] = [];
  /** Branches that can go on at once, with no replay. */
  readonly #labs = new Map<Branch, TrackedLab>();
  /** Branches that have outgrown a transcript. Theirs is the last that fitted, and only their lab has the rest. */
  readonly #outgrown = new WeakSet<Branch>();

  constructor(documents: Documents, lecture?: Lecture) {
    this.documents = documents;
    this.lecture = lecture;
  }

  static from(engine: Instance, { transcript, steps, isPaused, documents, branches }: StoredWork): Work {
    const work = new Work(new Documents(documents ?? engine.documentsIn(transcript)));
    work.isPaused = isPaused;
    work.open = { transcript, steps, leftAt: Date.now() };
    work.others = latestFirst(unpackBranches(transcript, branches ?? []));
    return work;
  }

  get stored(): StoredWork {
    const { transcript, steps } = this.open;
    const branches = packBranches(transcript, this.others);
    return { transcript, steps, isPaused: this.isPaused, documents: this.documents.stored, branches };
  }

  /** Whether `stored` has every step. */
  get fits(): boolean {
    return [this.open, ...this.others].every((branch) => !this.#outgrown.has(branch));
  }

  /** Brings the open branch up to date with the lab that plays it. */
  note({ lab, isReplaying }: TrackedLab): void {
    if (isReplaying) return;
    const transcript = lab.transcript(false);
    if (transcript !== undefined) this.open = { transcript, steps: lab.stepCount(), leftAt: Date.now() };
    else this.#outgrown.add((this.open = { ...this.open, leftAt: Date.now() }));
  }

  /** The open branch's lab is no longer the present. */
  leave(tracked: TrackedLab): void {
    this.note(tracked);
    if (tracked.isReplaying) tracked.free();
    else this.#labs.set(this.open, tracked);
  }

  /** Keeps the open branch among the others, unless one of them has all of its steps. Another must then be opened. */
  putAside(): void {
    const { open, others } = this;
    if (!this.#isWithin(open, others)) this.others = [open, ...others.filter((it) => !this.#isWithin(it, [open]))];
    this.#freeLabs((branch) => branch === this.others[0] || this.#outgrown.has(branch));
  }

  /** Takes the lab in which a branch was left, if that is still there. */
  takeLab(branch: Branch): TrackedLab | undefined {
    const tracked = this.#labs.get(branch);
    this.#labs.delete(branch);
    return tracked;
  }

  /** Call after `putAside`. */
  turnTo(branch: Branch): void {
    this.remove(branch);
    this.open = branch;
  }

  remove(branch: Branch): void {
    this.others = this.others.filter((other) => other !== branch);
    this.takeLab(branch)?.free();
  }

  /** Adds the steps and documents of other work, and leaves open what is. */
  takeIn(other: Work): void {
    for (const branch of [other.open, ...other.others]) {
      if (!this.#isWithin(branch, [this.open, ...this.others])) this.others = latestFirst([...this.others, branch]);
    }
    this.documents.takeIn(other.documents);
  }

  /** For when it will not be opened again. */
  free(): void {
    this.#freeLabs(() => false);
  }

  /** After a trap, nothing of the old engine may be touched, not even to free it. */
  forgetLabs(): void {
    this.#labs.clear();
  }

  #isWithin(branch: Branch, others: readonly Branch[]): boolean {
    if (this.#outgrown.has(branch)) return false;
    return branch.steps === 0 || others.some(({ transcript }) => continues(transcript, branch.transcript));
  }

  #freeLabs(isKept: (branch: Branch) => boolean): void {
    for (const branch of this.#labs.keys()) if (!isKept(branch)) this.takeLab(branch)?.free();
  }
}

const latestFirst = (branches: Branch[]): Branch[] => branches.toSorted((a, b) => b.leftAt - a.leftAt);
