// What a learner has done, as it is kept in the browser.

import * as v from 'valibot';
import { type Fault, FORMAT, readProgress, type Saved, type Standing, writeProgress } from '../lesson/progress-file';
import { continues } from '../session/branch';
import { type StoredWork, storedWorkSchema } from '../session/stored-work';

/** The same for an answer before it is stored and after. */
const fingerprintOf = (answer: StoredWork): string => JSON.stringify(v.parse(storedWorkSchema, answer));

function without(answers: StoredWork[], unwanted: StoredWork[]): StoredWork[] {
  const fingerprints = new Set(unwanted.map(fingerprintOf));
  return answers.filter((answer) => !fingerprints.has(fingerprintOf(answer)));
}

/** The imported answer is the one to open, unless the learner's own has come further. */
function merged(own: Standing, theirs: Standing): Standing {
  const [ours, others] = [own.answers ?? [], without(theirs.answers ?? [], own.answers ?? [])];
  const [a = '', b = ''] = [ours[0]?.transcript, others[0]?.transcript];
  const isAhead =
    Boolean(own.isPassed) === Boolean(theirs.isPassed) ? continues(a, b) && !continues(b, a) : own.isPassed;
  const answers = isAhead ? [...ours, ...others] : [...others, ...ours];
  const { setUp } = answers[0] === ours[0] ? own : theirs;
  const isPassed = own.isPassed || theirs.isPassed;
  return { ...theirs, ...own, isPassed, setUp, ...(answers.length > 0 && { answers }) };
}

export class Progress {
  /** Storage may be denied or full, or hold what a later release wrote. What is added then lasts as long as the page. */
  isSaving = true;
  readonly #key: string | undefined;
  #stored: Saved = { lessons: {} };
  /** What storage has not taken yet. */
  #unsaved: Saved = { lessons: {} };

  /** `place` tells embedded exercises from the course, and from those of other pages. */
  constructor({ isStored, place }: { isStored: boolean; place?: string }) {
    this.#key = isStored ? [FORMAT, place].filter(Boolean).join(' ') : undefined;
    this.#change(() => undefined);
  }

  get isStored(): boolean {
    return this.#key !== undefined;
  }

  /** The name that it was last handed in under. */
  get student(): string | undefined {
    return this.#unsaved.student ?? this.#stored.student;
  }

  /** How many exercises have an answer. */
  get answered(): number {
    return Object.values(this.#whole.lessons).filter(({ answers }) => answers?.length).length;
  }

  get last(): string | undefined {
    return this.#unsaved.last ?? this.#stored.last;
  }

  /** Whether closing the page would lose work on an exercise. */
  get hasUnsavedAnswers(): boolean {
    return Object.values(this.#unsaved.lessons).some(({ answers }) => answers);
  }

  of(lesson: string): Standing {
    return { ...this.#stored.lessons[lesson], ...this.#unsaved.lessons[lesson] };
  }

  note(lesson: string, news: Omit<Standing, 'answers'>): void {
    this.#change(() => {
      this.#add(lesson, news);
      if (news.page) this.#unsaved.last = lesson;
    });
  }

  sign(student: string): void {
    this.#change(() => (this.#unsaved.student = student));
  }

  /** `replaced` are the answers that it has grown from. Any other came from elsewhere meanwhile, and stays. */
  keepAnswer(lesson: string, answer: StoredWork, replaced: StoredWork[], setUp: string | undefined): void {
    const others = () => without(this.of(lesson).answers ?? [], replaced);
    this.#change(() => this.#add(lesson, { answers: [answer, ...others()], setUp }));
  }

  /** Makes that the answer to open. Stored answers stay behind it, since nobody else may have a copy of those. */
  put(lesson: string, { answers = [], isPassed, passed, setUp }: Standing): void {
    this.#change(() => {
      const earlier = this.isStored ? without(this.of(lesson).answers ?? [], answers) : [];
      // No lesson's set-up is empty, so with no answer the exercise starts over.
      const begun = answers.length > 0 ? setUp : '';
      this.#add(lesson, { answers: [...answers, ...earlier], isPassed, passed, setUp: begun });
    });
  }

  export(): string {
    this.#change(() => undefined);
    return `${writeProgress(this.#whole, 2)}\n`;
  }

  /** Adds to what is here, and takes nothing away. */
  import(json: string): Fault | undefined {
    const theirs = readProgress(json);
    if (typeof theirs === 'string') return theirs;
    if (theirs.damaged.length > 0) return 'notProgress';
    this.#change(() => {
      this.#unsaved.last = this.last ?? theirs.last;
      for (const [name, standing] of Object.entries(theirs.lessons)) this.#add(name, merged(this.of(name), standing));
    });
  }

  get #whole(): Saved {
    const names = Object.keys({ ...this.#stored.lessons, ...this.#unsaved.lessons });
    const lessons = Object.fromEntries(names.map((name) => [name, this.of(name)]));
    return { student: this.student, last: this.last, lessons };
  }

  #add(lesson: string, news: Standing): void {
    this.#unsaved.lessons[lesson] = { ...this.#unsaved.lessons[lesson], ...news };
  }

  /** It starts from what is stored, since another tab may have added to that. */
  #change(edit: () => void): void {
    const key = this.#key;
    if (key) this.isSaving = this.#load(key);
    edit();
    const hasNews = Object.keys(this.#unsaved.lessons).length > 0 || this.#unsaved.student !== undefined;
    if (key && this.isSaving && hasNews) this.isSaving = this.#save(key);
  }

  /** Returns whether storage may be written over. */
  #load(key: string): boolean {
    try {
      const json = localStorage.getItem(key);
      const stored = json === null ? this.#stored : readProgress(json);
      if (typeof stored !== 'string') this.#stored = stored;
      return stored !== 'newerProgress';
    } catch {
      return false;
    }
  }

  #save(key: string): boolean {
    const whole = this.#whole;
    try {
      localStorage.setItem(key, writeProgress(whole));
    } catch {
      return false;
    }
    [this.#stored, this.#unsaved] = [whole, { lessons: {} }];
    return true;
  }
}
