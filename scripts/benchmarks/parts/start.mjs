// Times the way from navigation to the first reply, in pages that load `resplay.js`.
// AGAINST=FOLDER names another build's dist/, which then takes turns with this one.

import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchChromium } from '../../../tests/browser/browsers.mjs';
import { Site } from '../../../tests/browser/site.mjs';
import { median } from '../median.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 15);
/** A browser with two cores is busy for a while after it opens a tab. */
const SETTLING_MILLIS = 500;
const { AGAINST } = process.env;

/** Each runs in the page before it loads, and makes `firstReply` resolve to the time of the reply to PING. */
function callEmbed() {
  window.firstReply = new Promise((resolve) => addEventListener('DOMContentLoaded', resolve))
    .then(() => document.querySelector('resplay-lab').run('PING'))
    .then((reply) => reply === 'PONG' && performance.now());
}

function typeInPlayground() {
  const within = (root) =>
    [...root.querySelectorAll('*')].flatMap((it) => (it.shadowRoot ? [it, ...within(it.shadowRoot)] : it));
  async function find(isWanted) {
    for (;;) {
      const found = within(document).find(isWanted);
      if (found) return found;
      await new Promise(requestAnimationFrame);
    }
  }
  window.firstReply = find((it) => it.ariaLabel === 'Command for ann').then(async (prompt) => {
    prompt.focus();
    document.execCommand('insertText', false, 'PING');
    prompt.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, composed: true }));
    await find((it) => it.role === 'log' && it.textContent.includes('PONG'));
    return performance.now();
  });
}

const PAGES = {
  'one embed': [(site) => site.page('<resplay-lab>ann> SET k v</resplay-lab>'), callEmbed],
  'the playground': [(site) => `${site.origin}/index.html`, typeInPlayground],
};

async function measure(url, ask, slowdown) {
  // Each page has a context of its own, so nothing is cached.
  const page = await browser.newPage({ locale: 'en-US' });
  await page.addInitScript(ask);
  const devtools = await page.context().newCDPSession(page);
  await page.waitForTimeout(SETTLING_MILLIS);
  await devtools.send('Emulation.setCPUThrottlingRate', { rate: slowdown });
  await page.goto(url);
  const millis = await (await page.waitForFunction(() => window.firstReply)).jsonValue();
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
  for (const [name, [urlOn, ask]] of Object.entries(PAGES)) {
    for (const slowdown of [1, 4]) {
      const times = sites.map(() => []);
      for (let round = 0; round < ROUNDS; round++) {
        for (const [at, site] of sites.entries()) times[at].push(await measure(urlOn(site), ask, slowdown));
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
console.log(
  `Each tab first waits ${SETTLING_MILLIS} ms, untimed, while it is blank. The playground is looked at once a frame.`,
);
console.table(rows);
