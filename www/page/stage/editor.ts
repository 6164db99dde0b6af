// A CodeMirror editor for one Lua file. Tab is left unbound, so that it moves the focus on.

import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { lua } from '@codemirror/legacy-modes/mode/lua';
import { EditorState } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { css, type PropertyValues } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { ScriptFile } from '../session/frame';
import { given, View } from '../view';

const LUA_EDITING = [
  lineNumbers(),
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
    '.cm-gutters': { border: 'none', background: 'none', color: 'var(--soft)', paddingLeft: 'var(--s1)' },
  }),
];

@customElement('resplay-editor')
export class Editor extends View {
  @given file!: ScriptFile;
  #editor: EditorView | undefined;
  #showing: string | undefined;

  override focus(): void {
    this.#editor?.focus();
  }

  override updated(changed: PropertyValues): void {
    const { name, source } = this.file;
    // Rewinding can bring another source under the same name.
    const isShown = name === this.#showing && (!changed.has('file') || source === this.#editor?.state.doc.toString());
    if (isShown && !changed.has('text')) return;
    this.#showing = name;
    const extensions = [
      LUA_EDITING,
      EditorView.contentAttributes.of({ 'aria-label': this.text.files.editor(name), tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) this.raise({ type: 'editFile', name, source: state.doc.toString() });
      }),
    ];
    this.#editor ??= new EditorView({ parent: this.renderRoot, root: this.renderRoot as ShadowRoot });
    this.#editor.setState(EditorState.create({ doc: source, extensions }));
  }

  static override styles = css`
    :host {
      display: block;
      min-height: 0;
      overflow: hidden;
    }
  `;
}
