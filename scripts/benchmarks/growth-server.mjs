// What parts/growth.mjs does to each data type, to subscriptions and to many clients, through the JS API.
//
// A job is its name, the ratio of times that ten times the size calls for, and a function that prepares it.

import { ReplyError, start } from '../../dist/index.mjs';

const BATCH = 1000;
const HOUR = 3_600_000;

async function open() {
  // The API keeps its wasm to itself.
  const { instantiate } = WebAssembly;
  let memory;
  WebAssembly.instantiate = async (...parts) => {
    const instance = await instantiate(...parts);
    memory = instance.exports.memory;
    return instance;
  };
  const server = await start({ seed: 1, now: 1_800_000_000_000 }).finally(
    () => (WebAssembly.instantiate = instantiate),
  );
  const subject = { server, ann: server.connect(), bob: server.connect(), crowd: [], calls: [] };
  return { subject, memory, close: () => server.close() };
}

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
/** Visits every number below `size` once, out of order. */
const scatter = (at, size) => (at * 7919) % size;

async function send(client, commands) {
  for (let at = 0; at < commands.length; at += BATCH) {
    const error = (await client.batch(commands.slice(at, at + BATCH))).find((reply) => reply instanceof ReplyError);
    if (error) throw error;
  }
}

/** `command` gets a scattered number below the size, the command's own number, and the size. */
const job = (name, needs, count, command, sender = 'ann') => [
  name,
  needs,
  (size, subject) => {
    const commands = times(count ?? size, (at) => command(scatter(at, size), at, size));
    return () => send(subject[sender], commands);
  },
];
/** One command for each element. */
const each = (name, command, sender) => job(name, 10, undefined, command, sender);
/** A fixed number of commands, which should take as long at any size. */
const some = (name, command) => job(name, 1, 3000, command);
/** A few commands, each of which has to go through all the elements. */
const whole = (name, command, count = 3) => job(name, 10, count, command);

const scan = (...command) => [
  command[0],
  10,
  (_, { ann }) =>
    async () => {
      let cursor = '0';
      do [cursor] = await ann.call(...command, cursor, 'COUNT', 100);
      while (cursor !== '0');
    },
];

const expire = [
  'expiring',
  10,
  (_, { server, ann }) =>
    async () => {
      server.advance(2 * HOUR);
      if ((await ann.call('DBSIZE')) > 0) throw new Error('Something did not expire');
    },
];

/** Each client of the crowd does one thing, in a scattered order. */
const everyone = (name, act) => [
  name,
  10,
  (size, subject) => () => Promise.all(times(size, (at) => act(subject.crowd[scatter(at, size)], at, subject))),
];
const connecting = [
  'connecting',
  10,
  (size, subject) => () => (subject.crowd = times(size, () => subject.server.connect())),
];
const leaving = everyone('leaving', (client) => client.close());
const blocking = (name, command) =>
  everyone(name, (client, at, { calls }) => void calls.push(client.call(...command(at)).catch(() => {})));

/** Fills key after key with 2,000 elements, and takes all but one away again. */
const cutDown = (name, fill, cut) => [
  name,
  10,
  (size, { ann }) =>
    async () => {
      const names = times(2000, (at) => `e${at}`);
      for (let at = 0; at < size; at++) await send(ann, [fill(name + at, names), cut(name + at, names.slice(1))]);
    },
];

const place = (n, size) => [(n % 100) / 10, Math.floor(n / 100) / 20 - size / 4000];
const id = (n) => `${n + 1}-0`;

