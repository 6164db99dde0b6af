// `resplay serve` as a TCP server: whatever one connection does, the others are unharmed.

import assert from 'node:assert/strict';
import { release, totalmem } from 'node:os';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, launchResplay, resp, until, Wire } from './sockets.js';

const MEGABYTE = 2 ** 20;

async function serve(t) {
  const server = await launchResplay(t, 'serve');
  return { ...server, ann: await Wire.open(t, server.port), bob: await Wire.open(t, server.port) };
}

async function info(wire) {
  await wire.write(resp('INFO') + resp('PING'));
  const lines = (await wire.read('+PONG\r\n')).matchAll(/^(\w+):(.*)$/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name, value]));
}

const blockedClients = async (wire) => Number((await info(wire)).blocked_clients);

test('INFO, CONFIG and CLIENT LIST give the port that was opened, and it cannot be changed', async (t) => {
  const { ann, port } = await serve(t);
  assert.match(await ann.ask('CONFIG', 'SET', 'port', 6379), /^-ERR .* cannot listen elsewhere/);
  assert.match(await ann.ask('CONFIG', 'SET', 'bind', '::1'), /^-ERR .* cannot listen elsewhere/);
  assert.equal(await ann.ask('CONFIG', 'SET', 'port', port), '+OK\r\n');
  assert.equal(await ann.ask('CONFIG', 'GET', 'port'), resp('port', port));
  const { tcp_port, listener0 } = await info(ann);
  assert.deepEqual([tcp_port, listener0], [`${port}`, `name=tcp,bind=127.0.0.1,port=${port}`]);
  assert.match(await ann.ask('CLIENT', 'LIST'), new RegExp(` laddr=127.0.0.1:${port} `));
});

test('a client is known by the address of its socket', async (t) => {
  const { ann, bob, port } = await serve(t);
  const address = `127.0.0.1:${ann.socket.localPort}`;
  assert.match(await ann.ask('CLIENT', 'INFO'), new RegExp(` addr=${address} `));
  await bob.ask('CONFIG', 'SET', 'slowlog-log-slower-than', 0);
  const monitor = await Wire.open(t, port);
  await monitor.ask('MONITOR');
  await ann.ask('PING');
  assert.match(await monitor.read(), new RegExp(` \\[0 ${address}\\] "PING"`));
  assert.equal(await bob.ask('CLIENT', 'KILL', 'ADDR', address, 'LADDR', `127.0.0.1:${port}`), ':1\r\n');
  assert.equal(await ann.readUntilClosed(), '');
  assert.match(await bob.ask('SLOWLOG', 'GET'), new RegExp(`PING\r\n\\$\\d+\r\n${address}\r\n`));
});

test('INFO describes the real machine and process, and keeps measuring them', async (t) => {
  const { ann, pid } = await serve(t);
  const before = await info(ann);
  assert(before.os.includes(release()), before.os);
  assert.deepEqual(
    [before.process_id, before.executable, before.total_system_memory],
    [`${pid}`, CLI, `${totalmem()}`],
  );
  assert.equal(before.mem_fragmentation_ratio, (before.used_memory_rss / before.used_memory).toFixed(2));
  await ann.ask('SETRANGE', 'big', 60 * MEGABYTE, 'x');
  await until(async () => {
    const after = await info(ann);
    return (
      after.used_memory_rss - before.used_memory_rss > 20 * MEGABYTE && +after.used_cpu_user > +before.used_cpu_user
    );
  });
});

test('a request may be split at any byte', async (t) => {
  const { ann, bob } = await serve(t);
  const request = `${resp('SET', 'k', 'a\r\n\xff')}PING\r\n${resp('GET', 'k')}`;
  for (let at = 1; at < request.length; at++) {
    await ann.write(request.slice(0, at));
    assert.equal(await bob.ask('PING'), '+PONG\r\n');
    await ann.write(request.slice(at));
    assert.equal(await ann.read('\xff\r\n'), '+OK\r\n+PONG\r\n$4\r\na\r\n\xff\r\n');
  }
});

test('a deep pipeline is answered in order, even if it is all sent before anything is read', async (t) => {
  const { ann } = await serve(t);
  const depth = 500_000;
  ann.socket.pause();
  await ann.write(resp('INCR', 'n').repeat(depth));
  ann.socket.resume();
  const expected = Array.from({ length: depth }, (_, n) => `:${n + 1}\r\n`).join('');
  assert((await ann.read(`:${depth}\r\n`)) === expected);
});

test('another client gets its turn in the middle of a deep pipeline', async (t) => {
  const { ann, bob } = await serve(t);
  const depth = 2_000_000;
  ann.write(resp('INCR', 'n').repeat(depth));
  await ann.read();
  const seen = Number((await bob.ask('INCRBY', 'n', 0)).slice(1));
  assert(seen > 0 && seen < depth, `${seen}`);
});

test('a client that does not read has its requests held back, and loses none', async (t) => {
  const { ann, bob } = await serve(t);
  await bob.ask('SETRANGE', 'big', MEGABYTE - 1, 'x');
  ann.socket.pause().removeAllListeners('data');
  await ann.write(resp('GET', 'big').repeat(200) + resp('SET', 'first', 1));
  await until(async () => (await bob.ask('EXISTS', 'first')) === ':1\r\n');
  await ann.write(resp('SET', 'second', 1));
  await sleep(100);
  await ann.write(resp('SET', 'third', 1));
  await sleep(100);
  assert.equal(await bob.ask('EXISTS', 'third'), ':0\r\n');

  let received = 0;
  ann.socket.on('data', (text) => (received += text.length)).resume();
  await until(() => received === 200 * (`$${MEGABYTE}\r\n\r\n`.length + MEGABYTE) + 3 * '+OK\r\n'.length);
});

