// One script tag and one element, wherever a page can come from.

import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { useChromium, useFirefox } from '../browser/browsers.mjs';
import { useSite } from '../browser/site.mjs';
import { eventually, log, Visitor } from '../browser/visitor.mjs';

const LAB = '<resplay-lab>ann> PING</resplay-lab>';
/** Firefox asks for it by itself, and reports that the policy forbids it. */
const FAVICON = /favicon\.ico/;
const policy = (sources) => ({ 'content-security-policy': `default-src 'none'; script-src ${sources}` });

/** The reader plays the step, and then types a command of their own. */
async function triesTheLab(visitor) {
  await visitor.seesCount('textarea', 1);
  await visitor.click('button.main');
  await visitor.seesExactly([...log('ann'), 'pre'], ['> PING', 'PONG']);
  await visitor.run('ann', 'EVAL "return 6 * 7" 0');
  await visitor.sees(log('ann'), '(integer) 42');
}

for (const [browser, useBrowser] of Object.entries({ Chromium: useChromium, Firefox: useFirefox })) {
  describe(`an embed in ${browser}`, () => {
    const open = useBrowser();
    const [site, cdn] = [useSite(), useSite()];

    it('works from the same origin, and asks for nothing but its script', async (test) => {
      const url = site.page(LAB);
      await triesTheLab(await open(test, { url, prompts: 1 }));
      assert.deepEqual(site.requests, [new URL(url).pathname, '/resplay.js']);
    });

    it('works from another origin', async (test) => {
      const url = site.page(LAB, { script: `<script src="${cdn.origin}/resplay.js"></script>` });
      await triesTheLab(await open(test, { url, prompts: 1 }));
      assert.deepEqual(cdn.requests, ['/resplay.js']);
    });

    it('works from a file', async (test) => {
      await triesTheLab(await open(test, { url: site.page(LAB, { isFile: true }), prompts: 1 }));
    });

    it('works in a sandboxed iframe', async (test) => {
      const iframe = `<iframe sandbox="allow-scripts" src="${site.page(LAB)}" width="700" height="400"></iframe>`;
      const { page } = await open(test, { url: site.page(iframe, { script: '' }), prompts: 0 });
      const frame = await eventually(() => page.frames()[1] ?? assert.fail('The iframe has not loaded'));
      await eventually(async () => assert.equal(await frame.evaluate(() => origin), 'null'));
      await triesTheLab(new Visitor(page, frame));
    });

    it('works under a strict content security policy, with a picture too', async (test) => {
      const pictured = '<resplay-lab play="all">bob> SUBSCRIBE news\ncy> PUBLISH news hi</resplay-lab>';
      const url = site.page(pictured, { headers: policy("'self' 'wasm-unsafe-eval'") });
      const visitor = await open(test, { url, prompts: 2, mayThrow: FAVICON });
      await visitor.run('cy', 'PUBLISH news again');
      await visitor.sees(log('bob'), /"hi".*"again"/);
    });

    it('stays readable and says why where the policy forbids wasm', async (test) => {
      const url = site.page(LAB, { headers: policy("'self'") });
      const visitor = await open(test, { url, isReady: false, mayThrow: /favicon\.ico|blocked WebAssembly/ });
      await visitor.sees('.verdict', "add 'wasm-unsafe-eval' to script-src");
      await visitor.seesExactly('pre', ['ann> PING']);
    });
  });
}
