// CodeMirror in the page's colours. The element sets `--size`, the size of the text.

import { EditorView } from '@codemirror/view';

const tint = (colour: string, percent: number): string => `color-mix(in srgb, var(${colour}) ${percent}%, transparent)`;

const markedBy = (colour: string) => ({ background: tint(colour, 9), boxShadow: `inset 3px 0 var(${colour})` });

export const look = EditorView.theme({
  '&': { minWidth: '0', minHeight: '0', borderRadius: 'inherit' },
  '&.cm-focused': { outline: '2px solid var(--wire)', outlineOffset: '-1px' },
  '.cm-scroller': {
    overflow: 'hidden auto',
    borderRadius: 'inherit',
    direction: 'ltr',
    font: 'var(--size)/1.54 var(--mono)',
    fontVariantLigatures: 'none',
    scrollbarWidth: 'thin',
    textAlign: 'left',
  },
  '.cm-content': { caretColor: 'var(--ink)', outline: 'none' },
  '.cm-specialChar': { color: 'var(--brand)' },
  '&.cm-focused .cm-matchingBracket': { background: 'none', outline: '1px solid var(--soft)', borderRadius: '2px' },
  '&.cm-focused .cm-nonmatchingBracket': { background: 'none', color: 'var(--brand)' },
  '.faulty': markedBy('--brand'),
  '.current': markedBy('--colour-0'),

  '.cm-gutters': { border: '0', background: 'none', color: 'var(--soft)', zIndex: 'auto' },
  '.cm-lineNumbers .cm-gutterElement': { position: 'relative', minWidth: 'calc(2ch + 20px)', padding: '0 6px 0 14px' },
  '&.has-breakpoints .cm-lineNumbers': { cursor: 'pointer' },
  '.breakpoint': { borderRadius: '0 10px 10px 0', background: 'var(--brand)', color: 'var(--card)' },
  '.faulty-number:not(.breakpoint)': { color: 'var(--brand)' },
  '.current-number:not(.breakpoint)': { color: 'var(--colour-0)' },
  '.faulty-number::before, .current-number::before': { content: '"✗"', position: 'absolute', left: '4px' },
  '.current-number::before': { content: '"▸"' },
  '.cost, .widest-cost': { margin: '1px var(--s1) 0', paddingRight: 'var(--s1)', fontSize: '12px', textAlign: 'right' },
  '.cost': { background: 'linear-gradient(to left, var(--line) var(--share), transparent 0)' },

  '.cm-panels': { border: '0', borderRadius: 'inherit', background: 'none', color: 'inherit', zIndex: 'auto' },
  '.cm-panel.cm-search': {
    display: 'flex',
    flexWrap: 'wrap',
    alignItems: 'center',
    gap: 'var(--s1)',
    padding: '6px 32px 6px var(--s2)',
    borderBottom: '1px solid var(--line)',
  },
  '.cm-panel.cm-search :is(input, button, label)': { margin: '0' },
  '.cm-panel.cm-search label': { display: 'flex', alignItems: 'center', minHeight: '24px', fontSize: '12px' },
  // Only one stretch of text can be selected.
  '.cm-search :is(br, [name=select])': { display: 'none' },
  // A regular expression can take for ever to match, and would freeze the page.
  '.cm-panel.cm-search label:has([name=re])': { display: 'none' },
  // The options come after the two rows of a field and its buttons.
  '.cm-search label': { order: '1', gap: '2px', paddingRight: 'var(--s1)' },
  '.cm-panel.cm-search [name=close]': { top: '6px', width: '24px', height: '24px', color: 'var(--soft)' },
  '.cm-textfield, .cm-button, .cm-button:active': {
    padding: '2px var(--s2)',
    border: '1px solid var(--line)',
    borderRadius: '6px',
    background: 'var(--card)',
    fontSize: '13px',
  },
  '.cm-button:is([name=next], [name=replace])': { minWidth: '70px' },
  '.cm-button:is([name=prev], [name=replaceAll])': { minWidth: '90px' },
  '.cm-textfield': { flex: '1 0 calc(100% - 180px)', width: '0', font: 'var(--size)/20px var(--mono)' },
  '.cm-searchMatch': { background: tint('--colour-2', 22) },
  '.cm-searchMatch, .cm-searchMatch *': { color: 'var(--ink)' },
  '.cm-searchMatch-selected': { outline: '2px solid var(--colour-2)', borderRadius: '2px' },

  '.cm-tooltip': {
    overflow: 'hidden',
    border: '1px solid var(--wire)',
    borderRadius: '8px',
    background: 'var(--card)',
    boxShadow: '0 4px 12px #0002',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': {
    minWidth: '0',
    maxWidth: 'min(420px, 90vw)',
    maxHeight: 'none',
    font: 'var(--size) var(--mono)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '0 var(--s2)', lineHeight: '1.8' },
  '.cm-tooltip-autocomplete ul li[aria-selected]': { background: tint('--colour-0', 14), color: 'inherit' },
  '.cm-completionMatchedText': { fontWeight: '700', textDecoration: 'none' },
  '.cm-completionDetail': { color: 'var(--soft)', fontStyle: 'normal' },
});
