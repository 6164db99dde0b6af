// Runs ordinary scripts on real Redis and on `resplay serve`, by turns. ONLY=sort runs those with that text in their names.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { ORDINARY_SCRIPTS } from '../../../tests/api/ordinary-scripts.js';
import { resp, Wire } from '../../../tests/api/sockets.js';
import { servers } from '../../../tests/clients/servers.js';
import { median } from '../median.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const DEFAULT_LIMIT_MILLIS = 5000;
/** No script that Redis ends within this time may use up the budget. */
const SHORT_MILLIS = 250;
/** These may take at most so many times as long as in Redis. */
const GOAL = 8;
const WITH_GOAL = ['fibonacci', 'sort-with-comparator', 'hash-of-bytes', 'string-appending', 'many-sets'];

const cleanUps = [];
const owner = { after: (cleanUp) => cleanUps.push(cleanUp) };

/** The milliseconds on the clock, and those that the server itself reports, which in Resplay are the budget's. */
async function run(wire, { name, source, reply }) {
  await wire.ask('FLUSHALL');
  await wire.ask('CONFIG', 'RESETSTAT');
  const began = performance.now();
  wire.socket.write(resp('EVAL', source, 0));
  await once(wire.socket, 'data');
  const millis = performance.now() - began;
  assert.equal((await wire.read()).replace(/^(:|\$\d+\r\n)/, ''), `${reply}\r\n`, name);
  const [, micros] = /cmdstat_eval:calls=1,usec=(\d+)/.exec(await wire.ask('INFO', 'commandstats'));
  return { millis, reportedMillis: micros / 1000 };
}

const percent = (share) => Math.round(100 * share);

try {
  const [redis, resplay] = [
    await Wire.open(owner, await servers.redis(owner)),
    await Wire.open(owner, await servers.resplay(owner)),
  ];
  const rows = {};
  for (const script of ORDINARY_SCRIPTS.filter(({ name }) => name.includes(process.env.ONLY ?? ''))) {
    const [theirs, ours] = [[], []];
    while (ours.length < ROUNDS) {
      theirs.push(await run(redis, script));
      ours.push(await run(resplay, script));
    }
    const [redisMillis, ourMillis] = [theirs, ours].map((runs) => median(runs.map(({ millis }) => millis)));
    const [ratio, share] = [ourMillis / redisMillis, ours[0].reportedMillis / DEFAULT_LIMIT_MILLIS];
    rows[script.name] = {
      'Redis ms': Math.round(redisMillis),
      'serve ms': Math.round(ourMillis),
      'times as long': Number(ratio.toFixed(1)),
      '% of budget': percent(share),
      [`% if Redis took ${SHORT_MILLIS} ms`]: percent((share * SHORT_MILLIS) / redisMillis),
      ...(WITH_GOAL.includes(script.name) && { [`at most ${GOAL} times`]: ratio <= GOAL }),
    };
  }
  console.table(rows);
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
