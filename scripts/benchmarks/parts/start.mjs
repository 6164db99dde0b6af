// Times the way from navigation to the first reply, in pages that load `resplay.js`.
// AGAINST=FOLDER names another build's dist/, which then takes turns with this one.

import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '../../../tests/browser/browsers.mjs';
import { Site } from '../../../tests/browser/site.mjs';
import { median } from '../median.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 15);
/** A browser with two cores is busy for a while after it opens a tab. */
const SETTLING_MILLIS = 500;
const { AGAINST } = process.env;

const PAGES = {
  'the playground': (site) => `${site.origin}/index.html`,
  'one embed': (site) => site.page('<resplay-lab>ann> SET k v</resplay-lab>'),
};

/** Runs in the page before it loads. */
function askAtOnce() {
  window.firstReply = new Promise((resolve) => addEventListener('DOMContentLoaded', resolve))
    .then(() => document.querySelector('resplay-lab').run('PING'))
    .then((reply) => ({ reply, millis: performance.now() }));
}

async function measure(url, slowdown) {
  // Each page has a context of its own, so nothing is cached.
  const page = await browser.newPage();
  await page.addInitScript(askAtOnce);
  const devtools = await page.context().newCDPSession(page);
  await page.waitForTimeout(SETTLING_MILLIS);
  await devtools.send('Emulation.setCPUThrottlingRate', { rate: slowdown });
  await page.goto(url);
  const { reply, millis } = await page.evaluate(() => window.firstReply);
  assert.equal(reply, 'PONG');
  await page.close();
  return millis;
}

const sites = AGAINST ? [new Site(), new Site()] : [new Site()];
const browser = await launchChromium();
const rows = {};
try {
  for (const site of sites) await site.start();
  for (const file of AGAINST ? ['resplay.js', 'course.js', 'index.html'] : []) {
    copyFileSync(join(AGAINST, file), join(sites[1].folder, file));
  }
  for (const [name, urlOn] of Object.entries(PAGES)) {
    for (const slowdown of [1, 4]) {
      const times = sites.map(() => []);
      for (let round = 0; round < ROUNDS; round++) {
        for (const [at, site] of sites.entries()) times[at].push(await measure(urlOn(site), slowdown));
      }
      const [ours, other] = times.map((millis) => Math.round(median(millis)));
      const comparison = AGAINST && {
        'the other': other,
        ratio: Number((other / ours).toFixed(2)),
        sooner: ours < other,
      };
      rows[slowdown > 1 ? `${name}, ${slowdown} times slower` : name] = { 'this build': ours, ...comparison };
    }
  }
} finally {
  await browser.close();
  for (const site of sites) site.stop();
}
console.log(`Milliseconds from navigation to the reply to PING, over loopback. Medians of ${ROUNDS} pages.`);
console.log(`Each tab first waits ${SETTLING_MILLIS} ms, untimed, while it is blank.`);
console.table(rows);
