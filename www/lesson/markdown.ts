// Parses a lesson's Markdown as CommonMark with tables, into a tree.

import MarkdownIt, { type Token } from 'markdown-it';

export interface Piece {
  /** The parser's name for it, less any `_open`: `paragraph`, `fence`, `code_inline` and so on. */
  type: string;
  token: Token;
  children: Piece[];
}

const parser = new MarkdownIt({ html: false, linkify: true }).disable('strikethrough');
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
// What draws a link decides which addresses it follows.
parser.validateLink = () => true;

function treeOf(tokens: Token[]): Piece[] {
  const open: Piece[][] = [[]];
  for (const token of tokens) {
    if (token.nesting < 0) {
      open.pop();
      continue;
    }
    const piece = { type: token.type.replace(/_open$/, ''), token, children: treeOf(token.children ?? []) };
    open.at(-1)?.push(piece);
    if (token.nesting > 0) open.push(piece.children);
  }
  return open[0] ?? [];
}

/** To CommonMark, `---` right under a line is that line's underlining. In a lesson it always divides. */
function withoutUnderlining(piece: Piece): Piece[] {
  if (piece.type !== 'heading' || piece.token.markup !== '-') return [piece];
  return [
    { ...piece, type: 'paragraph' },
    { ...piece, type: 'hr', children: [] },
  ];
}

export const blocksOf = (markdown: string): Piece[] =>
  treeOf(parser.parse(markdown.replace(/^\ufeff/, ''), {})).flatMap(withoutUnderlining);

/** Counted from 1. */
export const lineOf = ({ token }: Piece): number => (token.map?.[0] ?? 0) + 1;

export const plainText = (pieces: Piece[]): string =>
  pieces.map(({ token, children }) => (children.length > 0 ? plainText(children) : token.content)).join('');
