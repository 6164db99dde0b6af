// `<resplay-course>`, around the full page's lab: it shows a lesson in that lab's place while the address names one.

import { css, html, LitElement, nothing, render, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { languageAround } from '../embed/surroundings';
import { builtIn, LESSON_NAMES } from '../lesson/built-in';
import type { Lesson } from '../lesson/lesson';
import { droppedIn, mayBeHomework } from './marking/dropped';
import { Markbook } from './marking/markbook';
import type { Viewed } from './marking/marks-dialog';
import './marking/marks-dialog';
import { linkTo, type Menu } from './menu';
import './menu';
import type { Pages } from './pages';
import './pages';
import { Progress } from './progress';
import { type Language, LANGUAGES } from '../text/languages';
import { recallChoices } from '../views/settings/settings';

@customElement('resplay-course')
export class CourseElement extends LitElement {
  /** The page may have told of its language before this script ran. */
  @state() private language: Language = recallChoices().language ?? languageAround(this, navigator.language);
  /** Absent in free play. */
  @state() private lesson: Lesson | undefined;
  /** The student's answer that is shown in place of the visitor's own. */
  @state() private viewed: Viewed | undefined;
  readonly #markbook = new Markbook();
  @query('resplay-pages') private pages!: Pages | null;
  readonly #progress = new Progress({ isStored: true });
  /** For a lesson from the learner's files, whose name says nothing of what it holds. */
  #ownProgress = new Progress({ isStored: false });

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener('hashchange', () => this.#followAddress());
    this.addEventListener('resplay-language', (event) => (this.language = (event as CustomEvent<Language>).detail));
    addEventListener('beforeunload', (event) => {
      this.pages?.keepWork();
      if (this.#progress.hasUnsavedAnswers) event.preventDefault();
    });
    this.addEventListener('dragover', (event) => this.#filesOf(event) && event.preventDefault());
    // The editor would take a file that is dropped on it for text.
    this.addEventListener('drop', (event) => this.#drop(event), { capture: true });
    this.#followAddress();
  }

  /** In an iframe's embed the lab is no full page, and has no header. */
  get #fullPage(): HTMLElement | null {
    return this.querySelector('resplay-lab[page]');
  }

  #filesOf({ dataTransfer }: DragEvent): DataTransfer | undefined {
    return this.#fullPage && dataTransfer?.types.includes('Files') ? dataTransfer : undefined;
  }

  #drop(event: DragEvent): void {
    const files = this.#filesOf(event);
    if (!files || !(this.#markbook.isOpen || mayBeHomework(files))) return;
    event.preventDefault();
    event.stopPropagation();
    if (!this.#markbook.isOpen) this.#mark();
    void droppedIn(files).then((dropped) => this.#markbook.add(dropped));
  }

  readonly #mark = (): void => {
    const { lesson, viewed } = this;
    this.#markbook.open(viewed || lesson === builtIn(lesson?.name ?? '') ? undefined : lesson);
  };

  readonly #view = (viewed?: Viewed): void => {
    if (!viewed) {
      this.#open();
      return this.#markbook.open();
    }
    const { lesson, mark } = viewed;
    this.#markbook.close();
    this.#open({ ...lesson, pages: lesson.pages.slice(-1) }, viewed);
    // With the clock running, keys would expire while the teacher reads.
    this.#ownProgress.put(lesson.name, { answers: mark.answer && [{ ...mark.answer, isPaused: true }] });
  };

  #followAddress(): void {
    const name = new URLSearchParams(location.hash.slice(1)).get('lesson')?.toLowerCase();
    this.lesson = name ? builtIn(name) : undefined;
    this.viewed = undefined;
    if (name && !this.lesson) {
      const menu = () => this.querySelector<Menu>('resplay-course-menu');
      void this.updateComplete.then(() => menu()?.show(LANGUAGES[this.language].text.course.noSuchLesson(name)));
    }
  }

  /** Free play, or a lesson from the learner's files, has no link. */
  readonly #open = (own?: Lesson, viewed?: Viewed): void => {
    [this.lesson, this.viewed] = [own, viewed];
    this.#ownProgress = new Progress({ isStored: false });
    try {
      if (location.hash) history.pushState(null, '', location.pathname + location.search);
    } catch {
      // A sandbox forbids that. The address must not go on naming a lesson, or its link would do nothing.
      addEventListener('hashchange', () => ([this.lesson, this.viewed] = [own, viewed]), { once: true });
      location.hash = '';
    }
  };

  #renderMenu(lesson?: Lesson): TemplateResult {
    const menu = html`<resplay-course-menu
      slot="nav"
      .language=${this.language}
      .progress=${this.#progress}
      .lesson=${lesson}
      .open=${this.#open}
      .catchUp=${() => this.pages?.keepWork()}
      .onImport=${() => this.pages?.takeInAnswers()}
      .mark=${this.#mark}
    ></resplay-course-menu>`;
    return html`${this.viewed ? nothing : menu}<resplay-marks
        slot="nav"
        .language=${this.language}
        .markbook=${this.#markbook}
        .viewed=${this.viewed}
        .view=${this.#view}
      ></resplay-marks>`;
  }

  #renderLesson(lesson: Lesson): TemplateResult {
    const { name } = lesson;
    const words = LANGUAGES[this.language].text.course;
    const place = this.viewed ? -1 : LESSON_NAMES.indexOf(name);
    const next = LESSON_NAMES[place + 1];
    const showAll = () => this.renderRoot.querySelector<Menu>('resplay-course-menu')?.show();
    const wayOn = next
      ? html`<a class="button" href=${linkTo(next)}>${words.nextLesson}</a>`
      : html`<button class="main" @click=${showAll}>${words.finish}</button>`;
    return html`<resplay-pages
      .isFullPage=${true}
      .lesson=${lesson}
      .language=${this.language}
      .progress=${place >= 0 ? this.#progress : this.#ownProgress}
      .wayOn=${place >= 0 ? wayOn : undefined}
      .mayHandIn=${place < 0 && !this.viewed}
      .checksAtOnce=${Boolean(this.viewed?.mark.check)}
      >${this.#renderMenu(lesson)}</resplay-pages
    >`;
  }

  protected override render(): TemplateResult {
    const { lesson } = this;
    return html`<div ?hidden=${lesson !== undefined}><slot></slot></div>
      ${lesson ? keyed(lesson, this.#renderLesson(lesson)) : nothing}`;
  }

  protected override updated(): void {
    const lab = this.#fullPage;
    if (lab) render(this.lesson ? nothing : this.#renderMenu(), lab);
  }

  static override styles = css`
    :host {
      display: block;
    }
    div,
    resplay-pages {
      height: 100%;
    }
  `;
}
