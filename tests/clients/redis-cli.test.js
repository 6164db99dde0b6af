import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launch, resp, until } from '../api/sockets.js';
import { HOST, output, temporaryFolder, testOnBoth } from './servers.js';

const address = (port) => ['-h', HOST, '-p', port];
const cli = (port, args, input) => output('redis-cli', [...address(port), ...args], { input });

testOnBoth('redis-cli runs commands from its arguments and its input', async ({ port }) => {
  assert.equal(await cli(port, ['-n', 2, 'SET', 'k', '你好']), 'OK\n');
  assert.equal(await cli(port, [], 'GET k\nSELECT 2\nMULTI\nGET k\nEXEC\n'), '\nOK\nOK\nQUEUED\n你好\n');
  await cli(port, ['-x', 'HSET', 'h', 'f'], 'a\r\nb');
  assert.equal(await cli(port, ['-3', '--no-raw', 'HGETALL', 'h']), '1# "f" => "a\\r\\nb"\n');
});

testOnBoth('redis-cli --eval runs a script file with keys and arguments', async ({ t, port }) => {
  const file = join(temporaryFolder(t), 'add.lua');
  writeFileSync(file, "-- Adds to a counter.\r\nreturn {redis.call('INCRBY', KEYS[1], ARGV[1]), cjson.encode(ARGV)}\n");
  assert.equal(await cli(port, ['--eval', file, 'n', ',', 5, 'x']), '5\n["5","x"]\n');
});

testOnBoth('redis-cli loads with --pipe, and looks around with --scan and --bigkeys', async ({ port }) => {
  const load = Array.from({ length: 2000 }, (_, n) => resp('SET', `key:${n}`, n)).join('');
  assert.match(await cli(port, ['--pipe'], load + resp('RPUSH', 'list', 1, 2, 3)), /errors: 0, replies: 2001/);
  const found = await cli(port, ['--scan', '--pattern', 'key:1??']);
  assert.equal(new Set(found.trim().split('\n')).size, 100);
  assert.match(await cli(port, ['--bigkeys']), /Biggest +list found .*list.* has 3 items/);
});

testOnBoth('redis-cli hears a message', async ({ t, port }) => {
  const subscriber = await launch(t, 'redis-cli', [...address(port), '--csv', 'SUBSCRIBE', 'news'], /"subscribe"/);
  assert.equal(await cli(port, ['PUBLISH', 'news', 'hi']), '1\n');
  await until(() => subscriber.log().includes('"message","news","hi"'));
});
