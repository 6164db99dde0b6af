// `<resplay-course>`, around the full page's lab: it shows a lesson in that lab's place while the address names one.

import { css, html, LitElement, nothing, render, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { languageAround } from '../embed/surroundings';
import { builtIn, LESSON_NAMES } from './built-in';
import type { Lesson } from './format/lesson';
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
    this.#followAddress();
  }

  #followAddress(): void {
    const name = new URLSearchParams(location.hash.slice(1)).get('lesson')?.toLowerCase();
    this.lesson = name ? builtIn(name) : undefined;
    if (name && !this.lesson) {
      const menu = () => this.querySelector<Menu>('resplay-course-menu');
      void this.updateComplete.then(() => menu()?.show(LANGUAGES[this.language].text.course.noSuchLesson(name)));
    }
  }

  /** Free play, or a lesson from the learner's files, has no link. */
  readonly #open = (own?: Lesson): void => {
    this.lesson = own;
    this.#ownProgress = new Progress({ isStored: false });
    try {
      if (location.hash) history.pushState(null, '', location.pathname + location.search);
    } catch {
      // A sandbox forbids that. The address must not go on naming a lesson, or its link would do nothing.
      addEventListener('hashchange', () => (this.lesson = own), { once: true });
      location.hash = '';
    }
  };

  #renderMenu(lesson?: Lesson): TemplateResult {
    return html`<resplay-course-menu
      slot="nav"
      .language=${this.language}
      .progress=${this.#progress}
      .lesson=${lesson}
      .open=${this.#open}
      .catchUp=${() => this.pages?.keepWork()}
      .onImport=${() => this.pages?.takeInAnswers()}
    ></resplay-course-menu>`;
  }

  #renderLesson(lesson: Lesson): TemplateResult {
    const { name } = lesson;
    const words = LANGUAGES[this.language].text.course;
    const place = LESSON_NAMES.indexOf(name);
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
      >${this.#renderMenu(lesson)}</resplay-pages
    >`;
  }

  protected override render(): TemplateResult {
    const { lesson } = this;
    return html`<div ?hidden=${lesson !== undefined}><slot></slot></div>
      ${lesson ? keyed(lesson, this.#renderLesson(lesson)) : nothing}`;
  }

  protected override updated(): void {
    // In an iframe's embed the lab is no full page, and has no header.
    const lab = this.querySelector<HTMLElement>('resplay-lab[page]');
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
