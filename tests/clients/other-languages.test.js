// Clients in Python, Go and Java.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { resp, Wire } from '../api/sockets.js';
import { HOST, output, servers, testOnBoth } from './servers.js';

const beside = (file) => fileURLToPath(new URL(file, import.meta.url));

for (const protocol of [2, 3]) {
  testOnBoth(`redis-py pipelines, locks, watches and subscribes in RESP${protocol}`, async ({ port }) => {
    assert.equal(await output('python3', [beside('redis_py.py'), port, protocol]), 'done\n');
  });
}

testOnBoth('redigo sells from a pool, with SELECT and a script that is not yet cached', async ({ port }) => {
  const options = { env: { CGO_ENABLED: '0' }, cwd: beside('.') };
  assert.deepEqual((await output('go', ['run', beside('redigo.go'), `${HOST}:${port}`], options)).split('\n'), [
    'cached before: [0]',
    'cached after: [1]',
    'heard: sold out',
    'stock: 0, buyers: 20, keys in database 0: 0',
    '',
  ]);
});

/** Sends what Jedis sends to connect and to run a JedisPubSub, and gives every byte that comes back. */
async function jedisSession(t, port, protocol) {
  const [subscriber, publisher] = [await Wire.open(t, port), await Wire.open(t, port)];
  const received = [];
  // A PING after each step marks the end of its replies.
  async function step(wire, ...commands) {
    await wire.write([...commands, ['PING', 'end']].map((command) => resp(...command)).join(''));
    received.push(await wire.read('end\r\n'));
  }
  for (const wire of [subscriber, publisher]) {
    if (protocol) await step(wire, ['HELLO', protocol]);
    await step(
      wire,
      ['CLIENT', 'SETNAME', 'app'],
      ['CLIENT', 'SETINFO', 'LIB-NAME', 'jedis'],
      ['CLIENT', 'SETINFO', 'LIB-VER', '5.2.0'],
    );
    await step(wire, ['SELECT', 1], ['PING']);
  }
  await step(subscriber, ['SUBSCRIBE', 'a', 'b'], ['PSUBSCRIBE', 'a*']);
  await step(publisher, ['PUBLISH', 'a', 'one'], ['PUBLISH', 'b', '\xff\r\n']);
  await step(subscriber, ['PING'], ['UNSUBSCRIBE', 'b']);
  // Jedis leaves its loop when the count of subscriptions falls to 0.
  await step(subscriber, ['UNSUBSCRIBE'], ['PUNSUBSCRIBE'], ['UNSUBSCRIBE']);
  await step(subscriber, ['GET', 'k']);
  // Which number a connection has, and which modules were built in, differ from one Redis to the next.
  return received.map((bytes) => bytes.replace(/(id\r\n:)\d+/, '$1').replace(/(modules\r\n).*/s, '$1'));
}

for (const protocol of [undefined, 2, 3]) {
  test(`Jedis's handshake and pub/sub loop get Redis's bytes, with ${protocol ? `HELLO ${protocol}` : 'no HELLO'}`, async (t) => {
    const expected = await jedisSession(t, await servers.redis(t), protocol);
    assert.deepEqual(await jedisSession(t, await servers.resplay(t), protocol), expected);
  });
}
