// `resplay check --against`, on real servers that each test starts for itself.

import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { test } from 'node:test';
import { HOST, servers } from '../clients/servers.js';
import { folderOf, lines } from './checking.js';
import { CLI, resp, until, Wire } from './sockets.js';

const recorded = (name) => readFileSync(new URL(`../transcripts/${name}.redis`, import.meta.url));

async function redis(t) {
  const port = await servers.redis(t);
  return { port, against: `--against=${HOST}:${port}`, wire: await Wire.open(t, port) };
}

/**
 * Stands in front of a server, as Docker does, and may `change` what it says. It holds up an `ECHO meanwhile` until
 * `meanwhile` is done, which is how another program gets its turn in the middle of a check.
 */
async function proxy(t, port, { change = (text) => text, meanwhile }) {
  const server = createServer({ noDelay: true }, (front) => {
    const back = connect({ port, host: HOST, noDelay: true });
    front.on('close', () => back.end()).on('error', () => {});
    front.on('data', async (bytes) => {
      if (bytes.includes(resp('ECHO', 'meanwhile'))) await meanwhile();
      back.write(bytes);
    });
    back.on('data', (bytes) => front.write(change(bytes.toString('latin1')), 'latin1'));
    back.on('close', () => front.end()).on('error', () => {});
  });
  await once(server.listen(0, HOST), 'listening');
  t.after(() => server.close());
  return `--against=${HOST}:${server.address().port}`;
}

const MEANWHILE = 'ann> ECHO meanwhile';
const ENDLESS = ['EVAL', 'while true do end', 0];
const library = (name, f = 'f') => `#!lua name=${name}\nredis.register_function('${f}', function() end)`;

