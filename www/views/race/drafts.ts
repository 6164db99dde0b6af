// A race has no id, and is another object after each change. So its editors' drafts are handed from one to the next.

import type { Race } from '../../engine/load';
import type { Drafts } from '../editor/editor';

const kept = new WeakMap<Race, Drafts>();

export function draftsOf(race: Race): Drafts {
  const drafts: Drafts = kept.get(race) ?? new Map<never, never>();
  kept.set(race, drafts);
  return drafts;
}

export function changed(race: Race, change: Partial<Race>): Race {
  const next = { ...race, ...change };
  kept.set(next, draftsOf(race));
  return next;
}
