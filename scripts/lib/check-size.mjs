// Fails unless dist/resplay.js is a release build that has not grown, and fit for any page.

import assert from 'node:assert/strict';
import { isAscii } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { gzippedKilobytes, inlinedWasm, wentThroughWasmOpt } from './sizes.mjs';

const FILE = 'dist/resplay.js';
const GOAL_KILOBYTES = 1100;
/** The goal is missed: docs/speed.md says what meeting it would cost. This keeps the miss from growing. */
const MOST_KILOBYTES = 1245;

const script = readFileSync(FILE);
const size = gzippedKilobytes(script);
console.log(
  `${FILE} is ${size.toFixed(1)} KB gzipped. The goal is ${GOAL_KILOBYTES}, and past ${MOST_KILOBYTES} this fails.`,
);
assert(wentThroughWasmOpt(inlinedWasm(FILE)), 'wasm-opt did not run');
assert(isAscii(script), `${FILE} has bytes outside ASCII`);
assert(size <= MOST_KILOBYTES, `${FILE} is too large`);
