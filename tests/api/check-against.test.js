// `resplay check --against`, on real servers that each test starts for itself.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { test } from 'node:test';
import { HOST, servers } from '../clients/servers.js';
import { folderOf, lines } from './checking.js';
import { Wire } from './sockets.js';

const recorded = (name) => readFileSync(new URL(`../transcripts/${name}.redis`, import.meta.url));

async function redis(t) {
  const port = await servers.redis(t);
  return { port, against: `--against=${HOST}:${port}`, wire: await Wire.open(t, port) };
}

/** Stands in front of a server, as Docker does, and may change what it says. */
async function proxy(t, port, change) {
  const server = createServer({ noDelay: true }, (front) => {
    const back = connect({ port, host: HOST, noDelay: true });
    front.on('error', () => back.destroy()).pipe(back);
    back.on('data', (bytes) => front.write(change(bytes.toString('latin1')), 'latin1'));
    back.on('close', () => front.end()).on('error', () => {});
  });
  await once(server.listen(0, HOST), 'listening');
  t.after(() => server.close());
  return `--against=${HOST}:${server.address().port}`;
}

const SEVERAL_CLIENTS = lines(
  ...['ann> BLPOP jobs 0', 'bob> RPUSH jobs a', '(integer) 1', 'ann< 1) "jobs"', 'ann< 2) "a"'],
  ...['ann> SUBSCRIBE c', '...', 'bob> PUBLISH c hi', '(integer) 1', 'ann< ...', 'ann< 3) "hi"'],
  ...['@disconnect ann', 'bob> PUBLISH c hi', '(integer) 0', 'bob> QUIT', 'OK', '(connection closed)'],
);

test('messages, blocking, transactions and BUSY hold on a real Redis', async (t) => {
  const { against } = await redis(t);
  const files = { 'clients.redis': SEVERAL_CLIENTS };
  for (const name of ['pubsub/resp3', 'tutorials/watch', 'tutorials/script-cache'])
    files[`${name}.redis`] = recorded(name);
  files['busy.redis'] = lines(
    ...['ann> CONFIG SET lua-time-limit 20', 'ann> EVAL "while true do end" 0', '@until busy'],
    ...['bob> PING', '(error) BUSY [..]', 'bob> SCRIPT KILL', 'OK', 'ann< (error) ERR Script killed[..]'],
  );
  const { status, text } = await folderOf(t, files).check(against);
  assert.match(text, /5 files on Redis 8\.8\.\d+: \d+ expected outputs, and no difference/);
  assert.equal(status, 0);
});

test('it works behind a proxy, and on a server that counts no bytes, as before Redis 8', async (t) => {
  const { port } = await redis(t);
  for (const change of [(text) => text, (text) => text.replaceAll('tot-net', 'unknown')]) {
    const { text } = await folderOf(t, { 'a.redis': SEVERAL_CLIENTS }).check(await proxy(t, port, change));
    assert.match(text, /no difference/);
  }
});

test("differences and --update are the real server's", async (t) => {
  const { against, port } = await redis(t);
  const { check, read } = folderOf(t, { 'a.redis': lines('ann> CONFIG GET port', '1) "port"', '2) "1"') });
  const { status, text } = await check(against);
  assert.match(text, new RegExp(`^a.redis:1: .*but saw:.*"${port}"`, 's'));
  assert.equal(status, 1);
  await check(against, '--update');
  assert.equal(read('a.redis'), lines('ann> CONFIG GET port', '1) "port"', `2) "${port}"`));
});

test('a server that holds a key or a function is not touched, until --flush says so', async (t) => {
  const { against, wire } = await redis(t);
  const { check } = folderOf(t, { 'a.redis': lines('ann> INCR n', '(integer) 1') });
  await wire.ask('SELECT', 9);
  for (const command of [
    ['SET', 'n', 5],
    ['FUNCTION', 'LOAD', '#!lua name=theirs\nredis.register_function("f", function() end)'],
  ]) {
    await wire.ask(...command);
    await wire.ask('CONFIG', 'RESETSTAT');
    const { status, text } = await check(against);
    assert.match(text, /the server holds data/);
    assert.equal(status, 1);
    assert.doesNotMatch(await wire.ask('INFO', 'commandstats'), /cmdstat_(incr|del|flush|\w+\|(flush|delete|set))/);
    assert.equal((await check(against, '--flush')).status, 0);
    assert.equal(await wire.ask('DBSIZE'), ':0\r\n');
  }
});

test('each transcript is undone without a flush: its keys, functions, settings and running script', async (t) => {
  const { against, wire } = await redis(t);
  const transcript = lines(
    ...['ann> SELECT 3', 'ann> INCR n', '(integer) 1', '@fresh', 'ann> SELECT 3', 'ann> INCR n', '(integer) 1'],
    ...[`ann> FUNCTION LOAD "#!lua name=ours\\nredis.register_function('f', function() end)"`, '"ours"'],
    ...['ann> CONFIG SET lua-time-limit 20', 'ann> EVAL "while true do end" 0', '@until busy'],
  );
  assert.match(
    (await folderOf(t, { 'a.redis': transcript, 'b.redis': transcript }).check(against)).text,
    /no difference/,
  );
  assert.match(await wire.ask('CONFIG', 'GET', 'lua-time-limit'), /5000/);
  assert.doesNotMatch(await wire.ask('INFO', 'keyspace', 'commandstats'), /db\d+:|flush/);
});

test('a key that no command names is left, and stops the next transcript', async (t) => {
  const { against, wire } = await redis(t);
  const files = { 'a.redis': `ann> EVAL "redis.call('SET', 'left', 1)" 0`, 'b.redis': 'ann> DEL left' };
  assert.match((await folderOf(t, files).check(against)).text, /the server holds data/);
  assert.equal(await wire.ask('EXISTS', 'left'), ':1\r\n');
});

test('nothing is sent of a transcript that would stop or hang the server, or that needs Resplay', async (t) => {
  const { against, wire } = await redis(t);
  const opening = ['ann> INCR n', 'ann> CONFIG SET lua-time-limit 1'];
  const { status, text } = await folderOf(t, {
    'stops.redis': lines(...opening, 'ann> shutdown nosave'),
    'hangs.redis': lines(...opening, `ann> EVAL "redis.call('INCR', 'n') while true do end" 0`, '@until busy'),
    'long.redis': lines(...opening, '@wait 1h'),
    'ours.redis': lines(...opening, '@read ann 1/s'),
  }).check(against, '--flush');
  assert.match(
    text,
    /stops.redis:3: SHUTDOWN.*\nhangs.redis:3: .*hang.*\nlong.redis:3: .*minute.*\nours.redis:3: .*Resplay only/,
  );
  assert.equal(status, 1);
  assert.doesNotMatch(await wire.ask('INFO', 'commandstats'), /cmdstat_incr/);
});

test('a server that wants a password, or has gone, is named with the cause', async (t) => {
  const { against, wire } = await redis(t);
  const { check } = folderOf(t, { 'a.redis': 'ann> PING' });
  await wire.ask('CONFIG', 'SET', 'requirepass', 'secret');
  assert.match((await check(against)).text, /^resplay: cannot check against 127.0.0.1:\d+: INFO gave NOAUTH/);
  await wire.ask('SHUTDOWN', 'NOSAVE');
  const { status, text } = await check(against);
  assert.match(text, /^resplay: cannot check against .*(no connection|closed the connection)/);
  assert.equal(status, 1);
});
