// Marks as a terminal shows them: a line for each student, and then why each answer failed.

import stringWidth from 'string-width';
import { type Marked, namesOf, passesOf, reasonOf, SIGNS } from '../../lesson/marks';
import { english } from '../../text/homework/english';

function aligned(rows: string[][]): string[] {
  const widths = rows[0]?.map((_, at) => Math.max(...rows.map((row) => stringWidth(row[at] ?? '')))) ?? [];
  const padded = (cell: string, at: number) => cell + ' '.repeat((widths[at] ?? 0) - stringWidth(cell));
  return rows.map((row) => row.map(padded).join('  ').trimEnd());
}

export function tableOf(lessons: string[], all: Marked[]): string {
  const names = namesOf(all);
  const grid = all.map((marked, at) => [
    names[at] ?? '',
    passesOf(marked),
    ...marked.marks.map(({ result }) => SIGNS[result]),
  ]);
  const failures = all.flatMap(({ marks }, at) =>
    marks
      .filter(({ result }) => result === 'failed')
      .map((mark) => [names[at] ?? '', mark.lesson, mark.check ?? '', reasonOf(mark, english.reasons)]),
  );
  const key = Object.entries(SIGNS).map(([result, sign]) => `${sign} ${result}`);
  const parts = [
    aligned([['Student', 'Passed', ...lessons], ...grid]),
    [key.join('   ')],
    failures.length > 0 ? aligned([['Student', 'Lesson', 'Failed check', 'Reason'], ...failures]) : [],
  ];
  return parts.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}
