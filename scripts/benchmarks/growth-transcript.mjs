// What parts/growth.mjs does to the checking of transcripts. Jobs are as in growth-server.mjs.

import assert from 'node:assert/strict';
import { open } from './growth-journal.mjs';

/** A script returns `item` for each n, and the transcript expects the `lines` of each, in the opposite order. */
const reversed = (name, directive, item, lines) => [
  name,
  10,
  (size, { glue }) => {
    const script = `local t = {} for n = 1, ${size} do for _, v in ipairs({${item}}) do t[#t + 1] = v end end return t`;
    const expected = Array.from({ length: size }, (_, at) => lines(size - at)).flat();
    const numbered = expected.map((line, at) => `${String(at + 1).padStart(String(expected.length).length)}) ${line}`);
    const text = [directive, `ann> EVAL "${script}" 0`, ...numbered].join('\n');
    return () => assert.deepEqual(new glue.Check(text).onResplay().differences, []);
  },
];

export const TRANSCRIPT_SUBJECTS = {
  'members under @any-order': {
    open,
    size: 5000,
    jobs: [
      reversed('all different', '@any-order', 'n', (n) => [`(integer) ${n}`]),
      reversed('of two kinds', '@any-order', 'n % 2', (n) => [`(integer) ${n % 2}`]),
      reversed('pairs with a wildcard', '@any-order pairs', "n, 'v'", (n) => [`(integer) ${n}`, '[..]']),
    ],
  },
};
