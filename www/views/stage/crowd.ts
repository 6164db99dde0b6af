// Keeps a pool of connections from swamping a picture.

import { html, nothing, type TemplateResult } from 'lit';
import { MOST_CLIENTS } from '../../session/terminals';
import type { Catalogue } from '../../text/english';

const FEW = 4;

/** All of as many as the page has terminals. Of more than that, a few, with those that `matter` most among them. */
export function fewOf<Item>(all: Item[], matter: (item: Item) => number = () => 0): Item[] {
  if (all.length <= MOST_CLIENTS) return all;
  const chosen = all.toSorted((a, b) => matter(b) - matter(a)).slice(0, FEW);
  return all.filter((item) => chosen.includes(item));
}

export const leftOut = (text: Catalogue, count: number): TemplateResult | typeof nothing =>
  count > 0 ? html`<p class="more note">${text.stage.moreClients(count)}</p>` : nothing;
