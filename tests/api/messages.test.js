// What reaches a client unasked, and how a connection ends.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { heard, started } from './started.js';

for (const protocol of [2, 3]) {
  test(`messages name their channel, and the pattern that matched, in RESP${protocol}`, async (t) => {
    const { ann, bob } = await started(t);
    const messages = heard(ann, 'message');
    await ann.call('HELLO', protocol);
    assert.deepEqual(await ann.call('SUBSCRIBE', 'news'), ['subscribe', 'news', 1]);
    assert.deepEqual(await ann.call('PSUBSCRIBE', 'n*', 'x*'), [
      ['psubscribe', 'n*', 2],
      ['psubscribe', 'x*', 3],
    ]);
    await ann.call('SSUBSCRIBE', 'shard');
    assert.deepEqual(
      await bob.batch([
        ['PUBLISH', 'news', '你好'],
        ['SPUBLISH', 'shard', 'hi'],
      ]),
      [2, 1],
    );
    assert.deepEqual(messages, [
      { channel: 'news', message: '你好' },
      { channel: 'news', message: '你好', pattern: 'n*' },
      { channel: 'shard', message: 'hi' },
    ]);
  });
}

test('a message can be heard as bytes', async (t) => {
  const { ann, bob } = await started(t);
  const messages = heard(ann.bytes, 'message');
  await ann.call('SUBSCRIBE', 'c');
  await bob.call('PUBLISH', 'c', Uint8Array.of(0xff));
  assert.deepEqual(messages, [{ channel: Uint8Array.of(99), message: Uint8Array.of(0xff) }]);
});

test('no listener sees what another did to its message', async (t) => {
  const { server, bob } = await started(t);
  const texts = [];
  const spoil = (heard) => {
    texts.push(typeof heard.message === 'string' ? heard.message : new TextDecoder().decode(heard.message));
    heard.message.fill?.(0);
    heard.message = 'spoiled';
  };
  for (const listener of [server.connect(), server.connect().bytes, server.connect().bytes, server.connect()]) {
    await listener.on('message', spoil).call('SUBSCRIBE', 'news');
  }
  await bob.batch(['one', 'two'].map((text) => ['PUBLISH', 'news', text]));
  assert.deepEqual(texts, [...Array(4).fill('one'), ...Array(4).fill('two')]);
});

test('a listener may call the server, and may remove itself', async (t) => {
  const { ann, bob } = await started(t);
  const listener = ({ message }) => {
    ann.off('message', listener);
    bob.call('RPUSH', 'seen', message);
  };
  await ann.on('message', listener).call('SUBSCRIBE', 'c');
  await bob.batch([
    ['PUBLISH', 'c', 'first'],
    ['PUBLISH', 'c', 'second'],
  ]);
  assert.deepEqual(await bob.call('LRANGE', 'seen', 0, -1), ['first']);
});

test('messages keep their place among the replies, each in its own protocol', async (t) => {
  const { server, ann, bob } = await started(t);
  const cat = server.connect();
  await cat.call('HELLO', 3);
  const order = [];
  for (const client of [ann, cat]) {
    await client.on('message', ({ message }) => order.push(message)).call('SUBSCRIBE', 'news');
  }
  const publish = async (message) => order.push(await bob.call('PUBLISH', 'news', message));
  await Promise.all([publish('first'), publish('second')]);
  assert.deepEqual(order, ['first', 'first', 2, 'second', 'second', 2]);
});

test("MONITOR's lines are pushes", async (t) => {
  const { ann, bob } = await started(t);
  const pushes = heard(ann, 'push');
  await ann.call('MONITOR');
  await bob.call('GET', 'k');
  assert.match(pushes.join('\n'), /"GET" "k"$/);
});

for (const [way, end] of Object.entries({
  'client.close': ({ ann }) => ann.close(),
  'server.close': ({ server }) => server.close(),
  'CLIENT KILL': ({ bob }) => bob.call('CLIENT', 'KILL', 'TYPE', 'normal'),
  SHUTDOWN: ({ bob }) => assert.rejects(bob.call('SHUTDOWN', 'NOSAVE'), /closed/),
})) {
  test(`${way} rejects pending and later calls`, async (t) => {
    const lab = await started(t);
    const closes = heard(lab.ann, 'close');
    const closed = { name: 'Error', message: 'Connection "ann" is closed' };
    const pending = [lab.ann.call('BLPOP', 'jobs', 0), lab.ann.batch([['PING']])];
    await Promise.all([...pending.map((call) => assert.rejects(call, closed)), end(lab)]);
    await assert.rejects(lab.ann.call('PING'), closed);
    lab.ann.close();
    assert.equal(closes.length, 1);
  });
}

test('QUIT is answered, and what follows it is not', async (t) => {
  const { ann } = await started(t);
  const [quit, ping] = await Promise.allSettled([ann.call('QUIT'), ann.call('PING')]);
  assert.equal(quit.value, 'OK');
  assert.match(ping.reason.message, /closed/);
});

test('after SHUTDOWN, a new client finds the last save', async (t) => {
  const { server, ann } = await started(t);
  await assert.rejects(ann.batch([['SET', 'saved', 1], ['SAVE'], ['SET', 'lost', 1], ['SHUTDOWN', 'NOSAVE']]));
  assert.deepEqual(await server.connect().call('KEYS', '*'), ['saved']);
});

test('a crash of the engine closes every client, and leaves no timer that calls it again', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const { ann, bob } = await started(t);
  const pending = [bob.call('BLPOP', 'jobs', 100), ann.call('EVAL', 'while true do end', 0)];
  // The engine reads this clock. An exception that passes through it stops it half way, as a trap does.
  const cause = new Error('The clock is broken');
  const clock = t.mock.method(Date, 'now', () => assert.fail(cause));
  t.mock.timers.tick(1);
  clock.mock.restore();
  t.mock.timers.tick(200_000);
  for (const call of [...pending, ann.call('PING')]) await assert.rejects(call, { message: /engine crashed$/, cause });
});

test('many messages, short and long, all come whole and in order', async (t) => {
  const { server, bob } = await started(t);
  const listeners = [server.connect(), server.connect(), server.connect()];
  const messages = listeners.map((client) => heard(client, 'message'));
  for (const client of listeners) await client.call('SUBSCRIBE', '频道');
  const texts = Array.from(
    { length: 3000 },
    (_, at) => `${at >> 1}${'é🙂'.repeat(at % 500 ? (at >> 1) % 60 : 20_000)}`,
  );
  await bob.batch(texts.map((text) => ['PUBLISH', '频道', text]));
  assert.deepEqual(messages, Array(3).fill(texts.map((message) => ({ channel: '频道', message }))));
});

test('a closed server takes no client', async (t) => {
  const { server } = await started(t);
  server.close();
  assert.throws(() => server.connect(), /The server is closed/);
});
