// How the visitor has arranged the panes. The browser remembers it.

import { VIEW_IDS, type ViewId } from '../../session/recap/recap';
import { recall, remember } from '../settings/storage';

const VERSION = 1;

export interface Arrangement {
  /** In CSS pixels. Until the visitor sets a size, the layout chooses it. */
  guideWidth?: number;
  terminalsHeight?: number;
  isGuideFolded?: boolean;
  filling?: 'stage' | 'terminals';
  isPinned?: boolean;
  /** The view that is pinned, or that fills the window. */
  view?: ViewId;
  /** The client whose terminal fills the window. */
  client?: string;
}

/** Asks the layout for a change. It is no intent, because the session knows nothing of panes. */
export class ArrangeEvent extends Event {
  readonly change: Arrangement;

  constructor(change: Arrangement) {
    super('arrange', { bubbles: true, composed: true });
    this.change = change;
  }
}

export type Host = 'playground' | 'lesson' | 'watch';

const KEYS: Record<Host, string> = {
  playground: 'resplay.layout',
  lesson: 'resplay.layout.lesson',
  watch: 'resplay.layout.watch',
};

const sizeOf = (stored: unknown) => (typeof stored === 'number' && stored > 0 ? stored : undefined);

export function recallArrangement(host: Host): Arrangement {
  const stored = recall(KEYS[host]);
  const sizes = { guideWidth: sizeOf(stored.guideWidth), terminalsHeight: sizeOf(stored.terminalsHeight) };
  // A lesson makes no sense without its words, or with another view than they speak of.
  if (host === 'lesson') return sizes;
  return {
    ...sizes,
    isGuideFolded: stored.isGuideFolded === true,
    filling: (['stage', 'terminals'] as const).find((pane) => pane === stored.filling),
    isPinned: stored.isPinned === true,
    view: VIEW_IDS.find((view) => view === stored.view),
    client: typeof stored.client === 'string' ? stored.client : undefined,
  };
}

export function rememberArrangement(host: Host, arrangement: Arrangement): void {
  remember(KEYS[host], { version: VERSION, ...arrangement });
}
