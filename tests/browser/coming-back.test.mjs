// Coming back to one's own work: from a link, from the debugger, and from a download of all of it.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { deflateSync } from 'node:zlib';
import axe from 'axe-core';
import { PAGE, useChromium } from './browsers.mjs';
import { eventually, log } from './visitor.mjs';

const SAMPLE = readFileSync(new URL('samples/all-work-1.json', import.meta.url), 'utf8');
const NEWS = '.news';
const TOGGLE = ['resplay-clock', '.toggle'];

const press = ({ page }, name) => page.getByRole('button', { name, exact: typeof name === 'string' }).click();
const openFile = ({ page }, text) =>
  page
    .locator('resplay-keep-files input')
    .setInputFiles({ name: 'work.json', mimeType: '', buffer: Buffer.from(text) });
const storedWork = ({ page }) =>
  page.evaluate(() => Object.keys(localStorage).flatMap((key) => (key.includes('work') ? localStorage[key] : [])));

async function openLink(visitor, settings = '') {
  const data = deflateSync(`${settings}@clients ann bob cy\nann> ECHO theirs`).toString('base64url');
  await visitor.page.goto(`${PAGE}#v1.${data.length}.${data}`);
  await visitor.sees(log('ann'), 'theirs');
}

describe('after a link', () => {
  const open = useChromium();

  test('its notice covers no control, and goes when the link does', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await visitor.run('ann', 'ECHO mine');
    await openLink(visitor);
    await visitor.sees(NEWS, 'This is a shared link');
    for (const [width, height] of [
      [1366, 768],
      [360, 740],
    ]) {
      await page.setViewportSize({ width, height });
      const notice = await page.locator(NEWS).boundingBox();
      for (const part of [
        'resplay-keep',
        'resplay-timeline',
        ...(width > 360 ? ['resplay-stage'] : ['resplay-guide nav']),
      ]) {
        const { y, height } = await page.locator(part).boundingBox();
        assert.ok(y + height <= notice.y || y >= notice.y + notice.height, `it covers ${part} at ${width} px`);
      }
    }
    await press(visitor, 'One step');
    await visitor.seesExactly(NEWS, ['']);
  });

  test('Back returns to the user’s work, and Forward to what they made of the link', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await openLink(visitor);
    await page.goBack();
    await visitor.seesExactly(log('ann'), ['']);
    await visitor.run('ann', 'ECHO mine');
    await openLink(visitor);
    await page.goBack();
    await visitor.seesExactly(log('ann'), ['> ECHO mine "mine"']);
    await page.goForward();
    await visitor.sees(log('ann'), 'theirs');
    await visitor.run('ann', 'ECHO added');
    await page.waitForURL(PAGE);
    await page.reload();
    await visitor.sees(log('ann'), 'added');
    await page.goBack();
    await visitor.seesExactly(log('ann'), ['> ECHO mine "mine"']);
    await page.goForward();
    await visitor.sees(log('ann'), /theirs.*added/);
  });

  test('its paused clock stays with its steps', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'ECHO mine');
    await openLink(visitor, '@pause\n');
    await visitor.seesExactly(TOGGLE, ['Resume']);
    for (const [button, toggle] of [
      ['Reset', 'Pause'],
      ['Bring back', 'Resume'],
      ['Back to my work', 'Pause'],
    ]) {
      await press(visitor, button);
      await visitor.seesExactly(TOGGLE, [toggle]);
    }
  });
});

describe('after the debugger', () => {
  const open = useChromium();

  test('the clock runs again, whether the user reloads or types on', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'ECHO mine');
    for (const goOn of [() => visitor.page.reload(), () => visitor.run('ann', 'PING')]) {
      await visitor.page.getByRole('tab', { name: 'Scripts' }).click();
      await press(visitor, 'Debug');
      await visitor.seesExactly(TOGGLE, ['Resume']);
      await goOn();
      await visitor.seesExactly(TOGGLE, ['Pause']);
    }
  });
});

describe('all saved work', () => {
  const open = useChromium();

  test('is protected once there is some, but Firefox is not made to ask unbidden', async (t) => {
    const count = () =>
      void (navigator.storage.persist = async () => Boolean((window.asked = (window.asked ?? 0) + 1)));
    for (const userAgent of [undefined, 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0']) {
      const visitor = await open(t, { userAgent, prepare: (page) => page.addInitScript(count) });
      const asked = () => visitor.page.evaluate('window.asked');
      await press(visitor, 'One step');
      await press(visitor, 'Files');
      await visitor.page.keyboard.press('Escape');
      assert.equal(await asked(), undefined);
      await visitor.page.getByLabel('Command for cy').fill('PING');
      await visitor.page.keyboard.press('Enter');
      await press(visitor, 'Files');
      assert.equal(await asked(), userAgent ? undefined : 1);
      if (userAgent) await press(visitor, 'Keep it in Firefox');
      assert.equal(await asked(), 1);
    }
  });

  test('opens from a file of version 1, downloads in one click, and opens whole in another browser', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await visitor.run('ann', 'ECHO mine');
    await openFile(visitor, SAMPLE);
    await visitor.sees(NEWS, 'Work added under Files: 3.');
    await visitor.sees('resplay-timeline', 'Branches · 1');
    await press(visitor, 'Files');
    await page.evaluate(axe.source);
    assert.deepEqual((await page.evaluate('axe.run()')).violations, []);
    const [download] = await Promise.all([page.waitForEvent('download'), press(visitor, 'Download all work')]);
    const file = readFileSync(await download.path(), 'utf8');
    const [withBranches] = JSON.parse(SAMPLE).work;

    const other = await open(t);
    await openFile(other, file);
    await other.sees(NEWS, 'Work added under Files: 4.');
    await openFile(other, file);
    await other.sees(NEWS, 'Work added under Files: 0. Already there: 4.');
    const texts = await storedWork(other);
    assert.equal(texts.length, 4);
    assert.ok(texts.includes('{"version":2,"transcr') && texts.some((text) => text.includes('ECHO mine')));
    const { documents } = JSON.parse(texts.find((text) => text.includes('STRLEN')));
    assert.deepEqual(documents, withBranches.documents);
    await press(other, /^Branches/);
    await other.page.locator('resplay-branches li').getByText('Open').click();
    await other.seesExactly(log('ann'), ['> SET k v OK > STRLEN k (integer) 1']);
  });

  test('is refused whole if the file is cut off or newer', async (t) => {
    const visitor = await open(t);
    await openFile(visitor, SAMPLE.slice(0, -40));
    await visitor.sees(NEWS, 'cut off or damaged');
    await openFile(visitor, SAMPLE.replace('"version": 1', '"version": 2'));
    await visitor.sees(NEWS, 'newer Resplay');
    await eventually(async () => assert.deepEqual(await storedWork(visitor), []));
  });
});
