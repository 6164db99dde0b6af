// Files as students hand them in, made from the course's own exercises.

import { readFileSync } from 'node:fs';
import { FOLDERS, read, sections } from './lessons.js';

export const nameOf = (folder) => folder.replace(/^\d+-/, '');

/** Those steps, after the exercise's set-up. */
export const answerTo = (exercise, steps) => ({ transcript: `${exercise.split('## solution')[0]}\n${steps}` });

/** The model solution of a lesson, another right answer, and wrong ones with the check that each fails. */
export function answersTo(folder) {
  const exercise = read(folder, 'exercise.redis');
  const others = readFileSync(new URL(`answers/${folder}.redis`, import.meta.url), 'utf8');
  return [...sections(exercise).filter(({ title }) => title === 'solution'), ...sections(others)].map(
    ({ title, body }) => ({ failedCheck: /^wrong (\S+)/.exec(title)?.[1], answer: answerTo(exercise, body) }),
  );
}

export const handIn = (student, lessons) => JSON.stringify({ format: 'resplay-course', version: 2, student, lessons });

/** Each has answered every lesson, claims a pass in each, and differs from their neighbour. */
export const classOf = (size) =>
  Array.from({ length: size }, (_, at) => {
    const chosen = FOLDERS.map((folder) => ({ lesson: nameOf(folder), all: answersTo(folder) })).map(
      ({ lesson, all }) => ({ lesson, ...all[at % all.length] }),
    );
    const student = `student ${at + 1}`;
    const lessons = chosen.map(({ lesson, answer }) => [lesson, { isPassed: true, answers: [answer] }]);
    return {
      text: handIn(student, Object.fromEntries(lessons)),
      rows: chosen.map(({ lesson, failedCheck }) => [
        student,
        lesson,
        failedCheck ? 'failed' : 'passed',
        failedCheck ?? '',
      ]),
    };
  });

/** A teacher's copy, with a check that students are not to see. */
export const OWN_LESSON = {
  'exercise.redis': `@clients ann

## setup keys
ann> SET visits 1
OK

## solution
ann> INCRBY visits 9
(integer) 10

## check ten
check> GET visits
"10"

## check lasting hidden
check> TTL visits
(integer) -1
`,
  'en.md': `# Counting

## exercise

Bring \`visits\` to 10.

## check lasting

The count should not expire.

## check ten

\`visits\` should be 10.
`,
};
