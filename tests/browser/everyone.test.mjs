// The page for every visitor and host: accessibility, languages, a phone, and a strict security policy.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, test } from 'node:test';
import axe from 'axe-core';
import { DIST, useChromium } from './browsers.mjs';
import { CAPTION, eventually, log } from './visitor.mjs';

/** Serves the page under a policy that allows its one style sheet, its icon and `scriptSources`. */
async function serve(t, scriptSources) {
  const html = readFileSync(new URL('index.html', DIST), 'utf8');
  const styleHash = createHash('sha256')
    .update(/<style>(.*)<\/style>/s.exec(html)[1])
    .digest('base64');
  const policy = `default-src 'none'; img-src data:; style-src 'sha256-${styleHash}'; script-src ${scriptSources}`;
  const server = createServer(({ url }, response) => {
    const isScript = url.endsWith('.js');
    response.writeHead(200, {
      'content-security-policy': policy,
      'content-type': isScript ? 'text/javascript' : 'text/html',
    });
    response.end(isScript ? readFileSync(new URL(url.slice(1), DIST)) : html);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Puts something into each view in turn, and calls `look` there. */
async function tour(visitor, look) {
  await look();
  await visitor.run('ann', 'PSUBSCRIBE news-*');
  await visitor.run('bob', 'PUBLISH news-1 hello');
  await visitor.seesCount('.resting', 1);
  await look();
  await visitor.run('cy', 'ZADD z 1 a\nXADD s * f v\nSET t 1 EX 99\nRPUSH l a\nGET l');
  await visitor.page.keyboard.insertText('“');
  await visitor.seesCount('.cause, .lookalike, .marked', 3);
  await look();
  await visitor.page.keyboard.press('Backspace');
  await visitor.run('bob', 'BLPOP jobs 0');
  await visitor.seesCount('.waiter', 1);
  await look();
  await visitor.run('cy', 'WATCH k', 'SET k 1', 'MULTI', 'GET k', 'NOSUCH', 'EXEC');
  await visitor.sees('resplay-transactions', 'EXECABORT');
  await look();
  await visitor.run('cy', `EVAL "redis.call('GET', 'k') while true do end" 0`);
  await visitor.seesCount('[role=meter]', 1);
  await look();
}

describe('the page', () => {
  const open = useChromium();

  for (const colorScheme of ['light', 'dark']) {
    test(`has no fault that axe-core finds, in any view, when ${colorScheme}`, async (t) => {
      const visitor = await open(t, { colorScheme, reducedMotion: 'reduce' });
      await visitor.page.evaluate(axe.source);
      await tour(visitor, async () => {
        const { violations } = await visitor.page.evaluate('axe.run()');
        assert.deepEqual(
          violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
          [],
        );
      });
    });
  }

  test('works when served under a strict content security policy', async (t) => {
    const visitor = await open(t, { url: await serve(t, "'self' 'wasm-unsafe-eval'") });
    await tour(visitor, () => {});
    assert.equal(await visitor.page.locator('.cm-scroller').evaluate((it) => getComputedStyle(it).display), 'flex');
  });

  test('says why where WebAssembly is forbidden', async (t) => {
    const visitor = await open(t, { url: await serve(t, "'self'"), isReady: false });
    await visitor.sees('main', /cannot start here.*wasm-unsafe-eval/);
  });

  test('moves nothing when motion is unwanted, and still shows the path', async (t) => {
    const visitor = await open(t, { reducedMotion: 'reduce' });
    await visitor.run('cy', 'PUBLISH news hello');
    await visitor.seesCount('path.lit', 1);
    assert.equal(
      await visitor.page.locator('resplay-pubsub').evaluate((it) => it.shadowRoot.getAnimations().length),
      0,
    );
  });

  test('speaks the browser’s language, until another is chosen', async (t) => {
    for (const [locale, word] of Object.entries({ 'zh-CN': '队列', 'zh-TW': '佇列', 'zh-HK': '佇列', de: 'Queues' })) {
      const visitor = await open(t, { locale });
      await visitor.sees('[role=tab]', word);
      await visitor.page.getByRole('combobox').selectOption('zh-Hans');
      await visitor.sees('.page[lang=zh-Hans]', '发布/订阅');
    }
  });

  test('has large type and chosen colours, by keyboard, and remembers them with the language', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    const lookOf = () =>
      page.locator('.page').evaluate((it) => ({
        colour: getComputedStyle(it).backgroundColor,
        height: Math.round(it.getBoundingClientRect().height),
        heading: it.querySelector('h1').getBoundingClientRect().height,
      }));
    const before = await lookOf();
    await page.getByLabel('Settings').press('Enter');
    for (const key of ['Tab', 'ArrowDown', 'ArrowDown', 'Tab', 'Space']) await page.keyboard.press(key);
    await page.evaluate(axe.source);
    assert.deepEqual((await page.evaluate('axe.run()')).violations, []);
    await page.keyboard.press('Escape');
    await visitor.seesCount(['resplay-settings', 'details:not([open]) :focus'], 1);
    await page.getByRole('combobox').selectOption('zh-Hant');
    await page.reload();
    await visitor.sees('.page[lang=zh-Hant]', '佇列');
    await visitor.sees('resplay-course-menu', '課程目錄');
    const after = await lookOf();
    assert.deepEqual([after.colour, after.height], ['rgb(18, 19, 23)', before.height]);
    assert.ok(after.heading > 1.3 * before.heading);
  });

  test('reads settings of version 1, and does without damaged ones', async (t) => {
    const visitor = await open(t);
    const samples = { '{"version":1,"language":"zh-Hant","scheme":"dark","isLarge":true}': 'zh-Hant', '{"ver': 'en' };
    for (const [stored, language] of Object.entries(samples)) {
      await visitor.page.evaluate((text) => localStorage.setItem('resplay.settings', text), stored);
      await visitor.page.reload();
      await visitor.seesCount([`.page[lang=${language}]`, 'textarea'], 3);
    }
  });

  test('announces replies and deliveries by client, a flood in brief, and the past not at all', async (t) => {
    const visitor = await open(t, { viewport: { width: 360, height: 740 } });
    const { page } = visitor;
    await page.locator('resplay-announcer [aria-live=polite]').evaluate((region) => {
      window.said = [];
      const hear = ({ addedNodes }) => addedNodes.forEach((it) => it.innerText && window.said.push(it.textContent));
      new MutationObserver((changes) => changes.forEach(hear)).observe(region, { childList: true });
    });
    const said = async () => (await page.evaluate('said')).map((line) => line.replace(/\s+/g, ' ').trim());
    const hears = (line) => eventually(async () => assert.equal((await said()).filter((it) => it === line).length, 1));
    await visitor.run('ann', 'SUBSCRIBE c');
    await hears('ann: 1) "subscribe" 2) "c" 3) (integer) 1');
    await page.getByRole('tab', { name: 'bob' }).click();
    await visitor.run('bob', 'PUBLISH c hi');
    await hears('ann: 1) "message" 2) "c" 3) "hi"');
    await hears('bob: (integer) 1');
    await visitor.run('bob', `EVAL "for n = 1, 50 do redis.call('PUBLISH', 'c', n) end return 7" 0`);
    await hears('bob: (integer) 7');
    await eventually(async () => assert.match((await said()).join('\n'), /"50" \d+ more before that/));
    const count = (await said()).length;
    await page.getByRole('button', { name: 'One step back' }).click();
    await visitor.sees(log('bob'), /\(integer\) 1$/);
    await page.getByRole('button', { name: 'Back to now' }).click();
    await visitor.sees(log('bob'), '(integer) 7');
    assert.equal((await said()).length, count);
  });

  test('fits a 360 px phone, where clients are tabs and a button stands for Ctrl-C', async (t) => {
    const visitor = await open(t, { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });
    const { page } = visitor;
    await page.getByRole('button', { name: 'Play' }).tap();
    await visitor.sees(CAPTION, 'each got a copy');
    assert.equal(await page.getByRole('log').count(), 1);
    assert.equal(await page.locator('main').evaluate((main) => main.scrollWidth), 360);
    await page.getByRole('tab', { name: 'bob' }).tap();
    await page.getByRole('button', { name: 'Ctrl-C' }).tap();
    await visitor.run('bob', 'PUBSUB NUMSUB news');
    await visitor.sees(log('bob'), '1) "news" 2) (integer) 1');
  });

  test('lets Tab pass through every control, the editor included, and arrows choose a view', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await page.getByRole('tab', { name: 'Transactions' }).press('ArrowRight');
    await visitor.seesCount('.cm-content', 1);
    const stops = [];
    while (stops.length < 80 && stops.at(-1) !== 'Add a client') {
      await page.keyboard.press('Tab');
      stops.push(await page.locator(':focus').last().getAttribute('aria-label'));
    }
    const landmarks = ['Lua source of limit.lua', 'Command for ann', 'Command for cy', 'Add a client'];
    assert.deepEqual(
      stops.filter((stop) => landmarks.includes(stop)),
      landmarks,
    );
  });
});
