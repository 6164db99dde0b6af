// Measures the page with a primary and two replicas under 1,000 writes a second, beside one server under the same.
// SECONDS_A_ROW sets how long each row lasts. docs/speed.md has the method.

import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../../../tests/browser/browsers.mjs';
import { MILLIS_BEFORE_SEEK, timeFrames, timeSeeks } from '../frames.mjs';
import { ANN, BOB, Probe, WAITS } from '../probe.mjs';

const MILLIS = 1000 * Number(process.env.SECONDS_A_ROW ?? 5);
const SEEKS = 20;
const MILLIS_BETWEEN_STEPS = 250;

const change = (probe, change) => probe.raise({ type: 'network', change });

async function measureFrames(probe, view) {
  await probe.page.getByRole('tab', { name: view }).click();
  let isOver = false;
  const frames = timeFrames(probe, MILLIS).finally(() => (isOver = true));
  // A repeated command is one step, so these give a seek places to go to within the flood.
  while (!isOver) {
    await probe.raise({ type: 'submit', terminal: BOB, text: 'DBSIZE' });
    await sleep(MILLIS_BETWEEN_STEPS);
  }
  return frames;
}

async function withReplicas(browser, ports, measure) {
  const probe = await Probe.open(browser);
  for (const port of ports) await change(probe, { type: 'addServer', port, replicaOf: 6379, settings: [] });
  await probe.raise({ type: 'repeat', terminal: ANN, line: 'SET key:{n} {n}', perSecond: 1000 });
  await measure(probe);
  await probe.raise({ type: 'pause' });
  const steps = await probe.page.evaluate(() => window.lab.frame.time.steps);
  const scattered = Array.from({ length: SEEKS }, (_, n) => (n * 6181 + 97) % steps);
  return timeSeeks(probe, scattered).finally(() => probe.page.close());
}

const browser = await launchChromium();
try {
  const [frames, seeks] = [{}, {}];
  seeks['one server'] = await withReplicas(browser, [], async (probe) => {
    frames['one server, Keys'] = await measureFrames(probe, 'Keys');
  });
  seeks['three servers'] = await withReplicas(browser, [6380, 6381], async (probe) => {
    frames['three servers, Keys'] = await measureFrames(probe, 'Keys');
    frames['three servers, Servers'] = await measureFrames(probe, 'Servers');
    await change(probe, { type: 'slow', ports: [6379, 6381], millis: 1000 });
    frames['the same, with a delay of 1 s'] = await measureFrames(probe, 'Servers');
  });
  console.log(`\nSeveral servers, in Chromium ${browser.version()}. ${WAITS}`);
  console.log(`1,000 writes a second, each to a new key: ${MILLIS / 1000} s a row`);
  console.table(frames);
  console.log(`Seeking within that, with a wait of ${MILLIS_BEFORE_SEEK} ms before each seek. The goal is 100 ms.`);
  console.table(seeks);
} finally {
  await browser.close();
}
