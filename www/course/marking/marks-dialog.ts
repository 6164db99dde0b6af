// The table of marks, over the page.

import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import { csvOf } from '../../lesson/csv';
import { type Lesson, textIn } from '../../lesson/lesson';
import { plainText } from '../../lesson/markdown';
import { type Mark, type Marked, namesOf, passesOf, reasonOf, SIGNS } from '../../lesson/marks';
import type { HomeworkWords } from '../../text/homework/english';
import { HOMEWORK } from '../../text/homework/languages';
import type { Language } from '../../text/languages';
import { dialogStyles } from '../../views/parts/dialog';
import { iconButton } from '../../views/parts/marks';
import { shapes } from '../../views/parts/theme';
import { given } from '../../views/parts/view';
import { download } from '../../views/saving/download';
import { filePicker } from '../file-picker';
import { mistakeIn } from '../own-lesson';
import { loose } from './dropped';
import type { Markbook } from './markbook';

/** One student's answer to one lesson. */
export interface Viewed {
  student: string;
  lesson: Lesson;
  mark: Mark;
}

const TONES = { passed: 'good', failed: 'bad', missing: '' };

@customElement('resplay-marks')
export class MarksDialog extends LitElement {
  @given language: Language = 'en';
  @given markbook!: Markbook;
  /** The answer that the page shows, if it is a student's. */
  @given viewed: Viewed | undefined;
  /** Nothing stands for going back to the table. */
  @given view: (viewed?: Viewed) => void = () => undefined;
  @query('dialog') private dialog!: HTMLDialogElement;
  readonly #redraw = () => this.requestUpdate();

  get #words(): HomeworkWords {
    return HOMEWORK[this.language];
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.markbook.addEventListener('change', this.#redraw);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.markbook.removeEventListener('change', this.#redraw);
  }

  override updated(): void {
    if (!this.markbook.isOpen) this.dialog.close();
    else if (!this.dialog.open && this.isConnected) this.dialog.showModal();
  }

