// What a lesson may do with its lab. Only plain data passes: the course never sees the session or the engine.

import type { FailedCheck } from '../engine/load';
import { unlessRefused } from '../engine/refusal';
import type { Ask } from '../session/frame';
import type { StoredWork } from '../session/stored-work';
import type { SessionEvent } from '../session/workspace';
import type { SharedSession } from './shared-session';
import { viewIdOf } from '../session/recap/recap';

/** After `reset` and `startOver` the earlier steps are a branch. `startOver` also brings back the set-up's documents. */
export type Beginning = 'resume' | 'reset' | 'startOver';

export type Outcome = FailedCheck | 'passed';

export class LessonLab {
  readonly #shared: SharedSession;

  /** The lab has played its set-up, and nothing else. */
  constructor(shared: SharedSession) {
    this.#shared = shared;
    shared.session.work.revision = 0;
  }

  /** The lab's own Reset closes it. */
  get isClosed(): boolean {
    return this.#shared.isClosed;
  }

  /** Goes up with each thing that the learner does. */
  get revision(): number {
    return this.#shared.session.work.revision;
  }

  get query(): Ask {
    return this.#shared.session.query;
  }

  on(event: SessionEvent, listener: () => void): void {
    this.#shared.session.on(event, listener);
  }

  show(view: string | undefined, opensNewestFile: boolean): void {
    const shared = this.#shared;
    if (shared.isClosed) return;
    shared.openAt(view === undefined ? undefined : viewIdOf(view));
    const file = opensNewestFile && shared.session.work.documents.files.at(-1);
    if (file) shared.session.carryOut({ type: 'openFile', name: file.name });
    shared.refresh();
  }

  work(): StoredWork {
    return this.#shared.session.catchUp().stored;
  }

  /** Makes one piece of work of them. Returns those that could be read, and a promise for the end of the replay. */
  open(answers: StoredWork[], beginning: Beginning): { opened: StoredWork[]; ended?: Promise<unknown> } {
    const { session } = this.#shared;
    const readable = answers.flatMap((answer) => unlessRefused(() => ({ answer, work: session.read(answer) })) ?? []);
    const first = readable[0]?.work;
    if (!first) return { opened: [] };
    const fresh = this.work();
    const documents = beginning === 'reset' ? first.documents.stored : fresh.documents;
    const work = beginning === 'resume' ? first : session.read({ ...fresh, documents });
    for (const other of readable) if (other.work !== work) work.takeIn(other.work);
    if (beginning !== 'resume') work.revision++;
    const ended = unlessRefused(() => session.open(work));
    return { opened: ended ? readable.map(({ answer }) => answer) : [], ended };
  }

  /** Rejects if the exercise has a mistake. After `signal` it stops, and gives nothing. */
  grade(exercise: string, signal: AbortSignal, onProgress: (shareDone: number) => void): Promise<Outcome | undefined> {
    return this.#shared.session.jobs.grade(exercise, signal, onProgress);
  }
}
