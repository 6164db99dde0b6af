// Decides what a page opens with, and saves what the user does to it.

import type { ExportFormat } from '../../engine/load';
import { causeOf, unlessRefused } from '../../engine/refusal';
import type { Exported, Session } from '../session';
import type { StoredWork } from '../stored-work';
import type { Work } from '../work';
import { Autosave } from './autosave';
import { hashOf, isLink, type LinkFault, readLink } from './link';
import { type Entry, type Saved, WorkStorage, type StorageTrouble } from './storage';

export type Trouble = StorageTrouble | 'tooLarge';

export type News =
  | { type: LinkFault | 'stillOpening' | 'tooMuchWork' | 'unreadableWork' | 'hugeFile' | 'notText' }
  | { type: 'longLink' | 'withoutReplies' | 'hugeScript' }
  | { type: 'badTranscript' | 'stoppedAt'; cause: string }
  | { type: 'openedLink'; own: Saved };

/** Where a piece of work is saved. Until the user adds to a link or an example, it is saved nowhere. */
interface Place {
  key?: string;
  /** The entry's, when this tab last read or wrote it. Another means that some other tab has gone on with it. */
  savedAt?: number;
  /** The work's, at that time. */
  revision: number;
  isFromLink: boolean;
}

export class WorkSaver {
  /** Why the work is not being saved. */
  trouble: Trouble | undefined;
  news: News | undefined;
  readonly #session: Session;
  readonly #storage = new WorkStorage();
  readonly #listeners = new Set<() => void>();
  readonly #places = new WeakMap<Work, Place>();
  /** The link in the address, and what it holds. */
  #link: { hash: string; work: Work; revision: number } | undefined;
  readonly #life = new AbortController();
  readonly #autosave = new Autosave(() => this.#store(), this.#life.signal);

  constructor(session: Session) {
    this.#session = session;
  }

  /** Saves what is left to save, and no longer follows the address. */
  stop(): void {
    this.save();
    this.#life.abort();
  }

