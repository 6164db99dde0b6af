// What Safari, iPhones and the older browsers inside apps need.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { OLDEST } from '../../scripts/lib/oldest-browsers.mjs';
import { PAGE, useChromium, useWebKit } from './browsers.mjs';
import { useSite } from './site.mjs';
import { CAPTION, eventually, log, terminal } from './visitor.mjs';
import { press } from './workbench.mjs';

const PHONE = { width: 360, height: 740 };
const DARK = 'rgb(18, 19, 23)';
const site = useSite();

describe('in WebKit', () => {
  const open = useWebKit();

  test('a phone gets the narrow layout, with the picture and one prompt on the first screen', async (t) => {
    const visitor = await open(t, { viewport: PHONE, colorScheme: 'dark' });
    await press(visitor, 'resplay-guide', 'Play');
    await visitor.sees(CAPTION, 'each got a copy');
    const isShown = ({ width }) => width > 0;
    const parts = [...(await visitor.looks('.scene')), ...(await visitor.looks('resplay-prompt')).filter(isShown)];
    assert.equal(parts.length, 2);
    for (const { top, right, bottom, width } of parts)
      assert.ok(top >= 0 && bottom <= PHONE.height && width > 200 && right <= PHONE.width, JSON.stringify(parts));
    const [{ background }] = await visitor.looks('.page');
    assert.equal(background, DARK);
  });

  test('Share copies the link, and begins to during the click', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'SET k v');
    // Under WebDriver a later write may be let through too, so its moment is noted.
    await visitor.page.evaluate(() => {
      const { clipboard } = navigator;
      const write = clipboard.write.bind(clipboard);
      window.moments = [];
      clipboard.write = (items) => (window.moments.push('write'), write(items));
      addEventListener('click', () => window.moments.push('end of the click'));
    });
    await press(visitor, 'resplay-share', 'Share');
    await visitor.sees('resplay-share', 'Copied.');
    assert.deepEqual(await visitor.page.evaluate('moments'), ['write', 'end of the click']);
    const link = await visitor.page.evaluate('location.href');
    await visitor.page.keyboard.press('Escape');
    await visitor.focus('bob');
    await visitor.page.keyboard.press('Control+v');
    await visitor.seesExactly([terminal('bob'), '.typed'], [link]);
  });

  test('saved work is protected, is there after a reload, and can be downloaded', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    // WebKitGTK lacks Safari's `navigator.storage`.
    await page.evaluate('void (navigator.storage = { persist: async () => (window.isAsked = true) })');
    await visitor.run('ann', 'SET k mine');
    await eventually(async () => assert.ok(await page.evaluate('window.isAsked')));
    await page.reload();
    await visitor.run('bob', 'GET k');
    await visitor.sees(log('bob'), '"mine"');
    await press(visitor, 'resplay-keep', 'Files');
    await visitor.sees('dialog[open]', 'Download all work');
  });

  test('an embed takes its host’s dark colours, plays its steps, and answers the reader', async (t) => {
    const url = site.page(
      '<meta name="color-scheme" content="dark"><resplay-lab>ann> SET n 1\nann> INCR n</resplay-lab>',
    );
    const visitor = await open(t, { url, prompts: 1, viewport: PHONE });
    await press(visitor, 'resplay-lab', 'Run');
    await visitor.sees(log('ann'), '> INCR n (integer) 2');
    await visitor.run('ann', 'INCRBY n 10');
    await visitor.sees(log('ann'), '(integer) 12');
    const [{ background }] = await visitor.looks('.frame');
    assert.equal(background, DARK);
  });

  test('a lesson opens from its link, and its exercise is checked', async (t) => {
    const visitor = await open(t, { url: `${PAGE}#lesson=transactions`, isReady: false });
    await press(visitor, 'resplay-pages', 'Your turn');
    await visitor.seesCount('resplay-exercise', 1);
    await visitor.seesCount(['resplay-pages', 'resplay-lab:not([aria-busy=true])'], 1);
    await press(visitor, 'resplay-exercise', 'Check');
    await visitor.sees(['resplay-exercise', '.verdict'], 'Not yet');
  });
});

describe('on a touch screen', () => {
  const open = useChromium();

  test('no field is so small that iOS zooms in on it, and none is corrected', async (t) => {
    const visitor = await open(t, { hasTouch: true, isMobile: true });
    const fields = visitor.page.locator(
      'input:not([type=radio], [type=checkbox], [type=range], [type=file]), textarea, select, [contenteditable=true]',
    );
    /** Checks every field on the page, once `view` has one. */
    const checkWith = async (view) => {
      await visitor.page.locator(view).locator(fields).first().waitFor({ state: 'attached' });
      const faulty = await fields.evaluateAll((all) =>
        all
          .filter((field) => {
            const isCorrected = field.matches(':read-write') && field.getAttribute('autocorrect') !== 'off';
            return isCorrected || parseFloat(getComputedStyle(field).fontSize) < 16;
          })
          .map((field) => field.outerHTML),
      );
      assert.deepEqual(faulty, []);
    };
    await visitor.run('ann', 'PSUBSCRIBE news-*');
    await visitor.run('bob', 'PUBLISH sport goal');
    await checkWith('resplay-message-log');
    await visitor.click(['resplay-message-log', 'li', 'button']);
    await checkWith('resplay-explanation');
    await visitor.click('button.back');
    await press(visitor, 'resplay-messages', 'Simulated clients');
    await checkWith('resplay-simulated');
    await visitor.run('bob', 'SET k v');
    await press(visitor, 'resplay-stage', 'Keys');
    await checkWith('resplay-keys');
    await press(visitor, 'resplay-stage', 'Scripts');
    await checkWith('resplay-launcher');
    await checkWith('resplay-editor');
    await press(visitor, 'resplay-guide', 'Find a race, and fix it');
    await visitor.page.getByRole('button', { name: 'A lost update' }).click();
    await checkWith('resplay-race');
    await press(visitor, 'resplay-terminals', 'Rename ann');
    await checkWith('resplay-terminals');
    await visitor.click('button.share');
    await checkWith('resplay-share');
  });
});

describe('the oldest browsers', () => {
  const open = useChromium();
  const names = `Safari ${OLDEST.safari}.+Chrome ${OLDEST.chrome}.+Firefox ${OLDEST.firefox}`;

  test('are named in the docs', () => {
    for (const file of ['README.md', 'README.zh-Hans.md', 'docs/page.md'])
      assert.match(readFileSync(new URL(`../../${file}`, import.meta.url), 'utf8'), new RegExp(names), file);
  });

  test('are named to a browser that is older, even if it cannot run the script, and to no other', async (t) => {
    const older = readFileSync(new URL(PAGE), 'utf8')
      .replace('1lh', '1unknown')
      .replaceAll(/<script.*/g, '');
    writeFileSync(join(site.folder, 'older.html'), older);
    const { page } = await open(t, { url: `${site.origin}/older.html`, isReady: false });
    assert.match(await page.innerText('body'), new RegExp(`too old(.+${names}[^]*){3}`));
    await page.goto(PAGE);
    assert.doesNotMatch(await page.innerText('body'), /too old/);
  });
});
