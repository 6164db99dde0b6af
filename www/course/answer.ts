// The learner's work on an exercise, between its lab and the progress that keeps it.

import type { Beginning, LessonLab } from '../embed/lesson-lab';
import type { StoredWork } from '../session/stored-work';
import type { Progress } from './progress';

export class Answer {
  /** The stored answers that the lab's work has all of. One that cannot be read stays in the progress as it is. */
  #sources: StoredWork[] = [];
  #savedRevision = 0;
  readonly #lab: LessonLab;
  readonly #progress: Progress;
  readonly #lesson: string;

  constructor(lab: LessonLab, progress: Progress, lesson: string) {
    this.#lab = lab;
    this.#progress = progress;
    this.#lesson = lesson;
  }

  async begin(beginning: Beginning): Promise<void> {
    const { opened, ended } = this.#lab.open(this.#progress.of(this.#lesson).answers ?? [], beginning);
    this.#sources = opened;
    await ended;
  }

  keep(): void {
    const { revision } = this.#lab;
    if (revision === this.#savedRevision) return;
    const answer = this.#lab.work();
    this.#progress.keepAnswer(this.#lesson, answer, this.#sources);
    [this.#sources, this.#savedRevision] = [[answer], revision];
  }
}
