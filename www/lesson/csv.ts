// Marks as a spreadsheet opens them.

import { type Cause, type Marked, reasonOf } from './marks';

const FORMULA = /^\s*[=+\-@＝＋－＠]/;
/** A spreadsheet would drop the zeros of 007, and make a date of 3-4. */
const VALUE = /^([\d\s.,:/%$()e+-]*\d[\d\s.,:/%)]*|true|false)$/i;

function field(text: string): string {
  const kept = FORMULA.test(text) || VALUE.test(text) ? `'${text}` : text;
  // Some spreadsheets split at a semicolon or a tab, whatever the first line shows.
  return /[",;\t\r\n]/.test(kept) ? `"${kept.replaceAll('"', '""')}"` : kept;
}

export function csvOf(all: Marked[], reasons: Record<Cause, string>): string {
  const rows = all.flatMap(({ student, file, marks }) =>
    marks.map((mark) => [student, mark.lesson, mark.result, mark.check ?? '', reasonOf(mark, reasons), file]),
  );
  const text = [['student', 'lesson', 'result', 'check', 'reason', 'file'], ...rows]
    .map((row) => `${row.map(field).join(',')}\n`)
    .join('');
  // Without this mark Excel garbles all but ASCII.
  return /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text;
}
