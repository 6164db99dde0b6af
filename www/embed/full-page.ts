// The link from an embed to a hosted copy of the full page.

import { hashOf } from '../session/saving/link';
import type { StepPlayer } from './step-player';

/** It can only be read while this script is first running. */
let page = document.currentScript?.dataset.page;

export function setFullPage(address: string): void {
  page = address;
}

/** There is none unless the host says where the full page is, and what the lab holds fits into a link. */
export async function fullPageAddress(player: StepPlayer): Promise<string | undefined> {
  const transcript = page && player.transcriptToEnd();
  const hash = transcript && (await hashOf(transcript));
  if (!page || !hash) return undefined;
  try {
    return new URL(hash, new URL(page, document.baseURI)).href;
  } catch {
    // What the host wrote is no address.
    return undefined;
  }
}
