// All saved work as one file, to keep outside the browser.

import * as v from 'valibot';
import type { Saved } from './storage';

const KIND = 'saved-work';
const VERSION = 1;
/** Several times what any browser lets a site store. */
export const MOST_ARCHIVE_BYTES = 64 << 20;

export type ArchiveFault = 'damagedArchive' | 'newerArchive';

const heading = v.looseObject({ resplay: v.literal(KIND), version: v.pipe(v.number(), v.integer(), v.minValue(1)) });
const contents = v.object({ work: v.array(v.union([v.string(), v.looseObject({})])) });

/** An entry that cannot be read goes in as its text, since a later release may read it. */
export function writeArchive(all: Saved[]): string {
  const work = all.map(({ entry, text }): unknown => (entry ? JSON.parse(text) : text));
  return `${JSON.stringify({ resplay: KIND, version: VERSION, work }, undefined, 2)}\n`;
}

/** A transcript does not begin as a JSON object does. */
export const isArchive = (text: string): boolean => /^\s*\{\s*"/.test(text);

/** Each of `texts` is an entry as the browser stores it. */
export function readArchive(text: string): { texts: string[] } | { fault: ArchiveFault } {
  const file = v.safeParse(v.pipe(v.string(), v.parseJson(), heading), text);
  if (!file.success) return { fault: 'damagedArchive' };
  if (file.output.version > VERSION) return { fault: 'newerArchive' };
  const { success, output } = v.safeParse(contents, file.output);
  if (!success) return { fault: 'damagedArchive' };
  return { texts: output.work.map((entry) => (typeof entry === 'string' ? entry : JSON.stringify(entry))) };
}
