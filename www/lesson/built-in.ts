// The lessons of the course: every folder under `www/course/lessons/`, in the order of the numbers in their names.

import { type Files, type Lesson, nameOfFolder, readLesson } from './lesson';

const contents = import.meta.glob<string>('../course/lessons/*/*', { query: '?raw', import: 'default', eager: true });

const folders = new Map<string, Files>();
for (const path of Object.keys(contents).sort()) {
  const [folder = '', file = ''] = path.split('/').slice(-2);
  const name = nameOfFolder(folder);
  folders.set(name, { ...folders.get(name), [file]: contents[path] ?? '' });
}

export const LESSON_NAMES = [...folders.keys()];

const read = new Map<string, Lesson>();

export function builtIn(name: string): Lesson | undefined {
  const files = folders.get(name);
  if (files && !read.has(name)) read.set(name, readLesson(name, files));
  return read.get(name);
}

export const builtInLessons = (): Lesson[] => LESSON_NAMES.flatMap((name) => builtIn(name) ?? []);
