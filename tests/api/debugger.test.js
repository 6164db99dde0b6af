// The debugger's moves as they cross from JavaScript into the built wasm.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openLab } from './lab-limit-cases.js';

const SCRIPT = String.raw`EVAL "local a = 1\nlocal b = 2\nlocal c = 3\nreturn a + b + c" 0`;

test('the debugger refuses an unknown move, stays where it is, and then takes each known one', async () => {
  const { lab } = await openLab();
  const run = lab.debug(undefined, SCRIPT, '', '');
  function lineAfter(move) {
    if (move) run.make(move);
    while (run.run(100_000));
    return run.view(0, []).stack[0]?.line;
  }
  assert.equal(lineAfter('into'), 1);
  assert.throws(() => run.make('onward'), /unknown variant `onward`/);
  assert.equal(lineAfter(), 1);
  assert.deepEqual(['over', 'back', 'continue', 'back', 'out'].map(lineAfter), [2, 1, undefined, 4, undefined]);
});