test('a client that asks for more than 512 MB and reads none of it is dropped', async (t) => {
  const { ann, bob, log } = await serve(t);
  await bob.ask('SETRANGE', 'big', MEGABYTE - 1, 'x');
  ann.socket.pause();
  await ann.write(resp('GET', 'big').repeat(600));
  await until(() => log().includes('more than 512 MB unread'));
  assert.equal(await bob.ask('STRLEN', 'big'), `:${MEGABYTE}\r\n`);
});

test('a half-closed socket still gets every reply', async (t) => {
  const { ann } = await serve(t);
  ann.socket.end(resp('PING').repeat(20_000) + resp('ECHO', 'last') + '*2\r\n$3\r\nGE');
  assert.equal(await ann.readUntilClosed(), `${'+PONG\r\n'.repeat(20_000)}$4\r\nlast\r\n`);
});

for (const way of ['destroy', 'resetAndDestroy']) {
  test(`a client that vanishes while blocked takes no element with it (${way})`, async (t) => {
    const { ann, bob } = await serve(t);
    await ann.write(resp('BLPOP', 'jobs', 0));
    await until(async () => (await blockedClients(bob)) === 1);
    ann.socket[way]();
    await until(async () => (await blockedClients(bob)) === 0);
    await bob.ask('RPUSH', 'jobs', 'a');
    assert.equal(await bob.ask('LLEN', 'jobs'), ':1\r\n');
  });
}

test('a subscriber that never reads is dropped past 32 MB, and one that reads is not', async (t) => {
  const { ann, bob, port, log } = await serve(t);
  const reader = await Wire.open(t, port);
  await ann.ask('SUBSCRIBE', 'news');
  await reader.ask('SUBSCRIBE', 'news');
  ann.socket.pause();
  const message = `${'x'.repeat(MEGABYTE)}.`;
  let heardByBoth = 0;
  while ((await bob.ask('PUBLISH', 'news', message)) === ':2\r\n') {
    assert(++heardByBoth < 100);
    await reader.read('.\r\n');
  }
  assert(heardByBoth >= 32);
  assert.equal(await bob.ask('PUBLISH', 'news', 'still here'), ':1\r\n');
  assert.match(log(), /more than 32 MB unread/);
  assert.equal((await info(bob)).client_output_buffer_limit_disconnections, '1');
});

test('a web page cannot drive the server with an HTTP request', async (t) => {
  const { bob, port } = await serve(t);
  for (const method of ['POST', 'GET', 'PUT']) {
    const browser = await Wire.open(t, port);
    await browser.write(`${method} / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\nSET owned 1\r\n`);
    await browser.readUntilClosed();
  }
  assert.equal(await bob.ask('EXISTS', 'owned'), ':0\r\n');
});

test('broken protocol gets an error and ends only that connection', async (t) => {
  const { ann, bob } = await serve(t);
  await ann.write('*1\r\n$9999999999\r\n');
  assert.match(await ann.readUntilClosed(), /^-ERR Protocol error/);
  assert.equal(await bob.ask('PING'), '+PONG\r\n');
});

test('an argument that announces gigabytes is refused before they come, also where 32 bits would wrap', async (t) => {
  const { port, bob } = await serve(t);
  await bob.ask('SET', 'k', 'v');
  for (const length of [2 ** 31, 2 ** 32 - 1, 2 ** 32 + 1]) {
    const wire = await Wire.open(t, port);
    await wire.write(`*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$${length}\r\nx\r\n`);
    assert.equal(await wire.readUntilClosed(), '-ERR Protocol error: invalid bulk length\r\n');
  }
  assert.equal(await bob.ask('GET', 'k'), '$1\r\nv\r\n');
});

test('an inline request has 64 KB to end in', async (t) => {
  const { ann, bob } = await serve(t);
  await ann.write(`${'EXISTS '.padEnd(65_535, 'k')}\r\n`);
  assert.equal(await ann.read(), ':0\r\n');
  await ann.write('EXISTS '.padEnd(65_537, 'k'));
  assert.equal(await ann.readUntilClosed(), '-ERR Protocol error: too big inline request\r\n');
  assert.equal(await bob.ask('PING'), '+PONG\r\n');
});

test('QUIT is answered before the connection closes', async (t) => {
  const { ann } = await serve(t);
  await ann.write(resp('QUIT') + resp('PING'));
  assert.equal(await ann.readUntilClosed(), '+OK\r\n');
});

test('a runaway script makes others BUSY until one of them kills it', async (t) => {
  const { ann, bob } = await serve(t);
  await ann.ask('CONFIG', 'SET', 'lua-time-limit', 20);
  await ann.write(resp('EVAL', 'while true do end', 0));
  await until(async () => (await bob.ask('PING')).startsWith('-BUSY'));
  assert.match(await bob.ask('GET', 'k'), /^-BUSY/);
  assert.equal(await bob.ask('SCRIPT', 'KILL'), '+OK\r\n');
  assert.match(await ann.read(), /^-ERR Script killed/);
  assert.equal(await ann.ask('PING'), '+PONG\r\n');
});

test('SHUTDOWN closes every connection and ends the process with status 0', async (t) => {
  const { ann, bob, exited } = await serve(t);
  await ann.write(resp('PING') + resp('SHUTDOWN', 'NOSAVE'));
  assert.equal(await ann.readUntilClosed(), '+PONG\r\n');
  assert.equal(await bob.readUntilClosed(), '');
  assert.deepEqual(await exited, [0, null]);
});
