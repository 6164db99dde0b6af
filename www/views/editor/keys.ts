// The editor's shortcuts. Tab is not among them, so that it moves the focus on.

import { indent, moveLines, outdent, toggleComment } from './edits';
import type { Sheet } from './sheet';

export const SHORTCUTS: Record<string, (sheet: Sheet) => void> = {
  F9: (sheet) => sheet.toggleBreakpoint(),
  'Mod-z': (sheet) => sheet.undo(),
  'Mod-Shift-z': (sheet) => sheet.redo(),
  'Mod-y': (sheet) => sheet.redo(),
  'Mod-]': (sheet) => sheet.edit(indent),
  'Mod-[': (sheet) => sheet.edit(outdent),
  'Mod-/': (sheet) => sheet.edit(toggleComment),
  'Alt-ArrowUp': (sheet) => sheet.edit((draft) => moveLines(draft, -1)),
  'Alt-ArrowDown': (sheet) => sheet.edit((draft) => moveLines(draft, 1)),
};

/** `Mod` is Ctrl or Command. Shift is left out before a sign, which some layouts need it for. */
export function nameOfKey({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  // On a Cyrillic or Greek keyboard, a letter's place stands for it.
  const name = /^[\u0370-\u052f]$/.test(key) ? code.replace('Key', '') : key;
  const modifiers = [(ctrlKey || metaKey) && 'Mod', altKey && 'Alt', shiftKey && /\w/.test(name) && 'Shift'];
  return [...modifiers.filter(Boolean), name.length === 1 ? name.toLowerCase() : name].join('-');
}
