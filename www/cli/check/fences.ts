// Finds the fenced blocks of a Markdown file, and those that look like a `redis` block but cannot be run.

import { type Region, regionsOf } from './markdown';

/** One line of a transcript. */
export interface Line {
  /** Its index in the file. */
  at: number;
  text: string;
  /** What the list or quotation around its block puts before it. */
  margin: string;
}

export interface Block {
  /** In lower case, and empty if the fence names none. */
  language: string;
  /** The text since the block above, with its own fence. */
  before: string;
  lines: Line[];
}

/** A `redis` fence whose block is not run. */
export interface Skipped {
  at: number;
  cause: string;
  /** The author switched it off, so it is no problem. */
  isMeant: boolean;
}

type Fenced = Extract<Region, { kind: 'fence' }>;

/** Doc tools put options after the language, or put it in braces. */
const LANGUAGE = /^\s*(?:\{\s*\.?)?([\w.+#-]*)/;
/** After any margin at all. */
const FENCE = /^[^\p{L}`~]*(`{3,}|~{3,})(.*)/su;

const languageOf = (info: string): string => LANGUAGE.exec(info)?.[1]?.toLowerCase() ?? '';

export function fencedBlocks(lines: string[]): { blocks: Block[]; skipped: Skipped[] } {
  const regions = regionsOf(lines);
  const regionAt = new Array<Region | undefined>(lines.length);
  for (const region of regions) regionAt.fill(region, region.start, region.end);
  const blocks = new Set(
    regions.filter((region) => region.kind === 'fence').filter(({ margins }) => margins.length > 0),
  );
  const skipped: Skipped[] = [];
  for (const [at, line] of lines.entries()) {
    if (!opensRedis(line)) continue;
    const region = regionAt[at];
    if (!region) {
      skipped.push({ at, cause: 'the text before its fence keeps that from opening a block', isMeant: false });
    } else if (region.kind === 'comment') {
      skipped.push({ at, cause: `it is in the comment that opens on line ${region.start + 1}`, isMeant: true });
    } else if (region.start === at) {
      if (!blocks.has(region))
        skipped.push({ at, cause: 'it is empty, or its lines lack the margin of its fence', isMeant: false });
    } else if (!isShownIn(region, line.slice(region.margins[at - region.start - 1]))) {
      skipped.push({ at, cause: `the block that opens on line ${region.start + 1} is not closed`, isMeant: false });
      blocks.delete(region);
    }
  }
  const blockOf = (region: Fenced, index: number, all: Fenced[]): Block => ({
    language: languageOf(region.info),
    before: lines.slice(all[index - 1]?.end ?? 0, region.start + 1).join('\n'),
    lines: linesIn(region, lines),
  });
  return { blocks: [...blocks].map(blockOf), skipped };
}

function opensRedis(line: string): boolean {
  const [, fence = '', info = ''] = FENCE.exec(line) ?? [];
  return languageOf(info) === 'redis' && !(fence.startsWith('`') && info.includes('`'));
}

/** Whether `outer` shows this fence as an example of Markdown. Otherwise the inner block's end closes it by accident. */
function isShownIn(outer: Fenced, fence: string): boolean {
  return outer.isClosed && !fence.replace(/^ {0,3}/, '').startsWith(outer.fence);
}

function linesIn({ start, margins }: Fenced, lines: string[]): Line[] {
  return margins.map((width, index) => {
    const at = start + 1 + index;
    const line = lines[at] ?? '';
    // The first space after a quotation's mark is part of the margin, and must not be taken from output.
    return { at, text: line.slice(width), margin: line.slice(0, width).replace(/>$/, '> ') };
  });
}