  async start(): Promise<void> {
    this.#session.on('changed', () => this.#onChange());
    this.#session.on('leaving', () => this.#leave());
    const { signal } = this.#life;
    addEventListener('hashchange', () => void this.#openLink(), { signal });
    addEventListener('beforeunload', (event) => this.#wouldLoseWork() && event.preventDefault(), { signal });
    const { key, hash } = this.#storage.tab;
    const all = this.saved();
    const own = all.find((saved) => saved.key === key && saved.entry);
    const isReload = own && hash === location.hash;
    if (!isReload && (await this.#openLink())) return;
    const chosen = own ?? all.find(({ entry }) => entry && !entry.isFromLink) ?? all.find(({ entry }) => entry);
    const work = chosen && this.#openSaved(chosen);
    if (work && isReload && isLink(location.hash)) this.#link = { hash: location.hash, work, revision: 0 };
    if (!own && all.some(({ entry }) => !entry)) this.tell(this.news ?? { type: 'unreadableWork' });
  }

  listen(listener: () => void): void {
    this.#listeners.add(listener);
  }

  tell(news: News | undefined): void {
    this.news = news;
    for (const listener of this.#listeners) listener();
  }

  /** The latest first. */
  saved(): Saved[] {
    const all = this.#storage.list();
    this.#noteTrouble();
    return all;
  }

  isOpen({ key }: Saved): boolean {
    return key === this.#place.key;
  }

  remove({ key }: Saved): void {
    this.#storage.remove(key);
    this.#noteTrouble();
  }

  /** The open branch and the documents. If they cannot be had now, the user is told why. */
  transcript(): string | undefined {
    const text = this.#session.transcript();
    if (!text) this.tell({ type: this.#session.isLoading ? 'stillOpening' : 'tooMuchWork' });
    return text;
  }

  /** The same of saved work. There is none if it cannot be read. */
  transcriptOf(entry: Entry): string | undefined {
    return unlessRefused(() => {
      const { open, documents, isPaused } = this.#session.read(entry);
      return this.#session.engine.withDocuments(open.transcript, documents.written) + (isPaused ? '@pause\n' : '');
    });
  }

  export(transcript: string, format: ExportFormat, signal: AbortSignal): Promise<Exported | undefined> {
    return this.#session.export(transcript, format, signal);
  }

  /** Puts the work into the address, and returns that. */
  async share(): Promise<string | void> {
    const [text, { work }] = [this.transcript(), this.#session];
    if (!text) return;
    const { revision } = work;
    const hash = await hashOf(text);
    if (!hash) return this.tell({ type: 'longLink' });
    this.#link = { hash, work, revision };
    showInAddress(hash);
    this.save();
    return addressWith(hash);
  }

  async openFile(file: File): Promise<void> {
    if (file.size > this.#session.engine.mostTranscriptBytes()) return this.tell({ type: 'hugeFile' });
    let transcript: string;
    try {
      transcript = new TextDecoder('utf-8', { fatal: true }).decode(await file.arrayBuffer());
    } catch {
      return this.tell({ type: 'notText' });
    }
    this.tell(undefined);
    const work = this.#open({ transcript }, { revision: 0, isFromLink: false });
    // Unlike a link, a file is not there again after a reload.
    if (work) work.revision++;
  }

  goBackTo(saved: Saved): void {
    this.tell(undefined);
    this.#openSaved(this.#storage.get(saved.key) ?? saved);
  }

  save(): void {
    this.#autosave.now();
  }

  #store(): void {
    const [work, place] = [this.#session.catchUp(), this.#place];
    const isChanged = work.revision !== place.revision;
    const stored = place.key === undefined ? undefined : this.#storage.get(place.key);
    const isOurs = place.key !== undefined && (!stored || stored.entry?.savedAt === place.savedAt);
    // With nothing of the user's to add, it is written only to keep the time, the pause and the open file.
    if (isChanged || isOurs) {
      const savedAt = (!isChanged && place.savedAt) || Math.max(Date.now(), (place.savedAt ?? 0) + 1);
      const { isFromLink } = place;
      const key = this.#storage.put({ ...work.stored, savedAt, isFromLink }, isOurs ? place.key : undefined);
      this.#places.set(work, { key, savedAt, revision: work.revision, isFromLink });
      this.#storage.noteTab({ key, hash: location.hash });
    }
    this.#noteTrouble();
  }

  get #place(): Place {
    return this.#places.get(this.#session.work) ?? { revision: 0, isFromLink: false };
  }

  #wouldLoseWork(): boolean {
    this.save();
    return this.#storage.hasWorkInMemory || this.#session.hasWaitingInput || !this.#session.work.fits;
  }

  /** Returns whether the address holds a link that could be opened. */
  async #openLink(): Promise<boolean> {
    const { hash } = location;
    if (!isLink(hash)) return false;
    const link = await readLink(hash, this.#session.engine.mostTranscriptBytes());
    if ('fault' in link) {
      this.tell({ type: link.fault });
      return false;
    }
    this.save();
    const all = this.saved();
    const own = all.find((saved) => this.isOpen(saved)) ?? all.find(({ entry }) => entry && !entry.isFromLink);
    this.tell(own && { type: 'openedLink', own });
    const work = this.#open({ transcript: link.text }, { revision: 0, isFromLink: true });
    if (!work) return false;
    this.#link = { hash, work, revision: 0 };
    // A reload now means this link, even if the tab has been here before and gone on.
    this.#storage.noteTab({});
    return true;
  }

  #openSaved({ key, entry }: Saved): Work | undefined {
    const work = entry && this.#open(entry, { key, savedAt: entry.savedAt, revision: 0, isFromLink: entry.isFromLink });
    if (!work) this.tell({ type: 'unreadableWork' });
    return work;
  }

  /** There is none if it cannot be read, and the page then stays as it is. */
  #open(stored: StoredWork, place: Place): Work | undefined {
    try {
      const work = this.#session.read(stored);
      this.#places.set(work, place);
      void this.#session.open(work).then((cause) => cause && this.tell({ type: 'stoppedAt', cause }));
      return work;
    } catch (error) {
      this.tell({ type: 'badTranscript', cause: causeOf(error) });
      return undefined;
    }
  }

  #onChange(): void {
    const link = this.#link;
    if (link && link.revision !== link.work.revision) this.#dropLink();
    this.#autosave.soon();
  }

  #leave(): void {
    if (this.#life.signal.aborted) return;
    if (this.#link?.work === this.#session.work) this.#dropLink();
    this.save();
  }

  /** The address would otherwise pass for a link to work that has moved on. */
  #dropLink(): void {
    if (this.#link?.hash === location.hash) showInAddress('');
    this.#link = undefined;
  }

  #noteTrouble(): void {
    const trouble = this.#storage.trouble ?? (this.#session.work.fits ? undefined : 'tooLarge');
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    this.tell(this.news);
  }
}

const addressWith = (hash: string): string => location.href.split('#')[0] + hash;

function showInAddress(hash: string): void {
  try {
    history.replaceState(history.state, '', addressWith(hash));
  } catch {
    // A sandbox denies it. The Share dialog shows the link all the same.
  }
}
