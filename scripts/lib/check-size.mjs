// Fails unless dist/resplay.js is a release build that is small enough, and fit for any page.

import assert from 'node:assert/strict';
import { isAscii } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { gzippedKilobytes, inlinedWasm, wentThroughWasmOpt } from './sizes.mjs';

const FILE = 'dist/resplay.js';
const MOST_KILOBYTES = 1100;

const script = readFileSync(FILE);
const size = gzippedKilobytes(script);
console.log(`${FILE} is ${size.toFixed(1)} KB gzipped, of at most ${MOST_KILOBYTES}.`);
assert(wentThroughWasmOpt(inlinedWasm(FILE)), 'wasm-opt did not run');
assert(isAscii(script), `${FILE} has bytes outside ASCII`);
assert(size <= MOST_KILOBYTES, `${FILE} is too large`);
