// A lesson's files as students may see them: with no solution, and no hidden check.

import { type Files, isLessonFile, type Lesson, tagOf } from './lesson';
import { isHidden, LINE_BREAK, type Sections } from './sections';
import type { Text } from './text';

/** The indexes of a first line, and of the line after the last. */
type Range = { start: number; end: number };

const without = (text: string, ranges: Range[]): string =>
  `${text
    .split(LINE_BREAK)
    .filter((_, at) => !ranges.some(({ start, end }) => start <= at && at < end))
    .join('\n')
    .trimEnd()}\n`;

/** A race that is a check has a correct first program, which the grader replaces with the learner's. */
function firstProgramIn(lines: string[], { start, end }: Range): Range[] {
  const find = (from: number, directive: RegExp) =>
    lines.findIndex((line, at) => from <= at && at < end && directive.test(line));
  const first = find(start, /^\s*@client\s/i) + 1;
  return first > 0 ? [{ start: first, end: find(first, /^\s*@(client|condition|end)\b/i) }] : [];
}

function exerciseFor({ text, all }: Sections): string {
  const lines = text.split(LINE_BREAK);
  const secrets = all.flatMap((section): Range[] => {
    if (section.title[0] === 'solution' || isHidden(section)) return [section];
    return section.title[0] === 'setup' ? [] : firstProgramIn(lines, section);
  });
  return without(text, secrets);
}

function wordsFor(markdown: string, { passages }: Text, exercise: Sections | undefined): string {
  const hidden = exercise?.all.filter(isHidden).map(({ title }) => `check ${title[1]}`) ?? [];
  const secrets = passages.flatMap(({ name, line }, place) =>
    hidden.includes(name) ? [{ start: line - 1, end: (passages[place + 1]?.line ?? Infinity) - 1 }] : [],
  );
  return without(markdown, secrets);
}

/** `lesson` was read from `files`. Those that are no part of a lesson are left out. */
export function studentsCopy({ exercise, texts }: Lesson, files: Files): Files {
  const copyOf = (file: string, content: string): string => {
    const text = texts.get(tagOf(file) ?? '');
    if (text) return wordsFor(content, text, exercise);
    return exercise && file.toLowerCase() === 'exercise.redis' ? exerciseFor(exercise) : content;
  };
  const own = Object.entries(files).filter(([file]) => isLessonFile(file));
  return Object.fromEntries(own.map(([file, content]) => [file, copyOf(file, content)]));
}
