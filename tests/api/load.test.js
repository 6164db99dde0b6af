// `--load` on `serve` and `watch`.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { temporaryFolder } from '../clients/servers.js';
import { CLI, launchResplay, Wire } from './sockets.js';

const SNAPSHOT = readFileSync(new URL('../snapshots/redis-6.2.rdb', import.meta.url));

const run = (...args) => spawnSync(process.execPath, [CLI, ...args], { encoding: 'utf8', timeout: 60_000 });

for (const command of ['serve', 'watch']) {
  test(`${command} starts with the data of a snapshot, and leaves the file alone`, async (t) => {
    const folder = temporaryFolder(t);
    const path = join(folder, 'dump.rdb');
    writeFileSync(path, SNAPSHOT);
    const { port, log } = await launchResplay(t, command, '--load', path);
    assert.ok(log().startsWith(`Loaded 14 keys from ${path}\n`), log());
    const wire = await Wire.open(t, port);
    assert.equal(await wire.ask('HINCRBY', 'pet', 'age', 1), ':4\r\n');
    assert.equal(await wire.ask('SAVE'), '+OK\r\n');
    assert.deepEqual([readdirSync(folder), readFileSync(path)], [['dump.rdb'], SNAPSHOT]);
  });
}

test('a file that cannot be loaded is named with the cause, and nothing is served', (t) => {
  const folder = temporaryFolder(t);
  writeFileSync(join(folder, 'cut.rdb'), SNAPSHOT.subarray(0, 400));
  for (const [name, cause] of [
    ['cut.rdb', 'the snapshot is cut off before its end'],
    ['absent.rdb', 'ENOENT'],
    ['', 'EISDIR'],
  ]) {
    const { status, stdout, stderr } = run('serve', '--port', '0', '--load', join(folder, name));
    assert.ok(stderr.startsWith(`resplay: ${join(folder, name)} was not loaded: ${cause}`), stderr);
    assert.deepEqual([status, stdout], [1, '']);
  }
});

test('--load takes one file, on serve and watch only', () => {
  for (const [args, message] of [
    [['serve', '--load'], '--load needs a file'],
    [['watch', '--load', 'a.rdb', '--load', 'b.rdb'], '--load takes one file'],
    [['--load', 'a.rdb'], '--load is only an option of serve and watch'],
  ]) {
    assert.equal(run(...args).stderr, `resplay: ${message}\nTry resplay --help\n`);
  }
});
