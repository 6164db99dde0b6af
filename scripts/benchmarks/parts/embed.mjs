// Measures a page of fifty embeds in Chromium: the first lab's start, the others', their memory, and their rest.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../../../tests/browser/browsers.mjs';
import { Site } from '../../../tests/browser/site.mjs';

const LABS = 50;
const LONG_STEPS = 10_000;
const REST_MILLIS = 5000;

const [site, browser] = [new Site(), await launchChromium()];
await site.start();
try {
  const page = await browser.newPage();
  page.on('pageerror', assert.ifError);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busySeconds = async () =>
    (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;

  await page.addInitScript(() => {
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = async (...parts) => (window.engine = await instantiate(...parts));
  });
  await page.goto(site.page('<resplay-lab>ann> SET k v\nann> GET k</resplay-lab>'.repeat(LABS)));
  const { first, all, bytes } = await page.evaluate(async () => {
    const labs = [...document.querySelectorAll('resplay-lab')];
    await labs[0].play();
    const first = performance.now();
    await Promise.all(labs.map((lab) => lab.play()));
    const all = performance.now() - first;
    return { first, all, bytes: window.engine.exports.memory.buffer.byteLength };
  });
  console.log(`The first of ${LABS} labs has played ${first.toFixed(0)} ms after the page was asked for`);
  console.log(`Starting and playing all of them takes ${all.toFixed(0)} ms more`);
  console.log(`A lab's engine holds ${(bytes / 2 ** 20).toFixed(1)} MB`);

  await sleep(REST_MILLIS);
  const before = await busySeconds();
  await sleep(REST_MILLIS);
  const percent = ((await busySeconds()) - before) * (1e5 / REST_MILLIS);
  console.log(`After a wait of ${REST_MILLIS} ms, they use ${percent.toFixed(1)}% of a core for as long again`);

  const long = await page.evaluate(async (steps) => {
    const lab = document.querySelector('resplay-lab');
    const began = performance.now();
    lab.source = 'ann> INCR n\n'.repeat(steps);
    await lab.play();
    return { millis: performance.now() - began, count: await lab.run('GET n') };
  }, LONG_STEPS);
  assert.equal(long.count, `"${LONG_STEPS}"`);
  console.log(`A lab plays ${LONG_STEPS} steps in ${long.millis.toFixed(0)} ms`);
} finally {
  await browser.close();
  site.stop();
}
