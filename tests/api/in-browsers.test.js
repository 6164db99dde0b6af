// The same module, imported by a page.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { BROWSERS } from '../browser/browsers.mjs';
import { launchResplay } from './sockets.js';

/** Runs in the page. */
async function useTheApi() {
  const { start } = await import('/index.mjs');
  const server = await start({ scriptCeiling: Infinity });
  const [ann, bob] = [server.connect('ann'), server.connect('bob')];
  const seen = [await ann.call('BLPOP', 'jobs', 0.01)];

  await ann.call('CONFIG', 'SET', 'lua-time-limit', 20);
  const runaway = ann.call('EVAL', 'while true do end', 0).catch((error) => error.name);
  await new Promise((resolve) => setTimeout(resolve, 20));
  seen.push(await bob.call('SCRIPT', 'KILL'), await runaway);

  await ann.on('message', (message) => seen.push(message)).call('SUBSCRIBE', 'news');
  await bob.call('PUBLISH', 'news', '你好');
  server.close();
  return seen;
}

for (const [browser, use] of Object.entries(BROWSERS)) {
  describe(browser, () => {
    const open = use();
    test('a page times out a blocked call, kills a script and hears a message', async (t) => {
      const { port } = await launchResplay(t);
      const { page } = await open(t, { url: `http://127.0.0.1:${port}/` });
      assert.deepEqual(await page.evaluate(useTheApi), [
        null,
        'OK',
        'ReplyError',
        { channel: 'news', message: '你好' },
      ]);
    });
  });
}
