// A real Redis as the replica of `resplay serve` and `resplay watch`, and redis-cli as one that only wants a snapshot.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Redis } from 'ioredis';
import { launchResplay, launchWatch, until, Wire } from '../api/sockets.js';
import { HOST, output, servers, temporaryFolder, testOnBoth } from './servers.js';

const CONTENTS = readFileSync(new URL('../differential/histories/contents.lua', import.meta.url), 'utf8');

/** `#` stands for a number. Each key keeps one type, and few of them exist, so that the commands meet. */
const WRITES = [
  [
    'SET text:# #',
    'SET text:# # PX 1#',
    'SET text:# # EX 90#',
    'APPEND text:# #',
    'GETDEL text:#',
    'SETBIT text:# # 1',
  ],
  ['INCRBYFLOAT sum:# 0.#', 'PFADD seen:# #', 'GEOADD places 1# 2# place#', 'RENAME text:# text:#', 'MOVE text:# 1'],
  ['RPUSH list:# # #', 'BLPOP list:# 0.02', 'BLMOVE list:# list:# LEFT RIGHT 0.02', 'PEXPIRE list:# 1#'],
  ['SADD set:# # # #', 'SPOP set:#', 'SPOP set:# 2', 'SUNIONSTORE set:# set:# set:#'],
  ['ZADD ranks:# # a# # b#', 'ZINCRBY ranks:# 0.# a#', 'BZPOPMIN ranks:# 0.02'],
  ['HSET hash:# f# #', 'HPEXPIRE hash:# 1# FIELDS 1 f#', 'HEXPIRE hash:# 90# FIELDS 1 f#', 'HINCRBYFLOAT hash:# n 0.#'],
  ['XADD log MAXLEN ~ 5# * n #', 'XREADGROUP GROUP g c# BLOCK 20 STREAMS log >', 'XAUTOCLAIM log g c# 0 0 COUNT 1'],
].flat();
const SCRIPT = "redis.call('RPUSH', 'times', redis.call('TIME')[2]) return redis.pcall(unpack(ARGV))";

function connect(t, port) {
  const client = new Redis({ host: HOST, port, retryStrategy: () => null }).on('error', () => {});
  t.after(() => client.disconnect());
  return client;
}

async function writeAtRandom(client, seed, count) {
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  for (let step = 0; step < count; step++) {
    const words = WRITES[below(WRITES.length)].replaceAll('#', () => below(4)).split(' ');
    const sent = below(8) === 0 ? client.call('EVAL', SCRIPT, 0, ...words) : client.call(...words);
    await sent.catch((error) => assert.match(error.message, /no such key/));
  }
}

for (const [name, launch] of [
  ['serve', (t) => launchResplay(t, 'serve')],
  ['watch', launchWatch],
]) {
  test(`a real Redis follows resplay ${name}, and holds the same data`, { timeout: 120_000 }, async (t) => {
    const { port } = await launch(t);
    const [primary, replica] = [connect(t, port), connect(t, await servers.redis(t))];
    await primary.config('SET', 'repl-diskless-sync-delay', 0);
    await primary.xgroup('CREATE', 'log', 'g', '$', 'MKSTREAM');
    const writers = [1, 2, 3].map(() => connect(t, port));
    const write = (round) => Promise.all(writers.map((it, at) => writeAtRandom(it, 10 * round + at + 1, 150)));

    await write(0);
    await replica.replicaof(HOST, port);
    await write(1);
    await until(async () => (await replica.role())[3] === 'connected');
    await primary.client('KILL', 'TYPE', 'replica');
    await write(2);

    const contents = async (server) => JSON.stringify(await server.callBuffer('EVAL_RO', CONTENTS, 0));
    // What has a short life is still going meanwhile.
    await until(async () => {
      await primary.incr('rounds');
      assert.equal(await primary.wait(1, 0), 1);
      return (
        (await contents(primary)) === (await contents(replica)) && (await primary.dbsize()) === (await replica.dbsize())
      );
    });
    assert.ok((await replica.dbsize()) > 10);
    assert.match(await primary.info('stats'), /sync_full:1\r\nsync_partial_ok:1\r\n/);
    await assert.rejects(primary.replicaof(HOST, port), /never opens a connection/);
    await assert.rejects(primary.failover(), /never opens a connection/);
  });
}

testOnBoth('redis-cli --rdb fetches a snapshot that Redis finds sound', async ({ t, port }) => {
  const client = connect(t, port);
  await client.config('SET', 'repl-diskless-sync-delay', 0);
  await client.mset('a', 1, 'b', 2);
  for (const [option, keys] of [
    ['--rdb', 2],
    ['--functions-rdb', 0],
  ]) {
    const file = join(temporaryFolder(t), 'dump.rdb');
    await output('redis-cli', ['-h', HOST, '-p', port, option, file]);
    assert.match(await output('redis-check-rdb', [file]), new RegExp(`RDB looks OK[^]* ${keys} keys read`));
  }
});

test('a snapshot may be larger than a subscriber’s unread output, and a replica that reads nothing is dropped', async (t) => {
  const { port } = await launchResplay(t, 'serve');
  const [primary, replica] = [connect(t, port), await Wire.open(t, port)];
  await primary.config('SET', 'rdbcompression', 'no');
  await primary.setrange('large', 48 << 20, 'x');
  replica.socket.pause();
  await replica.write('PSYNC ? -1\r\n');
  await until(async () => (await primary.role())[2].length === 1);
  const value = Buffer.alloc(16 << 20);
  await primary.set('filler', value);
  assert.equal((await primary.role())[2].length, 1);
  for (let round = 0; round < 8; round++) await primary.set('filler', value);
  assert.deepEqual((await primary.role())[2], []);
});
