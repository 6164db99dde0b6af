// What the editor's keys do to a text, beyond a textarea's own.

import { openBlockIn } from './lua';

/** A text whose lines end in LF, and the selection in it. */
export interface Draft {
  text: string;
  start: number;
  end: number;
}

/** A browser's own editing takes seconds over a paste of many lines. */
export const LONGEST_NATIVE_INSERTION = 2000;
/** How far back a new line looks for the block that it is in. */
const LONGEST_BLOCK = 50_000;

export const withLineFeeds = (source: string): string => source.replace(/\r\n?/g, '\n');

export const lineAt = (text: string, at: number): number => text.slice(0, at).split('\n').length;

const lineStart = (text: string, at: number): number => text.slice(0, at).lastIndexOf('\n') + 1;
const lineEnd = (text: string, at: number): number => `${text}\n`.indexOf('\n', at);
const indentAt = (text: string, at: number): string => /^[ \t]*/.exec(text.slice(lineStart(text, at)))?.[0] ?? '';
const indentStep = (text: string): string => /^(\t| {2,4})(?=\S)/m.exec(text)?.[0] ?? '  ';

export function insert({ text, start, end }: Draft, inserted: string): Draft {
  const caret = start + inserted.length;
  return { text: text.slice(0, start) + inserted + text.slice(end), start: caret, end: caret };
}

export function breakLine({ text, start, end }: Draft): Draft {
  const before = text.slice(Math.max(0, start - LONGEST_BLOCK), start);
  const [, gap = '', closer] = /^([ \t]*)((?:end|else|elseif|until)\b|[)}])?/.exec(text.slice(end)) ?? [];
  const block = openBlockIn(before);
  const indent = block === undefined ? '' : indentAt(before, block) + (closer ? '' : indentStep(text));
  return insert({ text, start, end: end + gap.length }, `\n${indent}`);
}

/** The whole lines that the selection touches. One that ends at a line's start leaves that line out. */
function selectedLines({ text, start, end }: Draft): [from: number, to: number] {
  return [lineStart(text, start), lineEnd(text, end > start && text[end - 1] === '\n' ? end - 1 : end)];
}

function rewriteLines(draft: Draft, rewrite: (lines: string) => string): Draft {
  const { text, start, end } = draft;
  const [from, to] = selectedLines(draft);
  const rewritten = insert({ text, start: from, end: to }, rewrite(text.slice(from, to))).text;
  const movedEnd = Math.max(from, end + rewritten.length - text.length);
  return { text: rewritten, start: start === end ? movedEnd : from, end: movedEnd };
}

export const indent = (draft: Draft): Draft =>
  rewriteLines(draft, (lines) => lines.replace(/^/gm, indentStep(draft.text)));

export const outdent = (draft: Draft): Draft =>
  rewriteLines(draft, (lines) => lines.replace(new RegExp(`^(\t| {1,${indentStep(draft.text).length}})`, 'gm'), ''));

export const toggleComment = (draft: Draft): Draft =>
  rewriteLines(draft, (lines) =>
    /^[ \t]*(?!--)\S/m.test(lines) ? lines.replace(/^[ \t]*(?=\S)/gm, '$&-- ') : lines.replace(/^([ \t]*)-- ?/gm, '$1'),
  );

export function moveLines(draft: Draft, direction: -1 | 1): Draft {
  const { text, start, end } = draft;
  const [from, to] = selectedLines(draft);
  if (direction < 0 ? from === 0 : to === text.length) return draft;
  const [first, seam, last] =
    direction < 0 ? [lineStart(text, from - 1), from - 1, to] : [from, to, lineEnd(text, to + 1)];
  const swapped = `${text.slice(seam + 1, last)}\n${text.slice(first, seam)}`;
  const shift = direction < 0 ? first - from : last - to;
  return {
    text: insert({ text, start: first, end: last }, swapped).text,
    start: start + shift,
    end: Math.min(end + shift, text.length),
  };
}
