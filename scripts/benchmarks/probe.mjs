// The built page in Chromium, as the measurements drive it.

import assert from 'node:assert/strict';
import { loadavg } from 'node:os';
import { DIST } from '../../tests/browser/browsers.mjs';

const PATIENCE_MILLIS = 600_000;
/** A browser with two cores is busy for a while after it opens a page, and nobody types sooner. */
const SETTLING_MILLIS = 1000;
/** How often it looks whether a reply has come. */
export const POLLING_MILLIS = 100;
export const WAITS = `Each page waits ${SETTLING_MILLIS} ms, untimed, once it is drawn. A reply is looked for every ${POLLING_MILLIS} ms.`;
export const [ANN, BOB, CY] = [1, 2, 3];

export const round = (number) => Math.round(number * 10) / 10;
export const load = () => round(loadavg()[0]);

/** Runs in the page before it loads. `lab.frame` is what the views were last given. */
function installProbe() {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...parts) => (window.engine = await instantiate(...parts));
  Object.defineProperty(window, 'lab', {
    get: () => document.querySelector('resplay-lab').shadowRoot?.querySelector('resplay-page'),
  });
  window.raise = (intent) =>
    window.lab.shadowRoot
      .querySelector('main')
      .dispatchEvent(Object.assign(new Event('intent', { bubbles: true }), { intent }));
}

export class Probe {
  static async open(browser) {
    const probe = new Probe();
    probe.page = await browser.newPage({ viewport: { width: 1440, height: 860 }, locale: 'en-US' });
    probe.page.setDefaultTimeout(PATIENCE_MILLIS);
    probe.page.on('pageerror', assert.ifError);
    await probe.page.addInitScript(installProbe);
    await probe.page.goto(new URL('index.html', DIST).href);
    await probe.page.waitForFunction(() => window.lab?.frame);
    await probe.page.waitForTimeout(SETTLING_MILLIS);
    probe.devtools = await probe.page.context().newCDPSession(probe.page);
    await probe.devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
    return probe;
  }

  raise(intent) {
    return this.page.evaluate((intent) => window.raise(intent), intent);
  }

  /** Sends the lines, and waits until the terminal's last entry has `awaited` in it. */
  async run(terminal, lines, awaited) {
    await this.raise({ type: 'submit', terminal, text: lines.join('\n') });
    const hasCome = ([terminal, awaited]) => {
      const { pendingLines, entries } = window.lab.frame.terminals[terminal - 1];
      return pendingLines === 0 && entries.findLast((entry) => entry.text)?.text.includes(awaited);
    };
    await this.page.waitForFunction(hasCome, [terminal, awaited], { polling: POLLING_MILLIS });
  }

  /** The main thread's own processor time, which other programs on the machine hardly change. */
  async cpuMillis() {
    const { metrics } = await this.devtools.send('Performance.getMetrics');
    return 1000 * metrics.find(({ name }) => name === 'ThreadTime').value;
  }

  async megabytes() {
    await this.devtools.send('HeapProfiler.collectGarbage');
    const { usedSize } = await this.devtools.send('Runtime.getHeapUsage');
    const wasm = await this.page.evaluate(() => window.engine.exports.memory.buffer.byteLength);
    return { 'JS MB': round(usedSize / 2 ** 20), 'wasm MB': round(wasm / 2 ** 20) };
  }
}
