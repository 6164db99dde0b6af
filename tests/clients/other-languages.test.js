// Clients in Python, Go and Java.

import assert from 'node:assert/strict';
import { before } from 'node:test';
import { fileURLToPath } from 'node:url';
import { commandFor, runProgram } from './programs.js';
import { HOST, output, testOnBoth } from './servers.js';

const beside = (file) => fileURLToPath(new URL(file, import.meta.url));

for (const protocol of [2, 3]) {
  testOnBoth(`redis-py pipelines, locks, watches and subscribes in RESP${protocol}`, async ({ port }) => {
    assert.equal(await output('python3', [beside('redis_py.py'), port, protocol]), 'done\n');
  });
}

testOnBoth('redigo sells from a pool, with SELECT and a script that is not yet cached', async ({ port }) => {
  const { stdout } = await runProgram(beside('redigo.go'), port, `${HOST}:${port}`);
  assert.deepEqual(stdout.split('\n'), [
    'cached before: [0]',
    'cached after: [1]',
    'heard: sold out',
    'stock: 0, buyers: 20, keys in database 0: 0',
    '',
  ]);
});

const PRINTED = {
  'WithJedis.java': [
    'pipeline: [6, {name=Rex}, [1, -2], [[ann,1.5], [bob,2.0]], [bob,2.0], 0.1]',
    'scan: [pet, price]',
    'group: [orders=[1-0 {item=tea}]]',
    'pending: {ann=1} of 1',
    'exec: null',
    'exec: [4, 4]',
    'script: [k, 3, [a]]',
    'function: 42 from shop',
    'error: WRONGTYPE Operation against a key holding the wrong kind of value',
    'timeout: null',
    'woken: [jobs, pack]',
    'copies: 2',
    'message: news hi',
    'pong: n*',
    'left: 1',
    'after: 4',
    'connection: shop true',
  ],
  'WithLettuce.java': [
    'pipelined: 500',
    'typed: [[ScoredValue[1.500000, ann]], {name=Rex}, [KeyValue[visits, 500], KeyValue[none].empty], {databases=16}]',
    'scan: [pet, scores, visits]',
    'group: {item=tea}',
    'claimed: 1',
    'script: [k, 7, [x]]',
    'reactive: [ann]',
    'command: [2]',
    'exec: discarded',
    'exec: [4, {name=Rex}]',
    'heard: [subscribed to news, first]',
    'dropped, then: subscribed to news',
    'heard: second',
    'reconnected: shop 4',
  ],
  'WithRedisson.java': [
    'held: 2',
    'renewed: true',
    'another thread gets it: false',
    'locked after the waiter: false',
    'copies: 1',
    'heard: news hello',
    'allowed: [true, true, true, false, false]',
    'allowed after a wait: true',
    'writer beside a reader: false',
    'fair lock: true',
    'seats: [true, true, false]',
    'cache: [in, in]',
    'taken: pack',
    'bloom: [true, false]',
    'batch: [2, 3]',
  ],
  'go-redis.go': [
    'pipeline: map[name:Rex] [{1.5 ann}]',
    'missing: redis: nil',
    'popped: {{1.5 ann} scores}',
    'script: [k 42]',
    'group: map[item:tea]',
    'stock: 12',
    'subscribed: psubscribe: n*',
    'pinged: Pong<alive>',
    'heard: Message<news: hello>',
    'client: shop 3',
    'command: 2',
    'stream: 1 1 1 ann',
    'functions: one [{LUA 1 1}]',
    'slow log: [echo slow]',
    'role: master',
  ],
};
const ONLY_IN_RESP3 = { 'WithJedis.java': ['cached: 4, hits 1', 'invalidated: 1'] };

for (const [file, printed] of Object.entries(PRINTED)) {
  // The first compilation may take longer than a test is given.
  before(() => commandFor(beside(file)));
  for (const protocol of ['RESP2', 'RESP3']) {
    testOnBoth(`${file} prints what it should, and no warning, in ${protocol}`, async ({ port }) => {
      const { stdout, stderr } = await runProgram(beside(file), port, protocol);
      const more = (protocol === 'RESP3' && ONLY_IN_RESP3[file]) || [];
      assert.deepEqual(stdout.trimEnd().split('\n'), [...printed, ...more]);
      assert.equal(stderr, '');
    });
  }
}
