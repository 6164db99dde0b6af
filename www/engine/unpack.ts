// Takes the engine's wasm out of the bundle.

import { createUnpacker, gzippedEngine, gzippedUnpacker, packedEngine } from './generated/glue';

/**
 * The page's bundle is downloaded, so it holds the wasm as `engine/packing` packs it. The others are mostly read
 * from a disk, so they hold it gzipped, which opens sooner. The bundler drops the form that is not used.
 */
declare const RESPLAY_IS_PAGE: boolean;

export function engineWasm(): Promise<BufferSource> {
  return RESPLAY_IS_PAGE ? unpack(packedEngine) : gunzip(gzippedEngine);
}

async function unpack(base64: string): Promise<BufferSource> {
  const unpacker = createUnpacker();
  await unpacker({ module_or_path: await gunzip(gzippedUnpacker) });
  return unpacker.unpack(fromBase64(base64)) as Uint8Array<ArrayBuffer>;
}

function gunzip(base64: string): Promise<ArrayBuffer> {
  // A Blob's bytes would travel to the browser's own process and back.
  const { body } = new Response(fromBase64(base64));
  return new Response(body?.pipeThrough(new DecompressionStream('gzip'))).arrayBuffer();
}

function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  // `Uint8Array.from` with a callback is many times slower.
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}
