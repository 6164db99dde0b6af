// Saved work in the browser's storage: one entry for each piece of work.
//
// A tab writes over an entry only while nobody else has changed it since the tab read or wrote it. Anything else goes
// into a new entry. So no link, second tab or later release can cost the user what was saved.

import * as v from 'valibot';
import { continues } from '../branch';
import { storedWorkSchema, timeSchema } from '../stored-work';

const VERSION = 2;
const PREFIX = 'resplay.work.';
/** In `sessionStorage`, which a reload keeps and a new tab does not have. */
const TAB = 'resplay.tab';

const entrySchema = v.object({
  ...storedWorkSchema.entries,
  /** Version 1 is the same, with a transcript and its steps alone. */
  version: v.picklist([1, VERSION]),
  /** When the user last changed it. */
  savedAt: timeSchema,
  /** It began as somebody's link, so a new tab does not open with it. */
  isFromLink: v.optional(v.boolean(), false),
});

export type Entry = Omit<v.InferOutput<typeof entrySchema>, 'version'>;

export interface Saved {
  key: string;
  text: string;
  /** Absent if it is damaged, or from a later release. */
  entry?: Entry;
  /** Storage refused it, so it lasts only as long as the page. */
  isInMemory: boolean;
}

interface Tab {
  key?: string;
  /** The link in the address, if this entry is where it led. */
  hash?: string;
}

export type StorageTrouble = 'denied' | 'full';

export const newKey = (): string => PREFIX + crypto.getRandomValues(new Uint32Array(2)).join('-');

export class WorkStorage {
  /** Why the last use of storage failed. */
  trouble: StorageTrouble | undefined;
  readonly #inMemory = new Map<string, string>();

  get hasWorkInMemory(): boolean {
    return this.#inMemory.size > 0;
  }

  /** The latest first. */
  list(): Saved[] {
    const stored = this.#attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)));
    const all = [...new Set([...this.#inMemory.keys(), ...(stored ?? [])])].flatMap((key) => this.get(key) ?? []);
    return all.sort((a, b) => (b.entry?.savedAt ?? 0) - (a.entry?.savedAt ?? 0));
  }

  get(key: string): Saved | undefined {
    const text = this.#inMemory.get(key) ?? this.#attempt(() => localStorage.getItem(key));
    return typeof text === 'string' ? { key, text, entry: read(text), isInMemory: this.#inMemory.has(key) } : undefined;
  }

  put(key: string, entry: Entry): void {
    this.#inMemory.set(key, JSON.stringify({ version: VERSION, ...entry }));
    this.#store();
  }

  /** Adds the entries that are not here yet, and writes over none. Returns those that it added. */
  takeIn(texts: string[]): Saved[] {
    const known = this.list();
    const knownTexts = new Set(known.map(({ text }) => text));
    const added = [...new Set(texts)]
      .map((text): Saved => ({ key: newKey(), text, entry: read(text), isInMemory: true }))
      .filter(({ text, entry }) => !knownTexts.has(text) && !known.some((other) => isSameWork(other.entry, entry)));
    for (const { key, text } of added) this.#inMemory.set(key, text);
    this.#store();
    return added;
  }

  remove(key: string): void {
    this.#inMemory.delete(key);
    this.#attempt(() => localStorage.removeItem(key));
    this.#store();
  }

  get tab(): Tab {
    try {
      return (JSON.parse(sessionStorage.getItem(TAB) ?? '{}') as Tab | null) ?? {};
    } catch {
      return {};
    }
  }

  /** Without it a reload opens the latest work, as a new tab does. */
  noteTab(tab: Tab): void {
    try {
      sessionStorage.setItem(TAB, JSON.stringify(tab));
    } catch {
      // `put` reports storage that is denied or full.
    }
  }

  #store(): void {
    if (this.trouble === 'full') this.trouble = undefined;
    for (const [key, text] of this.#inMemory) {
      this.#attempt(() => {
        localStorage.setItem(key, text);
        this.#inMemory.delete(key);
      });
    }
  }

  #attempt<Result>(use: () => Result): Result | undefined {
    try {
      return use();
    } catch (error) {
      this.trouble = error instanceof DOMException && error.name === 'QuotaExceededError' ? 'full' : 'denied';
      return undefined;
    }
  }
}

/** Work that was only open in the meantime has the same `savedAt`, and more time at its end. */
const isSameWork = (here: Entry | undefined, other: Entry | undefined): boolean =>
  here !== undefined && here.savedAt === other?.savedAt && continues(here.transcript, other.transcript);

function read(text: string): Entry | undefined {
  const { success, output } = v.safeParse(v.pipe(v.string(), v.parseJson(), entrySchema), text);
  return success ? output : undefined;
}
