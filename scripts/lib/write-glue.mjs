// Turns what the build made into a module that holds the wasm, and factories for wasm-bindgen's glue.
// Usage: node write-glue.mjs FROM TO

import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';

const [from, to] = process.argv.slice(2);
const read = (file) => readFileSync(`${from}/${file}`);
const gzip = (bytes) => gzipSync(bytes, { level: 9, memLevel: 9 });
const inBase64 = (name, bytes) => `export const ${name} = '${bytes.toString('base64')}';`;
// The glue keeps its instance in a variable of its own. Inside a function, each call gets a new one.
// A parameter takes the place of the global of that name.
const factory = (signature, file) => `export function ${signature} {\n${read(file)}\nreturn wasm_bindgen;\n}`;

const glue = `${inBase64('gzippedEngine', gzip(read('engine_bg.wasm')))}
${inBase64('packedEngine', read('engine.packed'))}
${inBase64('gzippedUnpacker', gzip(read('unpacker_bg.wasm')))}
${factory('createGlue(TextDecoder = globalThis.TextDecoder)', 'engine.js')}
${factory('createUnpacker()', 'unpacker.js')}
`;

const types = `import type * as Glue from './exports';
import type * as Unpacker from './unpacker';
/** In base64 */
export const gzippedEngine: string, packedEngine: string, gzippedUnpacker: string;
export function createGlue(decoder?: typeof TextDecoder): typeof Glue.default & Omit<typeof Glue, 'default'>;
export function createUnpacker(): typeof Unpacker.default & Omit<typeof Unpacker, 'default'>;
`;

mkdirSync(to, { recursive: true });
writeFileSync(`${to}/glue.js`, glue);
writeFileSync(`${to}/glue.d.ts`, types);
copyFileSync(`${from}/module/engine.d.ts`, `${to}/exports.d.ts`);
copyFileSync(`${from}/module/unpacker.d.ts`, `${to}/unpacker.d.ts`);
