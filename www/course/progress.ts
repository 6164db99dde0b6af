// What a learner has done, as it is kept in the browser and in an exported file.

import * as v from 'valibot';
import { continues } from '../session/branch';
import { type StoredWork, storedWorkSchema } from '../session/stored-work';

const KEY = 'resplay-course';
const VERSION = 2;
/** For a file to import. Thirteen exercises with the longest transcript each come to less. */
export const MOST_PROGRESS_BYTES = 64 << 20;

const standingSchema = v.pipe(
  v.object({
    /** The name of the page that was last open. */
    page: v.optional(v.string()),
    isPassed: v.optional(v.boolean()),
    /** The work on its exercise. After an import or a second tab there are several, which the first takes in. */
    answers: v.optional(v.array(storedWorkSchema)),
    /** Version 1 has one answer, as a transcript. */
    work: v.optional(v.string()),
  }),
  v.transform(({ work, ...standing }) => (work ? { ...standing, answers: [{ transcript: work }] } : standing)),
);

const headSchema = v.pipe(v.string(), v.parseJson(), v.looseObject({ format: v.literal(KEY), version: v.number() }));

const savedSchema = v.object({
  version: v.picklist([1, VERSION]),
  /** The lesson that was last open. */
  last: v.optional(v.string()),
  lessons: v.record(v.string(), standingSchema),
});

export interface Standing {
  page?: string;
  isPassed?: boolean;
  answers?: StoredWork[];
}

interface Saved {
  last?: string;
  lessons: Record<string, Standing>;
}

export type Fault = 'notProgress' | 'newerProgress';

function read(json: string): Saved | Fault {
  const head = v.safeParse(headSchema, json);
  if (head.success && head.output.version > VERSION) return 'newerProgress';
  const saved = head.success && v.safeParse(savedSchema, head.output);
  return saved && saved.success ? saved.output : 'notProgress';
}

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
  return { ...theirs, ...own, isPassed: own.isPassed || theirs.isPassed, ...(answers.length > 0 && { answers }) };
}

export class Progress {
  /** Storage may be denied or full, or hold what a later release wrote. What is added then lasts as long as the page. */
  isSaving = true;
  readonly #isStored: boolean;
  #stored: Saved = { lessons: {} };
  /** What storage has not taken yet. */
  #unsaved: Saved = { lessons: {} };

  constructor({ isStored }: { isStored: boolean }) {
    this.#isStored = isStored;
    this.#change(() => undefined);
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

  /** `replaced` are the answers that it has grown from. Any other came from elsewhere meanwhile, and stays. */
  keepAnswer(lesson: string, answer: StoredWork, replaced: StoredWork[]): void {
    this.#change(() => this.#add(lesson, { answers: [answer, ...without(this.of(lesson).answers ?? [], replaced)] }));
  }

  export(): string {
    this.#change(() => undefined);
    return `${JSON.stringify(this.#whole, null, 2)}\n`;
  }

  /** Adds to what is here, and takes nothing away. */
  import(json: string): Fault | undefined {
    const theirs = read(json);
    if (typeof theirs === 'string') return theirs;
    this.#change(() => {
      this.#unsaved.last = this.last ?? theirs.last;
      for (const [name, standing] of Object.entries(theirs.lessons)) this.#add(name, merged(this.of(name), standing));
    });
  }

  get #whole(): Saved & { format: string; version: number } {
    const names = Object.keys({ ...this.#stored.lessons, ...this.#unsaved.lessons });
    const lessons = Object.fromEntries(names.map((name) => [name, this.of(name)]));
    return { format: KEY, version: VERSION, last: this.last, lessons };
  }

  #add(lesson: string, news: Standing): void {
    this.#unsaved.lessons[lesson] = { ...this.#unsaved.lessons[lesson], ...news };
  }

  /** It starts from what is stored, since another tab may have added to that. */
  #change(edit: () => void): void {
    if (this.#isStored) this.isSaving = this.#load();
    edit();
    const hasNews = Object.keys(this.#unsaved.lessons).length > 0;
    if (this.#isStored && this.isSaving && hasNews) this.isSaving = this.#save();
  }

  /** Returns whether storage may be written over. */
  #load(): boolean {
    try {
      const json = localStorage.getItem(KEY);
      const stored = json === null ? this.#stored : read(json);
      if (typeof stored !== 'string') this.#stored = stored;
      return stored !== 'newerProgress';
    } catch {
      return false;
    }
  }

  #save(): boolean {
    const whole = this.#whole;
    try {
      localStorage.setItem(KEY, JSON.stringify(whole));
    } catch {
      return false;
    }
    [this.#stored, this.#unsaved] = [whole, { lessons: {} }];
    return true;
  }
}
