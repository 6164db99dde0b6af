// Where a command is typed: a native textarea, with a copy of its text behind it that carries the hint.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { TerminalId } from '../../engine/load';
import { LONGEST_NATIVE_INSERTION, startOfShown, withLineFeeds } from './long-draft';
import { type Lookalike, lookalikeIn, straighten } from '../../session/lookalikes';
import { shapes } from '../parts/theme';
import { given, isComposing, View } from '../parts/view';
import { type Advice, type Completer, NO_ADVICE } from './completer';
import { nameLookalike } from './explain';
import { History } from './history';

const OFFERED_COMPLETIONS = 6;
/** A longer text gets no copy behind it, which would double the cost of laying out a big paste. */
const LONGEST_COPIED = 2000;
/** The lab would refuse more. */
const LONGEST_DRAFT = 1 << 20;

@customElement('resplay-prompt')
export class Prompt extends View {
  @given terminal!: TerminalId;
  /** Where there are several servers. */
  @given port: number | undefined;
  @given label = '';
  @given placeholder = '';
  @given typed: readonly string[] = [];
  @given completer!: Completer;
  @state() private draft = '';
  /** How much of a huge draft's start is kept out of the textarea, which would take long to lay it out. */
  @state() private heldBack = 0;
  @state() private wasTooLong = false;
  @query('textarea') private field!: HTMLTextAreaElement;
  readonly #history = new History();

  /** With a selection, Ctrl-C copies instead. */
  isInterruption(event: KeyboardEvent): boolean {
    const isControlC = event.ctrlKey && !event.shiftKey && !event.altKey && event.key.toLowerCase() === 'c';
    return isControlC && this.field.selectionStart === this.field.selectionEnd && !getSelection()?.toString();
  }

  override willUpdate(): void {
    this.#history.inherit(this.typed);
  }

  override focus(): void {
    this.field.focus();
  }

  clear(): void {
    this.#history.rewind();
    this.#replace('');
  }

