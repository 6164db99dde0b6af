// What a teacher gets from one student: a file of progress, with or without a name in it.

import type { StoredWork } from '../session/stored-work';
import { LESSON_NAMES } from './built-in';
import { type Fault, MOST_PROGRESS_BYTES, readProgress, type Standing } from './progress-file';

export const LONGEST_NAME = 200;

export type FileFault = Fault | 'hugeProgress' | 'unreadable';

/** A browser's `File`, or one on disk. */
export interface Source {
  name: string;
  size: number;
  text(): Promise<string>;
}

export interface HandIn {
  file: string;
  student: string;
  /** Why nothing in it can be marked. */
  fault?: FileFault;
  /** By lesson, in the order in which to try them. No verdict that the file states comes this far. */
  answers: Map<string, StoredWork[] | 'damaged'>;
}

/** A terminal would act on control characters, and those of direction would reorder the rest of a row. */
export const oneLine = (text: string): string =>
  text
    .slice(0, LONGEST_NAME)
    .replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, ' ')
    .trim();

const answersIn = ({ answers, passed }: Standing): StoredWork[] => [answers?.[0], passed].flatMap((it) => it ?? []);

const unreadable = (): FileFault => 'unreadable';

export async function readHandIn(source: Source): Promise<HandIn> {
  const file = source.name;
  const byFile = oneLine(file.replace(/^.*[/\\]/s, '').replace(/\.json$/i, ''));
  const saved = source.size > MOST_PROGRESS_BYTES ? 'hugeProgress' : await source.text().then(readProgress, unreadable);
  if (typeof saved === 'string') return { file, student: byFile, fault: saved, answers: new Map() };
  const answers: HandIn['answers'] = new Map(saved.damaged.map((name) => [name, 'damaged']));
  for (const [name, standing] of Object.entries(saved.lessons))
    if (answersIn(standing).length > 0) answers.set(name, answersIn(standing));
  return { file, student: oneLine(saved.student ?? '') || byFile, answers };
}

/**
 * The name under which the file has its answer to that lesson, one of `all` that are marked. A teacher's folder need
 * not be named as the lesson was in the page, so long as there is only one lesson that the answer can be to.
 */
export function nameIn({ answers }: HandIn, lesson: string, all: string[]): string | undefined {
  const names = [...answers.keys()];
  const same = names.find((name) => name.toLowerCase() === lesson.toLowerCase());
  const own = names.filter((name) => !LESSON_NAMES.includes(name));
  return same ?? (all.length === 1 && own.length === 1 && !LESSON_NAMES.includes(lesson) ? own[0] : undefined);
}