/** Checks `steps`, while another program sends `commands` at their MEANWHILE. */
async function besideNeighbour(t, steps, commands) {
  const { port, wire } = await redis(t);
  const look = await Wire.open(t, port);
  const meanwhile = async () => {
    for (const command of commands) {
      if (command !== ENDLESS) await wire.ask(...command);
      else await wire.write(resp(...command)).then(() => until(async () => (await look.ask('PING'))[0] === '-'));
    }
  };
  const result = await folderOf(t, { 'a.redis': lines(...steps) }).check(await proxy(t, port, { meanwhile }));
  return { ...result, look };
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
    const { text } = await folderOf(t, { 'a.redis': SEVERAL_CLIENTS }).check(await proxy(t, port, { change }));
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

test('keys that scripts made up, that were moved or copied, or that are not text are deleted too', async (t) => {
  const { against, wire } = await redis(t);
  const transcript = lines(
    `ann> EVAL "for i = 1, 1200 do redis.call('SET', i .. ':' .. redis.call('TIME')[2], i) end" 0`,
    ...[
      'ann> MSET "\\xff\\r\\n\\"\\a" 1 "" 2 a 3',
      'ann> COPY a b DB 4',
      'ann> MOVE a 5',
      'ann> MOVE "" 99',
      'ann> MOVE "" 9999999999999999999',
    ],
    ...['ann> MULTI', 'ann> SELECT 6', 'ann> SET queued 1', 'ann> EXEC', 'ann> INFO keyspace'],
    ...['...', 'db0:keys=1202,[..]', 'db4:[..]', 'db5:[..]', 'db6:[..]'],
  );
  assert.match((await folderOf(t, { 'a.redis': transcript }).check(against)).text, /^Ran .* no difference/);
  assert.doesNotMatch(await wire.ask('INFO', 'keyspace'), /keys=/);
});

test('a value that MONITOR spells in over 64 MB does not keep its key from being deleted', async (t) => {
  const { against, wire } = await redis(t);
  const copy = `ann> EVAL "redis.call('SET', KEYS[2], redis.call('GET', KEYS[1]))" 2 big copy`;
  const { text } = await folderOf(t, { 'a.redis': lines('ann> SETRANGE big 17000000 x', copy, '(nil)') }).check(
    against,
  );
  assert.match(text, /^Ran .* no difference/);
  assert.equal(await wire.ask('DBSIZE'), ':0\r\n');
});

test('what another program makes in the meantime stays, also if a step has its name as a word', async (t) => {
  const { status, text, look } = await besideNeighbour(
    t,
    [
      ...['ann> SET greeting orders', 'ann> GET read', 'ann> SET both ours', 'ann> CONFIG SET lua-time-limit 20'],
      ...[`ann> FUNCTION LOAD ${JSON.stringify(library('theirs_not'))}`, MEANWHILE, 'ann> APPEND greeting !'],
      'ann> FCALL f 0',
    ],
    [
      ...[
        ['MSET', 'orders', 1, 'read', 2, 'both', 3],
        ['CONFIG', 'SET', 'maxmemory-samples', 9],
      ],
      ...[
        ['FUNCTION', 'LOAD', library('theirs', 'g')],
        ['SELECT', 5],
        ['SET', 'greeting', 4],
      ],
    ],
  );
  assert.match(text, /^resplay: not deleted, .*: `both` in database 0\nRan /);
  assert.equal(status, 0);
  assert.equal(await look.ask('MGET', 'orders', 'read', 'both'), resp(1, 2, 3));
  assert.match(await look.ask('INFO', 'keyspace'), /db0:keys=3,.*db5:keys=1,/s);
  assert.deepEqual((await look.ask('FUNCTION', 'LIST')).match(/theirs\w*/g), ['theirs']);
  assert.equal(await look.ask('CONFIG', 'GET', 'maxmemory-samples'), resp('maxmemory-samples', 9));
  assert.equal(await look.ask('CONFIG', 'GET', 'lua-time-limit'), resp('lua-time-limit', 5000));
});

test('a step is not sent once another program uses its key, library or channel', async (t) => {
  for (const [step, command, cause] of [
    ['DEL k', ['SET', 'k', 1], 'the key `k` in database 0'],
    [`EVAL "redis.call('DEL', 'k')" 0`, ['EVAL', "redis.call('SET', 'k', 1)", 0], 'the key `k` in database 0'],
    [`EVAL "redis.call('DEL', 'z' .. 1)" 0`, ['SET', 'z1', 1], 'the keys of this step are known only as it runs'],
    ['FUNCTION DELETE theirs', ['FUNCTION', 'LOAD', library('theirs')], 'the library `theirs`'],
    ['FCALL F 0', ['FUNCTION', 'LOAD', library('theirs')], 'the function `f`'],
    ['PUBLISH news hi', ['SUBSCRIBE', 'news'], 'another program listens on `news`'],
  ]) {
    const { status, text, look } = await besideNeighbour(t, [MEANWHILE, `ann> ${step}`], [command]);
    assert.ok(text.startsWith(`a.redis:2: ${cause}`), text);
    assert.equal(status, 1);
    assert.doesNotMatch(await look.ask('INFO', 'commandstats'), /cmdstat_(del|fcall|publish|function\|delete)/);
  }
});

test('nothing is sent that would reach a listener, a blocked worker or a cached script of another program', async (t) => {
  const sha = 'e0e1f9fabfc9d4800c877a703b823ac0578ff8db';
  for (const [step, command, sign, cause] of [
    ['PUBLISH n[e]ws hi', ['SUBSCRIBE', 'n[e]ws'], 'sub=1', 'listens on `n[e]ws`'],
    ['SPUBLISH news hi', ['SSUBSCRIBE', 'news'], 'ssub=1', 'listens on `news`'],
    ['PUBLISH news hi', ['PSUBSCRIBE', 'n*'], 'psub=1', 'listens by a pattern'],
    ['CONFIG SET notify-keyspace-events ""', ['SUBSCRIBE', 'any'], 'sub=1', 'may rely on the notifications'],
    ['RPUSH jobs fake', ['BLPOP', 'jobs', 0], 'flags=b', 'is blocked on some key'],
    [`EVALSHA ${sha} 0`, ['SCRIPT', 'LOAD', 'return 1'], 'script|load', 'would run it unrehearsed'],
  ]) {
    const { against, port, wire } = await redis(t);
    await (await Wire.open(t, port)).write(resp(...command));
    await until(async () => (await wire.ask('CLIENT', 'LIST')).includes(sign));
    const { status, text } = await folderOf(t, { 'a.redis': lines('ann> INCR n', `ann> ${step}`) }).check(against);
    assert.ok(text.startsWith('a.redis:2: ') && text.includes(cause), text);
    assert.equal(status, 1);
    assert.doesNotMatch(await wire.ask('INFO', 'commandstats'), /cmdstat_incr/);
  }
});

test("another program's script is not killed, and what could not be undone is named", async (t) => {
  const { status, text, look } = await besideNeighbour(
    t,
    [
      ...['ann> CONFIG SET lua-time-limit 20', 'ann> SET k v', MEANWHILE],
      ...['ann> EVAL "while true do end" 0', '@until busy', 'bob> SCRIPT KILL'],
    ],
    [ENDLESS],
  );
  assert.match(text, /another program's script keeps the server BUSY\n.*lua-time-limit "5000"\n.*delete `k` in/);
  assert.equal(status, 1);
  assert.match(await look.ask('PING'), /^-BUSY/);
});

for (const [signal, status] of Object.entries({ SIGINT: 130, SIGTERM: 143 })) {
  test(`it tidies up after ${signal}`, async (t) => {
    const { against, wire } = await redis(t);
    const { folder } = folderOf(t, {
      'a.redis': lines(
        ...['ann> SET k v', `ann> FUNCTION LOAD ${JSON.stringify(library('ours'))}`],
        ...['ann> CONFIG SET lua-time-limit 1', 'ann> EVAL "while true do end" 0', '@until busy', '@wait 50s'],
      ),
    });
    const child = spawn(process.execPath, [CLI, 'check', 'a.redis', against], { cwd: folder, stdio: 'ignore' });
    t.after(() => child.kill('SIGKILL'));
    await until(async () => (await wire.ask('PING')).startsWith('-BUSY'));
    child.kill(signal);
    assert.deepEqual(await once(child, 'exit'), [status, null]);
    assert.equal(await wire.ask('DBSIZE'), ':0\r\n');
    assert.equal(await wire.ask('FUNCTION', 'LIST'), '*0\r\n');
    assert.equal(await wire.ask('CONFIG', 'GET', 'lua-time-limit'), resp('lua-time-limit', 5000));
  });
}

test('a step that reaches further is refused by its line, until --flush gives the whole server', async (t) => {
  const { against, wire } = await redis(t);
  const { check } = folderOf(t, {
    'a.md': lines('# Notes', '```redis', 'ann> INCR n', 'ann> flushall', '```'),
    'b.redis': lines('ann> INCR n', 'ann> JSON.SET doc $ 1'),
    'c.redis': lines('ann> INCR n', 'ann> CONFIG SET maxmemory 100mb', 'ann> CLIENT PAUSE 50000 WRITE'),
  });
  const { status, text } = await check(against);
  assert.match(
    text,
    /^a.md:4: FLUSHALL erases.*--flush\nb.redis:2: JSON.SET is not known.*\nc.redis:2: CONFIG SET maxm/,
  );
  assert.equal(status, 1);
  assert.doesNotMatch(await wire.ask('INFO', 'commandstats'), /cmdstat_incr/);
  assert.equal((await check(against, '--flush')).status, 0);
  assert.equal(await wire.ask('CONFIG', 'GET', 'maxmemory'), resp('maxmemory', 0));
  assert.match(await wire.ask('INFO', 'commandstats'), /client\|unpause/);
});

test('nothing is sent of a transcript that would stop or hang the server, or that needs Resplay', async (t) => {
  const { against, wire } = await redis(t);
  const opening = ['ann> INCR n', 'ann> CONFIG SET lua-time-limit 1'];
  const { status, text } = await folderOf(t, {
    'stops.redis': lines(...opening, 'ann> shutdown nosave'),
    'hangs.redis': lines(...opening, `ann> EVAL "redis.call('INCR', 'n') while true do end" 0`, '@until busy'),
    'long.redis': lines(...opening, '@wait 1h'),
    'ours.redis': lines(...opening, '@read ann 1/s'),
    'lasts.redis': lines(...opening, 'ann> ACL SETUSER eve on'),
  }).check(against, '--flush');
  assert.match(
    text,
    /stops.redis:3: SHUTDOWN.*\nhangs.redis:3: .*hang.*\nlong.redis:3: .*minute.*\nours.redis:3: .*Resplay only\nlasts.redis:3: ACL SETUSER.*never/,
  );
  assert.equal(status, 1);
  assert.doesNotMatch(await wire.ask('INFO', 'commandstats'), /cmdstat_incr/);
});

test('a server that forbids MONITOR is checked only with --flush', async (t) => {
  const { against, wire } = await redis(t);
  const { check } = folderOf(t, { 'a.redis': 'ann> INCR n' });
  await wire.ask('ACL', 'SETUSER', 'default', '-monitor');
  assert.match((await check(against)).text, /^resplay: cannot check against .*: MONITOR gave NOPERM/);
  assert.equal(await wire.ask('DBSIZE'), ':0\r\n');
  assert.equal((await check(against, '--flush')).status, 0);
});

test('once another program has swapped databases, no key is taken for ours', async (t) => {
  const { text, look } = await besideNeighbour(
    t,
    ['ann> SET k ours', MEANWHILE, 'ann> DEL k'],
    [
      ['SELECT', 1],
      ['SET', 'k', 'theirs'],
      ['SWAPDB', 0, 1],
    ],
  );
  assert.match(text, /not deleted.*`k`.*\na.redis:3: it is no longer known/);
  assert.equal(await look.ask('MGET', 'k'), resp('theirs'));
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
