// A CodeMirror editor for one Lua file. Tab is left unbound, so that it moves the focus on.
// Ctrl+Enter raises `run`. `breakpoints` tells of each change to those.

import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { lua } from '@codemirror/legacy-modes/mode/lua';
import { Compartment, EditorState, type Extension, Prec } from '@codemirror/state';
import { Decoration, EditorView, keymap } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { css, type PropertyValues } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { ScriptFile } from '../../session/frame';
import { given, View } from '../../view';
import { breakpointMargin, breakpointsIn, costMargin } from './margins';

export interface Breakpoints {
  name: string;
  lines: number[];
}

const LUA_EDITING = [
  breakpointMargin,
  history(),
  keymap.of([...defaultKeymap, ...historyKeymap]),
  StreamLanguage.define(lua),
  EditorView.lineWrapping,
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: 'var(--colour-3)' },
      { tag: tags.string, color: 'var(--colour-1)' },
      { tag: tags.number, color: 'var(--colour-2)' },
      { tag: tags.comment, color: 'var(--soft)' },
    ]),
  ),
  EditorView.theme({
    '&': { height: '100%' },
    '&.cm-focused': { outline: '2px solid var(--wire)', outlineOffset: '-2px' },
    '.cm-scroller': { font: '13px/20px var(--mono)', scrollbarWidth: 'thin' },
    '.cm-content': { caretColor: 'var(--ink)' },
    '.faulty': {
      background: 'color-mix(in srgb, var(--brand) 9%, transparent)',
      boxShadow: 'inset 3px 0 var(--brand)',
    },
    '.current': {
      background: 'color-mix(in srgb, var(--colour-0) 10%, transparent)',
      boxShadow: 'inset 3px 0 var(--colour-0)',
    },
    '.cm-gutters': { border: 'none', background: 'none', color: 'var(--soft)', paddingLeft: 'var(--s1)' },
  }),
];

const FAULTY = Decoration.line({ class: 'faulty' });
const CURRENT = Decoration.line({ class: 'current' });
const marking = new Compartment();
const labelling = new Compartment();

@customElement('resplay-editor')
export class Editor extends View {
  @given file!: ScriptFile;
  @given faultyLine: number | undefined;
  @given currentLine: number | undefined;
  /** The instructions that each line has used in the debugger. */
  @given costs: number[] | undefined;
  #editor: EditorView | undefined;
  #showing: string | undefined;
  /** Each file keeps its cursor and its undo history while another is open. */
  readonly #states = new Map<string, EditorState>();

  override focus(): void {
    this.#editor?.focus();
  }

  /** Puts the cursor at the start of a line. */
  goTo(line: number): void {
    const editor = this.#editor;
    editor?.dispatch({ selection: { anchor: startOf(editor.state, line) }, scrollIntoView: true });
    this.focus();
  }

  override updated(changed: PropertyValues): void {
    const { name, source } = this.file;
    const editor = (this.#editor ??= new EditorView({ parent: this.renderRoot, root: this.renderRoot as ShadowRoot }));
    if (changed.has('file')) {
      if (this.#showing !== undefined) this.#states.set(this.#showing, editor.state);
      const kept = this.#states.get(name);
      const state = kept?.doc.eq(kept.toText(source)) ? kept : this.#newState(name, source);
      if (state !== editor.state) {
        editor.setState(state);
        this.#tellBreakpoints(name, state);
      }
      this.#showing = name;
    }
    const mark = (decoration: Decoration, line: number | undefined) =>
      EditorView.decorations.compute(['doc'], (state) =>
        Decoration.set(line ? decoration.range(startOf(state, line)) : []),
      );
    const { faultyLine, currentLine, costs } = this;
    const label = { 'aria-label': this.text.files.editor(name), tabindex: '0' };
    editor.dispatch({
      effects: [
        marking.reconfigure([
          mark(FAULTY, faultyLine),
          mark(CURRENT, currentLine),
          costs ? costMargin(this.text, costs) : [],
        ]),
        labelling.reconfigure(EditorView.contentAttributes.of(label)),
      ],
    });
    if (currentLine && (changed.has('currentLine') || changed.has('costs'))) reveal(editor, currentLine);
  }

  #tellBreakpoints(name: string, state: EditorState): void {
    const detail: Breakpoints = { name, lines: breakpointsIn(state) };
    this.dispatchEvent(new CustomEvent('breakpoints', { detail, bubbles: true, composed: true }));
  }

  #newState(name: string, source: string): EditorState {
    let lineEnd = '\n';
    const extensions: Extension = [
      LUA_EDITING,
      marking.of([]),
      labelling.of([]),
      Prec.high(keymap.of([{ key: 'Mod-Enter', run: () => this.dispatchEvent(new Event('run')) }])),
      EditorView.updateListener.of(({ docChanged, state, startState }) => {
        if (String(breakpointsIn(state)) !== String(breakpointsIn(startState))) this.#tellBreakpoints(name, state);
        if (!docChanged) return;
        // CodeMirror holds lines without their ends, and the SHA depends on those.
        lineEnd = lineEndOf(this.file.source) ?? lineEnd;
        this.raise({ type: 'editFile', name, source: state.doc.sliceString(0, state.doc.length, lineEnd) });
      }),
    ];
    return EditorState.create({ doc: source, extensions });
  }

  static override styles = css`
    :host {
      display: block;
      min-height: 0;
      overflow: hidden;
    }
  `;
}

const lineEndOf = (source: string): string | undefined => /\r\n?|\n/.exec(source)?.[0];

/** CodeMirror's own way would also scroll the page, and on a phone take the debugger's buttons out of sight. */
function reveal(editor: EditorView, line: number): void {
  const { scrollDOM } = editor;
  const { top, bottom } = editor.lineBlockAt(startOf(editor.state, line));
  const [start, end] = [top, bottom].map((edge) => edge / editor.scaleY - scrollDOM.scrollTop) as [number, number];
  if (start < 0 || end > scrollDOM.clientHeight - 20) scrollDOM.scrollTop += start - scrollDOM.clientHeight / 3;
}

function startOf({ doc }: EditorState, line: number): number {
  return doc.line(Math.min(line, doc.lines)).from;
}
