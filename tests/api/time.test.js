// Clocks, seeds, long scripts, and what keeps Node alive.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { heard, started } from './started.js';

const RUNAWAY = 'while true do end';

/** Runs a program that never closes its server, and returns what it printed once it has ended by itself. */
function outputOf(program) {
  const source = `import { start } from '${new URL('../../dist/index.mjs', import.meta.url)}';
    const server = await start({ scriptCeiling: Infinity });
    const ann = server.connect();
    ${program}`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--input-type=module', '--eval', source], {
    encoding: 'utf8',
    timeout: 60_000,
  });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  return stdout.trim();
}

test('a blocked call is answered by a push from another client', async (t) => {
  const { ann, bob } = await started(t);
  const blocked = ann.call('BLPOP', 'jobs', 0);
  await bob.call('RPUSH', 'jobs', 'a');
  assert.deepEqual(await blocked, ['jobs', 'a']);
});

test("the server keeps the host's time", async (t) => {
  const { ann } = await started(t);
  const before = Date.now();
  await ann.call('SET', 'distant', 1, 'EX', 10 ** 9);
  assert.equal(await ann.call('BLPOP', 'jobs', 0.05), null);
  const [seconds, micros] = await ann.call('TIME');
  const time = seconds * 1000 + micros / 1000;
  assert(time >= before + 50 && time < Date.now() + 1000);
});

test('a manual clock moves only when it is advanced', async (t) => {
  const { server, ann, bob } = await started(t, { now: 1_000_000 });
  const messages = heard(bob, 'message');
  await bob.batch([
    ['CONFIG', 'SET', 'notify-keyspace-events', 'Ex'],
    ['SUBSCRIBE', '__keyevent@0__:expired'],
  ]);
  await ann.call('SET', 'k', 'v', 'PX', 5);
  await sleep(20);
  assert.equal(await ann.call('PTTL', 'k'), 5);

  const blocked = ann.call('BLPOP', 'jobs', 3600);
  server.advance(3_600_001);
  assert.equal(await blocked, null);
  assert.deepEqual(messages, [{ channel: '__keyevent@0__:expired', message: 'k' }]);
  assert.equal((await ann.call('TIME'))[0], '4600');
  assert.throws(() => server.advance(-1), RangeError);
});

test('an idle timeout counts from each client’s last command, also after a wait', async (t) => {
  const { server, ann, bob } = await started(t, { now: 0 });
  const cy = server.connect('cy');
  const closed = Object.entries({ ann, bob, cy }).map(([name, client]) => [name, heard(client, 'close')]);
  const closedAfter = async (millis) => {
    server.advance(millis);
    await new Promise(setImmediate);
    return closed.filter(([, events]) => events.length > 0).map(([name]) => name);
  };
  await ann.call('CONFIG', 'SET', 'timeout', 10);
  const waiting = cy.call('BLPOP', 'jobs', 30);
  assert.deepEqual(await closedAfter(5000), []);
  await bob.call('PING');
  assert.deepEqual(await closedAfter(5999), []);
  assert.deepEqual(await closedAfter(1), ['ann']);
  assert.deepEqual(await closedAfter(5000), ['ann', 'bob']);
  assert.deepEqual(await closedAfter(24_999), ['ann', 'bob']);
  assert.equal(await waiting, null);
  assert.deepEqual(await closedAfter(1), ['ann', 'bob', 'cy']);
});

test('only a manual clock can be advanced', async (t) => {
  const { server } = await started(t);
  assert.throws(() => server.advance(1), /needs a manual clock/);
});

test('the seed decides random choices', async (t) => {
  async function draw(options) {
    const { ann } = await started(t, options);
    await ann.call('SADD', 's', ...Array(100).keys());
    return ann.call('SRANDMEMBER', 's', -20);
  }
  assert.deepEqual(await draw({ seed: 7 }), await draw({ seed: 7 }));
  assert.notDeepEqual(await draw({ seed: 7 }), await draw({ seed: 8 }));
  assert.notDeepEqual(await draw(), await draw());
});

test('short commands set no timer', async (t) => {
  const { ann } = await started(t);
  const timers = t.mock.method(globalThis, 'setTimeout');
  await ann.batch([
    ['SET', 'k', 'v'],
    ['EVAL', 'return 1', 0],
  ]);
  await ann.call('GET', 'k');
  assert.equal(timers.mock.callCount(), 0);
});

test('an idle server sleeps until its next deadline', async (t) => {
  const { ann } = await started(t);
  await ann.call('SET', 'k', 'v', 'EX', 10 ** 9);
  const timers = t.mock.method(globalThis, 'setTimeout');
  await sleep(50);
  assert.equal(timers.mock.callCount(), 0);
});

test('a sooner deadline takes the place of the one that the server sleeps for', async (t) => {
  const { ann } = await started(t);
  await ann.call('SET', 'k', 'v', 'EX', 10 ** 9);
  assert.equal(await ann.call('BLPOP', 'jobs', 0.01), null);
});

test('timers fire during a runaway script, and another client can kill it', async (t) => {
  const { ann, bob } = await started(t, { scriptCeiling: Infinity });
  await ann.call('CONFIG', 'SET', 'lua-time-limit', 50);
  const killed = assert.rejects(ann.call('EVAL', RUNAWAY, 0), /Script killed/);
  await sleep(20);
  await assert.rejects(bob.call('GET', 'k'), { message: /^BUSY/ });
  assert.equal(await bob.call('SCRIPT', 'KILL'), 'OK');
  await killed;
  assert.equal(await ann.call('PING'), 'PONG');
});

test('the ceiling ends a script that has not written, and parks one that has', async (t) => {
  const { ann, bob } = await started(t, { scriptCeiling: 30 });
  await ann.call('CONFIG', 'SET', 'lua-time-limit', 10);
  await assert.rejects(ann.call('EVAL', RUNAWAY, 0), { name: 'ReplyError' });
  const dropped = assert.rejects(ann.call('EVAL', `redis.call('SET', 'k', 1) ${RUNAWAY}`, 0), /closed/);
  await assert.rejects(bob.call('SCRIPT', 'KILL'), { message: /^UNKILLABLE/ });
  await assert.rejects(bob.call('SHUTDOWN', 'NOSAVE'), /closed/);
  await dropped;
});

test('Node exits though a key has yet to expire', () => {
  assert.equal(outputOf(`console.log(await ann.call('SET', 'k', 'v', 'EX', 3600))`), 'OK');
});

test('Node exits though the script of a closed client runs on', () => {
  assert.equal(outputOf(`ann.call('EVAL', '${RUNAWAY}', 0).catch(() => console.log('left')); ann.close()`), 'left');
});

test('Node stays for a blocked call, and for a listener', () => {
  const program = `console.log(await ann.call('BLPOP', 'jobs', 0.05));
    await ann.call('CONFIG', 'SET', 'notify-keyspace-events', 'Ex');
    await ann.batch([['SET', 'k', 'v', 'PX', 200], ['SUBSCRIBE', '__keyevent@0__:expired']]);
    ann.on('message', ({ message }) => console.log(message));`;
  assert.equal(outputOf(program), 'null\nk');
});
