// The course's place in the page's header: the way in, the list of lessons, and progress as a file.

import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { icon } from '../views/parts/marks';
import { shapes } from '../views/parts/theme';
import { given } from '../views/parts/view';
import { builtIn, LESSON_NAMES } from '../lesson/built-in';
import { download } from '../views/saving/download';
import { type Lesson, textIn } from '../lesson/lesson';
import { MOST_PROGRESS_BYTES } from '../lesson/progress-file';
import { filePicker } from './file-picker';
import './hand-in';
import { mistakeIn, ownLesson } from './own-lesson';
import type { Progress } from './progress';
import { prose, proseStyles } from './prose';
import { HOMEWORK } from '../text/homework/languages';
import { type Language, LANGUAGES } from '../text/languages';

export const linkTo = (lesson: string): string => `#lesson=${lesson}`;

@customElement('resplay-course-menu')
export class Menu extends LitElement {
  @given language: Language = 'en';
  @given progress!: Progress;
  /** Absent in free play. */
  @given lesson: Lesson | undefined;
  /** Nothing stands for free play. */
  @given open: (own?: Lesson) => void = () => undefined;
  /** Called before progress is shown or exported. */
  @given catchUp: () => void = () => undefined;
  @given onImport: () => void = () => undefined;
  @given mark: () => void = () => undefined;
  @state() private isHandingIn = false;
  @state() private news = '';
  @state() private isOpen = false;
  @query('dialog') private dialog!: HTMLDialogElement;

  async show(news = ''): Promise<void> {
    this.catchUp();
    [this.news, this.isOpen, this.isHandingIn] = [news, true, false];
    await this.updateComplete;
    if (!this.dialog.open) this.dialog.showModal();
  }

  async #import([file]: File[]): Promise<void> {
    if (!file) return;
    const fault = file.size > MOST_PROGRESS_BYTES ? 'hugeProgress' : this.progress.import(await file.text());
    this.news = LANGUAGES[this.language].text.course[fault ?? 'imported'];
    if (!fault) this.onImport();
    this.requestUpdate();
  }

  async #openOwn(files: File[]): Promise<void> {
    try {
      this.open(await ownLesson(files));
      this.dialog.close();
    } catch (error) {
      this.news = mistakeIn(error as Error, this.language);
    }
  }

  override render(): TemplateResult {
    const words = LANGUAGES[this.language].text.course;
    const { lesson, progress } = this;
    const number = LESSON_NAMES.indexOf(lesson?.name ?? '') + 1;
    const last = LESSON_NAMES.find((name) => name === progress.last);
    return html`<div class="row bar" lang=${this.language}>
      ${
        lesson
          ? html`<button aria-haspopup="dialog" @click=${() => this.show()}>
                ${number ? html`<span data-brief="${number}/${LESSON_NAMES.length}">${words.lessonOf(number, LESSON_NAMES.length)}</span>` : words.lessons}
                ▾
              </button>
              <button class="quiet soft" @click=${() => this.open()}>${words.freePlay}</button>`
          : html`<a class="button" href=${linkTo(last ?? LESSON_NAMES[0] ?? '')}>${last ? words.goOn : words.start}</a>
              <button class="quiet soft" aria-haspopup="dialog" @click=${() => this.show()}>${words.lessons} ▾</button>`
      }
      <dialog class="card" closedby="any" aria-label=${words.lessons} @close=${() => (this.isOpen = false)}>
        ${this.isOpen ? this.#renderList() : nothing}
      </dialog>
    </div>`;
  }

  #renderList(): TemplateResult {
    const words = LANGUAGES[this.language].text.course;
    const { progress } = this;
    const passed = LESSON_NAMES.filter((name) => progress.of(name).isPassed);
    const entry = (name: string, place: number) =>
      html`<li>
        <a href=${linkTo(name)} aria-current=${name === this.lesson?.name} @click=${() => this.dialog.close()}>
          <span class="soft">${place + 1}</span
          ><span>${prose(textIn(builtIn(name) as Lesson, this.language)[1].title)}</span>
          ${passed.includes(name) ? html`${icon('check')}<span class="unseen">${words.passed}</span>` : nothing}
        </a>
      </li>`;
    const homework = HOMEWORK[this.language];
    const mark = () => {
      this.dialog.close();
      this.mark();
    };
    const form = html`<resplay-hand-in
      .language=${this.language}
      .progress=${progress}
      .count=${progress.answered}
    ></resplay-hand-in>`;
    return html`<div class="stack">
      <div class="row">
        <b>${words.passedOf(passed.length, LESSON_NAMES.length)}</b>
        <button class="icon quiet" aria-label=${words.close} @click=${() => this.dialog.close()}>
          ${icon('cross')}
        </button>
      </div>
      <p role="alert" class="verdict" ?hidden=${!this.news}>${this.news}</p>
      <ol>
        ${LESSON_NAMES.map(entry)}
      </ol>
      ${progress.isSaving ? nothing : html`<p class="verdict bad">${words.notSaving}</p>`}
      <div class="row">
        <button @click=${() => download('resplay-progress.json', progress.export())}>${words.export}</button>
        ${filePicker(words.import, false, (files) => this.#import(files))}
        <button aria-expanded=${this.isHandingIn} @click=${() => (this.isHandingIn = !this.isHandingIn)}>
          ${homework.handIn}
        </button>
      </div>
      ${this.isHandingIn ? form : nothing}
      <div class="row teachers">
        ${filePicker(words.openOwn, true, (files) => this.#openOwn(files))}
        <button @click=${mark}>${homework.mark}</button>
      </div>
    </div>`;
  }

  static override styles = [
    shapes,
    proseStyles,
    css`
      /* A phone's header has room for one of the two, and the list leads to every lesson. */
      @media (width < 600px) {
        a.button {
          display: none;
        }
        .bar > button {
          padding-inline: 6px;
          font-size: 13px;
        }
        [data-brief] {
          font-size: 0;
        }
        [data-brief]::before {
          content: attr(data-brief);
          font-size: 13px;
        }
      }
      .bar {
        flex-wrap: nowrap;
        gap: var(--s1);
      }
      button {
        white-space: nowrap;
      }
      a.button {
        border-color: var(--brand);
        background: none;
        color: var(--brand);
      }
      dialog {
        width: 424px;
        max-height: calc(100% - 68px);
        margin: 56px auto auto clamp(12px, 50vw - 240px, 136px);
        box-shadow: 0 8px 32px #0003;
        color: inherit;
      }
      button.icon,
      a svg {
        margin-inline-start: auto;
      }
      .teachers {
        padding-top: var(--s3);
        border-top: 1px solid var(--line);
      }
      li a {
        display: flex;
        align-items: center;
        gap: var(--s2);
        padding: var(--s1) var(--s2);
        border-radius: 8px;
        text-decoration: none;
      }
      li a:is(:hover, [aria-current='true']) {
        background: var(--page);
      }
      [aria-current='true'] {
        font-weight: 600;
      }
      li .soft {
        width: 1.3em;
        text-align: end;
      }
      a svg.icon {
        stroke: var(--good);
        stroke-width: 2;
      }
    `,
  ];
}
