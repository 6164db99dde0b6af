// Decides what a page opens with, and saves what the user does to it.

import type { ExportFormat, MonitorLog } from '../../engine/load';
import { causeOf, unlessRefused } from '../../engine/refusal';
import type { Exported } from '../jobs/jobs';
import type { Session } from '../session';
import { isSnapshot, namesSnapshot } from '../snapshots';
import type { StoredWork } from '../stored-work';
import type { Work } from '../work';
import { addressWith, noteInHistory, showInAddress, workInHistory } from './address';
import { type ArchiveFault, isArchive, MOST_ARCHIVE_BYTES, readArchive } from './archive';
import { Autosave } from './autosave';
import { hashOf, isLink, type LinkFault, readLink } from './link';
import { askQuietlyToPersist } from './persistence';
import { type SnapshotNews, SnapshotOpener } from './snapshot-opener';
import { type Entry, newKey, type Saved, WorkStorage, type StorageTrouble } from './storage';

export type Trouble = StorageTrouble | 'tooLarge';

export type News =
  | { type: LinkFault | ArchiveFault | 'stillOpening' | 'tooMuchWork' | 'unreadableWork' | 'hugeFile' | 'notText' }
  | { type: 'longLink' | 'withoutReplies' | 'hugeScript' | 'scriptNeedsData' }
  | SnapshotNews
  | { type: 'badTranscript' | 'stoppedAt'; cause: string }
  | { type: 'openedLink'; own: Saved; work: Work }
  | { type: 'openedArchive'; added: number; known: number }
  | { type: 'openedLog'; log: MonitorLog };

/** Where a piece of work is saved. Until the user adds to a link, an example or a lecture, nothing is stored there. */
interface Place {
  key: string;
  /** The entry's, when this tab last read or wrote it, if ever. Another means that some other tab has gone on with it. */
  savedAt?: number;
  /** The work's, at that time. */
  revision: number;
  isFromLink: boolean;
}

const isOwn = ({ entry }: Saved): boolean => entry !== undefined && !entry.isFromLink;

const newPlace = (isFromLink = false): Place => ({ key: newKey(), revision: 0, isFromLink });

export class WorkSaver {
  /** Why the work is not being saved. */
  trouble: Trouble | undefined;
  news: News | undefined;
  readonly snapshots: SnapshotOpener;
  readonly #session: Session;
  readonly #storage = new WorkStorage();
  readonly #listeners = new Set<() => void>();
  readonly #places = new WeakMap<Work, Place>();
  /** The link in the address, and what it holds. */
  #link: { hash: string; work: Work; revision: number } | undefined;
  #hasAskedToPersist = false;
  readonly #life = new AbortController();
  readonly #autosave = new Autosave(() => this.#store(), this.#life.signal);

