// The files that a teacher has given the page, and their marks so far. Nothing of it is stored.

import { groupBy } from 'es-toolkit';
import type { LabElement } from '../../embed/lab';
import { builtInLessons } from '../../lesson/built-in';
import { type HandIn, readHandIn } from '../../lesson/hand-in';
import { isLessonFile, type Lesson, nameOfFolder } from '../../lesson/lesson';
import { Marker } from '../../lesson/marker';
import type { Marked } from '../../lesson/marks';
import { ownLesson } from '../own-lesson';
import type { Dropped } from './dropped';

async function newEngine() {
  return ((await customElements.whenDefined('resplay-lab')) as typeof LabElement).newEngine();
}

/** One for each folder that has an exercise. Files in no folder are one lesson, whatever it lacks. */
function lessonsAmong(dropped: Dropped[]): Promise<Lesson[]> {
  const parts = dropped.filter(({ file }) => isLessonFile(file.name));
  const folders = Object.entries(groupBy(parts, ({ path }) => path.replace(/[^/]*$/, '')));
  const hasExercise = (files: Dropped[]) => files.some(({ file }) => /^exercise\.redis$/i.test(file.name));
  const read = ([folder, files]: [string, Dropped[]]) =>
    ownLesson(
      files.map(({ file }) => file),
      nameOfFolder(folder.split('/').at(-2) ?? 'own'),
    );
  return Promise.all(folders.filter(([folder, files]) => !folder || hasExercise(files)).map(read));
}

export class Markbook extends EventTarget {
  isOpen = false;
  /** The teacher's. Without any, it marks the course. */
  own: Lesson[] = [];
  handIns: HandIn[] = [];
  marked: Marked[] = [];
  /** In the teacher's lesson. */
  mistake: Error | undefined;
  #marking = new AbortController();

  get lessons(): Lesson[] {
    return this.own.length > 0 ? this.own : builtInLessons();
  }

  /** `own` is the teacher's lesson that is open. It is taken if nothing is being marked yet. */
  open(own?: Lesson): void {
    if (own?.exercise && this.handIns.length === 0) this.own = [own];
    this.#set({ isOpen: true });
  }

  close(): void {
    this.#set({ isOpen: false });
  }

  clear(): void {
    this.#marking.abort();
    this.#set({ own: [], handIns: [], marked: [], mistake: undefined });
  }

  async add(dropped: Dropped[]): Promise<void> {
    const isHandIn = ({ file, path }: Dropped) => (path === file.name ? !isLessonFile(path) : /\.json$/i.test(path));
    const handIns = await Promise.all(
      dropped
        .filter(isHandIn)
        .map(({ file, path }) => readHandIn({ name: path, size: file.size, text: () => file.text() })),
    );
    const own = await lessonsAmong(dropped).catch((error: Error) => error);
    this.#marking.abort();
    const { signal } = (this.#marking = new AbortController());
    this.handIns = [...this.handIns, ...handIns];
    if (own instanceof Error) return this.#set({ marked: [], mistake: own });
    // Until the lesson is mended, the marks would be those of another.
    if (own.length === 0 && this.mistake) return this.#set({});
    this.#set(own.length > 0 ? { own, marked: [], mistake: undefined } : {});
    await this.#markTheRest(signal).catch((mistake: Error) => signal.aborted || this.#set({ mistake }));
  }

  async #markTheRest(signal: AbortSignal): Promise<void> {
    const marker = await Marker.of(this.lessons, newEngine, signal);
    for (const handIn of this.handIns.slice(this.marked.length)) {
      const marked = await marker.mark(handIn);
      signal.throwIfAborted();
      this.#set({ marked: [...this.marked, marked] });
    }
  }

  #set(news: Partial<Pick<Markbook, 'isOpen' | 'own' | 'handIns' | 'marked' | 'mistake'>>): void {
    Object.assign(this, news);
    this.dispatchEvent(new Event('change'));
  }
}
