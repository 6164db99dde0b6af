// `resplay watch` with no browser: its port for clients, and who may use its page.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { test } from 'node:test';
import { CLI, launchWatch, resp, until, Wire } from './sockets.js';

/** `fetch` would not send another Host. */
async function ask(url, path, { body, ...options } = {}) {
  const [response] = await once(request(new URL(path, url), options).end(body), 'response');
  return response;
}

const post = (url, path, body, headers) =>
  ask(url, path, { method: 'POST', body, headers: { origin: new URL(url).origin, ...headers } });

const typed = (text) => JSON.stringify({ type: 'give', input: { type: 'submit', terminal: 1, text }, files: [] });

test('it serves with no page open, on the real clock, and outlives SHUTDOWN', async (t) => {
  const { port } = await launchWatch(t);
  const [ann, bob] = [await Wire.open(t, port), await Wire.open(t, port)];
  assert.equal(await ann.ask('BLPOP', 'jobs', 0.05), '*-1\r\n');
  await ann.ask('SUBSCRIBE', 'news');
  assert.equal(await bob.ask('PUBLISH', 'news', 'hi'), ':1\r\n');
  assert.equal(await ann.read('hi\r\n'), resp('message', 'news', 'hi'));
  assert.match(await bob.ask('INFO', 'server'), new RegExp(`tcp_port:${port}\r`));
  await bob.write(resp('SET', 'k', 1) + resp('SHUTDOWN', 'SAVE'));
  assert.equal(await bob.readUntilClosed(), '+OK\r\n');
  assert.equal(await (await Wire.open(t, port)).ask('EXISTS', 'k'), ':1\r\n');
});

test('a taken port is named with its likely cause', async (t) => {
  const { port } = await launchWatch(t);
  const { status, stderr } = spawnSync(process.execPath, [CLI, 'watch', '--port', port], {
    encoding: 'utf8',
    timeout: 60_000,
  });
  assert.equal(status, 1);
  assert.match(stderr, new RegExp(`port ${port} is already in use, probably by a Redis server .* --port`));
});

test('no other web page can read it, drive it or frame it', async (t) => {
  const { port, url } = await launchWatch(t);
  const { host, port: pagePort } = new URL(url);
  const rebound = `notes.example:${pagePort}`;
  const strangers = [
    { origin: 'http://notes.example' },
    { origin: 'null' },
    { origin: `http://127.0.0.1:${port}` },
    { origin: `http://${rebound}`, host: rebound },
    { origin: `http://localhost.${rebound}`, host: `localhost.${rebound}` },
  ];
  for (const headers of strangers) {
    for (const path of ['image', 'news?had=0', 'order']) {
      assert.equal(
        (await post(url, path, typed('SET owned 1'), headers)).resume().statusCode,
        403,
        `${path} ${headers.origin}`,
      );
    }
    assert.equal((await ask(url, '/', { headers })).resume().statusCode, 403);
  }
  assert.equal((await ask(url, 'order', { method: 'POST', body: typed('SET owned 1') })).resume().statusCode, 403);
  assert.equal((await ask(url, 'image')).resume().statusCode, 404);
  assert.equal((await ask(url, '/', { headers: { host } })).resume().headers['x-frame-options'], 'DENY');

  assert.equal((await post(url, 'order', typed('SET mine 1'))).resume().statusCode, 204);
  assert.equal(await (await Wire.open(t, port)).ask('KEYS', '*'), resp('mine'));
});

test('nonsense from a page is refused, and so is a page of an earlier run', async (t) => {
  const { port, url } = await launchWatch(t);
  const noTerminal = JSON.stringify({ type: 'give', input: { type: 'remove', terminal: 9 }, files: [] });
  for (const body of ['{', 'null', '{"type":"drop","client":-1}', '{"type":"launch"}', noTerminal]) {
    assert.equal((await post(url, 'order', body)).resume().statusCode, 422, body);
  }
  assert.equal((await post(url, 'news?had=1e9')).resume().statusCode, 410);
  assert.equal((await post(url, 'order?run=earlier', typed('SET k 1'))).resume().statusCode, 412);
  assert.equal(await (await Wire.open(t, port)).ask('DBSIZE'), ':0\r\n');
});

test('a page that stops reading holds up no client', async (t) => {
  const { port, url } = await launchWatch(t);
  const wire = await Wire.open(t, port);
  const value = 'v'.repeat(2 ** 20);
  for (let key = 0; key < 90; key++) await wire.ask('SET', key % 30, value);
  const [image, news] = [await post(url, 'image'), await post(url, 'news?had=0')];
  t.after(() => image.destroy());
  assert.deepEqual([image.statusCode, news.resume().statusCode], [200, 410]);
  await until(() => image.readableLength > 0);
  for (let count = 1; count <= 100; count++) assert.equal(await wire.ask('INCR', 'n'), `:${count}\r\n`);
  assert.equal(image.complete, false);
});
