// The editor's shortcuts. Tab is not among them, so that it moves the focus on.
// CodeMirror's larger keymaps would bring in commands for several cursors and for syntax trees, which are of no use here.

import {
  historyKeymap,
  indentLess,
  indentMore,
  moveLineDown,
  moveLineUp,
  redo,
  standardKeymap,
  toggleLineComment,
} from '@codemirror/commands';
import { closeSearchPanel, findNext, findPrevious, openSearchPanel } from '@codemirror/search';
import { keymap } from '@codemirror/view';

const scope = 'editor search-panel';

export const keys = keymap.of([
  { key: 'Mod-]', run: indentMore },
  { key: 'Mod-[', run: indentLess },
  { key: 'Mod-/', run: toggleLineComment },
  { key: 'Alt-ArrowUp', run: moveLineUp },
  { key: 'Alt-ArrowDown', run: moveLineDown },
  { key: 'Mod-Shift-z', run: redo, preventDefault: true },
  { key: 'Mod-f', run: openSearchPanel, scope },
  { key: 'Escape', run: closeSearchPanel, scope },
  ...['F3', 'Mod-g'].map((key) => ({ key, run: findNext, shift: findPrevious, scope, preventDefault: true })),
  ...standardKeymap,
  ...historyKeymap,
]);
