// Saved work, and transcripts as files.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import axe from 'axe-core';
import { PAGE, useChromium } from './browsers.mjs';
import { log, Visitor } from './visitor.mjs';

const NEWS = ['resplay-news', '.news'];
const sample = (name) => readFileSync(new URL(`samples/${name}`, import.meta.url), 'utf8').trim();
const press = ({ page }, name) => page.getByRole('button', { name, exact: true }).click();

const stored = ({ page }) =>
  page.evaluate(() => Object.keys(localStorage).flatMap((key) => (/work/.test(key) ? localStorage[key] : [])));
const hasStored = ({ page }, text) =>
  page.waitForFunction((text) => Object.values(localStorage).join().includes(text), text);

async function anotherTab({ page }, url = PAGE) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  return new Visitor(tab);
}

async function download(visitor, button) {
  await press(visitor, 'Files');
  const [file] = await Promise.all([visitor.page.waitForEvent('download'), press(visitor, button)]);
  return readFileSync(await file.path(), 'utf8');
}

const upload = ({ page }, content) =>
  page
    .locator('resplay-keep-files input')
    .setInputFiles({ name: 'a.redis', mimeType: 'text/plain', buffer: Buffer.from(content) });

describe('work', () => {
  const open = useChromium();

  test('survives a reload, and a second tab does not overwrite it', async (t) => {
    const first = await open(t);
    await first.run('ann', 'SET k shared');
    await first.page.reload();
    await first.sees(log('ann'), 'SET k shared OK');

    const second = await anotherTab(first);
    await second.sees(log('ann'), 'SET k shared OK');
    await second.run('ann', 'SET k second');
    await hasStored(second, 'SET k second');
    await first.run('ann', 'SET k first');
    await hasStored(first, 'SET k first');
    for (const [name, tab] of Object.entries({ first, second })) {
      await tab.page.reload();
      await tab.seesExactly(log('ann'), [`> SET k shared OK > SET k ${name} OK`]);
    }
    assert.equal((await stored(first)).length, 2);
  });

  test('is not overwritten by a link or a reset', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'SET mine 1');
    await hasStored(visitor, 'SET mine 1');
    const guest = await anotherTab(visitor, PAGE + sample('link-1.txt'));
    await guest.sees(NEWS, 'Your own work is kept.');
    await guest.run('bob', 'SET theirs 1');
    await hasStored(guest, 'SET theirs 1');
    await (await anotherTab(visitor)).sees(log('ann'), 'SET mine 1');
    await press(guest, 'Back to my work');
    await guest.sees(log('ann'), 'SET mine 1');

    await press(guest, 'Reset');
    await guest.page.reload();
    await guest.seesExactly(log('ann'), ['']);
    assert.match((await stored(guest)).join(), /^(?=.*SET mine 1)(?=.*SET theirs 1)/);
  });

  test('saved by version 1 still opens, and that of a later version is left alone', async (t) => {
    const entries = { 'resplay.work.1': sample('work-1.json'), 'resplay.work.2': '{"version":3}' };
    const visitor = await open(t);
    await visitor.page.evaluate((entries) => void Object.assign(localStorage, entries), entries);
    await visitor.page.reload();
    await visitor.sees(NEWS, 'Some saved work cannot be read');
    await visitor.run('bob', 'TTL k');
    await visitor.sees(log('bob'), '(integer) 30');
    await hasStored(visitor, 'TTL k');
    assert.ok((await stored(visitor)).includes('{"version":3}'));
  });

  test('goes on where storage is denied or full, and the page says that it is not saving', async (t) => {
    const deny = () =>
      ['localStorage', 'sessionStorage'].forEach((name) =>
        Object.defineProperty(window, name, {
          get() {
            throw new DOMException('Access is denied', 'SecurityError');
          },
        }),
      );
    const fill = () => {
      for (let size = 1 << 22, key = 0; size > 0; key++) {
        try {
          localStorage.setItem(key, 'x'.repeat(size));
        } catch {
          size >>= 1;
        }
      }
    };
    for (const [script, reason] of [
      [deny, 'does not let the page store'],
      [fill, 'storage is full'],
    ]) {
      const visitor = await open(t, { prepare: (page) => page.addInitScript(script) });
      await visitor.run('ann', 'PING');
      await visitor.sees(log('ann'), 'PONG');
      await press(visitor, 'Not saving');
      await visitor.sees('dialog[open]', reason);
    }
  });

  test('is saved as a transcript with its replies, which opens again, and as a shell script', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'SUBSCRIBE news');
    await visitor.run('bob', `PUBLISH news "it's $(here)"`);
    const transcript = await download(visitor, 'Save a transcript');
    assert.match(transcript, /^bob> PUBLISH .*\n\(integer\) 1\nann< 1\) "message"\n/m);
    assert.match(await download(visitor, 'Export a shell script'), /^#!.*bash[^]*^send 2 'PUBLISH news /m);

    const reader = await open(t);
    await upload(reader, `\ufeff${transcript.replaceAll('\n', '\r\n')}`);
    await reader.sees(log('ann'), `3) "it's $(here)"`);
  });

  test('names the step for which a shell script needs --flush, or is not written', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'PING');
    await visitor.run('ann', 'flushall');
    assert.match(await download(visitor, 'Export a shell script'), /^needs_flush /m);
    await visitor.sees('dialog[open]', 'only with --flush, because of step 2 ann> flushall FLUSHALL erases');
    await visitor.page.keyboard.press('Escape');

    await visitor.run('bob', 'SHUTDOWN NOSAVE');
    visitor.page.on('download', () => assert.fail('a script was written'));
    await press(visitor, 'Files');
    await press(visitor, 'Export a shell script');
    await visitor.sees('dialog[open]', 'No script was written, because of step 3 bob> SHUTDOWN NOSAVE');
  });

  test('stays as it is when a file cannot be opened', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'SET mine 1');
    for (const [content, message] of [
      ['ann> PING\n@wait soon', 'line 2: `@wait` is written as'],
      ['', 'there is no command here'],
      [Buffer.from('\ufeffann> PING', 'utf16le'), 'not UTF-8'],
      ['ann> PING\n'.repeat(1 << 20), '4 MB at most'],
    ]) {
      await upload(visitor, content);
      await visitor.sees(NEWS, message);
    }
    await visitor.seesExactly(log('ann'), ['> SET mine 1 OK']);
  });

  test('has dialogs in which axe-core finds no fault', async (t) => {
    const visitor = await open(t, { reducedMotion: 'reduce' });
    await visitor.page.evaluate(axe.source);
    await visitor.run('ann', 'PING');
    for (const button of ['Share', 'Files']) {
      await press(visitor, button);
      await visitor.seesCount('dialog[open]', 1);
      assert.deepEqual((await visitor.page.evaluate('axe.run()')).violations, []);
      await visitor.page.keyboard.press('Escape');
    }
  });
});

