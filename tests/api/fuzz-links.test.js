// Fuzzes the reader of share links: a few seeded cases, or as many as fit in FUZZ_SECONDS of CPU time.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { transformWithOxc } from 'vite';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const { code } = await transformWithOxc(read('www/session/saving/link.ts'), 'link.ts');
const { hashOf, isLink, readLink } = await import(`data:text/javascript,${encodeURIComponent(code)}`);

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);
const QUICK_CASES = 100;
const MOST_BYTES = 5000;
const SAMPLE = read('engine/lab/tests/lab/samples/version-1.redis');
const SPLICES = [
  '',
  '.',
  '#',
  '%',
  '%20',
  '%0D%0A',
  '=',
  '-',
  '_',
  '+',
  '0',
  '9',
  '9'.repeat(30),
  'A',
  '\n',
  '你',
  '\ud800',
];

/** A function that gives a whole number below its argument. */
function chance(seed) {
  let count = 0;
  return (limit) => createHash('sha1').update(`${seed} ${count++}`).digest().readUInt32LE() % limit;
}

function spoil(text, below) {
  // Half of the changes fall in the heading.
  const at = below(below(2) ? 12 : text.length + 1);
  return text.slice(0, at) + SPLICES[below(SPLICES.length)] + text.slice(at + below(3));
}

function forge(text, below) {
  const bytes = deflateSync(text.repeat(1 + below(20)), { level: below(10) });
  for (let count = below(3); count > 0; count--) bytes[below(bytes.length)] = below(256);
  const data = Buffer.concat([bytes, Buffer.alloc(below(2) * below(2000))]).toString('base64url');
  return `#v1.${data.length}.${data}`;
}

async function tryOne(seed) {
  const below = chance(seed);
  const text = SAMPLE.slice(below(SAMPLE.length));
  const hash = await hashOf(text);
  assert.deepEqual(await readLink(`${hash}).`, MOST_BYTES), { text });
  assert.deepEqual(await readLink(hash.slice(0, 3 + below(hash.length - 3)), MOST_BYTES), { fault: 'cutLink' });
  for (const bad of [spoil(hash, below), spoil(spoil(hash, below), below), forge(text, below)].filter(isLink)) {
    const result = await readLink(bad, MOST_BYTES);
    assert.ok(result.fault ?? result.text.length <= MOST_BYTES, bad);
  }
}

test('a link gives its text or a named fault, whatever was done to it', async () => {
  const first = SECONDS ? Date.now() : 0;
  const hasTime = () => Object.values(process.cpuUsage()).reduce((a, b) => a + b) < SECONDS * 1e6;
  let count = 0;
  for (; count < QUICK_CASES || hasTime(); count++) {
    await tryOne(first + count).catch((cause) => Promise.reject(new Error(`Seed ${first + count} failed`, { cause })));
  }
  // In libFuzzer's words, which scripts/fuzz reads.
  if (SECONDS) console.log(`stat::number_of_executed_units: ${count}`);
});
