// An editor for one Lua file: a native textarea with see-through letters, over a coloured listing of the same text.
// It raises `edit` with the new source, `run` on Ctrl+Enter, and `breakpoints` at each change to those.

import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import { iconButton } from '../parts/marks';
import type { ScriptFile } from '../../session/frame';
import { shapes } from '../parts/theme';
import { given, isComposing, View } from '../parts/view';
import { breakLine, insert, lineAt, LONGEST_NATIVE_INSERTION, withLineFeeds } from './edits';
import { nameOfKey, SHORTCUTS } from './keys';
import { listing, listingStyles } from './listing';
import { Sheet } from './sheet';

/** A part of a race has a name and a source alone. */
type Edited = Pick<ScriptFile, 'name' | 'source'> & Partial<ScriptFile>;

@customElement('resplay-editor')
export class Editor extends View {
  @given file!: Edited;
  @given faultyLine: number | undefined;
  @given currentLine: number | undefined;
  /** The instructions that each line has used in the debugger. */
  @given costs: number[] | undefined;
  @query('textarea') private field!: HTMLTextAreaElement;
  @query('.scroller') private scroller!: HTMLElement;
  /** Each file keeps its cursor and its undo history while another is open, and under a new name. */
  readonly #sheets = new Map<number | string, Sheet>();
  #sheet!: Sheet;
  /** What the textarea was last brought in step with. */
  #filledFrom: Sheet | undefined;

  override focus(): void {
    this.field.focus();
  }

  /** Puts the cursor at the start of a line. */
  goTo(line: number): void {
    this.#command((sheet) => sheet.moveTo(sheet.startOf(line)));
    this.focus();
  }

  override willUpdate(changed: PropertyValues): void {
    if (changed.has('file')) this.#open(this.file);
    const sheet = this.#sheet;
    const at = this.#hasStepped(changed) ? sheet.startOf(this.currentLine ?? 0) : sheet.part.from;
    if (at < sheet.part.from || at > sheet.part.to) sheet.moveTo(at);
  }

  override updated(changed: PropertyValues): void {
    const isOtherFile = this.#filledFrom !== this.#sheet;
    if (isOtherFile || this.field.value !== this.#sheet.shown.text) this.#fill();
    if (this.#hasStepped(changed)) this.#reveal(this.currentLine ?? 0);
    else if (isOtherFile && changed.get('file')) this.#revealCursor();
  }

  #hasStepped(changed: PropertyValues): boolean {
    return Boolean(this.currentLine) && (changed.has('currentLine') || changed.has('costs'));
  }

  get #firstLine(): number {
    return lineAt(this.#sheet.draft.text, this.#sheet.part.from);
  }

  #open({ name, id, source, breakpoints }: Edited): void {
    const kept = this.#sheets.get(id ?? name);
    const sheet = kept?.draft.text === withLineFeeds(source) ? kept : new Sheet(source, breakpoints);
    sheet.endLinesAs(source);
    if (sheet === this.#sheet) return;
    if (this.hasUpdated) this.#readSelection();
    this.#sheets.set(id ?? name, (this.#sheet = sheet));
  }

  #readSelection(): void {
    this.#sheet.select(this.field.selectionStart, this.field.selectionEnd);
  }

