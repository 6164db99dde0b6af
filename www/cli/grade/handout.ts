// `resplay handout`: writes the students' copy of a teacher's lessons.

import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { studentsCopy } from '../../lesson/students-copy';
import { Refusal } from '../refusal';
import { lessonsIn } from './lesson-folder';

export function handout(from: string, to: string): void {
  const copies = lessonsIn(from).flatMap(({ path, lesson, files }) =>
    Object.entries(studentsCopy(lesson, files)).map(([name, text]) => ({
      file: join(to, relative(from, path), name),
      text,
    })),
  );
  // With the two folders the wrong way round, this would write over the only copy of the solution.
  const taken = copies.find(({ file }) => existsSync(file));
  if (taken) throw new Refusal(`${taken.file} is there already: remove the old copy, or name a new folder`);
  for (const { file, text } of copies) {
    try {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text, { flag: 'wx' });
    } catch (error) {
      throw new Refusal((error as Error).message);
    }
    console.log(`Wrote ${file}`);
  }
}
