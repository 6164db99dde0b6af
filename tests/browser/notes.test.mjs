// Sessions as people write them: in a page of notes, in a file that is opened, and pasted into a terminal.

import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { useChromium } from './browsers.mjs';
import { useSite } from './site.mjs';
import { log, terminal } from './visitor.mjs';

const block = (language, text) => `<pre><code class="${language && `language-${language}`}">${text}</code></pre>`;
const NOTES = [
  block('bash', 'npm install redis'),
  block('', 'rpush jobs a b   # two jobs'),
  '<p>Save this as <code>count.lua</code></p>',
  block('lua', "return redis.call('LLEN', KEYS[1])"),
  block('text', 'subscribe news'),
  block('shell', '$ redis-cli --eval count.lua jobs\n(integer) 2'),
].join('\n');

describe('sessions as people write them', () => {
  const open = useChromium();
  const site = useSite();

  it('come alive with data-notes, and go on from one another', async (test) => {
    const url = site.page(NOTES, { script: '<script src="resplay.js" data-notes></script>' });
    const visitor = await open(test, { url, prompts: 3, viewport: { width: 760, height: 900 } });
    const { page } = visitor;
    assert.deepEqual(await page.locator('main > pre:visible').allTextContents(), [
      'npm install redis',
      "return redis.call('LLEN', KEYS[1])",
    ]);
    await page.locator('resplay-lab').getByText('# two jobs').waitFor();
    await page.getByRole('button', { name: 'Run', exact: true }).last().click();
    await visitor.sees(log('redis2'), '(integer) 2');
  });

  it('are left alone without it', async (test) => {
    const visitor = await open(test, { url: site.page(NOTES + block('redis', 'PING // only this')), prompts: 1 });
    assert.equal(await visitor.page.locator('resplay-lab').count(), 1);
    await visitor.seesExactly('li', ['> PING']);
  });

  it('are read when pasted or opened, while a typed line stays literal', async (test) => {
    const visitor = await open(test);
    await visitor.run('ann', 'RPUSH typed a # one');
    await visitor.sees(terminal('ann'), 'redis-cli has no comments');
    await visitor.page.keyboard.insertText('RPUSH pasted a b c d e # five\n(integer) 5');
    await visitor.page.keyboard.press('Enter');
    await visitor.sees(terminal('ann'), '(integer) 5');
    const buffer = Buffer.from('$ valkey-cli -n 3 RPUSH q a b c d // four\n4');
    await visitor.page
      .locator('resplay-keep-files input[type=file]')
      .setInputFiles({ name: 'a.txt', mimeType: 'text/plain', buffer });
    await visitor.sees(terminal('redis'), '(integer) 4');
  });
});