const SUBJECTS = {
  'pieces of a string': [
    each('APPEND', () => ['APPEND', 's', 'x'.repeat(100)]),
    some('SETRANGE', (n) => ['SETRANGE', 's', 100 * n, 'y']),
    some('GETRANGE', (n) => ['GETRANGE', 's', 100 * n, 100 * n + 9]),
    whole('GET', () => ['GET', 's']),
  ],
  'blocks of a bitmap': [
    each('SETBIT', (_, at) => ['SETBIT', 'b', 1000 * at, 1]),
    some('BITFIELD', (n) => ['BITFIELD', 'b', 'INCRBY', 'u8', 1000 * n, 1]),
    some('BITCOUNT of a range', (n) => ['BITCOUNT', 'b', 100 * n, 100 * n + 99]),
    some('BITPOS', (n) => ['BITPOS', 'b', 1, 100 * n]),
    whole('BITOP', () => ['BITOP', 'XOR', 'c', 'b', 'b']),
  ],
  keys: [
    each('SET', (n) => ['SET', `key:${n}`, n]),
    some('GET', (n) => ['GET', `key:${n}`]),
    some('RANDOMKEY', () => ['RANDOMKEY']),
    scan('SCAN'),
    whole('KEYS', () => ['KEYS', '*:77*']),
    job('SAVE, then SET', 1, 100, (n, at) => (at % 2 ? ['SET', `key:${n}`, at] : ['SAVE'])),
    each('DEL', (n) => ['DEL', `key:${n}`]),
  ],
  'keys with a TTL': [
    each('SET', (n) => ['SET', `key:${n}`, n, 'PX', HOUR + n]),
    some('PEXPIRE', (n, at) => ['PEXPIRE', `key:${n}`, HOUR + at]),
    job('INFO', 1, 100, () => ['INFO']),
    job('SAVE, then PEXPIRE', 1, 100, (n, at) => (at % 2 ? ['PEXPIRE', `key:${n}`, HOUR] : ['SAVE'])),
    expire,
  ],
  'fields of a hash': [
    each('HSET', (n) => ['HSET', 'h', `f${n}`, n]),
    some('HGET', (n) => ['HGET', 'h', `f${n}`]),
    some('HRANDFIELD', () => ['HRANDFIELD', 'h', 3]),
    scan('HSCAN', 'h'),
    each('HDEL', (n) => ['HDEL', 'h', `f${n}`]),
  ],
  'fields of a hash with a TTL': [
    each('HSETEX', (n) => ['HSETEX', 'h', 'PX', HOUR + n, 'FIELDS', 1, `f${n}`, n]),
    some('HPEXPIRE', (n, at) => ['HPEXPIRE', 'h', HOUR + at, 'FIELDS', 1, `f${n}`]),
    expire,
  ],
  'elements of a list': [
    each('LPUSH and RPUSH', (n, at) => [at % 2 ? 'LPUSH' : 'RPUSH', 'l', `e${n}`]),
    some('LRANGE and LSET', (n, at) => (at % 2 ? ['LRANGE', 'l', n, n + 4] : ['LSET', 'l', n, `e${n}`])),
    some('LMOVE', () => ['LMOVE', 'l', 'l', 'LEFT', 'RIGHT']),
    whole('LINSERT', (_, at, size) => ['LINSERT', 'l', 'BEFORE', `e${size / 2 + at}`, 'x'], 30),
    whole('LREM', () => ['LREM', 'l', 0, 'x']),
    each('LPOP and LTRIM', (_, at) => (at % 2 ? ['LPOP', 'l'] : ['LTRIM', 'l', 0, -2])),
  ],
  'members of a set': [
    each('SADD', (n) => ['SADD', 's', n]),
    some('SISMEMBER', (n) => ['SISMEMBER', 's', n]),
    some('SRANDMEMBER', () => ['SRANDMEMBER', 's', 3]),
    some('SINTER with a small set', (n, at) => (at < 5 ? ['SADD', 'few', n] : ['SINTER', 's', 'few'])),
    some('SDIFF of a small set', () => ['SDIFF', 'few', 's']),
    whole('SUNIONSTORE', () => ['SUNIONSTORE', 'u', 's', 'few']),
    each('SREM and SPOP', (n, at) => (at % 2 ? ['SREM', 's', n] : ['SPOP', 's', 1])),
  ],
  'members of a sorted set': [
    each('ZADD', (n) => ['ZADD', 'z', n, `m${n}`]),
    some('ZRANK', (n) => ['ZRANK', 'z', `m${n}`]),
    some('ZRANGE by rank', (n) => ['ZRANGE', 'z', n, n + 4]),
    some('ZRANGE with an offset', (n) => ['ZRANGE', 'z', 0, '+inf', 'BYSCORE', 'LIMIT', n, 5]),
    some('ZCOUNT', (n) => ['ZCOUNT', 'z', 0, n]),
    some('ZINCRBY', (n, at) => ['ZINCRBY', 'z', at, `m${n}`]),
    whole('ZUNIONSTORE', () => ['ZUNIONSTORE', 'u', 2, 'z', 'z'], 1),
    each('ZPOPMIN and ZPOPMAX', (_, at) => [at % 2 ? 'ZPOPMIN' : 'ZPOPMAX', 'z']),
  ],
  'entries of a stream': [
    each('XADD', (_, at) => ['XADD', 'x', id(at), 'field', at]),
    some('XRANGE', (n) => ['XRANGE', 'x', id(n), '+', 'COUNT', 2]),
    each('XREADGROUP', (_, at) =>
      at === 0
        ? ['XGROUP', 'CREATE', 'x', 'g', 0]
        : ['XREADGROUP', 'GROUP', 'g', `c${at % 5}`, 'COUNT', 1, 'STREAMS', 'x', '>'],
    ),
    some('XPENDING', (n, at) => ['XPENDING', 'x', 'g', ...(at % 2 ? [id(n), '+', 2, 'c1'] : [])]),
    some('XAUTOCLAIM', (n) => ['XAUTOCLAIM', 'x', 'g', 'c0', 0, id(n), 'COUNT', 2]),
    job('XREADGROUP with CLAIM', 1, 20, () => 'XREADGROUP GROUP g c0 COUNT 1 CLAIM 0 STREAMS x >'.split(' ')),
    job('XINFO STREAM', 1, 500, () => ['XINFO', 'STREAM', 'x']),
    each('XACK', (n) => ['XACK', 'x', 'g', id(n)]),
    each('XTRIM', (_, at, size) => ['XTRIM', 'x', 'MAXLEN', size - at - 1]),
  ],
  'groups of a stream': {
    size: 1000,
    jobs: [
      each('XGROUP CREATE', (n) => ['XGROUP', 'CREATE', 'x', `g${n}`, 0, 'MKSTREAM']),
      some('XADD', (_, at) => ['XADD', 'x', id(at), 'field', at]),
      each('XREADGROUP', (n) => ['XREADGROUP', 'GROUP', `g${n}`, 'c', 'COUNT', 1, 'STREAMS', 'x', '>']),
      each('XGROUP DESTROY', (n) => ['XGROUP', 'DESTROY', 'x', `g${n}`]),
    ],
  },
  'elements of a HyperLogLog': {
    size: 3000,
    memoryNeeds: 1,
    jobs: [each('PFADD', (n) => ['PFADD', 'p', n]), job('PFMERGE', 1, 50, () => ['PFMERGE', 'q', 'p'])],
  },
  'places in a geo index': [
    each('GEOADD', (n, _, size) => ['GEOADD', 'g', ...place(n, size), n]),
    job('GEOSEARCH', 1, 500, (n) => ['GEOSEARCH', 'g', 'FROMMEMBER', n, 'BYRADIUS', 12, 'km', 'ASC']),
    each('ZREM', (n) => ['ZREM', 'g', n]),
  ],
  'values of each type that were once large': {
    size: 10,
    memoryNeeds: 1,
    jobs: [
      cutDown(
        'lists',
        (key, names) => ['RPUSH', key, ...names],
        (key) => ['LTRIM', key, 0, 0],
      ),
      cutDown(
        'sets',
        (key, names) => ['SADD', key, ...names],
        (key, names) => ['SREM', key, ...names],
      ),
      cutDown(
        'hashes',
        (key, names) => ['HSET', key, ...names.flatMap((name) => [name, 1])],
        (key, names) => ['HDEL', key, ...names],
      ),
      cutDown(
        'sorted sets',
        (key, names) => ['ZADD', key, ...names.flatMap((name) => [1, name])],
        (key, names) => ['ZREM', key, ...names],
      ),
    ],
  },
  'function libraries': {
    size: 500,
    jobs: [
      each('FUNCTION LOAD', (n) => [
        'FUNCTION',
        'LOAD',
        `#!lua name=library${n}\nredis.register_function('f${n}', function() return ${n} end)`,
      ]),
      some('FCALL', (n) => ['FCALL', `f${n}`, 0]),
    ],
  },
  'channel subscriptions': [
    each('SUBSCRIBE', (n) => ['SUBSCRIBE', `news.${n}`], 'bob'),
    some('PUBLISH', (n) => ['PUBLISH', `news.${n}`, 'hello']),
    each('UNSUBSCRIBE', (n) => ['UNSUBSCRIBE', `news.${n}`], 'bob'),
  ],
  'pattern subscriptions': {
    size: 2000,
    jobs: [
      each('PSUBSCRIBE', (n) => ['PSUBSCRIBE', `news.${n}.*`], 'bob'),
      whole('PUBLISH', (n) => ['PUBLISH', `news.${n}.sport`, 'hello'], 100),
      each('PUNSUBSCRIBE', (n) => ['PUNSUBSCRIBE', `news.${n}.*`], 'bob'),
    ],
  },
  'subscribers of one pattern': {
    size: 990,
    jobs: [
      connecting,
      everyone('PSUBSCRIBE', (client) => client.call('PSUBSCRIBE', 'news.*')),
      whole('PUBLISH', () => ['PUBLISH', 'news.sport', 'hello'], 10),
      leaving,
    ],
  },
  'blocked clients': {
    size: 990,
    jobs: [
      connecting,
      blocking('BLPOP', () => ['BLPOP', 'jobs', 0]),
      each('RPUSH', (n) => ['RPUSH', 'jobs', n]),
      blocking('BLPOP with a timeout', (at) => ['BLPOP', 'jobs', 1000 - at / 100]),
      ['timing out', 10, (_, subject) => () => (subject.server.advance(HOUR), Promise.all(subject.calls))],
      blocking('BZPOPMIN', () => ['BZPOPMIN', 'jobs', 0]),
      leaving,
    ],
  },
  'consumers blocked in XREADGROUP': {
    size: 990,
    jobs: [
      connecting,
      job('XGROUP CREATE', 1, 1, () => ['XGROUP', 'CREATE', 'x', 'g', '$', 'MKSTREAM']),
      blocking('XREADGROUP', (at) => `XREADGROUP GROUP g c${at} COUNT 1 BLOCK 0 STREAMS x >`.split(' ')),
      // As in Redis, each entry wakes them all, which XINFO CONSUMERS shows.
      whole('XADD', (n) => ['XADD', 'x', '*', 'field', n], 30),
      leaving,
    ],
  },
  'clients with a request of 2 MB': {
    size: 5,
    memoryNeeds: 1,
    jobs: [
      connecting,
      [
        'sending it in turn',
        10,
        (_, { crowd }) =>
          async () => {
            for (const client of crowd) await client.call('EXISTS', new Uint8Array(2 ** 21));
          },
      ],
    ],
  },
  'watching clients': {
    size: 990,
    jobs: [
      connecting,
      everyone('WATCH', (client) => client.call('WATCH', 'a', 'b')),
      whole('SET that breaks the watches', () => ['SET', 'a', 1], 1),
      some('SET again', (n) => ['SET', 'a', n]),
      everyone('UNWATCH', (client) => client.call('UNWATCH')),
      some('GET under an idle timeout', (_, at) => (at === 0 ? ['CONFIG', 'SET', 'timeout', 60] : ['GET', 'a'])),
      leaving,
    ],
  },
};

export const SERVER_SUBJECTS = Object.fromEntries(
  Object.entries(SUBJECTS).map(([name, subject]) => [
    name,
    { open, ...(Array.isArray(subject) ? { size: 10_000, jobs: subject } : subject) },
  ]),
);
