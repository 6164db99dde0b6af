// What marking finds, and how a table words it.

import { countBy } from 'es-toolkit';
import type { FailedCheck } from '../engine/load';
import type { StoredWork } from '../session/stored-work';
import { type FileFault, type HandIn, oneLine } from './hand-in';

export type Cause = FailedCheck['cause'] | FileFault | 'otherSetUp' | 'runaway' | 'damaged' | 'unplayable';

export interface Mark {
  lesson: string;
  result: 'passed' | 'failed' | 'missing';
  /** The name of the check that failed, if the answer got as far as one. */
  check?: string;
  cause?: Cause;
  /** What the engine said of an answer that is `unplayable`. */
  message?: string;
  /** The one that the result is for. */
  answer?: StoredWork;
}

export interface Marked extends Omit<HandIn, 'answers'> {
  /** One for each lesson. */
  marks: Mark[];
  /** The names of the lessons that the file has answers to, and that were not marked. */
  others: string[];
}

export const SIGNS = { passed: '✓', failed: '✗', missing: '–' };

export const reasonOf = ({ cause, message }: Mark, reasons: Record<Cause, string>): string =>
  [cause && reasons[cause], message].filter(Boolean).join(': ');

export const passesOf = ({ marks }: Marked): string =>
  `${marks.filter(({ result }) => result === 'passed').length}/${marks.length}`;

/** Students of one name are told apart by their files. */
export function namesOf(all: Marked[]): string[] {
  const counts = countBy(all, ({ student }) => `of ${student}`);
  return all.map(({ student, file }) => (counts[`of ${student}`] === 1 ? student : `${student} (${oneLine(file)})`));
}
