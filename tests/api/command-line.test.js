// The `resplay` command's arguments and messages, and the page that it serves.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { CLI, launchResplay, Wire } from './sockets.js';

const run = (...args) => spawnSync(process.execPath, [CLI, ...args], { encoding: 'utf8', timeout: 60_000 });
const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

test('--help names every command', () => {
  const { status, stdout } = run('--help');
  assert.equal(status, 0);
  assert.match(stdout, /resplay serve \[--port N\]/);
  assert.match(stdout, /resplay check FILE/);
});

test("--version is the package's", () => {
  assert.equal(run('--version').stdout, `${JSON.parse(read('package.json')).version}\n`);
});

test('a bad argument is named, and the status is 2', () => {
  for (const [args, message] of [
    [['sevre'], 'unknown command "sevre"'],
    [['serve', '7000'], 'unexpected argument "7000"'],
    [['serve', '--host', 'localhost'], 'unknown option --host'],
    [['serve', '--port'], '--port needs a number from 0 to 65535'],
    [['serve', '--port', '65536'], '--port needs a number from 0 to 65535, not "65536"'],
    [['--port=http'], '--port needs a number from 0 to 65535, not "http"'],
    [['check'], 'check needs a file'],
    [['check', 'a.redis', '--against'], '--against needs HOST:PORT'],
    [['check', 'a.redis', '--against', '7000'], '--against needs HOST:PORT, not "7000"'],
    [['check', 'a.redis', '--flush'], '--flush needs --against'],
    [['check', 'a.redis', '--flush=false'], '--flush takes no value'],
    [['check', 'a.redis', '-p', '7000'], '-p is not an option of check'],
    [['serve', '--update'], '--update is only an option of check'],
  ]) {
    const { status, stderr } = run(...args);
    assert.equal(stderr, `resplay: ${message}\nTry resplay --help\n`);
    assert.equal(status, 2);
  }
});

test('a port in use is named, and the status is 1', async (t) => {
  const { port } = await launchResplay(t, 'serve');
  for (const command of [['serve'], []]) {
    const { status, stderr } = run(...command, '--port', port);
    assert.match(
      stderr,
      new RegExp(`^resplay: port ${port} is already in use, probably by .*Resplay.* with --port\n$`),
    );
    assert.equal(status, 1);
  }
});

test('with no command it serves the page, and no other file', async (t) => {
  const { port } = await launchResplay(t);
  const get = (path) => fetch(`http://127.0.0.1:${port}${path}`);
  assert.equal(await (await get('/?lang=zh')).text(), read('dist/index.html'));
  assert.equal((await get('/course.js')).status, 200);
  assert.equal((await get('/resplay.js')).headers.get('content-type'), 'text/javascript');
  assert.equal((await get('/cli.mjs')).status, 200);
  assert.equal((await get('/resplay.d.ts')).status, 404);

  // `fetch` would resolve the dots before sending.
  const wire = await Wire.open(t, port);
  await wire.write('GET /../package.json HTTP/1.0\r\n\r\n');
  assert.match(await wire.readUntilClosed(), /^HTTP\/1.1 404/);
});
