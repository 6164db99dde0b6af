// Inputs at the edges of docs/limits.md. limits.test.js checks them, and `scripts/bench limits` times them.

import assert from 'node:assert/strict';
import { start } from '../../dist/index.mjs';

const MEGABYTE = 2 ** 20;
const STRING_BYTES = 64 * MEGABYTE;
const SCRIPT_BYTES = 4 * MEGABYTE;

const NO_MEMORY = /not enough memory/;
const FULL_TABLE = /table overflow \(the limit is 2097152 items in a list, or 1048576 other keys\)/;
const LONG_STRING = /^ERR string exceeds Resplay's limit of 64 MB$/;

export const NO_ROOM_FOR_DATA = /^OOM no more room for keys and values: Resplay's limit is 512 MB/;

export const script = (source, ...args) => ['EVAL', source, 0, ...args];
export const zeros = (key, length) => ['SETRANGE', key, length - 1, '\0'];
export const times = (count, word) => Array(count).fill(word);
const CYCLE = 'local t = {} t[1] = t';
const fill = (count, call) => script(`for n = 1, ${count} do redis.call(${call}) end`);
const hasLength = (length) => (reply) => reply.length === length;
const TOO_MANY_STEPS = /^ERR matching the pattern exceeds Resplay's limit of 200000000 steps$/;
const SLOW_PATTERN = `*${'a'.repeat(20_000)}b*`;
const LONG_NAME = 'a'.repeat(1_000_000);

/** Two cases: one at the most that works, and one that is `step` past it. */
export function edge(name, most, make, { reply, error, step = 1, ...others }) {
  const at = (count, outcome) => [
    name.replace('#', count.toLocaleString('en')),
    { make: () => make(count), ...outcome, ...others },
  ];
  return Object.fromEntries([at(most, { reply }), at(most + step, { error })]);
}

/**
 * A case has the `reply` or the `error` that its command gives, after the commands in `given`. A large command has
 * `make` in its place, and a large reply a function that checks it.
 */