  #titleOf(lesson: Lesson): string {
    return plainText(textIn(lesson, this.language)[1].title);
  }

  #said(mark: Mark): string {
    const { results, reasons } = this.#words;
    return [results[mark.result], mark.check, reasonOf(mark, reasons)].filter(Boolean).join(' · ');
  }

  override render(): TemplateResult {
    const [words, { markbook, viewed }] = [this.#words, this];
    const back = ({ student, mark }: Viewed) =>
      html`<button class="back clipped" title=${this.#said(mark)} @click=${() => this.view()}>
        ‹ <span class="where">${words.marks} · </span><bdi>${student}</bdi>
        <span class="sign ${TONES[mark.result]}">${SIGNS[mark.result]}</span>
      </button>`;
    return html`${viewed ? back(viewed) : nothing}
      <dialog class="card" lang=${this.language} aria-label=${words.marks} @close=${() => markbook.close()}>
        ${markbook.isOpen ? this.#renderSheet() : nothing}
      </dialog>`;
  }

  #renderSheet(): TemplateResult {
    const [words, { markbook }] = [this.#words, this];
    const { own, handIns, marked, mistake } = markbook;
    const isDone = marked.length === handIns.length;
    const against = own.length > 0 ? words.against(own.map((it) => this.#titleOf(it)).join(', ')) : words.againstCourse;
    const csv = () => download('resplay-marks.csv', csvOf(marked, words.reasons));
    return html`<div class="sheet">
      <h2>${words.marks}</h2>
      ${mistake ? html`<p role="alert" class="verdict bad">${mistakeIn(mistake, this.language)}</p>` : nothing}
      ${handIns.length === 0 ? html`<p class="target">${words.dropHere}</p>` : nothing}
      <p class="note" role="status" ?hidden=${mistake !== undefined || own.length + handIns.length === 0}>
        ${isDone ? against : words.marking(marked.length, handIns.length)}
      </p>
      ${marked.length > 0 ? this.#renderTable() : nothing}
      <div class="buttons">
        ${filePicker(words.addFiles, true, (files) => markbook.add(loose(files)))}
        <button ?disabled=${!isDone || marked.length === 0} @click=${csv}>${words.csv}</button>
        <button class="quiet" @click=${() => markbook.clear()}>${words.clear}</button>
      </div>
      <div class="close">${iconButton('cross', words.close, () => markbook.close())}</div>
    </div>`;
  }

  #renderTable(): TemplateResult {
    const [words, { lessons, marked }] = [this.#words, this.markbook];
    const names = namesOf(marked);
    const heading = (lesson: Lesson, at: number) =>
      html`<th scope="col" title=${this.#titleOf(lesson)}>${lessons.length > 1 ? at + 1 : this.#titleOf(lesson)}</th>`;
    return html`<div class="scroller" tabindex="0">
      <table class=${lessons.length > 1 ? 'many' : ''}>
        <tr>
          <th scope="col">${words.student}</th>
          <th scope="col">${words.total}</th>
          ${lessons.map(heading)}
        </tr>
        ${marked.map((row, at) => this.#renderRow(names[at] ?? '', row))}
      </table>
    </div>`;
  }

  #renderRow(student: string, marked: Marked): TemplateResult {
    const [words, { lessons }] = [this.#words, this.markbook];
    const { fault, others, marks } = marked;
    const note = fault ? words.reasons[fault] : others.length > 0 ? words.others(others.join(', ')) : '';
    const cell = (mark: Mark, at: number) => {
      const lesson = lessons[at] as Lesson;
      const label = `${student} · ${this.#titleOf(lesson)} · ${this.#said(mark)}`;
      const open = () => this.view({ student, lesson, mark });
      return html`<td title=${label}>
        <button class="quiet ${TONES[mark.result]}" aria-label=${label} ?disabled=${!mark.answer} @click=${open}>
          <span class="sign">${SIGNS[mark.result]}</span>${lessons.length > 1 || fault ? nothing : this.#said(mark)}
        </button>
      </td>`;
    };
    return html`<tr>
      <th scope="row"><bdi>${student}</bdi>${note ? html`<p class="note">${note}</p>` : nothing}</th>
      <td>${passesOf(marked)}</td>
      ${marks.map(cell)}
    </tr>`;
  }

  static override styles = [
    shapes,
    dialogStyles,
    css`
      dialog {
        width: 56em;
      }
      .back {
        max-width: min(22em, 32vw);
        margin-inline: var(--s1);
      }
      @media (width < 600px) {
        .where {
          display: none;
        }
      }
      .buttons {
        flex-wrap: wrap;
      }
      .target {
        padding: 48px var(--s5);
        border: 2px dashed var(--wire);
        border-radius: 12px;
        color: var(--soft);
        text-align: center;
      }
      .scroller {
        max-height: 60dvh;
        overflow: auto;
      }
      table {
        width: 100%;
        border-collapse: collapse;
        font-size: 14px;
      }
      th,
      td {
        padding: var(--s1) var(--s2) var(--s1) 0;
        border-bottom: 1px solid var(--line);
        text-align: start;
      }
      [scope='col'] {
        position: sticky;
        top: 0;
        background: var(--card);
        color: var(--soft);
        font-weight: 400;
        white-space: nowrap;
      }
      [scope='row'] {
        min-width: 7em;
        max-width: 16em;
        font-weight: 600;
        overflow-wrap: anywhere;
      }
      th .note {
        font-weight: 400;
      }
      .many :is(th, td):nth-child(n + 3) {
        width: 34px;
        padding-inline: 1px;
        text-align: center;
      }
      td button.quiet {
        display: inline-flex;
        gap: var(--s2);
        padding-inline: var(--s2);
        background: color-mix(in srgb, var(--tone, transparent) 10%, transparent);
        text-align: start;
        white-space: normal;
      }
      td button:disabled {
        color: var(--soft);
      }
      .sign {
        color: var(--tone, var(--soft));
        font-weight: 700;
      }
    `,
  ];
}
