// The link from an embed to a hosted copy of the full page.

import { hashOf } from '../keep/link';

/** It can only be read while this script is first running. */
let page = document.currentScript?.dataset.page;

export function setFullPage(address: string): void {
  page = address;
}

/** There is none unless the host says where the full page is. */
export async function fullPageAddress(transcript: string): Promise<string | undefined> {
  const hash = page && (await hashOf(transcript));
  if (!page || !hash || !URL.canParse(page, document.baseURI)) return undefined;
  return new URL(hash, new URL(page, document.baseURI)).href;
}
