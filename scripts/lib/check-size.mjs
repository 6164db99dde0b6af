// Fails unless dist/resplay.js is a release build that has not grown past its ceiling, and is fit for any page.

import assert from 'node:assert/strict';
import { isAscii } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { gzippedKilobytes, inlinedWasm, wentThroughWasmOpt } from './sizes.mjs';

const FILE = 'dist/resplay.js';
const GOAL_KILOBYTES = 600;
/** The build is over the goal, and docs/speed.md says why. Lower this as it shrinks. */
const MOST_KILOBYTES = 1020;

const script = readFileSync(FILE);
const size = gzippedKilobytes(script);
console.log(`${FILE} is ${size.toFixed(1)} KB gzipped. The goal is ${GOAL_KILOBYTES}, the ceiling ${MOST_KILOBYTES}.`);
assert(wentThroughWasmOpt(inlinedWasm(FILE)), 'wasm-opt did not run');
assert(isAscii(script), `${FILE} has bytes outside ASCII`);
assert(size <= MOST_KILOBYTES, `${FILE} is too large`);
