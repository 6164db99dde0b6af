// The files that a race is given.

import { accessSync, constants, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Instance } from '../../engine/load';
import { isRefusal } from '../../engine/refusal';
import { Document } from '../check/document';
import { STATUS, Stop } from './stop';

const MOST_BYTES = 2 ** 20;
const UNPLAYABLE =
  'a starting state has only commands and @file, and no other client may come between a MULTI and its EXEC or after a SELECT';
const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'this is a folder',
  EACCES: 'permission denied',
};

export const fileFault = (path: string, line: number | null | undefined, message: string): Stop =>
  new Stop(STATUS.unfit, `${path}${line ? `:${line}` : ''}: ${message}`);

function using<Result>(path: string, use: () => Result): Result {
  try {
    return use();
  } catch (error) {
    const { code = '', line, message } = error as NodeJS.ErrnoException & { line?: number };
    throw fileFault(path, line, CAUSES[code] ?? (isRefusal(error) && !message ? UNPLAYABLE : message));
  }
}

/** Each line keeps its number, also in a Markdown file, of which only the redis blocks count. */
export function readText(path: string): string {
  const lines: string[] = [];
  const blocks = using(path, () => new Document(path, MOST_BYTES)).blocks.filter(
    ({ language }) => language === 'redis',
  );
  for (const { at, text } of blocks.flatMap((block) => block.lines)) lines[at] = text;
  return lines.join('\n');
}

export function readSetup(engine: Instance, path: string): string {
  const text = readText(path);
  return using(path, () => engine.ProcessRace.setupOf(text));
}

/** A search may take minutes, so this is asked first. `inputs` may name files that must not be overwritten. */
export function checkWritable(path: string, inputs: (string | undefined)[]): void {
  const identityOf = (path: string) => {
    try {
      const { dev, ino } = statSync(path);
      return `${dev}:${ino}`;
    } catch {
      // Most words of a command name no file.
      return undefined;
    }
  };
  const identity = identityOf(path);
  if (identity && inputs.some((input) => input && identityOf(input) === identity)) {
    throw fileFault(path, undefined, '--out would overwrite a file that the race reads');
  }
  if (identity && statSync(path).isDirectory()) throw fileFault(path, undefined, CAUSES.EISDIR!);
  using(path, () => accessSync(identity ? path : dirname(path), constants.W_OK));
}

export const writeText = (path: string, text: string): void => using(path, () => writeFileSync(path, text));