// engine/lab/tests/lab/monitor_logs.rs has the many kinds of log.
describe('a MONITOR log', () => {
  const open = useChromium();
  const recorded = sample('../../../engine/lab/tests/lab/samples/monitor-8.8.0.log');

  test('is replayed with its clients, says where the replies come from, and is saved without passwords', async (t) => {
    const visitor = await open(t);
    await upload(visitor, recorded.replaceAll('(redacted)', 'hunter2'));
    await visitor.sees(NEWS, /replaying it on an empty server.*Such calls: 3\.$/);
    await visitor.sees(log('shop-web'), 'INCR known (integer) 4');
    await visitor.sees(log('unix-subscriber'), '"message"');
    await visitor.sees(log('go-redis-8'), 'SET brief again NX OK');
    await hasStored(visitor, 'SET brief again NX');
    assert.doesNotMatch(await visitor.page.evaluate(() => Object.values(localStorage).join()), /hunter2/);

    await upload(visitor, recorded.replace('"unknown"', '"unk\nnown"'));
    await visitor.sees(NEWS, 'line 6: this is not a whole line of a MONITOR log');
    await visitor.page.reload();
    await visitor.sees(log('shop-web'), 'INCR known (integer) 4');
  });

  test('that is larger than a transcript is opened as far as it fits', async (t) => {
    const visitor = await open(t);
    const call = '1800000000.000001 [0 127.0.0.1:50000] "EVAL" "return redis.call(\'INCR\', \'n\')" "0"\n';
    const inner = `1800000000.000002 [0 lua] "GET" "${'k'.repeat(100_000)}"\n`;
    await upload(visitor, (call + inner).repeat(60));
    await visitor.sees(NEWS, 'The log is too long, so it stops after line 63.');
    await visitor.sees(log('client-1'), /\(integer\) 32$/);
  });
});
