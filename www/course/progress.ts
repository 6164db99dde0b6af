// What a learner has done, as it is kept in the browser and in an exported file.

const KEY = 'resplay-course';
const VERSION = 1;
/** For a file to import, and far above what thirteen exercises come to. */
export const MOST_PROGRESS_BYTES = 4_000_000;
/** Longer work on an exercise is not kept, so that it cannot fill the storage that free play needs too. */
const MOST_WORK_CHARACTERS = 100_000;

export interface Standing {
  /** The name of the page that was last open. */
  page?: string;
  isPassed?: boolean;
  /** The transcript of the work on its exercise. */
  work?: string;
}

interface Saved {
  format: typeof KEY;
  version: typeof VERSION;
  /** The lesson that was last open. */
  last?: string;
  lessons: Record<string, Standing>;
}

export type Fault = 'notProgress' | 'newerProgress';

function read(json: string): Saved | Fault {
  try {
    const saved = JSON.parse(json) as Omit<Saved, 'version'> & { version: number };
    if (saved.format !== KEY) return 'notProgress';
    if (saved.version > VERSION) return 'newerProgress';
    const isText = (value: unknown) => value === undefined || typeof value === 'string';
    const isSound = Object.values(saved.lessons).every(({ page, work }) => isText(page) && isText(work));
    return isSound && saved.version === VERSION ? (saved as Saved) : 'notProgress';
  } catch {
    return 'notProgress';
  }
}

export class Progress {
  /** Storage may be denied or full, or hold what a later release wrote. Progress then lasts as long as the page. */
  isSaving = true;
  #saved: Saved = { format: KEY, version: VERSION, lessons: {} };

  constructor() {
    this.#change(() => undefined);
  }

  get last(): string | undefined {
    return this.#saved.last;
  }

  of(lesson: string): Standing {
    return this.#saved.lessons[lesson] ?? {};
  }

  note(lesson: string, news: Standing): void {
    if ((news.work?.length ?? 0) > MOST_WORK_CHARACTERS) return;
    this.#change((saved) => {
      saved.lessons[lesson] = { ...saved.lessons[lesson], ...news };
      if (news.page) saved.last = lesson;
    });
  }

  export(): string {
    this.#change(() => undefined);
    return `${JSON.stringify(this.#saved, null, 2)}\n`;
  }

  /** Adds to what is here, and takes nothing away. */
  import(json: string): Fault | undefined {
    const theirs = read(json);
    if (typeof theirs === 'string') return theirs;
    this.#change((saved) => {
      saved.last ??= theirs.last;
      const merged = Object.entries(theirs.lessons).map(([name, standing]): [string, Standing] => {
        const own = saved.lessons[name];
        return [name, { ...standing, ...own, isPassed: own?.isPassed || standing.isPassed }];
      });
      saved.lessons = { ...saved.lessons, ...Object.fromEntries(merged) };
    });
  }

  /** It starts from what is stored, since another tab may have added to that. */
  #change(edit: (saved: Saved) => void): void {
    this.#tryStorage(() => {
      const json = localStorage.getItem(KEY);
      const stored = json === null ? this.#saved : read(json);
      if (stored === 'newerProgress') this.isSaving = false;
      else if (stored !== 'notProgress') this.#saved = stored;
    });
    edit(this.#saved);
    const hasAny = Object.keys(this.#saved.lessons).length > 0;
    if (hasAny) this.#tryStorage(() => localStorage.setItem(KEY, JSON.stringify(this.#saved)));
  }

  #tryStorage(use: () => void): void {
    try {
      if (this.isSaving) use();
    } catch {
      this.isSaving = false;
    }
  }
}
