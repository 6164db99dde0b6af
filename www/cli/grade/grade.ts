// `resplay grade`: marks the files that students have handed in.

import { statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { instantiate } from '../../engine/load';
import { builtInLessons } from '../../lesson/built-in';
import { csvOf } from '../../lesson/csv';
import { oneLine, readHandIn, type Source } from '../../lesson/hand-in';
import type { Lesson } from '../../lesson/lesson';
import { Marker } from '../../lesson/marker';
import type { Marked } from '../../lesson/marks';
import { LessonError } from '../../lesson/text';
import { english } from '../../text/homework/english';
import { Refusal } from '../refusal';
import { isFolder, lessonsIn, namesIn } from './lesson-folder';
import { tableOf } from './table';

/** A learning platform gives each student's file a folder of its own. */
const filesUnder = (folder: string): string[] =>
  namesIn(folder)
    .map((name) => join(folder, name))
    .flatMap((path) => (isFolder(path) ? filesUnder(path) : /\.json$/i.test(path) ? path : []));

function sourcesAt(path: string): Source[] {
  const files = isFolder(path) ? filesUnder(path) : [path];
  if (files.length === 0) throw new Refusal(`${path}: there is no .json file in this folder`);
  return files.map((name) => ({
    name,
    size: statSync(name, { throwIfNoEntry: false })?.size ?? 0,
    text: () => readFile(name, 'utf8'),
  }));
}

function lessonsToMark(folders: string[]): Lesson[] {
  if (folders.length === 0) return builtInLessons();
  const lessons = folders.flatMap(lessonsIn).flatMap(({ lesson }) => (lesson.exercise ? lesson : []));
  if (lessons.length === 0) throw new Refusal(`${folders.join(', ')}: there is no exercise.redis to mark against`);
  return lessons;
}

/** Returns whether every file could be read. What the students' marks are makes no difference. */
export async function grade(paths: string[], folders: string[], isCsv: boolean): Promise<boolean> {
  const [lessons, sources] = [lessonsToMark(folders), paths.flatMap(sourcesAt)];
  const marker = await Marker.of(lessons, instantiate).catch((error) => {
    throw error instanceof LessonError ? new Refusal(error.message) : error;
  });
  const all: Marked[] = [];
  for (const source of sources) {
    const marked = await marker.mark(await readHandIn(source));
    const { file, fault, others } = marked;
    if (fault) console.error(`${oneLine(file)}: ${english.reasons[fault]}`);
    if (others.length > 0)
      console.error(`${oneLine(file)}: to mark its answer to ${others.join(', ')}, give that lesson with --lesson`);
    all.push(marked);
  }
  const names = lessons.map(({ name }) => name);
  process.stdout.write(isCsv ? csvOf(all, english.reasons) : tableOf(names, all));
  return all.every(({ fault }) => !fault);
}
