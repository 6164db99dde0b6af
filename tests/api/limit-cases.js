// Inputs at the edges of docs/limits.md. limits.test.js checks them, and scripts/lib/bench-limits.mjs times them.

import assert from 'node:assert/strict';
import { ReplyError, start } from '../../dist/index.mjs';

const MEGABYTE = 2 ** 20;
const STRING_BYTES = 64 * MEGABYTE;
const SCRIPT_BYTES = 4 * MEGABYTE;

const NO_MEMORY = /not enough memory/;
const LONG_STRING = /^ERR string exceeds Resplay's limit of 64 MB$/;

const script = (source, ...args) => ['EVAL', source, 0, ...args];
const zeros = (key, length) => ['SETRANGE', key, length - 1, '\0'];
const CYCLE = 'local t = {} t[1] = t';

/** A case has the `reply` or the `error` that its command gives, after the commands in `given`. */
export const CASES = {
  'a script that doubles a string': { command: script("local s = 'x' while true do s = s .. s end"), error: NO_MEMORY },
  'a script that fills a table with numbers': {
    command: script('local t = {} for i = 1, math.huge do t[i] = i end'),
    error: NO_MEMORY,
  },
  'a script that fills a table with tables': {
    command: script('local t = {} for i = 1, math.huge do t[i] = {} end'),
    error: NO_MEMORY,
  },
  'a script that recurses without end': {
    command: script('local function f() return 1 + f() end return f()'),
    error: /stack overflow/,
  },
  "string.rep('x', 1e10)": { command: script("return string.rep('x', 1e10)"), error: NO_MEMORY },
  '50,000 nested brackets': {
    command: script(`return ${'('.repeat(50_000)}1${')'.repeat(50_000)}`),
    error: /chunk has too many syntax levels/,
  },
  'a sum of 100,000 terms': { command: script(`local n = 1 return n${'+n'.repeat(99_999)}`), reply: 100_000 },
  'JSON nested 200,000 deep': {
    command: script('return cjson.decode(ARGV[1])', '['.repeat(200_000) + ']'.repeat(200_000)),
    error: /Found too many nested data structures/,
  },
  'a cyclic table as JSON': { command: script(`${CYCLE} return cjson.encode(t)`), error: /excessive nesting/ },
  'a cyclic table as MessagePack': { command: script(`${CYCLE} return #cmsgpack.pack(t)`), reply: 17 },
  'a cyclic table as the result': { command: script(`${CYCLE} return t`), error: /reached lua stack limit/ },
  'a script of 4 MB': { command: script('return 1 --'.padEnd(SCRIPT_BYTES)), reply: 1 },
  'a script of 4 MB and a byte': {
    command: script('return 1 --'.padEnd(SCRIPT_BYTES + 1)),
    error: /^ERR the script exceeds Resplay's limit of 4 MB$/,
  },
  'a Lua string of 128 MB': { command: script("return #string.rep('x', 2^27)"), reply: 128 * MEGABYTE },

  'SETRANGE k 4000000000 x': { command: ['SETRANGE', 'k', 4e9, 'x'], error: /exceeds maximum allowed size/ },
  'SETRANGE up to 64 MB': { command: zeros('k', STRING_BYTES), reply: STRING_BYTES },
  'SETRANGE a byte further': { command: zeros('k', STRING_BYTES + 1), error: LONG_STRING },
  'APPEND to 64 MB': { given: [zeros('k', STRING_BYTES)], command: ['APPEND', 'k', 'x'], error: LONG_STRING },
  'SETBIT at the last bit of 64 MB': { command: ['SETBIT', 'k', 8 * STRING_BYTES - 1, 1], reply: 0 },
  "SETBIT at Redis's largest offset": { command: ['SETBIT', 'k', 2 ** 32 - 1, 1], error: LONG_STRING },
  'SETBIT past it': { command: ['SETBIT', 'k', 2 ** 32, 1], error: /bit offset is not an integer or out of range/ },
  'an argument of 64 MB': { command: ['SET', 'k', new Uint8Array(STRING_BYTES)], reply: 'OK' },
  'an argument of 64 MB and a byte': {
    command: ['SET', 'k', new Uint8Array(STRING_BYTES + 1)],
    error: /^ERR Protocol error: invalid bulk length$/,
  },
  'a reply of 320 MB': {
    given: [zeros('k', STRING_BYTES)],
    command: ['MGET', ...Array(5).fill('k')],
    error: /^ERR the reply exceeds Resplay's limit of 256 MB$/,
  },
  'a write past 512 MB of data': {
    given: [...'abcdefgh'].map((key) => zeros(key, STRING_BYTES)),
    command: ['SET', 'k', 'v'],
    error: /^OOM /,
  },
  'SRANDMEMBER k -9999999999': {
    given: [['SADD', 'k', 'a', 'b']],
    command: ['SRANDMEMBER', 'k', -9_999_999_999],
    error: /^ERR the count exceeds Resplay's limit of 4000000$/,
  },
  'LCS of two strings of 16 MB': {
    given: [zeros('a', 16 * MEGABYTE), zeros('b', 16 * MEGABYTE)],
    command: ['LCS', 'a', 'b'],
    error: /transient memory for LCS exceeds proto-max-bulk-len/,
  },
  'the same, with proto-max-bulk-len lifted': {
    given: [['CONFIG', 'SET', 'proto-max-bulk-len', 2n ** 62n], zeros('a', 16 * MEGABYTE), zeros('b', 16 * MEGABYTE)],
    command: ['LCS', 'a', 'b'],
    error: /^ERR transient memory for LCS exceeds Resplay's limit of 64 MB$/,
  },
  'KEYS *a*a*a…*b': {
    given: [['SET', 'a'.repeat(10_000), 'v']],
    command: ['KEYS', `${'*a'.repeat(500)}*b`],
    reply: [],
  },
};

/** Runs a case on a server of its own, and throws if it goes wrong. Returns the milliseconds that its command took. */
export async function tryCase({ given = [], command, reply, error }) {
  const server = await start();
  try {
    const [ann, bob] = [server.connect('ann'), server.connect('bob')];
    await bob.call('SET', 'kept', 'safe');
    for (const step of given) await ann.call(...step);
    const describeData = () => bob.batch([['DBSIZE'], ['MEMORY', 'USAGE', 'k']]);
    const before = await describeData();

    const began = performance.now();
    const [answer] = await ann.batch([command]);
    const millis = performance.now() - began;

    if (error) {
      // As in Redis, a result that nests too deeply has its error at the bottom.
      let innermost = answer;
      while (Array.isArray(innermost)) innermost = innermost[0];
      assert.ok(innermost instanceof ReplyError, 'the command was not refused');
      assert.match(innermost.message, error);
      assert.deepEqual(await describeData(), before);
    } else {
      assert.deepEqual(answer, reply);
    }
    assert.equal(await bob.call('GET', 'kept'), 'safe');
    assert.equal(await bob.call('EVAL', "return redis.call('GET', KEYS[1])", 1, 'kept'), 'safe');
    return millis;
  } finally {
    server.close();
  }
}
