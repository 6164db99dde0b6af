// Each way to make the server hold more and more, until it is refused. They are cases as in limit-cases.js.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { edge, NO_ROOM_FOR_DATA, script, times, zeros } from './limit-cases.js';

const MEGABYTE = 2 ** 20;

const NO_ROOM_FOR_NAMES = /^OOM no more room for clients' names, watches, .*: Resplay's limit is 128 MB$/;
const NO_SPARE_ROOM = /^OOM no more room for keys and values: Resplay's limit is 640 MB$/;
const NO_ROOM_AT_ALL = /^OOM no more room for the data, the disk, scripts and clients together: .* 1024 MB/;
const NO_ROOM_IN_LUA = /^OOM no more room for the compiled code and local variables of libraries: .* 128 MB$/;
const TOO_MANY_REPEATS = /^ERR the values to go through exceed/;

/** Each number gives another. */
const longName = (number, bytes = 16 * MEGABYTE) => Buffer.alloc(bytes, 'n').fill(`${number}:`, 0, 8);
const manyNames = (number) => Array.from({ length: 50_000 }, (_, at) => `${number}:${at}`);
const longScript = (number) => `return ${number} --`.padEnd(4 * MEGABYTE);
const library = (name, code) => ['FUNCTION', 'LOAD', `#!lua name=${name}\n${code}`];
const longLibrary = (n) => library(`l${n}`, `redis.register_function('f${n}', function() end) --`.padEnd(4e6));
const GROUP = [
  ['XADD', 'log', 1, 'a', 1],
  ['XGROUP', 'CREATE', 'log', 'g', 0],
];
/** Copies share their value, so this is quick. */
const NEARLY_FULL = [zeros('big', MEGABYTE), script("for n = 1, 500 do redis.call('COPY', 'big', n) end")];

const refusalOf = (replies) => replies.flat().find((reply) => reply instanceof Error)?.message;

/** Calls `ask` with 0, 1, 2… until one of the replies that it gives is an error. With no limit, 300 times 16 MB would trap. */
async function firstRefusal(ask) {
  for (let number = 0; number < 300; number++) {
    const refusal = refusalOf(await ask(number));
    if (refusal) return refusal;
  }
}

const byOneClient = (make) => (server) => {
  const client = server.connect();
  return firstRefusal((number) => client.batch([make(number)]));
};
const byManyClients = (make) => (server) => firstRefusal((number) => server.connect().batch([make(number)]));

/** A client that waits gives no reply, so another's shows that the server has seen its command. */
const byWaitingClients = (make) => (server) => {
  const [other, errors] = [server.connect(), []];
  return firstRefusal(async (number) => {
    server
      .connect()
      .call(...make(number))
      .catch((error) => errors.push(error));
    await other.call('PING');
    return errors;
  });
};

/** Runs a command with tracking on, and gives the number of keys in each invalidation. */
async function invalidations(server, options, command) {
  const [client, sizes] = [server.connect(), []];
  await client.batch([
    ['HELLO', 3],
    ['CLIENT', 'TRACKING', 'ON', ...options],
  ]);
  client.on('push', ([, keys]) => sizes.push(keys.length));
  await client.call(...command);
  await client.call('PING');
  return sizes;
}

const names = (command) => ({ command, error: NO_ROOM_FOR_NAMES });
const spareData = (given, make) => ({
  given: [...given, ...NEARLY_FULL],
  command: byOneClient(make),
  error: NO_SPARE_ROOM,
  keepsWrites: true,
});

/** A DUMP payload of a list of so many empty elements. */
function listPayload(count) {
  const digits = [0, 7, 14, 21].map((shift) => ((count >> shift) & 0x7f) | (shift < 21 ? 0x80 : 0));
  const contents = Buffer.concat([Buffer.from('RP\x01\x04list'), Buffer.from(digits), Buffer.alloc(count)]);
  return Buffer.concat([contents, createHash('sha1').update(contents).digest().subarray(0, 8)]);
}

const KEEPS_200_MB =
  "local s, t = string.rep('x', 2^20), {} for i = 1, 200 do t[i] = s .. i end for i = 1, 5e6 do end return #t";
const HOARDER = library(
  'hoarder',
  `local kept = {}
  local function hoard() kept[#kept + 1] = string.rep('x', 2^24) .. #kept end
  redis.register_function { function_name = 'hoard', callback = hoard, flags = { 'no-writes' } }`,
);

/** Fills database 1 afresh. `add` is Lua that adds a key named after `n`. */
async function fillData(client, add) {
  await client.batch([['SELECT', 1], ['FLUSHDB'], zeros('long', 51 * MEGABYTE)]);
  return firstRefusal((part) => client.batch([script(`for n = ${part}e5, ${part}e5 + 99999 do ${add} end`)]));
}

