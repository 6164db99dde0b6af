// A learner's progress as JSON: in the browser's storage, exported, or handed in with their name.

import * as v from 'valibot';
import { type StoredWork, storedWorkSchema } from '../session/stored-work';

export const FORMAT = 'resplay-course';
const VERSION = 2;
/** For a file to import or to mark. The whole course comes to less, unless nearly every answer is as long as a transcript may be. */
export const MOST_PROGRESS_BYTES = 64 << 20;

export interface Standing {
  /** The name of the page that was last open. */
  page?: string;
  isPassed?: boolean;
  /** The work on its exercise. After an import or a second tab there are several, which the first takes in. */
  answers?: StoredWork[];
  /** The work as it last passed, so that going on after a pass costs no mark. */
  passed?: StoredWork;
  /** For a teacher's own lesson, the set-up that the first answer began with. */
  setUp?: string;
}

export interface Saved {
  student?: string;
  /** The lesson that was last open. */
  last?: string;
  lessons: Record<string, Standing>;
}

export type Fault = 'notProgress' | 'newerProgress';

const standingSchema = v.pipe(
  v.object({
    page: v.optional(v.string()),
    isPassed: v.optional(v.boolean()),
    answers: v.optional(v.array(storedWorkSchema)),
    passed: v.optional(storedWorkSchema),
    setUp: v.optional(v.string()),
    /** Version 1 has one answer, as a transcript. */
    work: v.optional(v.string()),
  }),
  v.transform(({ work, ...standing }) => (work ? { ...standing, answers: [{ transcript: work }] } : standing)),
);

const headSchema = v.pipe(v.string(), v.parseJson(), v.looseObject({ format: v.literal(FORMAT), version: v.number() }));

const savedSchema = v.object({
  version: v.picklist([1, VERSION]),
  student: v.optional(v.string()),
  last: v.optional(v.string()),
  lessons: v.record(v.string(), v.unknown()),
});

/** `damaged` names the lessons whose part cannot be read. The others are whole without them. */
export function readProgress(json: string): (Saved & { damaged: string[] }) | Fault {
  const head = v.safeParse(headSchema, json.replace(/^\ufeff/, ''));
  if (head.success && head.output.version > VERSION) return 'newerProgress';
  const saved = head.success && v.safeParse(savedSchema, head.output);
  if (!saved || !saved.success) return 'notProgress';
  const parts = Object.entries(saved.output.lessons).map(([name, part]) => ({
    name,
    read: v.safeParse(standingSchema, part),
  }));
  return {
    ...saved.output,
    lessons: Object.fromEntries(parts.flatMap(({ name, read }) => (read.success ? [[name, read.output]] : []))),
    damaged: parts.filter(({ read }) => !read.success).map(({ name }) => name),
  };
}

export const writeProgress = ({ student, last, lessons }: Saved, indent?: number): string =>
  JSON.stringify({ format: FORMAT, version: VERSION, student, last, lessons }, null, indent);
