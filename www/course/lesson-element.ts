// `<resplay-lesson>`: one lesson in a host's page, from the course or from the host's own files.

import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { dedented, parsed } from '../embed/source';
import { languageAround } from '../embed/surroundings';
import { builtIn, LESSON_NAMES } from './built-in';
import { type Lesson, readLesson } from './format/lesson';
import { LessonError } from './format/text';
import './pages';
import { LANGUAGES } from '../text/languages';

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
  @state() private lesson: Lesson | Error | undefined;
  #loads = 0;

  protected override willUpdate(changed: PropertyValues): void {
    if (!['name', 'files', 'exercise'].some((name) => changed.has(name))) return;
    const load = ++this.#loads;
    void this.#load()
      .catch((error: Error) => error)
      .then((lesson) => load === this.#loads && (this.lesson = lesson));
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
    const { lesson } = this;
    const language = languageAround(this, this.lang);
    if (!lesson) return nothing;
    if (lesson instanceof Error)
      return html`<p role="alert">
        ${LANGUAGES[language].text.course.unreadable} ${LANGUAGES[language].text.error(lesson.message)}
      </p>`;
    const pages: TemplateResult = html`<resplay-pages .lesson=${lesson} .language=${language}></resplay-pages>`;
    return keyed(lesson, pages);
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
