// Measures what the build wrote.

import { readFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';

export const gzippedKilobytes = (bytes) => gzipSync(bytes).length / 1000;

/** The wasm that a built script carries. Every gzip stream starts with "H4sI" in base64. */
export function inlinedWasm(file) {
  const copies = readFileSync(file, 'latin1').match(/H4sI[\w+/=]{1000}[\w+/=]*/g) ?? [];
  if (copies.length !== 1) throw new Error(`${file} holds the wasm ${copies.length} times`);
  return gunzipSync(Buffer.from(copies[0], 'base64'));
}

/** wasm-bindgen leaves this section in, and our call of wasm-opt takes it out. */
export const wentThroughWasmOpt = (wasm) =>
  WebAssembly.Module.customSections(new WebAssembly.Module(wasm), 'producers').length === 0;