/** Fills the total, with a save that shares nothing, and all that stands outside it. Then asks for the most. */
const allAtOnce = (add) => async (server) => {
  const client = server.connect();
  await byOneClient(() => ['FCALL', 'hoard', 0])(server);
  await client.batch(times(8).map((_, n) => script(`return ${n}, '${'x'.repeat(4e6)}'`)));
  await client.call('SCRIPT', 'LOAD', longScript(0));
  const reader = server.connect();
  await reader.call('CLIENT', 'TRACKING', 'ON');
  await reader.call(...script("for n = 1, 9 do redis.call('GET', n .. ARGV[1]) end", longName(0)));
  assert.match(await fillData(client, add), NO_ROOM_FOR_DATA);
  await client.call('SAVE');
  assert.match(await fillData(client, add), NO_ROOM_AT_ALL);
  for (const command of [
    ['WATCH', 'k'],
    ['SCRIPT', 'LOAD', 'return 1'],
    ['ECHO', longName(0)],
  ]) {
    await assert.rejects(server.connect().call(...command), { message: NO_ROOM_AT_ALL });
  }
  const [greedy, values] = await client.batch([
    script("local s, t = string.rep('x', 2^20), {} for i = 1, 1e9 do t[i] = s .. i end"),
    ['MGET', ...times(5, 'long')],
  ]);
  return [greedy.message, values.length];
};

