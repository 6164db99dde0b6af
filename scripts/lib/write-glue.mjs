// Turns what the build made into a module that holds the wasm, and a factory for wasm-bindgen's glue.
// Usage: node write-glue.mjs FROM TO PROFILE

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import zopfli from '@gfx/zopfli';

const [from, to, profile] = process.argv.slice(2);
const read = (file) => readFileSync(`${from}/${file}`);
// Zopfli takes seconds to write a gzip stream that is about 4% smaller than zlib's.
const gzipForPage = (wasm) => (profile === 'release' ? zopfli.gzipAsync(wasm, { numiterations: 2 }) : gzipSync(wasm));
const forPage = Buffer.from(await gzipForPage(read('page.wasm')));

// The glue keeps its instance in a variable of its own. Inside a function, each call gets a new one.
const glue = `export const gzippedEngine = '${gzipSync(read('engine_bg.wasm'), { level: 9 }).toString('base64')}';
export const gzippedPageEngine = '${forPage.toString('base64')}';
export function createGlue() {
${read('engine.js')}
return wasm_bindgen;
}
`;

const types = `import type * as Glue from './exports';
/** In base64 */
export const gzippedEngine: string;
/** The same, without what only the JS API and the command line use. */
export const gzippedPageEngine: string;
export function createGlue(): typeof Glue.default & Omit<typeof Glue, 'default'>;
`;

mkdirSync(to, { recursive: true });
writeFileSync(`${to}/glue.js`, glue);
writeFileSync(`${to}/glue.d.ts`, types);
copyFileSync(`${from}/module/engine.d.ts`, `${to}/exports.d.ts`);
