// Measures the built page in Chromium under strain: huge inputs, runaway scripts, and a long rest.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { deflateSync } from 'node:zlib';
import { launchChromium } from '../../../tests/browser/browsers.mjs';
import { ANN, BOB, CY, load, POLLING_MILLIS, Probe, round, WAITS } from '../probe.mjs';

/** The clock leaves out its seconds after a minute. */
const REST = { before: 62_000, millis: 10_000 };

/** By the clock, a task also lasts while the browser's other threads have the cores. A trace has its own time. */
function mostCpuMillisOfATask(trace) {
  const { traceEvents } = JSON.parse(trace);
  const thread = ({ pid, tid }) => `${pid} ${tid}`;
  const mainThreads = new Set(traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(thread));
  const tasks = traceEvents.filter((event) => event.name === 'RunTask' && mainThreads.has(thread(event)));
  assert(tasks.length > 0, 'the trace has no task of the page');
  return Math.round(tasks.reduce((most, { tdur = 0 }) => Math.max(most, tdur), 0) / 1000);
}

/** Times `action`, and the longest task that the page runs meanwhile and in the second after. */
async function watch(probe, action) {
  await probe.page.evaluate(() => {
    window.tasks = [0];
    const note = (list) => window.tasks.push(...list.getEntries().map((task) => task.duration));
    new PerformanceObserver(note).observe({ type: 'longtask' });
  });
  await browser.startTracing(probe.page, { categories: ['disabled-by-default-devtools.timeline'] });
  const [began, before] = [performance.now(), await probe.cpuMillis()];
  await action();
  const row = {
    seconds: round((performance.now() - began) / 1000),
    'CPU seconds': round(((await probe.cpuMillis()) - before) / 1000),
  };
  await sleep(1000);
  const longest = await probe.page.evaluate(() => Math.max(...window.tasks));
  const cpu = mostCpuMillisOfATask(await browser.stopTracing());
  return { ...row, 'longest task ms': longest || 'under 50', 'most CPU ms of a task': cpu, load: load() };
}

const hears = (probe, terminal, text) =>
  probe.page.waitForFunction(
    ([terminal, text]) => window.lab.frame.terminals[terminal - 1].entries.some((entry) => entry.text?.includes(text)),
    [terminal, text],
    { polling: POLLING_MILLIS },
  );

/** Each of these prepares its case, and returns the action to time. */
const pasting = (text, awaited) => async (probe) => {
  const { page } = probe;
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.getByLabel('Command for ann').focus();
  return async () => {
    await page.keyboard.press('ControlOrMeta+v');
    if (!awaited) return page.getByText('Nothing was pasted').waitFor();
    await page.keyboard.press('Enter');
    await hears(probe, ANN, awaited);
  };
};

async function longReply(probe) {
  const fill = `local t = {} for n = 1, 1000 do t[n] = n end for n = 1, 1000 do redis.call('RPUSH', 'l', unpack(t)) end`;
  await probe.run(ANN, [`EVAL "${fill} return 'filled'" 0`], 'filled');
  return () => probe.run(ANN, ['LRANGE l 0 -1'], ') "1"');
}

function endlessLink({ page }) {
  const data = deflateSync(Buffer.alloc(140 << 20), { level: 9 }).toString('base64url');
  return async () => {
    await page.evaluate((hash) => (location.hash = hash), `#v1.${data.length}.${data}`);
    await page.getByText('This link is too large').waitFor();
  };
}

const runaway = (body) => async (probe) => {
  await probe.run(CY, ['SUBSCRIBE news'], 'subscribe');
  return async () => {
    await probe.raise({ type: 'submit', terminal: ANN, text: `EVAL "while true do ${body} end" 0` });
    await probe.raise({ type: 'submit', terminal: BOB, text: 'GET k' });
    await hears(probe, BOB, 'BUSY');
  };
};

async function measureRest(probe, isHidden) {
  if (isHidden) {
    await probe.raise({ type: 'repeat', terminal: ANN, line: 'PUBLISH news {n}', perSecond: 1000 });
    // A headless page is never hidden.
    await probe.page.evaluate(() => {
      Object.defineProperty(document, 'hidden', { value: true });
      document.dispatchEvent(new Event('visibilitychange'));
    });
  }
  await sleep(isHidden ? REST.millis : REST.before);
  const before = await probe.cpuMillis();
  await sleep(REST.millis);
  return { 'CPU ms a second': round((1000 * ((await probe.cpuMillis()) - before)) / REST.millis), load: load() };
}

const browser = await launchChromium();
/** `ONLY=paste` runs the cases that have that in their name. */
const isWanted = ([name]) => name.includes(process.env.ONLY ?? '');

async function report(title, cases, measure) {
  const rows = {};
  for (const [name, detail] of Object.entries(cases).filter(isWanted)) {
    const probe = await Probe.open(browser);
    rows[name] = await measure(probe, detail).finally(() => probe.page.close());
  }
  if (Object.keys(rows).length === 0) return;
  console.log(`\n${title}`);
  console.table(rows);
}

const time = async (probe, prepare) => watch(probe, await prepare(probe));

try {
  console.log(`${WAITS} Long tasks also count in the second after the work.`);
  const huge = {
    'a 10 MB paste, refused': pasting(`SET k ${'v'.repeat(10 << 20)}`),
    'a 1 MB paste of one line': pasting(`SET k ${'v'.repeat(1_000_000)}`, 'OK'),
    'a 20,000-line paste': pasting('INCR n\n'.repeat(20_000), '(integer) 20000'),
    'a reply of a million lines': longReply,
    'a link that inflates to 140 MB': endlessLink,
  };
  await report('Until it has worked or is refused (goal: 3 seconds)', huge, time);
  const runaways = {
    'a runaway loop': runaway(''),
    'a runaway with GET': runaway("redis.call('GET', 'k')"),
    'a runaway with INCR': runaway("redis.call('INCR', 'n')"),
    'a runaway with PUBLISH': runaway("redis.call('PUBLISH', 'news', 'hello')"),
  };
  await report('Until another client gets BUSY (goals: about 5 seconds, and no task over 50 ms)', runaways, time);
  await report(
    `At rest, after a wait of ${REST.before} ms, or of ${REST.millis} ms when hidden`,
    { 'idle for a minute': false, 'hidden, with a simulated client': true },
    measureRest,
  );
} finally {
  await browser.close();
}
