// CodeMirror's view of the open draft. Only `editor.ts` loads this module, and with it CodeMirror.

import { openSearchPanel } from '@codemirror/search';
import { EditorState, type Extension, type Transaction } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import type { Ask } from '../../session/frame';
import type { Catalogue } from '../../text/english';
import { engine } from './completion';
import { Draft, surroundings } from './draft';
import type { Drafts, Edited } from './editor';
import { costGutter, markedLine, reveal } from './marks';

export interface Shown {
  text: Catalogue;
  query: Ask;
  drafts: Drafts;
  file: Edited;
  faultyLine: number | undefined;
  currentLine: number | undefined;
  costs: number[] | undefined;
}

type Tell = (type: 'edit' | 'breakpoints' | 'run', detail?: unknown) => void;

const AS_TYPED = { autocorrect: 'off', autocapitalize: 'off', spellcheck: 'false' };

export class CodeView {
  readonly #view: EditorView;
  readonly #tell: Tell;
  #draft: Draft | undefined;
  #shown: Shown | undefined;
  /** Half-typed code has its error anywhere, and that must not take the cursor out of sight. */
  #isTyping = false;

  constructor(parent: ShadowRoot, tell: Tell) {
    this.#tell = tell;
    this.#view = new EditorView({ parent, root: parent, dispatchTransactions: (changes) => this.#apply(changes) });
    this.#view.contentDOM.addEventListener('blur', () => (this.#isTyping = false));
  }

  show(shown: Shown): void {
    const { drafts, file, faultyLine, currentLine, costs } = shown;
    const [view, last] = [this.#view, this.#shown];
    const draft = drafts.get(file.id) ?? new Draft(file);
    const isOther = draft !== this.#draft;
    drafts.set(file.id, draft);
    [this.#draft, this.#shown] = [draft, shown];
    // The same file again may be older than what has been typed since.
    if (isOther || file !== last?.file) draft.catchUp(file);
    if (draft.state !== view.state) view.setState(draft.state);

    const isNew = (...names: (keyof Shown)[]) => isOther || names.some((name) => shown[name] !== last?.[name]);
    if (isNew('text', 'query', 'faultyLine', 'currentLine', 'costs') || file.name !== last?.file.name)
      view.dispatch({ effects: surroundings.reconfigure(this.#surroundingsOf(shown)) });
    if (isOther) this.#isTyping = false;
    const hasNewFault = faultyLine && isNew('faultyLine');
    if (currentLine && isNew('currentLine', 'costs')) this.#reveal(this.#startOf(currentLine));
    else if (hasNewFault && (costs || !this.#isTyping)) this.#reveal(this.#startOf(faultyLine));
    // The error's message takes its room from the editor, and may cover the cursor.
    else if (isOther || hasNewFault) this.#reveal(view.state.selection.main.head);
  }

  focus(): void {
    this.#view.focus();
  }

  goTo(line: number): void {
    const anchor = this.#startOf(line);
    this.#view.dispatch({ selection: { anchor }, effects: reveal(anchor) });
    this.focus();
  }

  search(): void {
    openSearchPanel(this.#view);
  }

  destroy(): void {
    this.#view.destroy();
  }

  #startOf(line: number): number {
    const { doc } = this.#view.state;
    return doc.line(Math.min(line, doc.lines)).from;
  }

  #reveal(at: number): void {
    this.#view.dispatch({ effects: reveal(at) });
  }

  #surroundingsOf({ text, query, file, faultyLine, currentLine, costs }: Shown): Extension {
    const run = () => {
      this.#isTyping = false;
      this.#tell('run');
      return true;
    };
    const label = file.holdsCommands ? file.name : text.files.editor(file.name);
    return [
      keymap.of([{ key: 'Mod-Enter', run }]),
      engine.of(query),
      EditorState.phrases.of(text.editor.phrases),
      // axe-core does not know that editable content takes the focus.
      EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
      markedLine('faulty', faultyLine),
      markedLine('current', currentLine),
      costGutter(text, costs),
    ];
  }

  #apply(changes: readonly Transaction[]): void {
    const [view, draft] = [this.#view, this.#draft];
    view.update(changes);
    // CodeMirror sets these on its content, but not on the fields of its search panel.
    for (const field of view.dom.querySelectorAll('.cm-textfield:not([autocorrect])'))
      for (const [name, value] of Object.entries(AS_TYPED)) field.setAttribute(name, value);
    if (!draft) return;
    const { source, breakpoints } = draft;
    draft.state = view.state;
    if (String(draft.breakpoints) !== String(breakpoints)) this.#tell('breakpoints', draft.breakpoints);
    if (draft.source === source) return;
    this.#isTyping = true;
    this.#tell('edit', draft.source);
  }
}
