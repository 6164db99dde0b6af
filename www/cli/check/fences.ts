// Finds the `redis` blocks of a Markdown file.
//
// A CommonMark parser would miss those that MkDocs's admonitions and reveal.js's slides indent, so a fence may have any margin.

/** One line of a transcript. */
export interface Line {
  /** Its index in the file. */
  at: number;
  text: string;
  /** What the list or quotation around its block puts before every line. */
  margin: string;
}

/** The margin may hold quotation marks and the marks of list items. */
const FENCE = /^([\s>\d.)*+:-]*)(`{3,}|~{3,})([^`]*)$/;
/** Doc tools put options after the language, or put it in braces. */
const REDIS = /^\s*(\{\s*\.)?redis(?![\w-])/i;

export function redisBlocks(lines: string[]): Line[][] {
  const blocks: Line[][] = [];
  let open: { fence: string; margin: string; block: Line[] } | undefined;
  for (const [at, line] of lines.entries()) {
    const [, before = '', fence = '', info = ''] = FENCE.exec(line) ?? [];
    if (!open && fence) {
      open = { fence, margin: before.replace(/[^>\t]/g, ' '), block: [] };
      if (REDIS.test(info)) blocks.push(open.block);
    } else if (open && fence.startsWith(open.fence) && info.trim() === '') {
      open = undefined;
    } else {
      open?.block.push({ at, text: withoutMargin(line, open.margin), margin: open.margin });
    }
  }
  return blocks;
}

function withoutMargin(line: string, margin: string): string {
  let width = 0;
  while (width < margin.length && line[width]?.replace('\u00a0', ' ') === margin[width]) width++;
  return line.slice(width);
}
