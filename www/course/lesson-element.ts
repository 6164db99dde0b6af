// `<resplay-lesson>`: one lesson in a host's page, from the course or from the host's own files.

import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { dedented, parsed } from '../embed/source';
import { languageAround } from '../embed/surroundings';
import { builtIn, LESSON_NAMES } from '../lesson/built-in';
import { type Lesson, readLesson, textIn } from '../lesson/lesson';
import { LessonError } from '../lesson/text';
import { plainText } from '../lesson/markdown';
import { readProgress, type Saved, writeProgress } from '../lesson/progress-file';
import { mistakeIn } from './own-lesson';
import type { Pages } from './pages';
import './pages';
import { Progress } from './progress';

/** The exercises of one place share a progress, and so are handed in as one file. */
const places = new Map<string, Progress>();

function progressIn(keep: string): Progress {
  if (keep.toLowerCase() === 'none') return new Progress({ isStored: false });
  const place = keep || location.pathname.replace(/\/index\.html$/, '/');
  if (!places.has(place)) places.set(place, new Progress({ isStored: true, place }));
  return places.get(place) as Progress;
}

function readAnswer(text: string): Saved {
  const saved = readProgress(String(text));
  if (typeof saved !== 'string' && saved.damaged.length === 0) return saved;
  throw new TypeError(`This is ${saved === 'newerProgress' ? 'from a later release of Resplay' : 'not an answer'}`);
}

/** It tells apart the lessons of a page that have no `name`. */
const titleOf = (lesson: Lesson): string => plainText(textIn(lesson, 'en')[1].title);

interface Loaded {
  lesson: Lesson;
  progress: Progress;
  /** Its name in that progress. */
  keptAs: string;
}

async function fetched(address: string): Promise<[string, string]> {
  const url = new URL(address, document.baseURI);
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok)
    throw new LessonError(address, undefined, `it could not be fetched (${response?.status ?? 'no answer'})`);
  return [url.pathname.split('/').at(-1) ?? '', await response.text()];
}

@customElement('resplay-lesson')
export class LessonElement extends LitElement {
  @property() name = '';
  /** The addresses of the lesson's files, with spaces between them. */
  @property() files = '';
  /** Whether the exercise is all that is shown. */
  @property({ type: Boolean }) exercise = false;
  @property() override lang = '';
  /** Where the answer is kept: `none`, or a name that several pages share. */
  @property() keep = '';
  @state() private loaded: Loaded | Error | undefined;
  @query('resplay-pages') private pages!: Pages | null;
  /** The host's, until there is a lesson to give it to. */
  #waiting: Saved | undefined;
  #loads = 0;

  constructor() {
    super();
    // A host may have set it before this script ran, which hides the accessor.
    const early = Object.getOwnPropertyDescriptor(this, 'answer');
    if (early && Reflect.deleteProperty(this, 'answer')) queueMicrotask(() => (this.answer = early.value as string));
  }

  /** A file of progress with this lesson alone. */
  get answer(): string | null {
    const { loaded } = this;
    if (this.#waiting) return Object.keys(this.#waiting.lessons).length > 0 ? writeProgress(this.#waiting) : null;
    if (!loaded || loaded instanceof Error) return null;
    this.pages?.keepWork();
    const standing = loaded.progress.of(loaded.keptAs);
    return standing.answers?.length && standing.setUp !== ''
      ? writeProgress({ lessons: { [loaded.keptAs]: standing } })
      : null;
  }

  set answer(text: string | null) {
    this.#waiting = text ? readAnswer(text) : { lessons: {} };
    this.pages?.keepWork();
    if (!this.isUpdatePending && this.#giveAnswer()) this.pages?.takeInAnswers();
  }

  #giveAnswer(): boolean {
    const [{ loaded }, saved] = [this, this.#waiting];
    if (!saved || !loaded || loaded instanceof Error) return false;
    loaded.progress.put(loaded.keptAs, saved.lessons[loaded.keptAs] ?? {});
    this.#waiting = undefined;
    return true;
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!['name', 'files', 'exercise', 'keep'].some((name) => changed.has(name))) {
      if (this.#giveAnswer()) this.pages?.takeInAnswers();
      return;
    }
    const load = ++this.#loads;
    this.pages?.keepWork();
    this.loaded = undefined;
    void this.#load()
      .then((lesson) => ({ lesson, progress: progressIn(this.keep ?? ''), keptAs: this.name || titleOf(lesson) }))
      .catch((error: Error) => error)
      .then((loaded) => load === this.#loads && (this.loaded = loaded));
  }

  async #load(): Promise<Lesson> {
    await parsed();
    const scripts = [...this.querySelectorAll<HTMLElement>(':scope > script[data-file]')];
    const files = [
      ...scripts.map(({ dataset, textContent }): [string, string] => [dataset.file ?? '', dedented(textContent)]),
      ...(await Promise.all((this.files.match(/\S+/g) ?? []).map(fetched))),
    ];
    const lesson = files.length > 0 ? readLesson(this.name || 'lesson', Object.fromEntries(files)) : builtIn(this.name);
    if (!lesson) throw new LessonError(`name="${this.name}"`, undefined, `the lessons are ${LESSON_NAMES.join(', ')}`);
    if (!this.exercise) return lesson;
    if (!lesson.exercise) throw new LessonError(lesson.name, undefined, 'this lesson has no exercise.redis');
    return { ...lesson, pages: lesson.pages.slice(-1) };
  }

  protected override render(): unknown {
    const { loaded } = this;
    const language = languageAround(this, this.lang);
    if (!loaded) return nothing;
    if (loaded instanceof Error) return html`<p role="alert">${mistakeIn(loaded, language)}</p>`;
    const pages: TemplateResult = html`<resplay-pages
      .lesson=${loaded.lesson}
      .progress=${loaded.progress}
      .keptAs=${loaded.keptAs}
      .mayHandIn=${loaded.progress.isStored}
      .language=${language}
    ></resplay-pages>`;
    return keyed(loaded, pages);
  }

  static override styles = css`
    :host {
      display: block;
      margin-block: 1em;
    }
    :host([hidden]) {
      display: none;
    }
    resplay-pages {
      height: 100%;
    }
  `;
}