export const MEMORY_CASES = {
  'every limit at once': {
    given: [HOARDER],
    command: allAtOnce("redis.call('SET', n, string.rep('x', 1e4))"),
    reply: ['ERR not enough memory (the limit is 256 MB)', 5],
  },

  'WATCH of names of 16 MB': names(byOneClient((n) => ['WATCH', longName(n)])),
  'WATCH of many short names': names(byOneClient((n) => ['WATCH', ...manyNames(n)])),
  'clients with names of 16 MB': names(byManyClients((n) => ['CLIENT', 'SETNAME', longName(n)])),
  'the same, from HELLO': names(byManyClients((n) => ['HELLO', 3, 'SETNAME', longName(n)])),
  'libraries of clients with names of 16 MB': names(
    byManyClients((n) => ['CLIENT', 'SETINFO', 'LIB-NAME', longName(n)]),
  ),
  'channels of 16 MB': names(byOneClient((n) => ['SUBSCRIBE', longName(n)])),
  'patterns of 16 MB': names(byOneClient((n) => ['PSUBSCRIBE', longName(n)])),
  'many short shard channels': names(byOneClient((n) => ['SSUBSCRIBE', ...manyNames(n)])),
  'prefixes of 16 MB': names(byOneClient((n) => ['CLIENT', 'TRACKING', 'ON', 'BCAST', 'PREFIX', longName(n)])),
  'clients that block on names of 16 MB': names(byWaitingClients((n) => ['BLPOP', longName(n), 0])),
  'clients that block on many short names': names(byWaitingClients((n) => ['BLPOP', ...manyNames(n), 0])),

  "XREADGROUP's consumers of 16 MB": spareData(GROUP, (n) => [
    'XREADGROUP',
    'GROUP',
    'g',
    longName(n),
    'STREAMS',
    'log',
    '>',
  ]),
  "XCLAIM's consumers of 16 MB": spareData(GROUP, (n) => ['XCLAIM', 'log', 'g', longName(n), 0, 1]),
  "XAUTOCLAIM's consumers of 16 MB": spareData(GROUP, (n) => ['XAUTOCLAIM', 'log', 'g', longName(n), 0, 0]),
  'RENAME to names of 16 MB': spareData([], (n) => ['RENAME', n + 1, longName(n)]),
  'SMOVE to names of 16 MB': spareData([['SADD', 'set', ...times(300).keys()]], (n) => [
    'SMOVE',
    'set',
    longName(n),
    n,
  ]),
  'a transaction that makes 100 strings of 64 MB': {
    given: NEARLY_FULL,
    command: async (server) => {
      const writes = times(100).map((_, number) => zeros(`key${number}`, 64 * MEGABYTE));
      return refusalOf(await server.connect().batch([['MULTI'], ...writes, ['EXEC']]));
    },
    error: NO_ROOM_FOR_DATA,
    keepsWrites: true,
  },
  'RESTORE of 60 million empty elements': {
    make: () => ['RESTORE', 'k', 0, listPayload(60_000_000)],
    error: NO_ROOM_FOR_DATA,
  },
  'RESTORE of a list in Redis’s format with 60 million empty elements': {
    make: () => ['RESTORE', 'k', 0, Buffer.concat([Buffer.from('018003938700', 'hex'), Buffer.alloc(60_000_010)])],
    error: NO_ROOM_FOR_DATA,
  },
  'XREAD of one long stream 10,000 times over': {
    given: [script("for n = 1, 10000 do redis.call('XADD', 'log', n, 'a', 1) end")],
    command: ['XREAD', 'STREAMS', ...times(10_000, 'log'), ...times(10_000, 0)],
    error: TOO_MANY_REPEATS,
  },
  'XCLAIM of one wide entry 20,000 times over': {
    given: [['XADD', 'log', 1, ...times(20_000, 'a')], GROUP[1]],
    command: ['XCLAIM', 'log', 'g', 'ann', 0, ...times(20_000, 1), 'FORCE'],
    error: TOO_MANY_REPEATS,
  },
  ...edge('a setting of # bytes', 65_536, (bytes) => ['CONFIG', 'SET', 'masterauth', 'x'.repeat(bytes)], {
    reply: 'OK',
    error: /argument exceeds Resplay's limit of 64 KB$/,
  }),
  'paused clients that each sent 50 MB': {
    given: [['CLIENT', 'PAUSE', 600_000, 'WRITE']],
    command: async (server) => {
      const refusal = await byWaitingClients(() => ['SET', 'other', new Uint8Array(50 * MEGABYTE)])(server);
      await server.connect().call('CLIENT', 'UNPAUSE');
      return refusal;
    },
    error: /the input exceeds Resplay's limit of 512 MB$/,
    keepsWrites: true,
  },
  'a script that reads 10 tracked names of 16 MB, of which three are invalidated early': {
    command: (server) =>
      invalidations(server, ['NOLOOP'], script("for n = 1, 10 do redis.call('GET', n .. ARGV[1]) end", longName(0))),
    reply: [1, 1, 1],
  },
  'a script that writes 10 names of 16 MB, which BCAST tells in two parts': {
    command: (server) =>
      invalidations(server, ['BCAST'], script("for n = 1, 10 do redis.call('SET', n .. ARGV[1], 1) end", longName(0))),
    reply: [8, 2],
  },

  'SCRIPT LOAD of scripts of 4 MB': {
    command: byOneClient((n) => ['SCRIPT', 'LOAD', longScript(n)]),
    error: /^OOM no more room for loaded scripts: Resplay's limit is 64 MB$/,
  },
  'EVAL of 20 scripts of 4 MB, of which the oldest leave the cache': {
    command: async (server) => {
      const [client, sources] = [server.connect(), times(20).map((_, number) => longScript(number))];
      for (const source of sources) await client.call(...script(source));
      return client.call('SCRIPT', 'EXISTS', ...sources.map((text) => createHash('sha1').update(text).digest('hex')));
    },
    reply: [...times(13, 0), ...times(7, 1)],
  },
  'a script that keeps 200 MB, beside a full cache': {
    given: times(15).map((_, number) => ['SCRIPT', 'LOAD', `return ${number}, '${'x'.repeat(4 * MEGABYTE - 20)}'`]),
    command: script(KEEPS_200_MB),
    reply: 200,
  },
  'libraries of 4 MB': {
    command: byOneClient(longLibrary),
    error: /^OOM no more room for libraries: Resplay's limit is 64 MB$/,
  },
  'libraries that each make 16 MB as they load': {
    command: byOneClient((n) =>
      library(
        `l${n}`,
        `local s = 'x' for i = 1, 24 do s = s .. s end redis.register_function('f${n}', function() return s end)`,
      ),
    ),
    error: NO_ROOM_IN_LUA,
  },
  'a function that keeps 16 MB more each time, until its library is deleted': {
    given: [HOARDER, library('other', "redis.register_function('one', function() return 1 end)")],
    command: async (server) => {
      const refusal = await byOneClient(() => ['FCALL', 'hoard', 0])(server);
      const replies = await server.connect().batch([
        ['FUNCTION', 'DELETE', 'hoarder'],
        ['FCALL', 'one', 0],
      ]);
      assert.deepEqual(replies, ['OK', 1]);
      return refusal;
    },
    error: NO_ROOM_IN_LUA,
  },
  'a function that keeps 200 MB for one call, beside a library that keeps 96 MB': {
    given: [
      HOARDER,
      ...times(6, ['FCALL', 'hoard', 0]),
      library('other', `redis.register_function('f', function() ${KEEPS_200_MB} end)`),
    ],
    command: (server) => server.connect().batch(times(2, ['FCALL', 'f', 0])),
    reply: [200, 200],
  },
};
