// The learner's work on an exercise, between its lab and the progress that keeps it.

import { unlessRefused } from '../session/opening';
import type { Session } from '../session/session';
import type { StoredWork } from '../session/stored-work';
import type { Progress } from './progress';

/** After `reset` and `startOver` the earlier steps are a branch. `startOver` also brings back the set-up's documents. */
export type Beginning = 'resume' | 'reset' | 'startOver';

export class Answer {
  readonly #session: Session;
  readonly #progress: Progress;
  readonly #lesson: string;
  /** The stored answers that the lab's work has all of. */
  #sources: StoredWork[] = [];
  #savedRevision = 0;

  /** The session has played the exercise's set-up, and nothing else. */
  constructor(session: Session, progress: Progress, lesson: string) {
    this.#session = session;
    this.#progress = progress;
    this.#lesson = lesson;
    session.work.revision = 0;
  }

  /** An answer that cannot be read stays in the progress as it is. */
  async begin(beginning: Beginning): Promise<void> {
    const session = this.#session;
    const stored = this.#progress.of(this.#lesson).answers ?? [];
    const readable = stored.flatMap((answer) => unlessRefused(() => ({ answer, work: session.read(answer) })) ?? []);
    const first = readable[0]?.work;
    if (!first) return;
    const fresh = session.catchUp().stored;
    const documents = beginning === 'reset' ? first.documents.stored : fresh.documents;
    const work = beginning === 'resume' ? first : session.read({ ...fresh, documents });
    for (const other of readable) if (other.work !== work) work.takeIn(other.work);
    if (beginning !== 'resume') work.revision++;
    const ended = unlessRefused(() => session.open(work));
    if (ended) this.#sources = readable.map(({ answer }) => answer);
    await ended;
  }

  keep(): void {
    const { revision } = this.#session.work;
    if (revision === this.#savedRevision) return;
    const answer = this.#session.catchUp().stored;
    this.#progress.keepAnswer(this.#lesson, answer, this.#sources);
    [this.#sources, this.#savedRevision] = [[answer], revision];
  }
}
