// A file that holds transcripts, cut into lines so that all but their output can be written back unchanged.

import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { LineEdit } from '../../engine/load';
import { LineError } from './line-error';
import { type Block, fencedBlocks, type Line, type Skipped } from './fences';
import { replaceFile } from './replace';

const MARKDOWN = /\.(md|markdown|mdown|mkd|mdx|qmd|rmd)$/i;
const TRANSCRIPT = /\.redis$/i;
const LINE_ENDING = /\r*\n|\r/;

export const isMarkdown = (path: string): boolean => MARKDOWN.test(path);

/** The transcripts and Markdown files under a folder, by name. */
export function filesUnder(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    if (entry.isDirectory()) return filesUnder(path);
    return isMarkdown(path) || TRANSCRIPT.test(path) ? [path] : [];
  });
}

export class Document {
  /** A transcript file is one block. */
  readonly blocks: Block[];
  readonly skipped: Skipped[] = [];
  readonly #path: string;
  readonly #bytes: Buffer;
  readonly #bom: string;
  readonly #lines: string[];
  readonly #endings: string[];
  readonly #edits = new Map<number, LineEdit>();

  constructor(path: string, mostBytes: number) {
    if (statSync(path).size > mostBytes) throw new LineError(`this file is over ${mostBytes / 2 ** 20} MB`);
    const bytes = readFileSync(path);
    const text = bytes.toString();
    this.#path = path;
    this.#bytes = bytes;
    this.#bom = text.startsWith('\ufeff') ? '\ufeff' : '';
    this.#lines = text.slice(this.#bom.length).split(LINE_ENDING);
    this.#endings = text.match(new RegExp(LINE_ENDING, 'g')) ?? [];
    if (!isUtf8(bytes) || bytes.includes(0)) {
      const at = this.#lines.findIndex((line) => line.includes('\ufffd') || line.includes('\0'));
      throw new LineError('this is not UTF-8 text: save the file as UTF-8', at + 1);
    }
    if (isMarkdown(path)) ({ blocks: this.blocks, skipped: this.skipped } = fencedBlocks(this.#lines));
    else
      this.blocks = [
        { language: 'redis', before: '', lines: this.#lines.map((text, at) => ({ at, text, margin: '' })) },
      ];
  }

  /** Notes an edit for each of `lines`. */
  edit(lines: Line[], edits: LineEdit[]): void {
    for (const [index, { at, margin }] of lines.entries()) {
      const { isRemoved = false, added = [] } = edits[index] ?? {};
      if (isRemoved || added.length > 0) this.#edits.set(at, { isRemoved, added: added.map((line) => margin + line) });
    }
  }

  /** Returns whether there was anything to change. */
  save(): boolean {
    if (this.#edits.size === 0) return false;
    const lines = this.#lines.map((line, at) => {
      const edit = this.#edits.get(at);
      if (!edit) return line + (this.#endings[at] ?? '');
      const ending = this.#endings[at] ?? this.#endings[0] ?? '\n';
      return [...(edit.isRemoved ? [] : [line]), ...edit.added].map((text) => text + ending).join('');
    });
    replaceFile(this.#path, this.#bytes, this.#bom + lines.join(''));
    return true;
  }
}
