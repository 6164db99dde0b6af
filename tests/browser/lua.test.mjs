// Lua outside the editor: its colours, the way from there into the editor and the debugger, and where its errors are marked.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { describe, test } from 'node:test';
import { PAGE, useChromium } from './browsers.mjs';
import { useSite } from './site.mjs';
import { eventually, log } from './visitor.mjs';
import { isAccessible, openScript, press, valueOf } from './workbench.mjs';

const OPEN = 'Open this script in the editor';
const DEBUG = 'Debug this script';
const TABS = ['resplay-files', '[role=tab]'];
const sha1 = (text) => createHash('sha1').update(text).digest('hex');

const pressLast = ({ page }, within, name) => page.locator(within).getByRole('button', { name }).last().click();

/** The open file's source, KEYS and ARGV. */
const shows = ({ page }, ...expected) =>
  eventually(async () => {
    const fields = await page.locator('resplay-files :is(.cm-content, label input)').all();
    assert.deepEqual(await Promise.all(fields.map(valueOf)), expected);
  });

describe('Lua', () => {
  const open = useChromium();
  const site = useSite();

  test('is coloured in a terminal and in the cache, through escapes, and stays text', async (t) => {
    const visitor = await open(t);
    const line = String.raw`EVAL "-- 😀\nreturn \"<img/src=x>\", 1" 0 return 2`;
    await visitor.run('ann', line, 'ECHO "return 3"');
    await visitor.sees(log('ann'), `> ${line} "<img/src=x>" > ECHO`);
    await visitor.seesExactly([...log('ann'), '[class^=lua]'], ['-- 😀', 'return', '\\"<img/src=x>\\"', '1']);
    await press(visitor, 'resplay-scripts', 'Cache · 1');
    await visitor.seesExactly(['resplay-script-store', '.lua-keyword'], ['return']);
    await visitor.seesCount('img', 0);
    await isAccessible(visitor);
  });

  test('opens from a terminal or the cache with its KEYS and ARGV, and replaces nothing of the user’s', async (t) => {
    const visitor = await open(t);
    const source = "return redis.call('INCR', KEYS[1])";
    await openScript(visitor, 'eval.lua', 'return "mine"');
    await visitor.run('ann', `EVAL "${source}" 1 'a b' x`, 'SET turns 1');
    await visitor.seesCount('resplay-keys', 1);
    await pressLast(visitor, 'resplay-log', OPEN);
    await shows(visitor, source, '"a b"', 'x');

    await visitor.run('ann', `EVALSHA_RO ${sha1(source)} 1 other`, `EVALSHA ${sha1('unknown')} 0`);
    await visitor.sees(log('ann'), 'NOSCRIPT');
    await visitor.seesCount([...log('ann'), '.openers'], 2);
    await pressLast(visitor, 'resplay-log', DEBUG);
    await shows(visitor, source, 'other', '');
    await visitor.seesExactly(TABS, ['limit.lua', 'eval.lua', 'eval2.lua']);
    await press(visitor, 'resplay-debugger', 'Continue');
    await visitor.sees('resplay-debugger', 'not allowed from read-only');
    await visitor.click(['resplay-debugger', 'button.icon']);

    await visitor.page.getByLabel('KEYS', { exact: true }).fill('mine');
    await press(visitor, 'resplay-scripts', 'Cache · 1');
    await pressLast(visitor, 'resplay-script-store', OPEN);
    await visitor.seesCount(TABS, 4);
    await shows(visitor, source, 'other', '');
    await press(visitor, 'resplay-files', 'eval2.lua');
    await shows(visitor, source, 'mine', '');
    await press(visitor, 'resplay-files', 'eval.lua');
    await shows(visitor, 'return "mine"', '', '');
  });

  test('is coloured in embeds, and opens in one that has no Scripts view', async (t) => {
    const steps = '@file a.lua\nlocal a\n@end\nann> EVAL "return KEYS" 1 k';
    const labs = `<resplay-lab>${steps}</resplay-lab><resplay-lab views="keys">${steps}\nbob> PING</resplay-lab>`;
    const visitor = await open(t, { url: site.page(labs) });
    for (const place of ['resplay-block', 'resplay-steps'])
      await visitor.seesExactly([place, '.lua-keyword'], ['local', 'return']);
    for (const [index, place] of ['dialog[open]', 'resplay-stage[brief]'].entries()) {
      const lab = visitor.page.locator('resplay-lab').nth(index);
      await lab.evaluate((it) => it.play());
      await lab.getByRole('button', { name: DEBUG }).click();
      await visitor.sees([place, 'resplay-debugger'], 'KEYS {"k"}');
      await visitor.page.keyboard.press('Escape');
      await visitor.seesCount('resplay-large-embed', 0);
    }
    await visitor.sees(['resplay-stage', '[role=tab]'], 'Keys | Scripts');
    await visitor.seesExactly(['resplay-flowing-log', '.lua-keyword'], ['local', 'return']);
  });

  test('is coloured in a lesson’s solution', async (t) => {
    for (const lesson of ['scripts', 'script-cache']) {
      const visitor = await open(t, { url: `${PAGE}#lesson=${lesson}`, isReady: false });
      await press(visitor, 'resplay-pages', 'Your turn');
      await visitor.seesCount(['resplay-pages', 'resplay-lab:not([aria-busy=true])'], 1);
      const exercise = visitor.page.locator('resplay-exercise');
      const help = exercise.getByRole('button', { name: /Hint|Solution/ });
      while ((await help.textContent()).includes('Hint')) await help.click();
      await help.click();
      await visitor.sees(['resplay-exercise', 'pre', '.lua-keyword'], /^local .* return$/);
    }
  });

  test('that fails as its library loads is marked on its line', async (t) => {
    const visitor = await open(t);
    await openScript(visitor, 'lib.lua', "#!lua name=lib\nlocal f\nredis.register_function('f', f)\nlocal g");
    await visitor.seesExactly('.faulty-number', ['3']);
    await visitor.sees('.fault', /because of line 3: .* must be a function/);
  });

  test('in a race is coloured in the set-up, whose error is on the right line, and must return something', async (t) => {
    const visitor = await open(t);
    await press(visitor, 'resplay-stage', 'Races');
    await press(visitor, 'resplay-race', 'New race');
    const setup = visitor.page.getByRole('textbox', { name: 'Starting state' });
    await setup.fill('INCR n\nSET n end\nINCR n\nEVAL "return" 0');
    await visitor.seesExactly('.faulty-number', ['3']);
    await visitor.seesExactly(['[aria-label="Starting state"]', '.lua-keyword'], ['return']);
    await setup.fill('SET n 1');
    await visitor.page.getByRole('textbox', { name: 'Lua source of Condition' }).fill('local ok = true');
    await visitor.sees('.count', 'Condition it returns nothing');
  });
});