export const CASES = {
  'a script that doubles a string': { command: script("local s = 'x' while true do s = s .. s end"), error: NO_MEMORY },
  'a script that fills a table with numbers': {
    command: script('local t = {} for i = 1, math.huge do t[i] = i end'),
    error: FULL_TABLE,
  },
  'a script that appends to a table': {
    command: script('local t = {} while true do t[#t + 1] = 1 end'),
    error: FULL_TABLE,
  },
  'a script that fills a table with names': {
    command: script("local t = {} for i = 1, math.huge do t['k' .. i] = i end"),
    error: FULL_TABLE,
  },
  'a script that fills a table with strings': {
    command: script("local t = {} for i = 1, math.huge do t[i] = 'k' .. i end"),
    error: FULL_TABLE,
  },
  'a table of 1,048,576 names': {
    command: script("local t = {} for i = 1, 2^20 do t['k' .. i] = i end return t.k1048576"),
    reply: 2 ** 20,
  },
  'a table of 2,097,152 numbers': {
    command: script('local t = {} for i = 1, 2^21 do t[i] = i end return #t'),
    reply: 2 ** 21,
  },
  'a script that fills a table with tables': {
    command: script('local t = {} for i = 1, math.huge do t[i] = {} end'),
    error: FULL_TABLE,
  },
  'a script that chains tables': { command: script('local t while true do t = { t } end'), error: NO_MEMORY },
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
  ...edge('# nested brackets', 190, (count) => script(`return ${'('.repeat(count)}1${')'.repeat(count)}`), {
    reply: 1,
    error: /too many syntax levels/,
    step: 10,
  }),
  ...edge(
    'calls # deep',
    16_000,
    (depth) => script(`local function f(n) return n > 0 and 1 + f(n - 1) or 0 end return f(${depth})`),
    { reply: 16_000, error: /stack overflow/, step: 1000 },
  ),
  ...edge(
    'pcall # deep',
    190,
    (depth) =>
      script(`local function f(n) return n > 0 and select(2, assert(pcall(f, n - 1))) or 1 end return f(${depth})`),
    { reply: 1, error: /C stack overflow/, step: 20 },
  ),
  ...edge('a result # deep', 7900, (depth) => script(`local t = 1 for i = 1, ${depth} do t = {t} end return t`), {
    reply: (reply) => innermost(reply) === 1,
    error: /reached lua stack limit/,
    step: 100,
  }),
  ...edge(
    'JSON # deep, with the setting lifted',
    7900,
    (depth) =>
      script('cjson.decode_max_depth(1e6) return #cjson.decode(ARGV[1])', '['.repeat(depth) + ']'.repeat(depth)),
    { reply: 1, error: /too many nested data structures/, step: 200 },
  ),
  ...edge(
    'MessagePack # deep',
    3999,
    (depth) => script(`return #cmsgpack.unpack(string.rep('\\145', ${depth}) .. '\\1')`),
    { reply: 1, error: /stack overflow/ },
  ),
  ...edge(
    'a result of # elements',
    4_000_000,
    (count) =>
      script(
        `local row, t = {string.byte(string.rep('x', 1999), 1, -1)}, {} for i = 1, 1999 do t[i] = row end for i = 3998001, ${count} do t[#t + 1] = 1 end return t`,
      ),
    { reply: hasLength(3999), error: /result exceeds Resplay's limit/ },
  ),
  ...edge(
    'loadstring of # MB',
    32,
    (count) => script(`return assert(loadstring(string.rep(' ', ${count} * 2^20 - 8) .. 'return 1'))()`),
    { reply: 1, error: /chunk has more than 33554432 bytes/ },
  ),
  ...edge('a chunk of # terms', 990_000, (count) => script(`local n = 1 return n${'+n'.repeat(count - 1)}`), {
    reply: 990_000,
    error: /more than 1000000 instructions/,
    step: 20_000,
  }),
  ...edge(
    '# Lua strings of 1 MB',
    250,
    (count) =>
      script(
        `local s, t = string.rep('x', 2^20), {} for i = 1, ${count} do t[i] = s .. i end for i = 1, 5e6 do end return #t`,
      ),
    { reply: 250, error: NO_MEMORY, step: 10 },
  ),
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
  ...Object.fromEntries(
    [
      ["'RPUSH', 'k'", ['RPOP', 'k', 5]],
      ["'SADD', 'k'", ['SPOP', 'k', 5]],
      ["'ZADD', 'k', n", ['ZMPOP', 1, 'k', 'MAX', 'COUNT', 5]],
      ["'HSET', 'k', n", ['HGETDEL', 'k', 'FIELDS', 5, 1, 2, 3, 4, 5]],
    ].map(([add, command]) => [
      `${command[0]} of 260 MB, which takes nothing`,
      {
        given: [fill(5, `${add}, string.rep(n, 52 * 2^20)`)],
        command,
        error: /^ERR the reply exceeds/,
      },
    ]),
  ),
  'a write past 512 MB of data': {
    given: [...'abcdefgh'].map((key) => zeros(key, STRING_BYTES)),
    command: ['SET', 'k', 'v'],
    error: NO_ROOM_FOR_DATA,
  },
  'a reply of 255 MB': {
    given: [zeros('k', 51 * MEGABYTE)],
    command: ['MGET', ...times(5, 'k')],
    reply: (values) => values.length === 5 && values.every(hasLength(51 * MEGABYTE)),
  },
  'a write at 511 MB of data': {
    given: [...'abcdefgh'].map((key) => zeros(key, STRING_BYTES - MEGABYTE / 8)),
    command: ['SET', 'k', 'v'],
    reply: 'OK',
  },
  ...edge('a request of # MB', 255, (count) => ['EXISTS', ...times(count, new Uint8Array(MEGABYTE))], {
    reply: 0,
    error: /the input exceeds Resplay's limit of 256 MB$/,
    step: 2,
  }),
  ...edge('a command of # words', 4_000_000, (count) => ['EXISTS'].concat(times(count - 1, 'k')), {
    reply: 0,
    error: /^ERR Protocol error: invalid multibulk length$/,
  }),
  ...edge('CONFIG GET of # patterns', 5000, (count) => ['CONFIG', 'GET', ...times(count, 'maxclient?')], {
    reply: ['maxclients', '10000'],
    error: /^ERR the arguments exceed Resplay's limit of 5000$/,
  }),
  ...edge(
    'tracking # prefixes',
    1000,
    (count) => ['CLIENT', 'TRACKING', 'ON', 'BCAST', ...times(count).flatMap((_, at) => ['PREFIX', `${at}:`])],
    { reply: 'OK', error: /^ERR a client can track 1000 prefixes/ },
  ),
  ...edge('BITOP over # MB', 256, (count) => ['BITOP', 'XOR', 'out', ...times(count, 'k')], {
    given: [zeros('k', MEGABYTE)],
    reply: MEGABYTE,
    error: /^ERR the values to go through exceed/,
  }),
  ...edge(
    'SORT with # GETs of 1,000 elements',
    4000,
    (count) => ['SORT', 'k', ...times(count, ['GET', '#']).flat(), 'STORE', 'out'],
    { given: [['RPUSH', 'k', ...times(1000, 1)]], reply: 4_000_000, error: /limit of 4000000/ },
  ),
  ...edge(
    'ZUNIONSTORE of # times 200,000 members',
    100,
    (count) => ['ZUNIONSTORE', 'out', count, ...times(count, 'k')],
    {
      given: [fill(200_000, "'ZADD', 'k', n, n")],
      reply: 200_000,
      error: /^ERR the inputs exceed Resplay's limit/,
    },
  ),
  'ZUNIONSTORE of a million members': {
    given: [fill(1_000_000, "'SADD', 'k', n")],
    command: ['ZUNIONSTORE', 'out', 1, 'k'],
    reply: 1_000_000,
  },
  ...edge('SRANDMEMBER k -#', 4_000_000, (count) => ['SRANDMEMBER', 'k', -count], {
    given: [['SADD', 'k', 'a', 'b']],
    reply: hasLength(4_000_000),
    error: /^ERR the count exceeds/,
  }),
  'a script that names consumers of 4 MB without end': {
    given: [['XGROUP', 'CREATE', 'log', 'g', 0, 'MKSTREAM']],
    command: script(
      "for n = 1, 1e9 do redis.call('XGROUP', 'CREATECONSUMER', 'log', 'g', n .. ARGV[1]) end",
      new Uint8Array(4 * MEGABYTE),
    ),
    error: NO_ROOM_FOR_DATA,
    keepsWrites: true,
  },
  'SRANDMEMBER k -9999999999': {
    given: [['SADD', 'k', 'a', 'b']],
    command: ['SRANDMEMBER', 'k', -9_999_999_999],
    error: /^ERR the count exceeds Resplay's limit of 4000000$/,
  },
  'LCS of two strings of 11,500 bytes': {
    given: [zeros('a', 11_500), zeros('b', 11_500)],
    command: ['LCS', 'a', 'b', 'LEN'],
    reply: 11_500,
  },
  'LCS of two strings of 23,000 bytes, with proto-max-bulk-len lifted': {
    given: [['CONFIG', 'SET', 'proto-max-bulk-len', 2n ** 62n], zeros('a', 23_000), zeros('b', 23_000)],
    command: ['LCS', 'a', 'b', 'LEN'],
    reply: 23_000,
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
  'KEYS with a pattern of 20 KB, on a name of 29 KB': {
    given: [['SET', 'a'.repeat(29_000), 'v']],
    command: ['KEYS', SLOW_PATTERN],
    reply: [],
  },
  'the same, on a name of 1 MB': {
    given: [['SET', LONG_NAME, 'v']],
    command: ['KEYS', SLOW_PATTERN],
    error: TOO_MANY_STEPS,
  },
  'SSCAN with a class of 1 MB, on a member of 1 MB': {
    given: [['SADD', 'k', LONG_NAME]],
    command: ['SSCAN', 'k', 0, 'MATCH', `*[${'b'.repeat(MEGABYTE)}]`],
    error: TOO_MANY_STEPS,
  },
  'PUBLISH on a channel of 1 MB, to a pattern of 20 KB': {
    given: [
      ['HELLO', 3],
      ['PSUBSCRIBE', SLOW_PATTERN],
    ],
    command: ['PUBLISH', LONG_NAME, 'hello'],
    error: TOO_MANY_STEPS,
  },
  'MSET of 100 keys of 29 KB, notified to a pattern of 20 KB': {
    given: [
      ['HELLO', 3],
      ['PSUBSCRIBE', SLOW_PATTERN],
      ['CONFIG', 'SET', 'notify-keyspace-events', 'KA'],
    ],
    command: ['MSET', ...times(100, ['a'.repeat(29_000), 'v']).flat()],
    reply: 'OK',
  },
};

/** As in Redis, a result that nests too deeply has its error at the bottom. */
function innermost(reply) {
  while (Array.isArray(reply)) reply = reply[0];
  return reply;
}

/** What `action` gives, and its milliseconds on the clock and of CPU time. */
export async function timed(action) {
  const [began, usage] = [performance.now(), process.cpuUsage()];
  const result = await action();
  const { user, system } = process.cpuUsage(usage);
  return [result, { clock: performance.now() - began, cpu: (user + system) / 1000 }];
}

/** Runs a case on a server of its own, and throws if it goes wrong. Returns the milliseconds that its command took. */
export async function tryCase({ given = [], make, command = make(), reply, error, keepsWrites }) {
  const server = await start();
  try {
    const [ann, bob] = [server.connect('ann'), server.connect('bob')];
    await bob.call('SET', 'kept', 'safe');
    for (const step of given) await ann.call(...step);
    const describeData = () => bob.batch([['DBSIZE'], ['MEMORY', 'USAGE', 'k']]);
    const before = await describeData();

    const isFunction = typeof command === 'function';
    const [answer, millis] = await timed(async () => (isFunction ? command(server) : (await ann.batch([command]))[0]));

    if (error) {
      const refusal = isFunction ? answer : innermost(answer)?.message;
      assert.ok(refusal, 'the command was not refused');
      assert.match(refusal, error);
      if (!keepsWrites) assert.deepEqual(await describeData(), before);
    } else if (typeof reply === 'function') {
      assert.ok(reply(answer), String(innermost(answer)).slice(0, 200));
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
