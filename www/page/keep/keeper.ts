// Decides what a page opens with, and saves what the user does to it. Links, files and saved work are all transcripts.

import { causeOf } from '../session/opening';
import type { Session } from '../session/session';
import { hashOf, isLink, type LinkFault, readLink } from './link';
import { deeds, type Saved, Shelf } from './shelf';

/** Saving waits this long after a change, to take in those that follow. Leaving the page saves at once. */
const SAVE_MILLIS = 300;

export type Trouble = 'denied' | 'full' | 'tooLarge';

export type News =
  | { type: LinkFault | 'stillOpening' | 'tooMuchWork' | 'unreadableWork' | 'hugeFile' | 'notText' }
  | { type: 'longLink' | 'withoutReplies' | 'hugeScript' }
  | { type: 'badTranscript' | 'stoppedAt'; cause: string }
  | { type: 'openedLink'; own: Saved };

/** Where the work in the page came from. */
interface Origin {
  isFromLink?: boolean;
  /** It can be had again from there, so it is not saved until the user has added to it. */
  isKept?: boolean;
  /** The entry that this tab was saving to before a reload. */
  own?: Saved;
  /** What it was once it had been opened. */
  deeds?: string;
}

export class Keeper {
  /** Why the work is not being saved. */
  trouble: Trouble | undefined;
  news: News | undefined;
  readonly session: Session;
  readonly #shelf = new Shelf();
  readonly #listeners = new Set<() => void>();
  #origin: Origin = {};
  /** The link in the address, and what it holds. */
  #link: { hash: string; deeds?: string } | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #life = new AbortController();

  constructor(session: Session) {
    this.session = session;
  }

  /** Saves what is left to save, and no longer follows the address. */
  stop(): void {
    this.save();
    this.#life.abort();
  }

  async start(): Promise<void> {
    this.#origin = { isKept: true, deeds: deeds(this.session.transcript() ?? '') };
    this.session.on('changed', () => (this.#timer ??= setTimeout(() => this.save(), SAVE_MILLIS)));
    this.session.on('leaving', () => this.#leave());
    this.session.on('opened', () => this.#arrive());
    const { signal } = this.#life;
    addEventListener('hashchange', () => void this.#openLink(), { signal });
    addEventListener('pagehide', () => this.save(), { signal });
    document.addEventListener('visibilitychange', () => document.hidden && this.save(), { signal });
    const { key, hash } = this.#shelf.tab;
    const all = this.saved();
    const own = all.find((saved) => saved.key === key && saved.work);
    const isReload = own && hash === location.hash;
    if (!isReload && (await this.#openLink())) return;
    const chosen = own ?? all.find(({ work }) => work && !work.isFromLink) ?? all.find(({ work }) => work);
    if (chosen) this.#openSaved(chosen, { isKept: true, own });
    if (isReload && isLink(location.hash)) this.#link = { hash: location.hash };
    if (!own && all.some(({ work }) => !work)) this.tell(this.news ?? { type: 'unreadableWork' });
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
    try {
      return this.#shelf.list();
    } catch {
      this.#setTrouble('denied');
      return [];
    }
  }

  isOpen({ key }: Saved): boolean {
    return key === this.#shelf.ownKey;
  }

  remove({ key }: Saved): void {
    this.#shelf.remove(key);
    this.save();
  }

  /** All the work. If it cannot be had now, the user is told why. */
  transcript(): string | undefined {
    const text = this.session.transcript();
    if (!text) this.tell({ type: this.session.isLoading ? 'stillOpening' : 'tooMuchWork' });
    return text;
  }

  /** Puts the work into the address, and returns that. */
  async share(): Promise<string | void> {
    const text = this.transcript();
    if (!text) return;
    const hash = await hashOf(text);
    if (!hash) return this.tell({ type: 'longLink' });
    this.#link = { hash, deeds: deeds(text) };
    showInAddress(hash);
    this.save();
    return addressWith(hash);
  }

  async openFile(file: File): Promise<void> {
    if (file.size > this.session.engine.mostTranscriptBytes()) return this.tell({ type: 'hugeFile' });
    let text: string;
    try {
      text = new TextDecoder('utf-8', { fatal: true }).decode(await file.arrayBuffer());
    } catch {
      return this.tell({ type: 'notText' });
    }
    this.tell(undefined);
    this.#open(text, {});
  }

  /** It becomes the latest work, and what a reload opens. */
  goBackTo(saved: Saved): void {
    this.tell(undefined);
    this.#openSaved(saved, {});
  }

  save(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.session.isLoading) return;
    const transcript = this.session.transcript();
    if (!transcript) return this.#setTrouble('tooLarge');
    const [done, origin] = [deeds(transcript), this.#origin];
    if (this.#link && done !== (this.#link.deeds ?? origin.deeds)) this.#dropLink();
    if (origin.isKept && done === origin.deeds && !this.#shelf.ownKey) return;
    try {
      this.#shelf.save({ transcript, steps: this.session.steps, isFromLink: origin.isFromLink ?? false });
      this.#shelf.noteTab({ key: this.#shelf.ownKey, hash: location.hash });
      this.#setTrouble(undefined);
    } catch (error) {
      this.#setTrouble(error instanceof DOMException && error.name === 'QuotaExceededError' ? 'full' : 'denied');
    }
  }

  /** Returns whether the address holds a link that could be opened. */
  async #openLink(): Promise<boolean> {
    const { hash } = location;
    if (!isLink(hash)) return false;
    const link = await readLink(hash, this.session.engine.mostTranscriptBytes());
    if ('fault' in link) {
      this.tell({ type: link.fault });
      return false;
    }
    this.save();
    const all = this.saved();
    const own = all.find((saved) => this.isOpen(saved)) ?? all.find(({ work }) => work && !work.isFromLink);
    this.#link = undefined;
    this.tell(own && { type: 'openedLink', own });
    if (!this.#open(link.text, { isFromLink: true, isKept: true })) return false;
    this.#link = { hash };
    // A reload now means this link, even if the tab has been here before and gone on.
    this.#shelf.noteTab({});
    return true;
  }

  #openSaved({ work }: Saved, origin: Origin): void {
    const isOpen = work && this.#open(work.transcript, { ...origin, isFromLink: work.isFromLink });
    if (!isOpen) this.tell({ type: 'unreadableWork' });
  }

  /** Returns whether it could be read. If not, the page stays as it is. */
  #open(text: string, origin: Origin): boolean {
    try {
      void this.session.open(text).then((cause) => cause && this.tell({ type: 'stoppedAt', cause }));
    } catch (error) {
      this.tell({ type: 'badTranscript', cause: causeOf(error) });
      return false;
    }
    this.#origin = origin;
    // A short one has been replayed by now.
    if (!this.session.isLoading) this.#arrive();
    return true;
  }

  /** Other work must not be saved in the place of this. */
  #leave(): void {
    this.save();
    this.#dropLink();
    this.#shelf.own(undefined);
    this.#origin = {};
  }

  #arrive(): void {
    const origin = this.#origin;
    origin.deeds = deeds(this.session.transcript() ?? '');
    // A replay that was stopped half-way must not be saved over the whole.
    if (origin.own?.work && origin.deeds === deeds(origin.own.work.transcript)) this.#shelf.own(origin.own);
  }

  /** The address would otherwise pass for a link to work that has moved on. */
  #dropLink(): void {
    if (this.#link?.hash === location.hash) showInAddress('');
    this.#link = undefined;
  }

  #setTrouble(trouble: Trouble | undefined): void {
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