  #fill(): void {
    const { text, start, end } = this.#sheet.shown;
    if (this.field.value !== text) this.field.value = text;
    this.field.setSelectionRange(start, end);
    this.#filledFrom = this.#sheet;
  }

  /** `scrollIntoView` would also scroll the page, and on a phone take the debugger's buttons out of sight. */
  #reveal(line: number, margin = this.scroller.clientHeight / 3): void {
    const { scroller } = this;
    const row = scroller.querySelectorAll<HTMLElement>('.row')[line - this.#firstLine];
    if (!row) return;
    const above = scroller.scrollTop - row.offsetTop;
    const below = row.offsetTop + row.offsetHeight - scroller.scrollTop - scroller.clientHeight;
    if (above > 0 && below < 0) scroller.scrollTop -= above + margin;
    else if (below > 0 && above < 0) scroller.scrollTop += Math.min(below + margin, -above);
  }

  #revealCursor(): void {
    const { text, end } = this.#sheet.draft;
    this.#reveal(lineAt(text, end), 4);
  }

  #change(change: (sheet: Sheet) => void): void {
    const sheet = this.#sheet;
    const { draft, breakpoints } = sheet;
    change(sheet);
    if (String(sheet.breakpoints) !== String(breakpoints)) this.tell('breakpoints', sheet.breakpoints);
    if (sheet.draft.text !== draft.text) this.tell('edit', sheet.source);
    this.requestUpdate();
  }

  /** A change that the textarea does not make by itself. */
  #command(change: (sheet: Sheet) => void, replaced?: Event): void {
    replaced?.preventDefault();
    this.#readSelection();
    this.#change(change);
    this.#fill();
    void this.updateComplete.then(() => this.#revealCursor());
  }

  #onKey(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const key = nameOfKey(event);
    const shortcut = key === 'Mod-Enter' ? () => this.tell('run') : SHORTCUTS[key];
    if (shortcut) this.#command(shortcut, event);
  }

  #beforeInput(event: InputEvent): void {
    const { inputType, data, cancelable } = event;
    this.#readSelection();
    if (!cancelable) return;
    if (inputType === 'historyUndo') this.#command((sheet) => sheet.undo(), event);
    else if (inputType === 'historyRedo') this.#command((sheet) => sheet.redo(), event);
    else if (inputType === 'insertLineBreak') this.#command((sheet) => sheet.edit(breakLine), event);
    else if (data && data.length > LONGEST_NATIVE_INSERTION && inputType !== 'insertFromDrop')
      this.#command((sheet) => sheet.edit((draft) => insert(draft, withLineFeeds(data))), event);
  }

  #onInput({ inputType }: InputEvent): void {
    const { value: text, selectionStart: start, selectionEnd: end } = this.field;
    const { from } = this.#sheet.part;
    this.#change((sheet) => sheet.type({ text, start, end }, inputType));
    if (this.#sheet.part.from !== from) void this.updateComplete.then(() => this.#revealCursor());
  }

  /** An input method may mark its text with a background, which would hide the listing's letters. */
  #onComposition({ type }: CompositionEvent): void {
    const hasBegun = this.field.classList.toggle('composing', type === 'compositionstart');
    if (hasBegun) this.#sheet.endTyping();
  }

  /** The selection may reach past the part that the textarea holds. */
  #onCopy(event: ClipboardEvent): void {
    if (this.#sheet.isWhole) return;
    this.#readSelection();
    const { text, start, end } = this.#sheet.draft;
    if (start === end) return;
    event.preventDefault();
    event.clipboardData?.setData('text/plain', text.slice(start, end));
    if (event.type === 'cut') this.#command((sheet) => sheet.edit((draft) => insert(draft, '')));
  }

  #onClick({ target }: { target: Element }): void {
    if (target.matches('.line-number')) this.#change((sheet) => sheet.toggleBreakpoint(Number(target.textContent)));
  }

  override render(): TemplateResult {
    const { text, faultyLine, currentLine, costs } = this;
    const { shown, breakpoints, draft, part, isWhole } = this.#sheet;
    const [firstLine, lastLine] = [this.#firstLine, lineAt(draft.text, part.to)];
    const costDigits = costs?.reduce((most, cost) => Math.max(most, text.number(cost).length), 4);
    const margins = `--digits:${Math.max(2, String(lastLine).length)};--costs:${costDigits ? costDigits + 1.5 : 0}ch`;
    return html`<div class="scroller">
        <div class="paper" .style=${margins} @click=${this.#onClick}>
          ${listing(text, { source: shown.text, firstLine, breakpoints, faultyLine, currentLine, costs })}
          <textarea
            aria-label=${text.files.editor(this.file.name)}
            spellcheck="false"
            autocapitalize="off"
            autocomplete="off"
            autocorrect="off"
            @keydown=${this.#onKey}
            @beforeinput=${this.#beforeInput}
            @input=${this.#onInput}
            @compositionstart=${this.#onComposition}
            @compositionend=${this.#onComposition}
            @copy=${this.#onCopy}
            @cut=${this.#onCopy}
          ></textarea>
        </div>
      </div>
      ${isWhole ? nothing : this.#renderParts(firstLine, lastLine)}`;
  }

  #renderParts(firstLine: number, lastLine: number): TemplateResult {
    const words = this.text.workbench.parts;
    const { draft, part } = this.#sheet;
    const turn = (to: number) => () => {
      if (to >= 0 && to <= draft.text.length) this.#command((sheet) => sheet.moveTo(to));
    };
    return html`<div class="parts note">
      ${iconButton('back', words.earlier, turn(part.from - 1))}
      <span aria-live="polite">${words.shown(firstLine, lastLine, lineAt(draft.text, Infinity))}</span>
      ${iconButton('play', words.later, turn(part.to + 1))}
    </div>`;
  }

  static override styles = [
    shapes,
    listingStyles,
    css`
      :host {
        position: relative;
        display: grid;
        grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
        min-height: 0;
        overflow: hidden;
      }
      .scroller {
        overflow: hidden auto;
        border-radius: inherit;
        outline-offset: -2px;
        scrollbar-width: thin;
      }
      .scroller:focus-within {
        outline: 2px solid var(--wire);
      }
      .paper {
        --numbers: calc(var(--digits) * 1ch + 15px);
        position: relative;
        min-height: 100%;
        padding: var(--s1) 0;
        font: 13px/20px var(--mono);
      }
      /* These two must wrap alike, letter for letter. */
      code,
      textarea {
        padding: 0 2px 0 6px;
        direction: ltr;
        font: inherit;
        font-kerning: none;
        font-variant-ligatures: none;
        letter-spacing: normal;
        overflow-wrap: anywhere;
        tab-size: 4;
        text-align: left;
        text-indent: 0;
        text-transform: none;
        white-space: pre-wrap;
        word-spacing: normal;
      }
      textarea {
        position: absolute;
        inset: 0 var(--costs) 0 var(--numbers);
        width: calc(100% - var(--numbers) - var(--costs));
        height: 100%;
        padding-block: var(--s1);
        overflow: hidden;
        border: 0;
        background: none;
        color: var(--ink);
        resize: none;
      }
      textarea:not(.composing) {
        -webkit-text-fill-color: transparent;
      }
      textarea:focus-visible {
        outline: none;
      }
      textarea::selection {
        background: color-mix(in srgb, var(--colour-0) 25%, transparent);
      }
      .parts {
        display: flex;
        align-items: center;
        justify-content: center;
        gap: var(--s2);
        border-top: 1px solid var(--line);
      }
    `,
  ];
}
