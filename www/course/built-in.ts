// The lessons of the course: every folder under `lessons/`, in the order of the numbers in their names.

import { type Files, type Lesson, readLesson } from './format/lesson';

const contents = import.meta.glob<string>('./lessons/*/*', { query: '?raw', import: 'default', eager: true });

const folders = new Map<string, Files>();
for (const path of Object.keys(contents).sort()) {
  const [folder = '', file = ''] = path.split('/').slice(2);
  // A link has the name alone, so that it survives a change of order.
  const name = folder.replace(/^\d+-/, '');
  folders.set(name, { ...folders.get(name), [file]: contents[path] ?? '' });
}

export const LESSON_NAMES = [...folders.keys()];

const read = new Map<string, Lesson>();

export function builtIn(name: string): Lesson | undefined {
  const files = folders.get(name);
  if (files && !read.has(name)) read.set(name, readLesson(name, files));
  return read.get(name);
}
