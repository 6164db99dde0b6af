// The learner's work on an exercise, between its lab and the progress that keeps it.

import type { Beginning, LessonLab } from '../embed/lesson-lab';
import type { StoredWork } from '../session/stored-work';
import type { Progress } from './progress';

export class Answer {
  /** The stored answers that the lab's work has all of. One that cannot be read stays in the progress as it is. */
  #sources: StoredWork[] = [];
  #savedRevision = 0;
  #setUp: string | undefined;
  readonly #lab: LessonLab;
  readonly #progress: Progress;
  readonly #lesson: string;

  constructor(lab: LessonLab, progress: Progress, lesson: string) {
    this.#lab = lab;
    this.#progress = progress;
    this.#lesson = lesson;
  }

  /** `setUp` is the lab's transcript. An answer that began with another cannot pass, and is kept as a branch. */
  async begin(beginning: Beginning, setUp: string, isOwnLesson: boolean): Promise<void> {
    const { answers = [], setUp: earlier = setUp } = this.#progress.of(this.#lesson);
    if (earlier !== setUp) this.#progress.note(this.#lesson, { isPassed: undefined });
    // A new release of the course takes no pass away.
    this.#setUp = isOwnLesson ? setUp : undefined;
    const { opened, ended } = this.#lab.open(answers, earlier === setUp ? beginning : 'startOver');
    this.#sources = opened;
    await ended;
  }

  /** Returns whether there was anything new. */
  keep(): boolean {
    const { revision } = this.#lab;
    if (revision === this.#savedRevision) return false;
    const answer = this.#lab.work();
    this.#progress.keepAnswer(this.#lesson, answer, this.#sources, this.#setUp);
    [this.#sources, this.#savedRevision] = [[answer], revision];
    return true;
  }
}
