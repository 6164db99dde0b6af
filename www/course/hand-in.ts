// Asks for a student's name, and gives them the file to hand in.

import { css, html, LitElement, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { LONGEST_NAME, oneLine } from '../lesson/hand-in';
import { HOMEWORK } from '../text/homework/languages';
import type { Language } from '../text/languages';
import { shapes } from '../views/parts/theme';
import { given, onEnter } from '../views/parts/view';
import { download } from '../views/saving/download';
import type { Progress } from './progress';

@customElement('resplay-hand-in')
export class HandInForm extends LitElement {
  @given language: Language = 'en';
  @given progress!: Progress;
  /** How many exercises have an answer. */
  @given count = 0;
  /** Called before the file is written. */
  @given catchUp: () => void = () => undefined;
  @state() private lacksName = false;
  @query('input') private field!: HTMLInputElement;

  constructor() {
    super();
    // A host page's shortcuts must not fire on what is typed here.
    for (const type of ['keydown', 'keypress', 'keyup']) this.addEventListener(type, (it) => it.stopPropagation());
  }

  override firstUpdated(): void {
    this.field.value = this.progress.student ?? '';
    this.field.focus();
  }

  #download(): void {
    const student = oneLine(this.field.value);
    this.lacksName = !student;
    if (!student) return this.field.focus();
    this.catchUp();
    this.progress.sign(student);
    // Thirty files of one name would be hard to keep apart.
    download(`resplay-${student.replace(/[^\p{L}\p{M}\p{N}]+/gu, '-').slice(0, 50)}.json`, this.progress.export());
  }

  override render(): TemplateResult {
    const [words, { count }] = [HOMEWORK[this.language], this];
    return html`<label for="name">${words.yourName}</label>
      <input
        id="name"
        autocomplete="name"
        autocorrect="off"
        maxlength=${LONGEST_NAME}
        aria-describedby="about"
        @keydown=${onEnter(() => count > 0 && this.#download())}
      />
      <button class="main" ?disabled=${count === 0} @click=${this.#download}>${words.download}</button>
      <p id="about" class="note" aria-live="polite">
        ${count === 0 ? words.nothingYet : this.lacksName ? words.needsName : words.handInAbout(count)}
      </p>`;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: grid;
        grid-template-columns: minmax(0, 1fr) auto;
        gap: var(--s1) var(--s2);
        padding-top: var(--s3);
        border-top: 1px solid var(--line);
        font-size: 14px;
      }
      label,
      p {
        grid-column: 1 / -1;
      }
      button.main:disabled {
        opacity: 0.4;
      }
    `,
  ];
}
