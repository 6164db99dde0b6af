// Measures the built JS API. Each speed is the median of several rounds, after one round to warm up.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { start } from '../../../dist/index.mjs';
import { createGlue } from '../../../www/engine/generated/glue.js';
import { gzippedKilobytes, inlinedWasm } from '../../lib/sizes.mjs';
import { median } from '../median.mjs';

const ROUNDS = 5;
const ROUND_MILLIS = 200;
const BATCH = 100;
const RATE_LIMITER = `local count = redis.call('INCR', KEYS[1])
  if count == 1 then redis.call('PEXPIRE', KEYS[1], ARGV[2]) end
  return count <= tonumber(ARGV[1]) and 1 or 0`;

/** How many times a second `action` can be awaited. */
async function perSecond(action) {
  const rates = [];
  while (rates.length <= ROUNDS) {
    const began = performance.now();
    let count = 0;
    for (; performance.now() - began < ROUND_MILLIS; count++) await action();
    rates.push((1000 * count) / (performance.now() - began));
  }
  return median(rates.slice(1));
}

const server = await start();
const client = server.connect();
let heard = 0;
for (const name of ['ann', 'bob', 'cat']) {
  await server
    .connect(name)
    .on('message', () => heard++)
    .call('SUBSCRIBE', 'news');
}
const sha = await client.call('SCRIPT', 'LOAD', RATE_LIMITER);

// The commands of one operation, and the reply to the last of them.
const workloads = {
  SET: [[['SET', 'key', 'a short value']], 'OK'],
  GET: [[['GET', 'key']], 'a short value'],
  'MULTI, SET, GET, EXEC': [
    [['MULTI'], ['SET', 'k', 'v'], ['GET', 'k'], ['EXEC']],
    ['OK', 'v'],
  ],
  'PUBLISH to three': [[['PUBLISH', 'news', 'hello']], 3],
  'EVALSHA of a rate limiter': [[['EVALSHA', sha, 1, 'limit', 1e12, 60_000]], 1],
};

const speeds = {};
for (const [name, [commands, expected]] of Object.entries(workloads)) {
  const batch = Array(BATCH).fill(commands).flat();
  assert.deepEqual((await client.batch(batch)).at(-1), expected);
  const single = await perSecond(async () => {
    for (const command of batch) await client.call(...command);
  });
  const batched = await perSecond(() => client.batch(batch));
  speeds[name] = {
    'one call at a time': Math.round(BATCH * single),
    [`in batches of ${BATCH}`]: Math.round(BATCH * batched),
  };
}
assert(heard > 0);

// In a script, os.clock counts instructions, at the budget's rate.
const glue = createGlue();
await glue({ module_or_path: inlinedWasm('dist/index.mjs') });
const loop = 'local began, n = os.clock(), 0 for i = 1, 1e6 do n = n + i % 7 end return (os.clock() - began) * 1e6';
const instructions = ((await client.call('EVAL', loop, 0)) / 1000) * glue.instructionsPerMillisecond();
const luaSpeed = (instructions * (await perSecond(() => client.call('EVAL', loop, 0)))) / 1000;
server.close();

const files = ['resplay.js', 'index.mjs', 'cli.mjs'].map((file) => [file, readFileSync(`dist/${file}`)]);
const sizes = [['the wasm alone', inlinedWasm('dist/index.mjs')], ...files];

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`);
console.log(`\nOperations a second. Medians of ${ROUNDS} rounds of ${ROUND_MILLIS} ms, after one round to warm up.`);
console.table(speeds);
console.log(`A Lua loop, with the pauses between slices: ${Math.round(luaSpeed)} instructions a millisecond\n`);
console.table(
  Object.fromEntries(sizes.map(([name, bytes]) => [name, { 'KB gzipped': Math.round(gzippedKilobytes(bytes)) }])),
);
