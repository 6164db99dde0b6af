// Loads the engine. Its wasm is inside the bundle, so that no request can fail or be forbidden.

import type * as Glue from './generated/exports';
import { createGlue, gzippedWasmBase64 } from './generated/glue';

export type * from './generated/exports';

/** The classes and enums that `engine/wasm` exports, bound to one instance's memory. */
export type Instance = Omit<typeof Glue, 'default' | 'initSync'> & { memory: WebAssembly.Memory };

let compiled: Promise<WebAssembly.Module> | undefined;

/** Instances share only their compiled code, so a trap in one leaves the others whole. */
export async function instantiate(): Promise<Instance> {
  const module = await (compiled ??= compile());
  const glue = createGlue();
  const { memory } = await glue({ module_or_path: module });
  return { ...glue, memory };
}

async function compile(): Promise<WebAssembly.Module> {
  const characters = atob(gzippedWasmBase64);
  const gzipped = new Uint8Array(characters.length);
  // `Uint8Array.from` with a callback is many times slower.
  for (let at = 0; at < gzipped.length; at++) gzipped[at] = characters.charCodeAt(at);
  const wasm = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream('gzip'));
  return WebAssembly.compile(await new Response(wasm).arrayBuffer());
}
