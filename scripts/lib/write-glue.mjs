// Turns what wasm-bindgen wrote into a module that holds the wasm, and a factory for its glue.
// Usage: node write-glue.mjs FROM TO

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

const [from, to] = process.argv.slice(2);
const wasm = gzipSync(readFileSync(`${from}/engine_bg.wasm`), { level: 9, memLevel: 9 });

// The glue keeps its instance in a variable of its own. Inside a function, each call gets a new one.
const glue = `export const gzippedWasmBase64 = '${wasm.toString('base64')}';
export function createGlue() {
${readFileSync(`${from}/engine.js`, 'utf8')}
return wasm_bindgen;
}
`;

const types = `import type * as Glue from './exports';
export const gzippedWasmBase64: string;
export function createGlue(): typeof Glue.default & Omit<typeof Glue, 'default'>;
`;

mkdirSync(to, { recursive: true });
writeFileSync(`${to}/glue.js`, glue);
writeFileSync(`${to}/glue.d.ts`, types);
copyFileSync(`${from}/module/engine.d.ts`, `${to}/exports.d.ts`);
