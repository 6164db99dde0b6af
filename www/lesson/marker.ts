// Marks what students hand in against the teacher's lessons, for the command line and for the page.

import type { Instance } from '../engine/load';
import { isRefusal } from '../engine/refusal';
import { Slices } from '../engine/slices';
import type { StoredWork } from '../session/stored-work';
import { type HandIn, nameIn, oneLine } from './hand-in';
import type { Lesson } from './lesson';
import type { Mark, Marked } from './marks';
import { type Exercise, graded, prepared } from './replay';
import { LessonError } from './text';

/** The engine of the page's labs is not used, so no answer can harm the teacher's own work. */
export type NewEngine = () => Promise<Instance>;

/** With a `signal` it works in slices, and rejects once that aborts. Without one, nothing else needs the thread. */
async function finished<Result>(work: Generator<void, Result>, signal?: AbortSignal): Promise<Result> {
  while (!signal) {
    const next = work.next();
    if (next.done) return next.value;
  }
  return new Promise((resolve, reject: (error: Error) => void) => {
    const run = () => {
      try {
        const next = signal.aborted ? work.throw(signal.reason) : work.next();
        if (next.done) resolve(next.value);
        return !next.done;
      } catch (error) {
        reject(error as Error);
        return false;
      }
    };
    // Begun by a timer, so that a page is drawn between answers, however short they are.
    setTimeout(() => new Slices({ run, flush() {}, wantsLongSlices: () => true }).wake());
  });
}

export class Marker {
  readonly #exercises = new Map<string, Exercise>();

  private constructor(
    private engine: Instance,
    private readonly newEngine: NewEngine,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** Rejects with a `LessonError` if a lesson has a mistake, or no exercise. */
  static async of(lessons: Lesson[], newEngine: NewEngine, signal?: AbortSignal): Promise<Marker> {
    const marker = new Marker(await newEngine(), newEngine, signal);
    for (const { name, exercise, pages } of lessons) {
      if (!exercise) throw new LessonError(name, undefined, 'this lesson has no exercise.redis');
      if (marker.#exercises.has(name)) throw new LessonError(name, undefined, 'two lessons have this name');
      try {
        const setUp = pages.at(-1)?.source ?? '';
        marker.#exercises.set(name, await finished(prepared(marker.engine, exercise.text, setUp), signal));
      } catch (error) {
        throw isRefusal(error) ? new LessonError(name, undefined, `exercise.redis, ${error.message}`) : error;
      }
    }
    return marker;
  }

  async mark(handIn: HandIn): Promise<Marked> {
    const lessons = [...this.#exercises.keys()];
    const others = new Set(handIn.answers.keys());
    const marks: Mark[] = [];
    for (const [lesson, exercise] of this.#exercises) {
      const name = nameIn(handIn, lesson, lessons);
      const answers = name === undefined ? undefined : handIn.answers.get(name);
      if (name !== undefined) others.delete(name);
      if (!answers) marks.push({ lesson, result: 'missing', cause: handIn.fault });
      else if (answers === 'damaged') marks.push({ lesson, result: 'failed', cause: 'damaged' });
      else marks.push({ lesson, ...(await this.#bestOf(answers, exercise)) });
    }
    const { file, student, fault } = handIn;
    // Answers to other homework are worth a word only if they may be what is missing.
    const isWhole = marks.every(({ result }) => result !== 'missing');
    return { file, student, fault, marks, others: isWhole ? [] : [...others].map(oneLine) };
  }

  /** The first that passes, or else the first. */
  async #bestOf(answers: StoredWork[], exercise: Exercise): Promise<Omit<Mark, 'lesson'>> {
    let first;
    for (const answer of answers) {
      const failure = await this.#failureOf(answer, exercise);
      if (!failure) return { result: 'passed', answer };
      first ??= { ...failure, answer };
    }
    return { result: 'failed', ...first };
  }

  async #failureOf(answer: StoredWork, exercise: Exercise): Promise<Partial<Mark> | undefined> {
    try {
      const finding = await finished(graded(this.engine, exercise, answer), this.signal);
      if (finding === 'passed') return undefined;
      return typeof finding === 'string' ? { cause: finding } : { cause: finding.cause, check: finding.check };
    } catch (error) {
      this.signal?.throwIfAborted();
      // Any other error is a trap, after which the engine's memory cannot be trusted.
      if (!isRefusal(error)) this.engine = await this.newEngine();
      return { cause: 'unplayable', message: oneLine((error as Error).message) };
    }
  }
}
