// Times `resplay race` on the lost update with three Python clients, by turns with frontrun on the same program.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { EXAMPLES, raceIn } from '../../../tests/clients/racing.js';
import { HOST, output, servers } from '../../../tests/clients/servers.js';
import { median } from '../median.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const PROGRAM = join(EXAMPLES, 'python/count.py');
const DRIVER = fileURLToPath(new URL('../../peers/frontrun_race.py', import.meta.url));
const RACE = ['--clients', '3', '--setup', 'counter.redis', '--condition', 'counter-is-3.lua'];

const ours =
  (expected, ...options) =>
  async () =>
    assert.match((await raceIn(EXAMPLES, ...RACE, ...options, '--', 'python3', PROGRAM)).text, expected);

const frontrun = (execution) => async (port) => {
  const env = { REDIS_URL: `redis://${HOST}:${port}` };
  assert.match(await output('frontrun', ['python3', DRIVER, PROGRAM, execution], { env }), /^broken$/m);
};

const FIRST = 'the first bad schedule';
const WORK = {
  [FIRST]: { run: ours(/It breaks the condition/), goal: 3 },
  '84 of 90': { run: ours(/^84 of 90 /m, '--all'), goal: 15 },
  "frontrun's first, in threads": { run: frontrun('thread') },
  "frontrun's first, in processes": { run: frontrun('process') },
};

const cleanUps = [];
const times = Object.fromEntries(Object.keys(WORK).map((name) => [name, []]));
try {
  const port = await servers.redis({ after: (cleanUp) => cleanUps.push(cleanUp) });
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, { run }] of Object.entries(WORK)) {
      const start = performance.now();
      await run(port);
      if (round > 0) times[name].push((performance.now() - start) / 1000);
    }
  }
} finally {
  for (const cleanUp of cleanUps.reverse()) cleanUp();
}

const rounded = (number) => Number(number.toFixed(2));
const rows = Object.entries(WORK).map(([name, { goal }]) => {
  const seconds = median(times[name]);
  const comparison = goal ? { goal, met: seconds <= goal } : { 'times ours': rounded(seconds / median(times[FIRST])) };
  return [name, { seconds: rounded(seconds), ...comparison }];
});
console.log(
  `Seconds on the clock from a command's start to its exit. Medians of ${ROUNDS} rounds, after one to warm up.`,
);
console.log("The start of frontrun's Redis is not counted.");
console.table(Object.fromEntries(rows));
