// How commands and replies look in JavaScript.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { ReplyError, start } from '../../dist/index.mjs';
import { started } from './started.js';

test('replies are strings, numbers, null and arrays', async (t) => {
  const { ann, bob } = await started(t);
  assert.equal(await ann.call('SET', 'k', 'v'), 'OK');
  assert.equal(await bob.call('DECRBY', 'n', 12), -12);
  assert.deepEqual(await bob.call('MGET', 'k', 'missing'), ['v', null]);
  assert.deepEqual(await bob.call('LRANGE', 'missing', 0, -1), []);
});

test('servers share nothing', async (t) => {
  const [one, other] = [await started(t), await started(t)];
  await one.ann.call('SET', 'k', 'v');
  assert.equal(await other.ann.call('GET', 'k'), null);
});

test('text of any length and script comes back as it went in', async (t) => {
  const { ann } = await started(t);
  for (const unit of ['a', '\r\n', 'é', 'a你', '🙂', '\ufeff', '\0']) {
    for (const length of [0, 1, 12, 13, 128, 129, 1024, 1025, 70_000]) {
      const text = unit.repeat(length);
      assert.deepEqual(
        await ann.batch([
          ['SET', 'k', text],
          ['GET', 'k'],
          ['STRLEN', 'k'],
        ]),
        ['OK', text, Buffer.byteLength(text)],
      );
    }
  }
});

test('broken text becomes U+FFFD, and leaves the replies around it whole', async (t) => {
  const { ann } = await started(t);
  const edges = [0x41, 0x0d, 0x80, 0x90, 0xa0, 0xbf, 0xc0, 0xc2, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xff];
  const longer = (values) => values.flatMap((value) => edges.map((byte) => Uint8Array.of(...value, byte)));
  const values = longer(longer(longer(longer([[]]))));
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  assert.deepEqual(
    await ann.batch(values.map((value) => ['ECHO', value])),
    values.map((value) => decoder.decode(value)),
  );
  const halves = ['a\ud83d', '\ude42b', `${'a'.repeat(70_000)}\ud83d`];
  assert.deepEqual(
    await ann.batch(halves.map((text) => ['ECHO', text])),
    halves.map((text) => text.toWellFormed()),
  );
});

test('bytes go in and come out, and stay as they are while the engine works on', async (t) => {
  const { ann } = await started(t);
  const bytes = Uint8Array.from({ length: 256 }, (_, byte) => byte);
  await ann.call('SET', Buffer.from([0xff]), bytes);
  const reply = await ann.bytes.call('GET', runInNewContext('Uint8Array.of(0xff)'));
  await ann.call('SET', 'grows the memory', new Uint8Array(20_000_000));
  assert.deepEqual(reply, bytes);
  assert.deepEqual(await ann.bytes.batch([['PING'], ['ECHO', 'a']]), ['PONG', Uint8Array.of(97)]);
});

test('numbers are sent as text', async (t) => {
  const { ann } = await started(t);
  await ann.call('RPUSH', 'l', 7, -0.5, 2n ** 64n);
  assert.deepEqual(await ann.call('LRANGE', 'l', 0, -1), ['7', '-0.5', '18446744073709551616']);
  await ann.call('ZADD', 'z', Infinity, 'a');
  assert.equal(await ann.call('ZCOUNT', 'z', -Infinity, Infinity), 1);
});

test('an integer is a bigint only where a number would round it', async (t) => {
  const { ann } = await started(t);
  assert.equal(await ann.call('INCRBY', 'n', Number.MAX_SAFE_INTEGER), Number.MAX_SAFE_INTEGER);
  assert.equal(await ann.call('INCR', 'n'), 2n ** 53n);
  assert.equal(await ann.call('INCRBY', 'least', -(2n ** 63n)), -(2n ** 63n));
});

test("an error reply rejects with Redis's text", async (t) => {
  const { ann } = await started(t);
  const error = await ann.call('SET', 'k', 'v', 'SOON').catch((error) => error);
  assert(error instanceof ReplyError && error instanceof Error);
  assert.equal(String(error), 'ReplyError: ERR syntax error');
});

test('an error inside a batch or EXEC is a value in its place', async (t) => {
  const { ann } = await started(t);
  const commands = [
    ['SET', 'k', 'v'],
    ['INCR', 'k'],
    ['GET', 'k'],
  ];
  const replies = ['OK', new ReplyError('ERR value is not an integer or out of range'), 'v'];
  assert.deepEqual(await ann.batch(commands), replies);
  await ann.batch([['MULTI'], ...commands]);
  assert.deepEqual(await ann.call('EXEC'), replies);
  assert.deepEqual(await ann.batch([]), []);
});

