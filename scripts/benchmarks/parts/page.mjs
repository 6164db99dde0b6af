// Measures the built page in Chromium: seeking, a flood of messages, a race, and rest. docs/speed.md has the method.
// FLOOD_MINUTES sets how long the flood lasts. ONLY=seek, flood, race or rest runs one part.

import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../../../tests/browser/browsers.mjs';
import { MILLIS_BEFORE_SEEK, timeFrames, timeSeeks } from '../frames.mjs';
import { ANN, BOB, CY, load, Probe, round, WAITS } from '../probe.mjs';

const STEPS = 10_000;
const SEEKS = 40;
const FLOOD = { periods: 6, millis: (Number(process.env.FLOOD_MINUTES ?? 1.5) * 60_000) / 6 };
const REST_MILLIS = 5000;

const ordinaryLines = (count) =>
  Array.from({ length: count }, (_, n) => {
    const script = `EVAL "return redis.call('INCR', KEYS[1])" 1 n`;
    return [`SET key:${n} ${n}`, `RPUSH list ${n}`, `PUBLISH news ${n}`, script, `ECHO done`][n % 5];
  });

const addKeys = (probe) =>
  probe.run(ANN, [`EVAL "for n = 1, 100000 do redis.call('SET', 'user:' .. n, n) end return 'filled'" 0`], '"filled"');

async function runaway(probe) {
  await probe.run(ANN, [`EVAL "while true do end" 0`], 'EVAL');
  await probe.run(BOB, ['GET key:0'], 'BUSY');
  await probe.run(BOB, ['SCRIPT KILL'], 'OK');
}

async function measureSeeks(probe, inTheMiddle) {
  await probe.run(CY, ['SUBSCRIBE news'], 'subscribe');
  await probe.run(ANN, ordinaryLines(STEPS / 2), '"done"');
  await inTheMiddle?.(probe);
  await probe.run(BOB, ordinaryLines(STEPS / 2), '"done"');
  const scattered = Array.from({ length: SEEKS }, (_, n) => (n * 6181 + 97) % STEPS);
  const aroundTheMiddle = [1, 2, 3, 4, 5].map((n) => STEPS / 2 + n);
  return timeSeeks(probe, [...scattered, ...aroundTheMiddle]);
}

async function measureFlood(probe) {
  await addKeys(probe);
  for (let terminal = 3; terminal <= 12; terminal++) {
    if (terminal > CY) await probe.raise({ type: 'addClient' });
    await probe.raise({ type: 'submit', terminal, text: 'SUBSCRIBE news' });
  }
  await probe.raise({ type: 'repeat', terminal: ANN, line: 'PUBLISH news "message {n}"', perSecond: 1000 });
  await probe.raise({ type: 'repeat', terminal: BOB, line: 'INCR user:1', perSecond: 10 });
  const rows = [];
  while (rows.length < FLOOD.periods) {
    const view = rows.length % 2 ? 'Keys' : 'Pub/Sub';
    await probe.page.getByRole('tab', { name: view }).click();
    rows.push({ view, ...(await timeFrames(probe, FLOOD.millis)) });
  }
  return rows;
}

/** Their replies differ between schedules, so the Lua is run again and again. */
const counterRace = (...clients) => `@race
SET counter 0
@client ${clients.join(' ')}
for round = 1, 2 do
  redis.call('SET', 'counter', redis.call('GET', 'counter') + 1)
end
@condition
return redis.call('GET', 'counter') == '${2 * clients.length}'
@end`;

const BUYERS = `@race
SET stock 3
@client ann bob cy
for attempt = 1, 3 do
  redis.call('WATCH', 'stock')
  if tonumber(redis.call('GET', 'stock')) < 1 then return end
  redis.call('MULTI')
  redis.call('DECR', 'stock')
  redis.call('RPUSH', 'buyers', ARGV[1])
  if redis.call('EXEC') then return end
end
@condition
return redis.call('LLEN', 'buyers') == 3 and redis.call('GET', 'stock') == '0'
@end`;

const example = (name) => readFileSync(new URL(`../../../docs/examples/${name}.redis`, import.meta.url), 'utf8');

/** Each with what the page says once the search is complete, and its goal in seconds if that is not 10. */
const RACES = {
  '3 clients, 4 commands each': [counterRace('ann', 'bob', 'cy'), 'of 34,650 schedules'],
  '5 clients, 4 commands each': [counterRace('ann', 'bob', 'cy', 'dee', 'eve'), /of 305,540,235,000|too many to count/],
  '3 buyers, 3 WATCH attempts each': [BUYERS, 'Every order was tried'],
  'the lock that a failover loses': [example('replica-lost-lock'), 'The shortest bad schedule', 3],
  'the same with WAIT and two replicas': [example('replica-wait-wrong-one'), 'The shortest bad schedule', 3],
  'a majority lock, and a restart': [example('majority-restart'), 'The shortest bad schedule', 3],
};

async function measureRace(probe, transcript, verdict, goal = 10) {
  await probe.page.evaluate(() => {
    window.tasks = [0];
    const note = (list) => window.tasks.push(...list.getEntries().map((task) => task.duration));
    new PerformanceObserver(note).observe({ type: 'longtask' });
  });
  const [began, before] = [performance.now(), await probe.cpuMillis()];
  await probe.raise({ type: 'showExampleRace', transcript });
  await probe.page.getByText(verdict).waitFor();
  return {
    seconds: round((performance.now() - began) / 1000),
    'goal seconds': goal,
    'CPU seconds': round(((await probe.cpuMillis()) - before) / 1000),
    'longest task ms': (await probe.page.evaluate(() => Math.max(...window.tasks))) || 'under 50',
    load: load(),
  };
}

async function measureRest(probe) {
  const rows = {};
  for (const [name, type] of Object.entries({ 'clock running': 'resume', 'clock paused': 'pause' })) {
    await probe.raise({ type });
    await sleep(REST_MILLIS);
    const before = await probe.cpuMillis();
    await sleep(REST_MILLIS);
    rows[name] = { 'CPU %': round((100 * ((await probe.cpuMillis()) - before)) / REST_MILLIS), load: load() };
  }
  return rows;
}

const browser = await launchChromium();

async function onFreshPage(measure, ...parts) {
  const probe = await Probe.open(browser);
  return measure(probe, ...parts).finally(() => probe.page.close());
}

const PARTS = {
  async seek() {
    console.log(`Seeking within ${STEPS} steps, with a wait of ${MILLIS_BEFORE_SEEK} ms before each seek`);
    console.table({
      'ordinary commands': await onFreshPage(measureSeeks),
      'with a runaway script': await onFreshPage(measureSeeks, runaway),
      'with 100,000 keys': await onFreshPage(measureSeeks, addKeys),
    });
  },
  async flood() {
    console.log(`12 clients, 1,000 messages a second to ten of them, 100,000 keys: ${FLOOD.millis / 1000} s a row`);
    console.table(await onFreshPage(measureFlood));
  },
  async race() {
    console.log('Races, until the search is complete');
    const rows = {};
    for (const [name, race] of Object.entries(RACES)) rows[name] = await onFreshPage(measureRace, ...race);
    console.table(rows);
  },
  async rest() {
    console.log(`An idle page, after a wait of ${REST_MILLIS} ms`);
    console.table(await onFreshPage(measureRest));
  },
};

try {
  console.log(`\nThe page, in Chromium ${browser.version()}. ${WAITS}`);
  for (const name of process.env.ONLY ? [process.env.ONLY] : Object.keys(PARTS)) await PARTS[name]();
} finally {
  await browser.close();
}
