// `resplay watch` with a page open, beside `resplay serve`, under redis-benchmark. WATCH_MINUTES=10 adds a long run.

import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchResplay, launchWatch, Wire } from '../../../tests/api/sockets.js';
import { launchChromium } from '../../../tests/browser/browsers.mjs';
import { HOST, output } from '../../../tests/clients/servers.js';
import { median } from '../median.mjs';
import { round } from '../probe.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const MINUTES = Number(process.env.WATCH_MINUTES ?? 0);
const RATE_GOAL = 0.25;
const WORKLOADS = {
  'SET and GET': ['-n', 100_000, '-t', 'set,get'],
  'SET and GET, -P 16': ['-n', 500_000, '-t', 'set,get', '-P', 16],
  'LPUSH and LPOP, -P 16': ['-n', 500_000, '-t', 'lpush,lpop', '-P', 16],
};

const cleanUps = [];
const owner = { after: (cleanUp) => cleanUps.push(cleanUp) };

async function secondsOf(port, options) {
  const began = performance.now();
  await output('redis-benchmark', ['-h', HOST, '-p', port, '-q', ...options]);
  return (performance.now() - began) / 1000;
}

/** Runs in the page before it loads. */
function installProbe() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...parts) => (window.engine = await instantiate(...parts));
  window.longest = 0;
  new PerformanceObserver((tasks) => {
    window.longest = Math.max(window.longest, ...tasks.getEntries().map(({ duration }) => duration));
  }).observe({ type: 'longtask' });
}

async function openPage(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, locale: 'en-US' });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(installProbe);
  await page.goto(url);
  return page;
}

/** Sends one more command, and resolves to the seconds until the page lists it. */
async function secondsToPresent(page, port) {
  const [began, mark] = [performance.now(), `mark-${Math.random()}`];
  const wire = await Wire.open(owner, port);
  await wire.ask('ECHO', mark);
  wire.socket.destroy();
  const lists = (mark) => {
    const time = document.querySelector('resplay-watch').frame?.time;
    // The last step is that the connection closed.
    return time?.steps > 0 && time.stepAt(time.steps - 1)?.step.text?.includes(mark);
  };
  await page.waitForFunction(lists, mark, { polling: 50 });
  return (performance.now() - began) / 1000;
}

const takeLongestTask = (page) => page.evaluate(() => [window.longest, (window.longest = 0)][0]);

async function compareRates(browser) {
  const [serve, watch] = [await launchResplay(owner, 'serve'), await launchWatch(owner)];
  const [page, rows] = [await openPage(browser, watch.url), {}];
  for (const [name, options] of Object.entries(WORKLOADS)) {
    const rounds = [];
    while (rounds.length <= ROUNDS) {
      const [served, watched] = [await secondsOf(serve.port, options), await secondsOf(watch.port, options)];
      rounds.push({
        served,
        watched,
        lag: await secondsToPresent(page, watch.port),
        longest: await takeLongestTask(page),
      });
    }
    const of = (figure) => median(rounds.slice(1).map((figures) => figures[figure]));
    const [commands, ratio] = [2 * options[1], of('served') / of('watched')];
    rows[name] = {
      serve: Math.round(commands / of('served')),
      watch: Math.round(commands / of('watched')),
      ratio: Number(ratio.toFixed(2)),
      met: ratio >= RATE_GOAL,
      'page lags, s': round(of('lag')),
      'longest task, ms': Math.max(...rounds.map(({ longest }) => longest)),
    };
  }
  await page.close();
  console.log(
    `Commands a second: medians of ${ROUNDS} rounds, after one to warm up. The goal is a ratio of ${RATE_GOAL}.`,
  );
  console.log('The longest task is of all rounds, and 0 if under 50 ms. The goal is 100.');
  console.table(rows);
}

async function openLate(browser) {
  const rows = {};
  for (const [name, keys] of Object.entries({ 'one key': 1, 'random keys out of a million': 1_000_000 })) {
    const { port, url } = await launchWatch(owner);
    await secondsOf(port, ['-n', 1_000_000, '-t', 'set', '-P', 16, '-r', keys]);
    const began = performance.now();
    const page = await openPage(browser, url);
    await secondsToPresent(page, port);
    rows[name] = {
      seconds: round((performance.now() - began) / 1000),
      'longest task, ms': await takeLongestTask(page),
    };
    await page.close();
  }
  console.log('A page that opens after a million SETs, until it shows the present. The goal is 5 s.');
  console.table(rows);
}

async function runForLong(browser) {
  const { port, url, pid } = await launchWatch(owner);
  const [page, rows] = [await openPage(browser, url), {}];
  const devtools = await page.context().newCDPSession(page);
  const megabytes = (bytes) => Math.round(bytes / 2 ** 20);
  for (let minute = 1; minute <= MINUTES; minute++) {
    for (const end = Date.now() + 60_000; Date.now() < end;)
      await secondsOf(port, ['-n', 50_000, '-t', 'set,get,incr', '-r', 1000]);
    const longest = await takeLongestTask(page);
    await devtools.send('HeapProfiler.collectGarbage');
    rows[`minute ${minute}`] = {
      steps: await page.evaluate(() => document.querySelector('resplay-watch').frame.time.steps),
      'server MB': megabytes(1024 * /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]),
      'page JS MB': megabytes((await devtools.send('Runtime.getHeapUsage')).usedSize),
      'page wasm MB': megabytes(await page.evaluate(() => window.engine.exports.memory.buffer.byteLength)),
      'longest task, ms': longest,
    };
    // The collection above is a long task of the measurement's own.
    await sleep(200);
    await takeLongestTask(page);
  }
  console.log('Memory under redis-benchmark without a pause, in Linux. The goal is that it stays flat.');
  console.table(rows);
}

const browser = await launchChromium();
try {
  if (ROUNDS > 0) await compareRates(browser);
  if (ROUNDS > 0) await openLate(browser);
  if (MINUTES > 0) await runForLong(browser);
} finally {
  await browser.close();
  for (const cleanUp of cleanUps.reverse()) cleanUp();
}