test('a broken WATCH makes EXEC null', async (t) => {
  const { ann, bob } = await started(t);
  await ann.batch([['WATCH', 'k'], ['MULTI'], ['SET', 'k', 'ann']]);
  await bob.call('SET', 'k', 'bob');
  assert.equal(await ann.call('EXEC'), null);
});

test('calls that are not awaited one by one keep their order', async (t) => {
  const { ann, bob } = await started(t);
  const calls = [ann.call('BLPOP', 'gate', 0), ...Array.from({ length: 100_000 }, () => ann.call('INCR', 'n'))];
  await bob.call('RPUSH', 'gate', 'open');
  const [, ...counts] = await Promise.all(calls);
  assert(counts.every((count, index) => count === index + 1));
});

test('after HELLO 3, maps are objects and scores are numbers', async (t) => {
  const { ann } = await started(t);
  assert.equal((await ann.call('HELLO', 3)).proto, 3);
  await ann.batch([
    ['HSET', 'h', '__proto__', 'v'],
    ['ZADD', 'z', 1.5, 'a', '-inf', 'b'],
    ['SADD', 's', 'a'],
  ]);
  assert.deepEqual(Object.entries(await ann.call('HGETALL', 'h')), [['__proto__', 'v']]);
  assert.deepEqual(await ann.bytes.call('HGETALL', 'h'), [[new TextEncoder().encode('__proto__'), Uint8Array.of(118)]]);
  assert.deepEqual(await ann.call('ZMSCORE', 'z', 'a', 'b', 'c'), [1.5, -Infinity, null]);
  assert.deepEqual(await ann.call('SMEMBERS', 's'), ['a']);
  assert.match(await ann.call('INFO', 'server'), /^# Server/);
  const script = "redis.setresp(3) return {true, false, {big_number='12345678901234567890'}}";
  assert.deepEqual(await ann.call('EVAL', script, 0), [true, false, 12345678901234567890n]);
});

test('the most deeply nested reply that a script can give is read', async (t) => {
  const { ann } = await started(t);
  let reply = await ann.call('EVAL', 'local t = {} t[1] = t return t', 0);
  while (Array.isArray(reply)) reply = reply[0];
  assert(reply instanceof ReplyError);
});

test('a command that CLIENT REPLY silences gives null', async (t) => {
  const { ann } = await started(t);
  assert.deepEqual(
    await ann.batch([
      ['CLIENT', 'REPLY', 'SKIP'],
      ['INCR', 'n'],
      ['INCR', 'n'],
    ]),
    [null, null, 2],
  );
});

test('a client has its name, where Redis allows that name', async (t) => {
  const { server, ann } = await started(t);
  assert.equal(await ann.call('CLIENT', 'GETNAME'), 'ann');
  assert.equal(await server.connect('小明').call('CLIENT', 'GETNAME'), null);
});

test('a bad argument is named, and nothing is sent', async (t) => {
  const { server, ann } = await started(t);
  const transferred = Uint8Array.of(1);
  structuredClone(transferred, { transfer: [transferred.buffer] });
  for (const [attempt, message] of [
    [() => ann.call('SET', 'k', undefined), /^Argument 2 of SET must be .*, not undefined$/],
    [() => ann.call('SET', 'k', { a: 1 }), /not an object$/],
    [() => ann.call('SET', 'k', NaN), /not NaN$/],
    [() => ann.call('SET', 'k', transferred), /detached/],
    [() => ann.call(null), /^A command's name must be .*, not null$/],
    [() => ann.call(), /word by word/],
    [() => ann.call(['SET', 'k', 'v']), /word by word/],
    [() => ann.batch(['SET', 'k', 'v']), /must be an array such as .*, not a string$/],
    [() => ann.batch([['SET', 'k', 'v'], []]), /not an empty array$/],
    [() => ann.batch(), /array of commands/],
    [async () => ann.on('mesage', () => {}), /Unknown event "mesage"/],
    [async () => ann.on('message'), /must be a function/],
    [async () => server.connect({}), /name must be a string/],
    [() => start({ sead: 1 }), /Unknown option "sead"/],
    [() => start({ seed: '1' }), /^seed must be a whole number/],
  ]) {
    await assert.rejects(attempt, { name: 'TypeError', message });
  }
  await assert.rejects(start({ scriptCeiling: 0 }), RangeError);
  assert.equal(await ann.call('DBSIZE'), 0);
});

test('a request past the input limit ends only its own connection', async (t) => {
  const { ann, bob } = await started(t);
  await assert.rejects(ann.call('SET', 'k', new Uint8Array(300 * 2 ** 20)), /limit of 256 MB/);
  assert.equal(await bob.call('PING'), 'PONG');
});
