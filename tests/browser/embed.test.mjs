// What a reader sees of an embed, and what its author can choose.

import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import axe from 'axe-core';
import { useChromium } from './browsers.mjs';
import { useSite } from './site.mjs';
import { CAPTION, eventually, log, Visitor } from './visitor.mjs';

const lab = (text, attributes = '') => `<resplay-lab ${attributes}>${text}</resplay-lab>`;
const lines = (name) => [...log(name), 'pre'];
const TABS = ['resplay-stage', 'section > [role=tablist] > [role=tab]'];
const COUNT = 'ann> SET n 1\nOK\nann> INCR n\n(integer) 2';
const NEWS = 'ann> SUBSCRIBE news\nbob> PUBLISH news hi';

describe('an embed', () => {
  const openPage = useChromium();
  const site = useSite();
  const open = async (test, body, prompts = 1, options = {}) => {
    const visitor = await openPage(test, {
      url: site.page(body),
      prompts,
      viewport: { width: 760, height: 900 },
      ...options,
    });
    visitor.press = (name, at = 0) => visitor.page.getByRole('button', { name, exact: true }).nth(at).click();
    return visitor;
  };

  it('with one client is its text and one more row, and plays step by step', async (test) => {
    const visitor = await open(test, lab(COUNT));
    const height = async () => (await visitor.page.locator('resplay-lab').boundingBox()).height;
    const before = await height();
    assert.ok(before <= 4 * 20 + 64, `${before} px`);
    await visitor.seesExactly('li', ['> SET n 1 OK', '> INCR n (integer) 2']);
    await visitor.press('One step');
    await visitor.seesExactly(lines('ann'), ['> SET n 1', 'OK']);
    assert.equal(await height(), before);
    await visitor.run('ann', 'SET n 10');
    await visitor.press('Run');
    await visitor.seesExactly(lines('ann'), ['> SET n 1', 'OK', '> SET n 10', 'OK', '> INCR n', '(integer) 11']);
    await visitor.press('Reset');
    await visitor.seesCount('li', 2);
    await visitor.run('ann', 'EXISTS n');
    await visitor.seesExactly(lines('ann'), ['> EXISTS n', '(integer) 0']);
  });

  it('keeps < and & in a script child, and says so where the browser ate them', async (test) => {
    const lua = `
      ann> EVAL "local n, max = 1, 2
        if n<max then return '&copy' end" 0
    `;
    const visitor = await open(test, lab(`<script type="text/redis">${lua}</script>`, 'play="all"') + lab(lua));
    await visitor.sees(log('ann'), /" 0 "&copy"$/);
    await visitor.sees('.verdict', 'The browser took <max for HTML');
  });

  it('reads bare commands, and the line breaks of a rich-text editor', async (test) => {
    const visitor = await open(test, lab('<p>set&nbsp;k v<br>get k</p>', 'play="all"'));
    await visitor.seesExactly(lines('redis'), ['> set k v', 'OK', '> get k', '"v"']);
  });

  it('names what is wrong with its text or an attribute, and stays readable', async (test) => {
    const visitor = await open(test, lab('ann> PING\n@wiat 1s') + lab('ann> PING', 'views="kyes"'), 0);
    await visitor.sees('.verdict', /line 2: `@wiat` is not a directive.*`views` takes none, or any of/);
    await visitor.seesExactly('pre', ['ann> PING @wiat 1s', 'ann> PING']);
  });

  it('hides its set-up from the terminals, the caption and the timeline', async (test) => {
    const setup = '@setup\nadmin> SET secret 1\nann> SET stock 5\n@end\n';
    const visitor = await open(test, lab(`@views keys timeline\n${setup}ann> DECR stock\nann> DECR stock`));
    await visitor.sees('resplay-keys', 'stock');
    await visitor.sees('resplay-timeline', 'No steps yet');
    assert.doesNotMatch((await visitor.texts('resplay-embed')).join(), /admin|SET/);
    await visitor.press('Play');
    await visitor.seesExactly(lines('ann'), ['> DECR stock', '(integer) 4', '> DECR stock', '(integer) 3']);

    await visitor.press('One step back');
    await visitor.sees('resplay-timeline', 'Step 1 of 2');
    await visitor.seesCount(['resplay-steps', '.check'], 1);
    await visitor.run('ann', 'SET stock 9');
    await visitor.sees(log('ann'), 'OK');
    await visitor.press('One step');
    await visitor.sees(log('ann'), /^> DECR stock \(integer\) 4 > SET stock 9 OK > DECR stock \(integer\) 8$/);
  });

  it('shows the views, clients, language and theme that its directives or attributes choose', async (test) => {
    const choices = '@views keys queues\n@clients cy\n@lang zh-TW\n@theme dark\n@play all\n';
    const visitor = await open(test, lab(choices + COUNT), 2);
    await visitor.sees(log('ann'), '(integer) 2');
    await visitor.seesCount(TABS, 2);
    await visitor.sees('button', '從頭再來');
    const scheme = () => visitor.page.locator('resplay-stage').evaluate((it) => getComputedStyle(it).colorScheme);
    assert.equal(await scheme(), 'dark');
    await visitor.page.locator('resplay-lab').evaluate((element) => {
      Object.entries({ lang: 'en', theme: 'light', views: 'pubsub' }).forEach((it) => element.setAttribute(...it));
    });
    await visitor.seesExactly(TABS, ['Pub/Sub']);
    assert.equal(await scheme(), 'light');
    await visitor.sees(log('ann'), '(integer) 2');
  });

  it('runs script files, and moves a paused clock only when told to', async (test) => {
    const file = "@file lease.lua\nreturn redis.call('SET', 'k', 'v', 'PX', 5000)\n@end\n";
    const visitor = await open(test, lab(`${file}ann> redis-cli --eval lease.lua\n@wait 2s\nann> PTTL k`, 'pause'));
    await visitor.press('Run');
    await visitor.sees(log('ann'), /-- lease.lua return .* OK # 2s later > PTTL k \(integer\) 3000/);
    await visitor.press('+1 s');
    await visitor.run('ann', 'PTTL k');
    await visitor.sees(log('ann'), '(integer) 2000');
  });

  it('gives a client the id that it has in a check', async (test) => {
    const visitor = await open(test, lab('ann> QUIT\nann> PING\nbob> CLIENT ID'));
    await visitor.press('Play');
    await visitor.sees(log('bob'), '(integer) 3');
  });

  it('runs a file from the editor as a client that it shows, and not as one of a set-up', async (test) => {
    const above = lab('@setup\nadmin> PING\n@end\nann> SET n 41', 'join="a"');
    const file = "@file up.lua\nreturn redis.call('INCR', 'n')\n@end\n@clients ann";
    const visitor = await open(test, above + lab(file, 'join="a" views="scripts"'), 2);
    await visitor.page
      .locator('resplay-lab')
      .last()
      .evaluate((element) => element.play());
    await visitor.page.locator('resplay-files').getByRole('button', { name: 'Run', exact: true }).click();
    await visitor.seesExactly(
      ['resplay-lab:last-of-type', ...lines('ann')],
      ['> redis-cli --eval up.lua', '(integer) 42'],
    );
  });

  it('waits for BUSY where its transcript does', async (test) => {
    const runaway = 'ann> CONFIG SET lua-time-limit 20\nann> EVAL "while true do end" 0\n@until busy\n';
    const visitor = await open(test, lab(`${runaway}bob> PING\nbob> SCRIPT KILL\nbob> PING`, 'play="all"'), 2);
    await visitor.sees(log('bob'), /BUSY.*SCRIPT KILL OK > PING PONG/);
  });

  it('shares a server only with the labs that it is joined to, and shows only its own output', async (test) => {
    const labs = lab(COUNT, 'join="a"') + lab('ann> GET n') + lab('@join a\nann> INCR n');
    const visitor = await open(test, labs, 3);
    const at = (place) => [`resplay-lab:nth-of-type(${place})`, '[role=log]', 'pre'];
    await visitor.press('Run', 2);
    await visitor.seesExactly(at(3), ['> INCR n', '(integer) 3']);
    await visitor.seesExactly(at(1), ['> SET n 1', 'OK', '> INCR n', '(integer) 2']);
    await visitor.press('Run');
    await visitor.seesExactly(at(2), ['> GET n', '(nil)']);
    await visitor.press('Reset', 2);
    await visitor.seesExactly(at(1), []);
    await visitor.seesExactly(at(2), ['> GET n', '(nil)']);
    await visitor.run('ann', 'EXISTS n');
    await visitor.seesExactly(at(1), ['> EXISTS n', '(integer) 0']);
  });

  it('opens large with its state, and touches neither storage nor the address', async (test) => {
    const spy = `<script>
      const touched = [];
      for (const name of ['localStorage', 'sessionStorage', 'indexedDB'])
        Object.defineProperty(window, name, { get: () => void touched.push(name) });
      history.replaceState = history.pushState = () => touched.push('history');
    </script>`;
    const visitor = await open(test, spy + lab(COUNT, 'play="all"'));
    const address = visitor.page.url();
    await visitor.press('Open in the full page');
    await visitor.sees(['dialog', 'resplay-keys'], 'n');
    await visitor.page.locator('resplay-large-embed textarea').fill('INCR n');
    await visitor.page.keyboard.press('Enter');
    await visitor.press('Back to the text');
    await visitor.sees(['resplay-block', '[role=log]'], '(integer) 3');
    assert.deepEqual(await visitor.page.evaluate('touched'), []);
    assert.equal(visitor.page.url(), address);
  });

  it('links to a hosted full page, whose ?embed is an embed again', async (test) => {
    // The second tag must do nothing.
    const url = site.page(lab(NEWS), { script: '<script src="resplay.js" data-page="index.html"></script>'.repeat(2) });
    const { page } = await openPage(test, { url, prompts: 2 });
    const link = await page.getByRole('link', { name: 'Open in the full page' }).getAttribute('href');
    const full = await openPage(test, { url: link, prompts: 2 });
    await full.sees(log('ann'), '"hi"');

    const framed = await openPage(test, { url: link.replace('#', '?embed&views=none#'), prompts: 2 });
    await framed.seesCount('header, resplay-stage', 0);
    await framed.click('button.main');
    await framed.sees(log('ann'), '"hi"');
    assert.equal(await framed.page.evaluate(() => localStorage.length + sessionStorage.length), 0);

    const cut = await openPage(test, { url: link.replace('#', '?embed#').slice(0, -9), prompts: 0 });
    await cut.sees('[role=alert]', /link/);
  });

  it('plays the iframe that the Share dialog gives, with the time between its steps unlisted', async (test) => {
    const author = await openPage(test, { url: `${site.origin}/index.html` });
    await author.run('ann', 'SET k v PX 300');
    await author.sees(CAPTION, 'is gone');
    await author.run('bob', 'EXISTS k');
    await author.sees(log('bob'), '(integer) 0');
    await author.page.getByRole('button', { name: 'Share' }).click();
    const snippet = await eventually(async () => {
      const values = await author.page.locator('dialog input').evaluateAll((all) => all.map(({ value }) => value));
      return values.find((value) => /^<iframe.*#v1/.test(value)) ?? assert.fail('There is no snippet yet');
    });

    const url = site.page(snippet, { script: '' });
    const { page } = await openPage(test, { url, prompts: 0 });
    const reader = new Visitor(page, page.frames()[1]);
    await reader.seesExactly(['resplay-steps', 'li'], ['ann SET k v PX 300', 'bob EXISTS k']);
    const step = () => reader.frame.getByRole('button', { name: 'One step' }).click();
    await step();
    await reader.run('cy', 'EXISTS k');
    await reader.sees(log('cy'), '(integer) 1');
    await step();
    await reader.sees(log('bob'), '(integer) 0');
  });

  it("is not disturbed by its host's styles and shortcuts", async (test) => {
    const hostile = `<style>
      main { text-align: center; text-transform: uppercase; letter-spacing: 3px; font: italic 40px/3 serif; direction: rtl }
      pre, button, textarea, div { display: none !important }
    </style><script>addEventListener('keydown', (event) => event.preventDefault())</script>`;
    const visitor = await open(test, hostile + lab(COUNT));
    await visitor.focus('ann');
    await visitor.page.keyboard.type('PING\n');
    await visitor.sees(log('ann'), 'PONG');
    const look = (element) => {
      const { textAlign, textTransform, letterSpacing, fontStyle, direction } = getComputedStyle(element);
      return [textAlign, textTransform, letterSpacing, fontStyle, direction].join(' ');
    };
    assert.equal(await visitor.page.locator('li').first().evaluate(look), 'start none normal normal ltr');
  });

  for (const [theme, width] of [
    ['light', 1100],
    ['dark', 360],
  ]) {
    it(`fits ${width} px, and has no fault that axe-core finds when ${theme}`, async (test) => {
      const body = `<meta name="color-scheme" content="${theme}">${lab(COUNT)}${lab(NEWS.replace('ann', 'cy'))}`;
      const visitor = await open(test, body, 3, { viewport: { width, height: 1200 }, reducedMotion: 'reduce' });
      await visitor.press('One step');
      await visitor.press('Play');
      await visitor.sees(CAPTION, 'bob');
      await visitor.seesCount(`resplay-embed.${theme}`, 2);
      await visitor.page.evaluate(axe.source);
      const { violations } = await visitor.page.evaluate('axe.run()');
      assert.deepEqual(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        [],
      );
      assert.equal(await visitor.page.evaluate(() => document.documentElement.scrollWidth), width);
    });
  }
});
