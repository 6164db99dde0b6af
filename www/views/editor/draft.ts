// One document in the editor. Its text, cursor and undo history last while another is open.

import { autocompletion, type CompletionSource } from '@codemirror/autocomplete';
import { history, isolateHistory } from '@codemirror/commands';
import { bracketMatching, indentOnInput, indentUnit } from '@codemirror/language';
import { search } from '@codemirror/search';
import { Compartment, EditorState, type Extension, type Text } from '@codemirror/state';
import { EditorView, highlightSpecialChars, lineNumbers } from '@codemirror/view';
import { breakpointLines, breakpoints, setBreakpoints } from './breakpoints';
import { completeCommands, completeLua } from './completion';
import type { Edited } from './editor';
import { keys } from './keys';
import { lua, luaInCommands } from './language';
import { look } from './look';
import { revealing } from './marks';

/** Holds what belongs to the place where a draft is shown, such as its language and its marks. */
export const surroundings = new Compartment();

const COMMON: Extension = [
  history(),
  keys,
  search({ top: true, literal: true }),
  lineNumbers(),
  bracketMatching(),
  highlightSpecialChars(),
  EditorView.lineWrapping,
  revealing,
  look,
];

/** The list turns its pages as the selection moves, and so needs no scrollbar. */
const completing = (source: CompletionSource) =>
  autocompletion({ override: [source], icons: false, maxRenderedOptions: 6 });

const LUA = [lua, indentOnInput(), completing(completeLua)];
const COMMANDS = [luaInCommands, completing(completeCommands)];

export class Draft {
  state: EditorState;
  /** The source as it came. CodeMirror keeps no line ends, and the SHA depends on them. */
  #given: { source: string; doc: Text };
  #written: { source: string; doc: Text };

  constructor({ source, breakpoints: lines, holdsCommands }: Edited) {
    const extensions = [
      surroundings.of([]),
      holdsCommands ? COMMANDS : LUA,
      lines ? [breakpoints(lines), EditorView.editorAttributes.of({ class: 'has-breakpoints' })] : [],
      indentUnit.of(/^(\t| {2,4})(?=\S)/m.exec(source)?.[0] ?? '  '),
      COMMON,
    ];
    this.state = EditorState.create({ doc: source, extensions });
    this.#given = this.#written = { source, doc: this.state.doc };
  }

  /** Once it is edited, every line ends as the first did. Undoing the edits gives back every byte. */
  get source(): string {
    const [{ doc }, given] = [this.state, this.#given];
    if (doc === this.#written.doc) return this.#written.source;
    const lineEnd = /\r\n?|\n/.exec(given.source)?.[0];
    this.#written = { doc, source: doc.eq(given.doc) ? given.source : doc.sliceString(0, doc.length, lineEnd) };
    return this.#written.source;
  }

  get breakpoints(): number[] {
    return this.state.field(breakpointLines, false) ?? [];
  }

  /** Takes what was changed elsewhere, by an embed's step or in a joined lab. It can be undone like an edit. */
  catchUp({ source, breakpoints = [] }: Edited): void {
    if (source !== this.source) {
      const changes = { from: 0, to: this.state.doc.length, insert: source };
      this.state = this.state.update({ changes, annotations: isolateHistory.of('full') }).state;
      this.#given = this.#written = { source, doc: this.state.doc };
    }
    if (String(breakpoints) !== String(this.breakpoints))
      this.state = this.state.update({ effects: setBreakpoints.of(breakpoints) }).state;
  }
}
