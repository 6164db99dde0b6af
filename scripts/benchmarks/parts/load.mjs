// Loads one snapshot of mixed data in real Redis, in `resplay serve` and in the page. Then a tenth of it.

import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { launch, launchResplay, Wire } from '../../../tests/api/sockets.js';
import { launchChromium } from '../../../tests/browser/browsers.mjs';
import { servers, temporaryFolder } from '../../../tests/clients/servers.js';
import { median } from '../median.mjs';
import { Probe, round } from '../probe.mjs';

const MEGABYTES = Number(process.env.MEGABYTES ?? 100);
const ROUNDS = Number(process.env.ROUNDS ?? 3);
/** How many times as long as Redis. */
const GOAL = 5;
const USERS_IN_A_MEGABYTE = 686;

/** For each user: four strings, of which one expires, three small collections, and a part of three large ones. */
const FILL = `
local function text(length)
  local parts = {}
  for at = 1, length / 40 + 1 do parts[at] = redis.sha1hex(math.random() .. ARGV[1]) end
  return table.concat(parts):sub(1, length)
end
for user = tonumber(ARGV[1]), ARGV[1] + ${USERS_IN_A_MEGABYTE} - 1 do
  for page = 1, 3 do redis.call('SET', 'page:' .. user .. ':' .. page, text(200)) end
  redis.call('SET', 'session:' .. user, text(100), 'EX', 86400)
  for item = 1, 10 do
    redis.call('HSET', 'user:' .. user, 'field' .. item, text(30))
    redis.call('RPUSH', 'feed:' .. user, text(20))
    redis.call('SADD', 'friends:' .. user, math.random(1e6))
  end
  redis.call('SADD', 'everyone', 'user:' .. user)
  redis.call('ZADD', 'scores', math.random(1e6), 'user:' .. user)
  redis.call('XADD', 'visits', '*', 'user', user, 'page', text(20))
end`;

const cleanUps = [];
const owner = { after: (cleanUp) => cleanUps.push(cleanUp) };

async function makeSnapshot(megabytes) {
  const wire = await Wire.open(owner, await servers.redis(owner));
  for (let done = 0; done < megabytes; done++) await wire.ask('EVAL', FILL, 0, done * USERS_IN_A_MEGABYTE);
  assert.equal(await wire.ask('SAVE'), '+OK\r\n');
  const folder = (await wire.ask('CONFIG', 'GET', 'dir')).split('\r\n')[4];
  return { folder, path: join(folder, 'dump.rdb'), keys: Number((await wire.ask('DBSIZE')).slice(1)) };
}

/** From the start of the process until it takes clients. */
async function secondsToStart(start) {
  const times = [];
  while (times.length < ROUNDS) {
    const began = performance.now();
    const { pid, exited } = await start();
    times.push((performance.now() - began) / 1000);
    process.kill(pid, 'SIGKILL');
    await exited;
  }
  return median(times);
}

function startRedis(folder) {
  const options = ['--port', 0, '--unixsocket', join(folder, 'socket'), '--save', '', '--dir', folder];
  return launch(owner, 'redis-server', options, /Ready to accept connections/);
}

async function inThePage(browser, { path, keys }) {
  const { page } = await Probe.open(browser);
  await page.evaluate(() => {
    window.tasks = [0];
    const note = (list) => window.tasks.push(...list.getEntries().map((task) => task.duration));
    new PerformanceObserver(note).observe({ type: 'longtask' });
  });
  const began = performance.now();
  await page.locator('resplay-keep-files input[type=file]').setInputFiles(path);
  await page.getByText(`Loaded ${keys.toLocaleString('en')} keys`).waitFor();
  const seconds = round((performance.now() - began) / 1000);
  await page.waitForTimeout(1000);
  const longest = await page.evaluate(() => Math.max(...window.tasks));
  await page.close();
  return { 'page s': seconds, 'longest task ms': longest || 'under 50' };
}

const rows = [];
const browser = await launchChromium();
try {
  const emptyRedis = await secondsToStart(() => startRedis(temporaryFolder(owner)));
  const emptyResplay = await secondsToStart(() => launchResplay(owner, 'serve'));
  for (const megabytes of [MEGABYTES / 10, MEGABYTES]) {
    const snapshot = await makeSnapshot(megabytes);
    const redis = (await secondsToStart(() => startRedis(snapshot.folder))) - emptyRedis;
    const resplay = (await secondsToStart(() => launchResplay(owner, 'serve', '--load', snapshot.path))) - emptyResplay;
    rows.push({
      MB: round(statSync(snapshot.path).size / 2 ** 20),
      keys: snapshot.keys,
      'Redis ms': Math.round(redis * 1000),
      'serve ms': Math.round(resplay * 1000),
      ratio: round(resplay / redis),
      goal: GOAL,
      met: resplay / redis <= GOAL,
      ...(await inThePage(browser, snapshot)),
    });
  }
} finally {
  await browser.close();
  for (const cleanUp of cleanUps.reverse()) cleanUp();
}
console.log(`The time until a server takes clients, less that of an empty one. Medians of ${ROUNDS} starts.`);
console.table(rows);
console.log(`Ten times the data took ${round(rows[1]['serve ms'] / rows[0]['serve ms'])} times as long.`);
