// Saved work in the browser's storage: one entry for each piece of work.
//
// A tab writes only to an entry that it made, and only while that holds what the tab last put there. Anything else
// goes into a new entry. So no link, second tab or later release can cost the user what was saved.

const VERSION = 1;
const PREFIX = 'resplay.work.';
/** In `sessionStorage`, which a reload keeps and a new tab does not have. */
const TAB = 'resplay.tab';

export interface Work {
  transcript: string;
  steps: number;
  /** It began as somebody's link, so a new tab does not open with it. */
  isFromLink: boolean;
}

export interface Saved {
  key: string;
  stored: string;
  /** Absent if it is damaged, or from a later release. */
  work?: Work & { savedAt: number };
}

interface Tab {
  key?: string;
  /** The link in the address, if this entry is where it led. */
  hash?: string;
}

/** A transcript less what changes while the user does nothing, and less the pause. */
export const deeds = (transcript: string): string => transcript.replace(/^@(wait |until |pause$).*\n/gm, '');

export class Shelf {
  #own: Saved | undefined;

  get ownKey(): string | undefined {
    return this.#own?.key;
  }

  /** The latest first. Throws where storage is denied. */
  list(): Saved[] {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const all = keys.map((key) => read(key, localStorage.getItem(key) ?? ''));
    return all.sort((a, b) => (b.work?.savedAt ?? 0) - (a.work?.savedAt ?? 0));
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
      // `save` reports storage that is denied or full.
    }
  }

  /** Later saves go into this entry, or with none into a new one. */
  own(saved: Saved | undefined): void {
    this.#own = saved;
  }

  /** Throws where storage is denied or full, and then changes nothing. */
  save(work: Work): void {
    const own = this.#own && localStorage.getItem(this.#own.key) === this.#own.stored ? this.#own : undefined;
    const key = own?.key ?? PREFIX + crypto.getRandomValues(new Uint32Array(2)).join('-');
    const stored = JSON.stringify({ version: VERSION, savedAt: Date.now(), ...work });
    localStorage.setItem(key, stored);
    this.#own = { key, stored };
    if (!own) this.#dropEarlierStagesOf(work, key);
  }

  remove(key: string): void {
    localStorage.removeItem(key);
  }

  /** Each visit that carries on with some work would otherwise leave a copy, all of whose steps are in the new one. */
  #dropEarlierStagesOf({ transcript, isFromLink }: Work, newKey: string): void {
    const all = deeds(transcript);
    for (const { key, work } of this.list()) {
      if (key !== newKey && work?.isFromLink === isFromLink && all.startsWith(deeds(work.transcript))) this.remove(key);
    }
  }
}

function read(key: string, stored: string): Saved {
  try {
    const { version, savedAt, transcript, steps, isFromLink } = JSON.parse(stored) as Record<string, unknown>;
    const isTime = typeof savedAt === 'number' && !Number.isNaN(new Date(savedAt).getTime());
    if (version === VERSION && isTime && typeof transcript === 'string' && typeof steps === 'number') {
      return { key, stored, work: { savedAt, transcript, steps, isFromLink: isFromLink === true } };
    }
  } catch {
    // It is listed as unreadable.
  }
  return { key, stored };
}
