// Takes the engine's wasm out of the bundle.

import { gzippedEngine, gzippedPageEngine } from './generated/glue';

/** Set by the build, which then leaves the other engine out. */
declare const IS_FOR_PAGE: boolean;

export function engineWasm(): Promise<ArrayBuffer> {
  // A Blob's bytes would travel to the browser's own process and back.
  const { body } = new Response(fromBase64(IS_FOR_PAGE ? gzippedPageEngine : gzippedEngine));
  return new Response(body?.pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}

function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  // `Uint8Array.from` with a callback is many times slower.
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}
