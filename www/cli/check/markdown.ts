// Finds the fenced blocks and the comments of a Markdown file, by CommonMark's rules and those that doc tools add.

import MarkdownIt, { type StateBlock, type Token } from 'markdown-it';

/** A fenced block or a comment. Its lines are counted from 0, and `end` is the one after its last. */
export type Region = { start: number; end: number } & (
  | { kind: 'comment' }
  | {
      kind: 'fence';
      fence: string;
      info: string;
      /** For each line inside, the width of what the lists and quotations around the block put before it. */
      margins: number[];
      isClosed: boolean;
    }
);

const INDENTATION = 4;

/** Admonitions, tabs and slides indent what they hold, so an indented block is a container here, and not code. */
function indented(state: StateBlock, start: number, end: number): boolean {
  const outer = state.blkIndent;
  const depth = Math.floor(((state.sCount[start] ?? 0) - outer) / INDENTATION);
  if (depth < 1) return false;
  state.blkIndent += depth * INDENTATION;
  state.level++;
  state.md.block.tokenize(state, start, end);
  state.level--;
  state.blkIndent = outer;
  return true;
}

/** A paragraph would take in an indented fence right under it, as under `!!! note`. */
function lineOfProse(state: StateBlock, start: number): boolean {
  state.line = start + 1;
  return true;
}

const parser = new MarkdownIt('zero', { html: true, maxNesting: 100 });
parser.enable(['code', 'fence', 'blockquote', 'hr', 'list', 'html_block']);
parser.block.ruler.at('code', indented);
parser.block.ruler.at('paragraph', lineOfProse);

/** Spells other dialects as CommonMark. No line's margin changes its width. */
function asCommonMark(line: string): string {
  return (
    line
      .replaceAll('\u00a0', ' ')
      // Markdown goes on inside the elements of MDX and reveal.js, so of all HTML only comments count.
      .replace(/<(?!!--)/g, 'x')
      // MDX's comments
      .replace(/^(\s*)\{\/\*/, '$1<!--')
      .replaceAll('*/}', '-->')
      // The definitions of a definition list are like the items of any other.
      .replace(/^(\s*):(?=\s)/, '$1-')
  );
}

export function regionsOf(lines: string[]): Region[] {
  const tokens: Token[] = [];
  const respelt = lines.map(asCommonMark);
  parser.block.parse(`${respelt.join('\n')}\n`, parser, {}, tokens);
  return tokens.flatMap(({ type, map, markup, info, content }): Region[] => {
    const [start = 0, end = 0] = map ?? [];
    if (type === 'html_block') return [{ kind: 'comment', start, end }];
    if (type !== 'fence') return [];
    const inside = content.split('\n').slice(0, -1);
    const margins = inside.map((text, index) => marginOf(respelt[start + 1 + index] ?? '', text));
    return [{ kind: 'fence', start, end, fence: markup, info, margins, isClosed: end - start > inside.length + 1 }];
  });
}

/** Where a margin ends in the middle of a tab, the parser has put spaces for the rest of it. */
const marginOf = (line: string, text: string): number =>
  line.length - (line.endsWith(text) ? text : text.replace(/^ +/, '')).length;
