// The manual's programs for `resplay race` give the verdicts that it states, in each language.

import assert from 'node:assert/strict';
import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { commandFor } from './programs.js';
import { EXAMPLES, PATIENT, raceIn } from './racing.js';
import { temporaryFolder } from './servers.js';

const STOCK = ['--setup', 'stock.redis', '--condition', 'never-oversold.lua'];
const QUEUE = ['--condition', 'queued-once.lua'];

/** The counts of the wrong ones are those of oversold-stock.redis and dedupe-race.redis, which are in Lua. */
const PROGRAMS = [
  [['buy'], STOCK, 1, '12 of 16'],
  [['buy', 'fixed'], STOCK, 0, '0 of 2'],
  [['enqueue'], QUEUE, 1, '12 of 16'],
  [['enqueue', 'fixed'], QUEUE, 0, '0 of 4'],
];

const capitalized = (word) => word[0].toUpperCase() + word.slice(1);

const COMMANDS = {
  Python: (t, words) => ['python3', `python/${words.join('_')}.py`],
  Node(t, words) {
    // Node looks for packages beside the program.
    const folder = temporaryFolder(t);
    symlinkSync(fileURLToPath(new URL('node_modules', import.meta.url)), join(folder, 'node_modules'));
    copyFileSync(join(EXAMPLES, `node/${words.join('-')}.mjs`), join(folder, 'main.mjs'));
    return [process.execPath, join(folder, 'main.mjs')];
  },
  Go: (t, words) => commandFor(join(EXAMPLES, `go/${words.join('_')}.go`)),
  Java: (t, words) => commandFor(join(EXAMPLES, `java/${words.map(capitalized).join('')}.java`)),
};

for (const [language, commandOf] of Object.entries(COMMANDS)) {
  for (const [words, options, expected, count] of PROGRAMS) {
    test(`${words.join(', ')} in ${language}: ${count}`, async (t) => {
      const command = await commandOf(t, words);
      const { status, text } = await raceIn(EXAMPLES, ...options, ...PATIENT, '--all', '--', ...command);
      assert.match(text, new RegExp(`^${count} schedules break the condition$`, 'm'));
      assert.equal(status, expected, text);
    });
  }
}

test('the lost update with three clients has the count of lost-update.redis', async () => {
  const options = ['--clients', '3', '--setup', 'counter.redis', '--condition', 'counter-is-3.lua', '--all'];
  const { status, text } = await raceIn(EXAMPLES, ...options, ...PATIENT, '--', 'python3', 'python/count.py');
  assert.match(text, /^84 of 90 schedules break the condition$/m);
  assert.equal(status, 1);
});
