// Finds the keys that pass a filter, a stretch for each frame, so that no frame reads a whole large database.

import type { KeySearch } from '../../engine/load';
import type { Frame } from '../../session/frame';

const FROM_THE_START = 2 ** 32 - 1;
const NOTHING: KeySearch = { places: [], matches: 0, left: FROM_THE_START };
/** The engine lists no more than this, so there is no use in keeping more. */
const KEPT_PLACES = 24;

export class Search {
  /** The last whole answer to this question, or else as much of the first as there is. */
  found = NOTHING;
  #sweep = NOTHING;
  #question: unknown[] = [];
  #keysWhenBegun = 0;

  /** Returns whether it should be called again, even if nothing changes. */
  advance({ query, recap }: Frame, db: number, filter: string): boolean {
    // Rewinding brings another recap.
    const question = [db, filter, recap];
    if (question.some((part, index) => part !== this.#question[index])) this.found = this.#sweep = NOTHING;
    this.#question = question;
    const isStale = () => this.#keysWhenBegun !== recap.keys.arrivalsAndDepartures;
    if (this.#sweep.left === 0 && !isStale()) return false;
    if (this.#sweep.left === 0) this.#sweep = NOTHING;
    if (this.#sweep === NOTHING) this.#keysWhenBegun = recap.keys.arrivalsAndDepartures;

    const before = this.#sweep;
    const { places, matches, left } = query({ type: 'searchKeys', db, filter, left: before.left });
    this.#sweep = {
      places: [...before.places, ...places].slice(0, KEPT_PLACES),
      matches: before.matches + matches,
      left,
    };
    if (left === 0 || this.found.left > 0) this.found = this.#sweep;
    return left > 0 || isStale();
  }
}
