// What is marked in the code and its gutters: an error's line, the debugger's line, and what each line has cost.

import { type EditorState, type Extension, RangeSet, type StateEffect, type StateField } from '@codemirror/state';
import { Decoration, EditorView, gutter, GutterMarker, lineNumberMarkers } from '@codemirror/view';
import type { Catalogue } from '../../text/english';

const startsOf = ({ doc }: EditorState, lines: number[]): number[] =>
  lines.filter((line) => line >= 1 && line <= doc.lines).map((line) => doc.line(line).from);

/** Gives a class to the numbers of some lines, which depend on the text and on `fields`. */
export function markedNumbers(
  name: string,
  fields: StateField<unknown>[],
  linesOf: (state: EditorState) => number[],
): Extension {
  const marker = new (class extends GutterMarker {
    override elementClass = name;
  })();
  return lineNumberMarkers.compute(['doc', ...fields], (state) =>
    RangeSet.of(
      startsOf(state, linesOf(state)).map((at) => marker.range(at)),
      true,
    ),
  );
}

export function markedLine(name: 'faulty' | 'current', line: number | undefined): Extension {
  if (!line) return [];
  const mark = Decoration.line({ class: name });
  return [
    markedNumbers(`${name}-number`, [], () => [line]),
    EditorView.decorations.compute(['doc'], (state) =>
      Decoration.set(startsOf(state, [line]).map((at) => mark.range(at))),
    ),
  ];
}

/** `costs` is indexed by line. */
export function costGutter(text: Catalogue, costs: number[] | undefined): Extension {
  if (!costs) return [];
  const most = costs.reduce((a, b) => Math.max(a, b), 0);
  const marker = (count: number, className: string) =>
    new (class extends GutterMarker {
      override toDOM(): Node {
        const [title, textContent] = [text.scripts.used(count), text.number(count)];
        const cost = Object.assign(document.createElement('div'), { className, title, textContent });
        cost.style.setProperty('--share', `${(100 * count) / most}%`);
        return cost;
      }
    })();
  return gutter({
    class: 'costs',
    side: 'after',
    initialSpacer: () => marker(Math.max(most, 1000), 'widest-cost'),
    lineMarker(view, { from }) {
      const count = costs[view.state.doc.lineAt(from).number];
      return count ? marker(count, 'cost') : null;
    },
  });
}

/** Brings a place into sight, if `revealing` is among the extensions. */
export const reveal = (at: number): StateEffect<unknown> => EditorView.scrollIntoView(at, { y: 'center' });

/** By itself CodeMirror would also scroll a host's page, and on a phone take the debugger's buttons out of sight. */
export const revealing = EditorView.scrollHandler.of((view, { head }, { y }) => {
  if (y !== 'center') return false;
  const { scrollDOM: scroller, scaleY } = view;
  const block = view.lineBlockAt(head);
  const top = (block.top + view.documentPadding.top) / scaleY;
  const isInSight =
    top >= scroller.scrollTop && top + block.height / scaleY <= scroller.scrollTop + scroller.clientHeight;
  if (!isInSight) scroller.scrollTop = top - scroller.clientHeight / 3;
  return true;
});
