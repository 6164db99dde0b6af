// A lesson, read from its files. `docs/course.md` describes them.

import { isCheck, isHidden, Sections } from './sections';
import { LessonError, type Passage, readText, type Text } from './text';

/** For all of a lesson's files together. */
const MOST_LESSON_CHARACTERS = 1_000_000;
/** No file of more bytes has few enough characters. */
export const MOST_LESSON_BYTES = 4 * MOST_LESSON_CHARACTERS;
const VERSIONS = ['1', '2'];
const TRANSCRIPTS = ['steps.redis', 'exercise.redis'];
const PROGRAMS = { java: 'Java', go: 'Go', py: 'Python', mjs: 'Node' };
export const VIEWS = ['pubsub', 'queues', 'transactions', 'scripts', 'keys', 'disk', 'race', 'servers'];

/** The contents of each file, by name. */
export type Files = Record<string, string>;

/** What is on the screen at one time. */
export interface Page {
  /** That of its passage in each text. */
  name: string;
  kind: 'part' | 'application' | 'exercise';
  /** The lab's transcript. */
  source: string;
  view?: string;
  /** In the order of their colours. */
  clients: string[];
}

export interface Program {
  language: string;
  file: string;
  code: string;
}

export interface Lesson {
  name: string;
  /** By language tag. */
  texts: Map<string, Text>;
  pages: Page[];
  exercise?: Sections;
  programs: Program[];
}

/** The language of a file that holds a lesson's words. */
export const tagOf = (file: string): string | undefined =>
  /^([a-z]{2,3}([-_][a-z]{4})?([-_][a-z]{2})?)\.md$/i.exec(file)?.[1]?.replaceAll('_', '-');

export const isLessonFile = (file: string): boolean =>
  TRANSCRIPTS.includes(file.toLowerCase()) ||
  tagOf(file) !== undefined ||
  Object.keys(PROGRAMS).some((extension) => file.endsWith(`.${extension}`));

/** A folder's number only gives its place, so that a link or an answer survives a change of order. */
export const nameOfFolder = (folder: string): string => folder.replace(/^\d+-/, '');

/** Throws a `LessonError`. The engine finds what is wrong within a transcript's sections, once it is given them. */
export function readLesson(name: string, files: Files): Lesson {
  const entries = Object.entries(files);
  if (entries.reduce((sum, [, text]) => sum + text.length, 0) > MOST_LESSON_CHARACTERS)
    throw new LessonError(name, undefined, `a lesson has ${MOST_LESSON_CHARACTERS} characters at most`);
  const garbled = entries.find(([file, text]) => /\.(md|redis)$/i.test(file) && /[\0\ufffd]/.test(text));
  if (garbled) throw new LessonError(garbled[0], undefined, 'save this file as UTF-8');
  const [steps, exercise] = TRANSCRIPTS.map((wanted) => {
    const text = entries.find(([file]) => file.toLowerCase() === wanted)?.[1];
    return text === undefined ? undefined : readSections(wanted, text);
  });
  const programs = Object.entries(PROGRAMS).flatMap(([extension, language]) =>
    entries.filter(([file]) => file.endsWith(`.${extension}`)).map(([file, code]) => ({ language, file, code })),
  );

  const pages: Page[] = [];
  for (const section of steps?.all ?? []) {
    const [name = '', view] = section.title;
    if (steps && name !== 'setup')
      pages.push({ name, kind: 'part', source: steps.upTo(section), view, clients: steps.clients });
  }
  if (programs.length > 0) {
    const source = steps?.asSetUp(steps.all) ?? '@clients ann';
    pages.push({ name: 'application', kind: 'application', source, clients: [] });
  }
  if (exercise) {
    const setUp = exercise.all.slice(0, 1).filter(({ title }) => title[0] === 'setup');
    const [source, view] = [exercise.asSetUp(setUp), setUp[0]?.title[1]];
    pages.push({ name: 'exercise', kind: 'exercise', source, view, clients: exercise.clients });
  }
  if (!steps && !exercise) throw new LessonError(name, undefined, 'a lesson needs steps.redis or exercise.redis');

  const texts = new Map<string, Text>();
  for (const [file, markdown] of entries) {
    const tag = tagOf(file);
    if (tag) texts.set(tag, fitted(file, readText(file, markdown), pages, exercise));
  }
  if (texts.size === 0) throw new LessonError(name, undefined, 'a lesson needs its words in a file such as en.md');
  return { name, texts, pages, exercise, programs };
}

function readSections(file: string, text: string): Sections {
  const sections = new Sections(text);
  if (!VERSIONS.includes(/^\s*@version\s+(\S+)/im.exec(text)?.[1] ?? '1'))
    throw new LessonError(file, undefined, `only versions ${VERSIONS.join(' and ')} of the format are known here`);
  if (sections.all.length === 0) throw new LessonError(file, 1, 'begin each section with a line `## name`');
  const names = new Set<string>();
  for (const section of sections.all) {
    const { title, start } = section;
    const [name = '', view] = isCheck(section) ? [`check ${title[1]}`] : title;
    if (names.has(name)) throw new LessonError(file, start + 1, `there is a section \`${name}\` already`);
    if (view && !VIEWS.includes(view))
      throw new LessonError(file, start + 1, `a name is one word, and after it may come one of ${VIEWS.join(', ')}`);
    names.add(name);
  }
  // Checks run in order on one server, so the students' copy must have all that come before any of its own.
  const checks = sections.all.filter(({ title }) => title[0] === 'check');
  const early = checks.find((it, at) => isHidden(it) && (at === 0 || !isHidden(checks[at + 1] ?? it)));
  if (early) throw new LessonError(file, early.start + 1, 'hidden checks come last, after at least one other check');
  return sections;
}

/** Every page needs its words, and words that nothing shows are a misspelt heading. */
function fitted(file: string, text: Text, pages: Page[], exercise: Sections | undefined): Text {
  const checks = exercise?.all.map(({ title }) => `check ${title[1]}`) ?? [];
  const known = new Set([...pages.map(({ name }) => name), ...checks, 'hint']);
  const stray = text.passages.find(({ name }) => !known.has(name));
  if (stray) throw new LessonError(file, stray.line, `the transcripts have no section \`${stray.name}\``);
  const written = new Set(text.passages.map(({ name }) => name));
  const missing = pages.find(({ name }) => !written.has(name));
  if (missing) throw new LessonError(file, undefined, `the heading \`## ${missing.name}\` is missing`);
  return text;
}

export const passageOf = ({ passages }: Text, name: string): Passage | undefined =>
  passages.find((passage) => passage.name === name);

/** The lesson's words in that language, or else in the nearest that it has. */
export function textIn({ texts }: Lesson, language: string): [tag: string, text: Text] {
  const localeOf = (tag: string) => new Intl.Locale(tag).maximize();
  const wanted = localeOf(language);
  const nearness = ([tag]: [string, Text]) => {
    const { language, script } = localeOf(tag);
    return language === wanted.language ? 2 + Number(script === wanted.script) : Number(language === 'en');
  };
  return [...texts].reduce((best, other) => (nearness(other) > nearness(best) ? other : best));
}
