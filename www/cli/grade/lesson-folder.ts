// A teacher's lessons on disk.

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import {
  type Files,
  isLessonFile,
  type Lesson,
  MOST_LESSON_BYTES,
  nameOfFolder,
  readLesson,
} from '../../lesson/lesson';
import { LessonError } from '../../lesson/text';
import { Refusal } from '../refusal';

export interface LessonFolder {
  path: string;
  files: Files;
  lesson: Lesson;
}

export const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Lesson 2 comes before lesson 10. */
export const namesIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => !name.startsWith('.'))
    .sort(new Intl.Collator('en', { numeric: true }).compare);

const isLesson = (path: string): boolean =>
  isFolder(path) && namesIn(path).some((name) => isLessonFile(name) && /\.redis$/i.test(name));

function read(path: string): LessonFolder {
  const paths = namesIn(path).flatMap((name) => (isLessonFile(name) ? join(path, name) : []));
  const huge = paths.find((file) => statSync(file).size > MOST_LESSON_BYTES);
  if (huge) throw new Refusal(`${huge}: this file is too large for a lesson`);
  const files = Object.fromEntries(paths.map((file) => [basename(file), readFileSync(file, 'utf8')]));
  try {
    return { path, files, lesson: readLesson(nameOfFolder(basename(resolve(path))), files) };
  } catch (error) {
    throw error instanceof LessonError ? new Refusal(`${path}: ${error.message}`) : error;
  }
}

/** The lesson in that folder, or else those in its folders. */
export function lessonsIn(folder: string): LessonFolder[] {
  if (!isFolder(folder)) throw new Refusal(`${folder}: there is no such folder`);
  const paths = (isLesson(folder) ? [folder] : namesIn(folder).map((name) => join(folder, name))).filter(isLesson);
  if (paths.length === 0) throw new Refusal(`${folder}: there is no exercise.redis here, nor in a folder of it`);
  return paths.map(read);
}
