// A file's breakpoints: set in the gutter or by F9, and kept with their lines through edits.

import { invertedEffects } from '@codemirror/commands';
import { type Extension, type Line, StateEffect, StateField, type Transaction } from '@codemirror/state';
import { type EditorView, keymap, lineNumbers } from '@codemirror/view';
import { markedNumbers } from './marks';

export const setBreakpoints = StateEffect.define<number[]>();

/** The line's number after an edit. One that was taken out is looked for in what was put in, since it may have moved. */
function numberAfter({ changes, newDoc }: Transaction, { from, to, text }: Line): number | undefined {
  let isRemoved = false;
  let moved: number | undefined;
  changes.iterChanges((start, end, newStart, _, inserted) => {
    isRemoved ||= start <= from && to <= end && end - start > to - from;
    const place = inserted.toJSON().indexOf(text);
    if (text && place >= 0) moved ??= newDoc.lineAt(newStart).number + place;
  });
  return isRemoved ? moved : newDoc.lineAt(changes.mapPos(from, 1)).number;
}

/** Line numbers, rising. */
export const breakpointLines = StateField.define<number[]>({
  create: () => [],
  update(lines, change) {
    const set = change.effects.findLast((effect) => effect.is(setBreakpoints));
    if (set) return set.value;
    if (!change.docChanged) return lines;
    const { doc } = change.startState;
    const moved = lines.flatMap((line) => (line <= doc.lines && numberAfter(change, doc.line(line))) || []);
    return [...new Set(moved)].sort((a, b) => a - b);
  },
});

function toggle(view: EditorView, at: number): boolean {
  const [lines, { number }] = [view.state.field(breakpointLines), view.state.doc.lineAt(at)];
  const toggled = lines.includes(number) ? lines.filter((line) => line !== number) : [...lines, number];
  view.dispatch({ effects: setBreakpoints.of(toggled.sort((a, b) => a - b)) });
  return true;
}

export const breakpoints = (lines: number[]): Extension => [
  breakpointLines.init(() => lines),
  markedNumbers('breakpoint', [breakpointLines], (state) => state.field(breakpointLines)),
  lineNumbers({ domEventHandlers: { click: (view, { from }) => toggle(view, from) } }),
  keymap.of([{ key: 'F9', run: (view) => toggle(view, view.state.selection.main.head) }]),
  // Undoing an edit brings back the breakpoints that it removed.
  invertedEffects.of(({ docChanged, startState, state }) => {
    const before = startState.field(breakpointLines);
    return docChanged && state.field(breakpointLines).length < before.length ? [setBreakpoints.of(before)] : [];
  }),
];
