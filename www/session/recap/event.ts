// Names for single kinds of engine event.

import type { EngineEvent } from '../../engine/load';

export type EventOf<Type extends EngineEvent['type']> = Extract<EngineEvent, { type: Type }>;

/** The latest few of a series, and how long the whole series is. */
export class Tail<Item> {
  readonly items: Item[] = [];
  total = 0;
  private readonly kept: number;

  constructor(kept: number) {
    this.kept = kept;
  }

  get omitted(): number {
    return this.total - this.items.length;
  }

  add(item: Item): void {
    this.total++;
    if (this.items.push(item) > this.kept) this.items.shift();
  }
}
