// The default budget has room for what Redis ends in a fraction of a second. `scripts/bench scripts` times the same scripts.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ORDINARY_SCRIPTS } from './ordinary-scripts.js';
import { started } from './started.js';

/** The script's reply, and what another client hears who sends PING right after it. */
async function runBeside(t, source) {
  const { ann, bob } = await started(t);
  const [[reply], [heard]] = await Promise.all([ann.batch([['EVAL', source, 0]]), bob.batch([['PING']])]);
  return [String(reply), heard.message ?? heard];
}

for (const { name, source, reply } of ORDINARY_SCRIPTS) {
  test(`${name} gives Redis's reply, and the server is not BUSY`, async (t) => {
    assert.deepEqual(await runBeside(t, source), [reply, 'PONG']);
  });
}

test('a script that works for longer than the default limit does make it BUSY', async (t) => {
  const [, heard] = await runBeside(t, "local s = string.rep('x', 1e6) while os.clock() < 5.1 do local _ = s .. 1 end");
  assert.match(heard, /^BUSY/);
});
