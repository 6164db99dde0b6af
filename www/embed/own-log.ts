// The part of each client's scrollback that one lab shows. The rest is hidden set-up, or belongs to a joined lab.

import type { Entry } from '../session/scrollback';

interface Mark {
  from: number;
  isOwn: boolean;
}

export class OwnLog {
  readonly #marks = new Map<string, Mark[]>();
  /** So that a log which has not changed is not drawn again. */
  #cache = new WeakMap<readonly Entry[], readonly Entry[]>();

  /** Serials are used again after a rewind, so this also forgets the marks beyond it. */
  mark(client: string, from: number, isOwn: boolean): void {
    const marks = (this.#marks.get(client) ?? []).filter((mark) => mark.from < from);
    if (isOwn !== (marks.at(-1)?.isOwn ?? true)) marks.push({ from, isOwn });
    this.#marks.set(client, marks);
    this.#cache = new WeakMap();
  }

  of(client: string, entries: readonly Entry[]): readonly Entry[] {
    const marks = this.#marks.get(client);
    if (!marks?.length) return entries;
    const isOwn = ({ serial }: Entry) => marks.findLast(({ from }) => from <= serial)?.isOwn ?? true;
    if (!this.#cache.has(entries)) this.#cache.set(entries, entries.filter(isOwn));
    return this.#cache.get(entries) ?? entries;
  }
}
