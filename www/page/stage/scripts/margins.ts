// The editor's margins: line numbers that take breakpoints, and the instructions that each line has used.

import { type EditorState, type Extension, RangeSet, StateEffect, StateField } from '@codemirror/state';
import { EditorView, gutter, gutterLineClass, GutterMarker, keymap, lineNumbers } from '@codemirror/view';
import type { Catalogue } from '../../text/english';

const toggled = StateEffect.define<number>();

/** The start of each line that has a breakpoint. */
const breakpoints = StateField.define<number[]>({
  create: () => [],
  update(starts, { changes, docChanged, effects, newDoc }) {
    if (docChanged) starts = [...new Set(starts.map((start) => newDoc.lineAt(changes.mapPos(start, 1)).from))];
    for (const { value } of effects.filter((effect) => effect.is(toggled)))
      starts = starts.includes(value) ? starts.filter((start) => start !== value) : [...starts, value];
    return starts;
  },
});

const BREAKPOINT = new (class extends GutterMarker {
  override elementClass = 'breakpoint';
})();

function toggle(editor: EditorView, position: number): boolean {
  editor.dispatch({ effects: toggled.of(editor.state.doc.lineAt(position).from) });
  return true;
}

export const breakpointMargin: Extension = [
  breakpoints,
  lineNumbers({ domEventHandlers: { click: (editor, line) => toggle(editor, line.from) } }),
  keymap.of([{ key: 'F9', run: (editor) => toggle(editor, editor.state.selection.main.head) }]),
  gutterLineClass.compute([breakpoints], (state) =>
    RangeSet.of(
      state.field(breakpoints).map((start) => BREAKPOINT.range(start)),
      true,
    ),
  ),
  EditorView.theme({
    '.cm-lineNumbers .cm-gutterElement': { minWidth: '26px', padding: '0 6px', cursor: 'pointer' },
    '.cm-lineNumbers .cm-gutterElement:hover': { color: 'var(--brand)' },
    '.cm-lineNumbers .cm-gutterElement.breakpoint': {
      borderRadius: '4px 10px 10px 4px',
      background: 'var(--brand)',
      color: 'var(--card)',
    },
    '.costs .cm-gutterElement': { padding: '1px var(--s1) 1px 0' },
    '.costs .cm-gutterElement > div': {
      minWidth: '40px',
      padding: '0 var(--s1)',
      font: '12px/18px var(--mono)',
      textAlign: 'right',
    },
  }),
];

export const breakpointsIn = (state: EditorState): number[] =>
  state
    .field(breakpoints)
    .map((start) => state.doc.lineAt(start).number)
    .sort((a, b) => a - b);

class Cost extends GutterMarker {
  readonly #text: Catalogue;
  readonly #count: number;
  readonly #percent: number;

  constructor(text: Catalogue, count: number, most: number) {
    super();
    this.#text = text;
    this.#count = count;
    this.#percent = Math.round((100 * count) / most);
  }

  override toDOM(): Node {
    const cost = document.createElement('div');
    cost.textContent = this.#text.number(this.#count);
    cost.title = this.#text.scripts.used(this.#count, undefined);
    cost.style.background = `linear-gradient(to left, var(--line) ${this.#percent}%, transparent 0)`;
    return cost;
  }
}

/** `costs` is indexed by line. */
export function costMargin(text: Catalogue, costs: number[]): Extension {
  const most = costs.reduce((a, b) => Math.max(a, b), 0);
  return gutter({
    class: 'costs',
    side: 'after',
    lineMarker({ state }, { from }) {
      const cost = costs[state.doc.lineAt(from).number];
      return cost ? new Cost(text, cost, most) : null;
    },
  });
}
