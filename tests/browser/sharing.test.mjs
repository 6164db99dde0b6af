// Share links: made in one profile, and opened in a fresh one.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { BROWSERS, PAGE, useChromium } from './browsers.mjs';
import { eventually, log } from './visitor.mjs';

const NEWS = ['resplay-news', '.news'];
const MARKUP = '<img src=x onerror=alert(1)>';

/** Written from the description in docs/sharing.md, and not with the page's code. */
function linkTo(transcript) {
  const data = deflateSync(transcript).toString('base64url');
  return `${PAGE}#v1.${data.length}.${data}`;
}

async function share(visitor) {
  await visitor.click('button.share');
  await visitor.seesCount(['resplay-share', 'dialog[open]'], 1);
  return visitor.page.evaluate(() => location.href);
}

const logs = (visitor) => Promise.all(['ann', 'bob', 'cy'].map((name) => visitor.texts(log(name))));

for (const [name, use] of Object.entries(BROWSERS)) {
  describe(`a link in ${name}`, () => {
    const open = use();

    test('gives a fresh profile the same replies, with markup as text', async (t) => {
      const sender = await open(t);
      await sender.run('ann', `SUBSCRIBE "${MARKUP}"`);
      await sender.run('bob', `CLIENT SETNAME <img/src=x>`, 'CLIENT GETNAME', 'SADD s a b c d e f g h', 'SPOP s 4');
      await sender.run('bob', `SET "${MARKUP}" 你好 PX 900000`, `PTTL "${MARKUP}"`, 'TIME');
      await sender.run('cy', 'redis-cli --eval limit.lua hits , 5 60', `PUBLISH "${MARKUP}" "${MARKUP}"`);
      await sender.sees(log('ann'), `1) "message" 2) "${MARKUP}" 3) "${MARKUP}"`);
      const [expected, url] = [await logs(sender), await share(sender)];

      const reader = await open(t, { url });
      await eventually(async () => assert.deepEqual(await logs(reader), expected));
      await reader.sees('resplay-pubsub', MARKUP);
      await reader.seesCount('img', 0);
      await reader.run('cy', `SET "${MARKUP}" again`, 'SCARD s');
      await reader.sees(log('cy'), '(integer) 4');
      await reader.sees('resplay-stage', MARKUP);
      await reader.seesCount('img', 0);
    });
  });
}

describe('a link', () => {
  const open = useChromium();

  test('of version 1 still opens', async (t) => {
    const hash = readFileSync(new URL('samples/link-1.txt', import.meta.url), 'utf8').trim();
    const visitor = await open(t, { url: PAGE + hash, isReady: false });
    await visitor.sees(log('小明'), '1) "message" 2) "news" 3) "你好"');
    await visitor.sees(log('bob'), '> TTL k (integer) 30');
    await visitor.sees(log('bob'), '(integer) 42');
  });

  test('is copied, holds the last edit of a file once, and leaves the address when the work moves on', async (t) => {
    const sender = await open(t, { permissions: ['clipboard-read', 'clipboard-write'] });
    const { page } = sender;
    await page.getByRole('tab', { name: 'Scripts' }).click();
    for (const source of ["return 'draft'", "return 'final'"]) {
      await page.locator('.cm-content').fill(source);
      await page.waitForFunction((text) => Object.values(localStorage).join().includes(text), source);
    }
    assert.doesNotMatch(await page.evaluate(() => Object.values(localStorage).join()), /draft/);
    const url = await share(sender);
    await sender.sees('resplay-share', 'Copied.');
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), url);
    const snippet = await page.locator('#snippet').inputValue();
    assert.ok(snippet.startsWith(`<iframe src="${url.replace('#', '?embed#')}" `), snippet);
    await page.keyboard.press('Escape');
    await sender.run('ann', 'PING');
    await page.waitForURL(PAGE);

    const reader = await open(t, { url });
    await reader.run('ann', 'redis-cli --eval limit.lua');
    await reader.sees(log('ann'), '"final"');
  });

  test('is copied by a browser that has no ClipboardItem', async (t) => {
    const prepare = (page) => page.addInitScript(() => delete window.ClipboardItem);
    const sender = await open(t, { permissions: ['clipboard-read', 'clipboard-write'], prepare });
    const url = await share(sender);
    await sender.sees('resplay-share', 'Copied.');
    assert.equal(await sender.page.evaluate(() => navigator.clipboard.readText()), url);
  });

  test('that is broken says how, and leaves the work as it is', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'SET mine 1');
    const whole = linkTo('ann> SET theirs 1\nann> GET theirs');
    const cases = [
      [whole.slice(0, -9), 'cut off'],
      [`${whole.slice(0, -9)}AAAAAAAAA`, 'damaged'],
      [`${PAGE}#v1.`, 'cut off'],
      [whole.replace('#v1', '#v2'), 'newer Resplay'],
      [`${PAGE}#v1.300000.${'A'.repeat(300_000)}`, 'too large'],
      [linkTo(`@clients ${MARKUP}`), 'line 1: `@clients` is written as'],
      [linkTo(Buffer.alloc(100 << 20, '\n')), 'too large'],
    ];
    for (const [url, message] of cases) {
      await visitor.page.evaluate((url) => (location.href = url), url);
      await visitor.sees(NEWS, message);
    }
    await visitor.run('ann', 'KEYS *');
    await visitor.sees(log('ann'), /KEYS \* 1\) "mine"$/);
    await visitor.page.evaluate((url) => (location.href = url), `${whole}).`);
    await visitor.sees(log('ann'), 'GET theirs "1"');
  });

  test('with a runaway script leaves the page usable', async (t) => {
    const runaway = '@clients ann bob cy\nann> CONFIG SET lua-time-limit 20\nann> EVAL "while true do end" 0\n';
    for (const ending of ['@until busy', '@until idle']) {
      const visitor = await open(t, { url: linkTo(runaway + ending) });
      if (ending === '@until idle') await visitor.page.getByRole('button', { name: 'Stop' }).click();
      await visitor.run('bob', 'SCRIPT KILL');
      await visitor.sees(log('ann'), 'Script killed by user');
    }
  });
});