  #replace(text: string): void {
    this.draft = text;
    this.heldBack = startOfShown(text);
    this.field.value = text.slice(this.heldBack);
    this.wasTooLong = false;
  }

  /** The text before and after the selection. To select all that is shown is to select what is held back too. */
  #aroundSelection(): [before: string, after: string] {
    const { draft, heldBack } = this;
    const { selectionStart, selectionEnd, textLength } = this.field;
    if (selectionEnd - selectionStart === textLength) return ['', ''];
    return [draft.slice(0, heldBack + selectionStart), draft.slice(heldBack + selectionEnd)];
  }

  #beforeInput(event: InputEvent): void {
    const [before, after] = this.#aroundSelection();
    const text = event.data ?? '';
    const isLong = text.length > LONGEST_NATIVE_INSERTION && event.cancelable;
    this.wasTooLong = isLong && before.length + text.length + after.length > LONGEST_DRAFT;
    if (isLong) event.preventDefault();
    if (this.wasTooLong) return;
    if (isLong) {
      this.#replace(before + withLineFeeds(text) + after);
      this.field.selectionEnd = Math.max(this.field.textLength - after.length, 0);
    } else if (!before && this.heldBack > 0) {
      [this.draft, this.heldBack] = [this.field.value, 0];
    }
  }

  #onInput(): void {
    this.draft = this.draft.slice(0, this.heldBack) + this.field.value;
    if (this.heldBack > 0 && !this.field.value) this.#replace(this.draft);
  }

  #complete(word: string): void {
    this.#replace(this.draft.replace(/\S+$/, () => `${word} `));
    this.focus();
  }

  /**
   * As in redis-cli, a line with an open quote is sent and gets its error. Enter only continues a string that
   * is plainly meant to span lines, and an empty line ends even that.
   */
  #continuesOnNextLine(): boolean {
    return /\s["']$|\n.+$/.test(this.draft.slice(-1000)) && !this.completer.isComplete(this.draft);
  }

  #submit(): void {
    const text = this.draft;
    if (text.trim()) {
      this.#history.add(text);
      this.raise({ type: 'submit', terminal: this.terminal, text });
    }
    this.clear();
  }

  /** Returns whether the key was used. One that was not keeps its usual meaning, so Tab is never trapped. */
  #press(key: string): boolean {
    const [before, after] = this.#aroundSelection();
    switch (key) {
      case 'Enter':
        if (this.#continuesOnNextLine()) return false;
        this.#submit();
        return true;
      case 'Tab':
        return !after && this.completeWord();
      case 'ArrowUp':
        return !before.includes('\n') && this.recall(-1);
      case 'ArrowDown':
        return !after.includes('\n') && this.recall(1);
      default:
        return false;
    }
  }

  /** Returns whether there was a word to complete. */
  completeWord(): boolean {
    const [word] = this.completer.advise(this.draft).completions;
    if (word) this.#complete(word);
    return Boolean(word);
  }

  /** Returns whether the history has such a line. */
  recall(direction: -1 | 1): boolean {
    const line = this.#history.step(direction, this.draft);
    if (line !== undefined) this.#replace(line);
    return line !== undefined;
  }

  #onKey(event: KeyboardEvent): void {
    if (isComposing(event) || event.shiftKey || event.ctrlKey || event.altKey || event.metaKey) return;
    if (this.#press(event.key)) event.preventDefault();
  }

  #advice(): Advice {
    if (this.completer.isComplete(this.draft)) return this.completer.advise(this.draft);
    return { ...NO_ADVICE, hint: `  ${this.text.terminal.openQuote}` };
  }

  override render(): TemplateResult {
    const isLong = this.draft.length > LONGEST_COPIED;
    const { hint, completions } = isLong ? NO_ADVICE : this.#advice();
    const found = lookalikeIn(this.draft);
    return html`
      ${completions.length > 0 ? this.#renderCompletions(completions) : nothing}
      <div class="scroller">
        <b aria-hidden="true">${this.port}&gt;</b>
        <div class="stack ${isLong ? 'long' : ''}">
          <pre
            class="copy"
            aria-hidden="true"
          ><span class="typed">${isLong ? '' : this.draft}</span><span class="hint">${hint}</span></pre>
          <textarea
            rows="1"
            aria-label=${this.port ? `${this.label}, ${this.text.servers.server(this.port)}` : this.label}
            aria-description=${hint.trim() || nothing}
            placeholder=${this.placeholder}
            spellcheck="false"
            autocapitalize="off"
            autocomplete="off"
            autocorrect="off"
            enterkeyhint="send"
            .value=${live(this.draft.slice(this.heldBack))}
            @beforeinput=${this.#beforeInput}
            @input=${this.#onInput}
            @keydown=${this.#onKey}
          ></textarea>
        </div>
      </div>
      <div aria-live="polite">
        ${found?.isSuspect ? this.#renderLookalike(found) : nothing}
        ${this.heldBack > 0 ? html`<p class="verdict">${this.text.keep.heldBack(this.heldBack)}</p>` : nothing}
        ${this.wasTooLong ? html`<p class="verdict bad">${this.text.keep.hugePaste}</p>` : nothing}
      </div>
    `;
  }

  #renderLookalike(found: Lookalike): TemplateResult {
    const words = this.text.causes;
    const replace = () => {
      this.#replace(straighten(this.draft, found));
      this.focus();
    };
    return html`<p class="lookalike">
      ${nameLookalike(words, found)}<button @click=${replace}>${words.straighten}</button>
    </p>`;
  }

  #renderCompletions(words: string[]): TemplateResult {
    const keepFocus = (event: Event) => event.preventDefault();
    return html`<div class="completions" @mousedown=${keepFocus}>
      <span class="chip">Tab</span>
      ${words
        .slice(0, OFFERED_COMPLETIONS)
        .map((word) => html`<button class="quiet" tabindex="-1" @click=${() => this.#complete(word)}>${word}</button>`)}
    </div>`;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: block;
        min-width: 0;
        font: 13px/20px var(--mono);
      }
      .scroller {
        display: flex;
        gap: 1ch;
        max-height: 140px;
        padding: var(--s2) var(--s3);
        overflow: hidden auto;
      }
      b {
        color: var(--who);
      }
      .stack {
        position: relative;
        flex: 1;
        align-self: start;
        min-width: 0;
      }
      .copy,
      textarea {
        padding: 0;
        font: inherit;
        overflow-wrap: anywhere;
        white-space: pre-wrap;
        word-break: break-all;
      }
      .copy {
        min-height: 20px;
        overflow: hidden;
      }
      .typed {
        visibility: hidden;
      }
      .hint {
        display: inline-block;
        width: 0;
        color: var(--soft);
        white-space: pre;
      }
      textarea {
        position: absolute;
        inset: 0;
        width: 100%;
        height: 100%;
        overflow: hidden;
        border: 0;
        background: none;
        color: inherit;
        caret-color: var(--who);
        resize: none;
      }
      .long {
        height: 120px;
      }
      .long textarea {
        overflow: auto;
        white-space: pre;
      }
      textarea:focus-visible {
        outline: none;
      }
      textarea::placeholder {
        overflow: hidden;
        color: var(--soft);
        text-overflow: ellipsis;
        white-space: nowrap;
        opacity: 1;
      }
      .completions,
      .lookalike {
        position: absolute;
        inset: auto 0 100%;
        display: flex;
        align-items: center;
        padding: var(--s1) var(--s2);
        overflow: hidden;
        border-block: 1px solid var(--line);
        background: var(--page);
        white-space: nowrap;
      }
      .lookalike,
      .verdict {
        display: block;
        padding-left: var(--s3);
        border-radius: 0;
        font:
          13px/1.4 system-ui,
          sans-serif;
        white-space: normal;
      }
      .lookalike button {
        margin-left: var(--s2);
        padding: 1px var(--s2);
        font-size: inherit;
      }
      :host(:not(:focus-within)) .completions {
        display: none;
      }
      .completions button {
        padding: 2px var(--s2);
        color: var(--soft);
        font: inherit;
      }
      .completions button:first-of-type {
        color: var(--ink);
        font-weight: 700;
      }
      /* iOS zooms in on a field whose text is smaller than this. */
      @media (pointer: coarse) {
        :host {
          font-size: 16px;
        }
      }
    `,
  ];
}
