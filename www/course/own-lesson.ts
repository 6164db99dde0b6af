// A lesson from files that the visitor has chosen.

import { type Lesson, MOST_LESSON_BYTES, readLesson } from '../lesson/lesson';
import { type Language, LANGUAGES } from '../text/languages';

export async function ownLesson(files: File[], name = 'own'): Promise<Lesson> {
  // Enough of a huge file for the reader to refuse it.
  const read = async (file: File) => [file.name, await file.slice(0, MOST_LESSON_BYTES + 4).text()] as const;
  return readLesson(name, Object.fromEntries(await Promise.all(files.map(read))));
}

export function mistakeIn({ message }: Error, language: Language): string {
  const { text } = LANGUAGES[language];
  return `${text.course.unreadable} ${text.error(message)}`;
}