  constructor(session: Session) {
    this.#session = session;
    this.snapshots = new SnapshotOpener(session, (news) => this.tell(news));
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
    addEventListener('popstate', () => this.#followHistory(), { signal });
    addEventListener('hashchange', () => workInHistory() === this.#place.key || void this.#openLink(), { signal });
    addEventListener('beforeunload', (event) => this.#wouldLoseWork() && event.preventDefault(), { signal });
    const { key, hash } = this.#storage.tab;
    const all = this.saved();
    const readable = (wanted?: string) => all.find((saved) => saved.key === wanted && saved.entry);
    const own = readable(workInHistory()) ?? readable(key);
    const isReload = own && hash === location.hash;
    if (!isReload && (await this.#openLink())) return;
    const chosen = own ?? all.find(isOwn) ?? all.find(({ entry }) => entry);
    const work = chosen && this.#openSaved(chosen);
    if (work && isReload && isLink(location.hash)) this.#link = { hash: location.hash, work, revision: 0 };
    if (!own && all.some(({ entry }) => !entry)) this.tell(this.news ?? { type: 'unreadableWork' });
    this.#noteInHistory();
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

  /** Whether a link would name a real snapshot. */
  get namesSnapshot(): boolean {
    return namesSnapshot(this.#session.transcript() ?? '');
  }

  export(transcript: string, format: ExportFormat, signal: AbortSignal): Promise<Exported | undefined> {
    return this.#session.jobs.export(transcript, format, signal);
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

  /** A transcript or a MONITOR log is replayed to its end, or else is listed in the guide as a lecture. */
  async openFile(file: File, as: 'work' | 'lecture' = 'work'): Promise<void> {
    if (await isSnapshot(file)) return this.snapshots.open(file);
    const mostBytes = this.#session.engine.mostTranscriptBytes();
    // A log may be of any size, since only its start is opened.
    const isHuge = file.size > MOST_ARCHIVE_BYTES;
    let text: string;
    try {
      text = new TextDecoder('utf-8', { fatal: !isHuge }).decode(
        await (isHuge ? file.slice(0, mostBytes) : file).arrayBuffer(),
      );
    } catch {
      return this.tell({ type: 'notText' });
    }
    if (!isHuge && isArchive(text)) return this.#openArchive(text);
    const log = this.#attempt(() => this.#session.engine.readMonitorLog(text.slice(0, mostBytes)));
    if (log === undefined) return;
    if (!log && file.size > mostBytes) return this.tell({ type: 'hugeFile' });
    const transcript = log?.transcript ?? text;
    this.tell(log ? { type: 'openedLog', log } : undefined);
    if (as === 'lecture') return this.#attempt(() => this.#session.openLecture({ fileName: file.name, transcript }));
    const work = this.#open({ transcript }, newPlace());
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
    const stored = this.#storage.get(place.key);
    const isNew = place.savedAt === undefined;
    const isOurs = !isNew && (!stored || stored.entry?.savedAt === place.savedAt);
    // With nothing of the user's to add, it is written only to keep the time, the pause and the open file.
    if (isChanged || isOurs) {
      const savedAt = (!isChanged && place.savedAt) || Math.max(Date.now(), (place.savedAt ?? 0) + 1);
      const { isFromLink } = place;
      const key = isNew || isOurs ? place.key : newKey();
      this.#storage.put(key, { ...work.stored, savedAt, isFromLink });
      this.#places.set(work, { key, savedAt, revision: work.revision, isFromLink });
      this.#storage.noteTab({ key, hash: location.hash });
      this.#noteInHistory();
      this.#askToPersist();
    }
    this.#noteTrouble();
  }

  #askToPersist(): void {
    if (!this.#hasAskedToPersist) askQuietlyToPersist();
    this.#hasAskedToPersist = true;
  }

  get #place(): Place {
    const { work } = this.#session;
    const place = this.#places.get(work) ?? newPlace();
    this.#places.set(work, place);
    return place;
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
    const own = all.find((saved) => this.isOpen(saved)) ?? all.find(isOwn);
    const work = this.#open({ transcript: link.text }, newPlace(true));
    if (!work) return false;
    if (!this.#session.awaitedSnapshot) this.tell(own && { type: 'openedLink', own, work });
    this.#link = { hash, work, revision: 0 };
    this.#noteInHistory();
    // A reload now means this link, even if the tab has been here before and gone on.
    this.#storage.noteTab({});
    return true;
  }

  /** An entry with a link that is not open belongs to the work that the link will bring. */
  #noteInHistory(): void {
    const isShown = this.#link?.hash === location.hash && this.#link.work === this.#session.work;
    if (isShown || !isLink(location.hash)) noteInHistory(this.#place.key);
  }

  /** Back or Forward shows the work that was open there. An entry that is new, or is a lesson's, has none. */
  #followHistory(): void {
    const [key, { hash }, { earlierWork }] = [workInHistory(), location, this.#session];
    if (key === undefined || key === this.#place.key || (hash && !isLink(hash))) return;
    this.save();
    // What was never saved is the link, which `hashchange` opens, or else was only a page to start from.
    const saved = this.#storage.get(key) ?? (hash ? undefined : this.saved().find(isOwn));
    if (earlierWork && this.#places.get(earlierWork)?.key === key) this.#session.carryOut({ type: 'backToWork' });
    else if (saved) this.goBackTo(saved);
    else if (!hash) this.#session.openBlank();
    const { work } = this.#session;
    if (hash && this.#place.key === key) this.#link = { hash, work, revision: work.revision };
  }

  /** It adds to the saved work, and opens the latest that it added. */
  #openArchive(text: string): void {
    const archive = readArchive(text);
    if ('fault' in archive) return this.tell({ type: archive.fault });
    this.save();
    const added = this.#storage.takeIn(archive.texts);
    this.tell({ type: 'openedArchive', added: added.length, known: archive.texts.length - added.length });
    const latest = this.saved().find(({ key, entry }) => entry && added.some((saved) => saved.key === key));
    if (latest) this.#openSaved(latest);
  }

  #openSaved({ key, entry }: Saved): Work | undefined {
    const work = entry && this.#open(entry, { key, savedAt: entry.savedAt, revision: 0, isFromLink: entry.isFromLink });
    if (!work) this.tell({ type: 'unreadableWork' });
    return work;
  }

  /** There is none if it cannot be read, and the page then stays as it is. */
  #open(stored: StoredWork, place: Place): Work | undefined {
    return this.#attempt(() => {
      const work = this.#session.read(stored);
      this.#places.set(work, place);
      void this.#session.open(work).then((cause) => {
        if (cause && !this.#session.awaitedSnapshot) this.tell({ type: 'stoppedAt', cause });
      });
      return work;
    });
  }

  #attempt<Result>(open: () => Result): Result | undefined {
    try {
      return open();
    } catch (error) {
      return void this.tell({ type: 'badTranscript', cause: causeOf(error) });
    }
  }

  #onChange(): void {
    const link = this.#link;
    if (link && link.revision !== link.work.revision) this.#dropLink();
    this.#noteInHistory();
    this.#autosave.soon();
  }

  #leave(): void {
    if (this.#life.signal.aborted) return;
    if (this.#link?.work === this.#session.work) this.#dropLink();
    if (this.news?.type.endsWith('Snapshot')) this.tell(undefined);
    if (this.news?.type === 'openedLink' && this.news.work === this.#session.work) this.tell(undefined);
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
