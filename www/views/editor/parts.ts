// A browser lays out all of a textarea at once, which takes seconds for a large file. So that is shown in parts.

/** A stretch of a text. The line end between two parts belongs to neither. */
export interface Part {
  from: number;
  to: number;
}

const USUAL = { lines: 500, characters: 25_000 };

/** In usual parts. */
const sizeOf = (text: string): number =>
  Math.max(text.split('\n', 3 * USUAL.lines).length / USUAL.lines, text.length / USUAL.characters);

/** Whether a part that was edited can stay as it is. */
export function isHandy(text: string, { from, to }: Part): boolean {
  const size = sizeOf(text.slice(from, to));
  return size <= 2 && (size >= 0.5 || to - from === text.length);
}

/** A text of up to two usual parts stays whole, so no part is very short. */
export function partAround(text: string, at: number): Part {
  for (let from = 0; ;) {
    const rest = text.slice(from, from + 3 * USUAL.characters);
    if (sizeOf(rest) <= 2) return { from, to: text.length };
    const to = from + firstPartLength(rest);
    if (at <= to) return { from, to };
    from = text[to] === '\n' ? to + 1 : to;
  }
}

/** Only a very long line is cut, and not inside a character. */
function firstPartLength(text: string): number {
  const most = text.slice(0, USUAL.characters).replace(/[\ud800-\udbff]$/, '');
  const { length } = most.split('\n', USUAL.lines).join('\n');
  const lastLineEnd = most.lastIndexOf('\n');
  return length === most.length && lastLineEnd > length / 2 ? lastLineEnd : length;
}
