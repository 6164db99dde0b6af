// A user's work as plain data, for the browser's storage and for a file of course progress.

import * as v from 'valibot';

const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

/** Milliseconds since 1970, within what a `Date` can hold. */
export const timeSchema = v.pipe(v.number(), v.minValue(0), v.maxValue(8.64e15));

const race = v.object({
  servers: v.optional(
    v.object({ count, isReplicated: v.boolean(), faults: count, mayCrash: v.boolean(), mayRestart: v.boolean() }),
  ),
  setup: v.string(),
  programs: v.array(v.object({ clients: v.array(v.string()), source: v.string() })),
  claim: v.string(),
  condition: v.string(),
  isEval: v.boolean(),
});

const documents = v.object({
  files: v.array(
    v.object({ name: v.string(), source: v.string(), keys: v.string(), argv: v.string(), breakpoints: v.array(count) }),
  ),
  openFile: v.optional(v.string()),
  races: v.array(race),
  exampleRace: v.optional(race),
});

/** Its transcript is the first `shared` characters of the one listed before it, and then `rest`. */
const branch = v.object({ shared: count, rest: v.string(), steps: v.optional(count), leftAt: timeSchema });

/** A link or a file is a transcript alone. What is left out here is read from that. */
export const storedWorkSchema = v.object({
  /** The branch that is open. */
  transcript: v.string(),
  steps: v.optional(count),
  isPaused: v.optional(v.boolean()),
  documents: v.optional(documents),
  branches: v.optional(v.array(branch)),
});

export type StoredWork = v.InferOutput<typeof storedWorkSchema>;
export type StoredDocuments = v.InferOutput<typeof documents>;
export type StoredBranch = v.InferOutput<typeof branch>;
