// Room to work: the panes on a laptop and on a phone, and what is brought into sight.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import axe from 'axe-core';
import { PAGE, useChromium } from './browsers.mjs';
import { CAPTION, eventually, log } from './visitor.mjs';
import { openScript } from './workbench.mjs';

const LAPTOP = { viewport: { width: 1366, height: 768 } };
const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
const LINE_HEIGHT = 20;
const LARGE_TYPE = 1.25;

const boxOf = ({ page }, selector) => page.locator(`${selector}:visible`).first().boundingBox();
const button = ({ page }, name) => page.getByRole('button', { name, exact: true });
const tab = ({ page }, name) => page.getByRole('tab', { name, exact: true });
const prompt = ({ page }, name) => page.getByLabel(`Command for ${name}`);
const seesView = (visitor, view) => visitor.seesCount(`resplay-stage[view=${view}]`, 1);

const hasSize = (visitor, selector, side, expected) =>
  eventually(async () => {
    const size = (await boxOf(visitor, selector))[side];
    assert.ok(Math.abs(size - expected) <= 2, `the ${side} of ${selector} is ${size}, not ${expected}`);
  });

/** All of it is in the window, and no pane has scrolled any of it away. */
const isInSight = (locator) =>
  eventually(async () => {
    const share = await locator.evaluate(
      (element) =>
        new Promise((resolve) =>
          new IntersectionObserver(([seen]) => resolve(seen.intersectionRatio)).observe(element),
        ),
    );
    assert.ok(share > 0.97, `${share} of ${locator} is in sight`);
  });

async function store(visitor, key, text) {
  await visitor.page.evaluate((entry) => localStorage.setItem(...entry), [key, text]);
  await visitor.page.reload();
  await visitor.seesCount(['resplay-prompt', 'textarea'], 3);
}

async function drag({ page }, label, byX, byY) {
  const { x, y, width, height } = await page.getByRole('separator', { name: label }).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + byX, y + height / 2 + byY, { steps: 2 });
  await page.mouse.up();
}

async function isAccessible({ page }) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
  );
}

describe('the layout', () => {
  const open = useChromium();

  test('leaves empty terminals low, and gives the editor 16 lines on a laptop', async (t) => {
    const visitor = await open(t, LAPTOP);
    await hasSize(visitor, 'resplay-terminals', 'height', 112);
    await visitor.run('ann', 'SET k 1');
    await hasSize(visitor, 'resplay-terminals', 'height', 261);
    await visitor.run('ann', 'EVAL "return 1" 0');
    await visitor.seesCount('resplay-editor', 1);
    assert.ok((await boxOf(visitor, 'resplay-editor')).height >= 16.4 * LINE_HEIGHT);
    await isInSight(visitor.page.locator('resplay-editor'));
    await isInSight(visitor.page.locator('.caption'));
  });

  test('leaves the editor 9 lines at 1280×720 with large type, and follows the mouse there', async (t) => {
    const visitor = await open(t, { viewport: { width: 1280, height: 720 } });
    await store(visitor, 'resplay.settings', '{"version":1,"isLarge":true}');
    await visitor.run('ann', 'EVAL "return 1" 0');
    await visitor.seesCount('resplay-editor', 1);
    assert.ok((await boxOf(visitor, 'resplay-editor')).height >= 9 * LINE_HEIGHT * LARGE_TYPE);
    await isInSight(button(visitor, 'Run'));
    await isInSight(visitor.page.getByLabel('Settings'));
    const { height } = await boxOf(visitor, 'resplay-terminals');
    await drag(visitor, 'Height of the terminals', 0, -100);
    await hasSize(visitor, 'resplay-terminals', 'height', height + 100);
  });

  test('resizes panes by mouse and keyboard, within bounds, and remembers them', async (t) => {
    const visitor = await open(t, LAPTOP);
    const { page } = visitor;
    const { width } = await boxOf(visitor, 'resplay-guide');
    await drag(visitor, 'Width of the guide', 80, 0);
    await hasSize(visitor, 'resplay-guide', 'width', width + 80);
    const splitter = page.getByRole('separator', { name: 'Height of the terminals' });
    await splitter.press('End');
    await hasSize(visitor, 'resplay-stage', 'height', 168);
    await splitter.press('Home');
    await splitter.press('ArrowUp');
    await visitor.seesCount('[role=separator][aria-valuenow="100"]', 1);

    await page.reload();
    await hasSize(visitor, 'resplay-guide', 'width', width + 80);
    await hasSize(visitor, 'resplay-terminals', 'height', 100);
    await splitter.press('Enter');
    await hasSize(visitor, 'resplay-terminals', 'height', 112);
    await page.getByRole('separator', { name: 'Width of the guide' }).dblclick();
    await hasSize(visitor, 'resplay-guide', 'width', width);
  });

  test('folds the guide, fills the window with a view or a terminal, and remembers that', async (t) => {
    const visitor = await open(t, LAPTOP);
    const { page } = visitor;
    await button(visitor, 'Fold the guide away').click();
    await page.reload();
    await hasSize(visitor, 'resplay-stage', 'width', 1334);
    await button(visitor, 'Fold the guide away').click();

    await button(visitor, 'Fill the window with this view').click();
    await tab(visitor, 'Keys').click();
    await page.reload();
    await seesView(visitor, 'keys');
    await hasSize(visitor, 'resplay-stage', 'height', 650);
    await isAccessible(visitor);
    await button(visitor, 'Fill the window with this view').click();

    await button(visitor, 'Fill the window with bob’s terminal').click();
    await page.reload();
    await hasSize(visitor, 'section[aria-label=bob]', 'width', 1334);
    await hasSize(visitor, 'section[aria-label=bob]', 'height', 650);
    await isAccessible(visitor);
    await tab(visitor, 'cy').click();
    await button(visitor, 'Fill the window with cy’s terminal').click();
    for (const part of [button(visitor, 'Play'), tab(visitor, 'Keys'), prompt(visitor, 'ann')]) await isInSight(part);
  });

  test('reads a layout of version 1, does without a damaged one, and opens a lesson with its words', async (t) => {
    const visitor = await open(t, LAPTOP);
    const sample = readFileSync(new URL('samples/layout-1.json', import.meta.url), 'utf8');
    await store(visitor, 'resplay.layout', '{"guideWidth":"wide","terminalsHeight":1e9,"filling":7,"view":"none"}');
    await isInSight(tab(visitor, 'Keys'));
    await store(visitor, 'resplay.layout', sample);
    await button(visitor, 'Fill the window with bob’s terminal').click();
    await hasSize(visitor, 'resplay-terminals', 'height', 300);
    await visitor.seesCount(['resplay-stage[view=keys]', '.pin[aria-pressed=true]'], 1);
    await button(visitor, 'Fold the guide away').click();
    await hasSize(visitor, 'resplay-guide', 'width', 400);

    await visitor.page.evaluate((text) => localStorage.setItem('resplay.layout.lesson', text), sample);
    await visitor.page.goto(`${PAGE}#lesson=watch`);
    await hasSize(visitor, '.lesson', 'width', 400);
  });

  test('stays on a pinned view, marks the one that it missed, and still goes where it is asked to', async (t) => {
    const visitor = await open(t);
    await button(visitor, 'Pin this view').click();
    await visitor.run('ann', 'SET k 1');
    await visitor.seesExactly('.missed', ['Keys']);
    await seesView(visitor, 'pubsub');
    await button(visitor, 'Find a race, and fix it').click();
    await seesView(visitor, 'race');
    await button(visitor, 'Pin this view').click();
    await visitor.run('ann', 'MULTI');
    await seesView(visitor, 'transactions');
  });

  test('never turns away from a field that has the focus', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await tab(visitor, 'Races').click();
    await page.locator('resplay-race button').first().click();
    await button(visitor, 'Pause').click();
    await visitor.run('ann', 'BLPOP jobs 1\nMULTI');
    await seesView(visitor, 'lines');
    await tab(visitor, 'Races').click();
    await page.locator('resplay-race resplay-editor').first().click();
    await button(visitor, '+1 min').dispatchEvent('click');
    await visitor.seesExactly('.missed', ['Transactions']);
    await seesView(visitor, 'race');
  });

  test('brings the transaction that acted into sight', async (t) => {
    const visitor = await open(t, LAPTOP);
    const cardOf = (name) => visitor.page.locator('resplay-transactions .row', { hasText: name });
    for (const name of ['ann', 'bob', 'cy']) await visitor.run(name, 'MULTI\nGET a\nGET b\nGET c');
    await isInSight(cardOf('cy'));
    await visitor.run('ann', 'GET d');
    await isInSight(cardOf('ann'));
    await visitor.run('bob', Array.from({ length: 20 }, (_, n) => `GET key${n}`).join('\n'));
    await isInSight(cardOf('bob').getByText('GET key19'));
    await visitor.run('bob', 'EXEC');
    await isInSight(cardOf('bob').locator('.verdict.good'));
  });

  test('on a phone, has a header of one row, and the picture and a prompt on the first screen', async (t) => {
    const visitor = await open(t, PHONE);
    const { page } = visitor;
    await hasSize(visitor, 'header', 'height', 44);
    for (const part of [button(visitor, 'Play'), page.locator('.scene'), prompt(visitor, 'ann')]) await isInSight(part);
    await button(visitor, 'Play').tap();
    await visitor.sees(CAPTION, 'each got a copy');
    for (const part of [page.locator('.scene'), page.locator(CAPTION), prompt(visitor, 'cy')]) await isInSight(part);
    await button(visitor, 'Show the clock').tap();
    await isInSight(button(visitor, '+1 h'));
    await isAccessible(visitor);
  });

  test('on a phone, lets a finger resize the terminals and send Tab, Ctrl-C and the previous command', async (t) => {
    const visitor = await open(t, PHONE);
    const { page } = visitor;
    const { x, y, width, height } = await page.getByRole('separator').boundingBox();
    const touch = await page.context().newCDPSession(page);
    for (const [type, down] of Object.entries({ touchStart: 0, touchMove: -120, touchEnd: -120 })) {
      await touch.send('Input.dispatchTouchEvent', {
        type,
        touchPoints: [{ x: x + width / 2, y: y + height / 2 + down }],
      });
      // A finger that is lifted in mid-movement flings, and the next tap then only stops that.
      await page.waitForTimeout(200);
    }
    await hasSize(visitor, 'resplay-terminals', 'height', 232);

    await prompt(visitor, 'ann').tap();
    await page.keyboard.type('SUBSC');
    await button(visitor, 'Tab').tap();
    await page.keyboard.type('news\n');
    await visitor.sees(log('ann'), '"subscribe"');
    await button(visitor, 'Ctrl-C').tap();
    await visitor.sees(log('ann'), 'Ctrl-C: left');
    await button(visitor, 'Previous command').tap();
    assert.equal(await page.locator('textarea:focus').inputValue(), 'SUBSCRIBE news');
    await isAccessible(visitor);
  });

  test('on a phone, keeps the prompt and the picture above the keyboard', async (t) => {
    const visitor = await open(t, PHONE);
    const { page } = visitor;
    // As iOS does: the window keeps its size.
    const showOnly = (offsetTop, height) =>
      page.evaluate(
        (shown) => {
          for (const [name, value] of Object.entries(shown))
            Object.defineProperty(visualViewport, name, { value, configurable: true });
          visualViewport.dispatchEvent(new Event('resize'));
        },
        { offsetTop, height },
      );
    const liesWithin = (selector, top, bottom) =>
      eventually(async () => {
        const { y, height } = await boxOf(visitor, selector);
        assert.ok(y >= top && y + height <= bottom, `${selector} is from ${y} to ${y + height}`);
      });
    await prompt(visitor, 'ann').tap();
    for (const top of [0, 300]) {
      await showOnly(top, 420);
      for (const selector of ['resplay-terminal', CAPTION]) await liesWithin(selector, top, top + 420);
    }
    await showOnly(0, 740);
    await isInSight(button(visitor, 'Undo'));

    // As Android does.
    await page.setViewportSize({ width: 360, height: 400 });
    await showOnly(0, 400);
    for (const part of [button(visitor, 'Tab'), prompt(visitor, 'ann'), page.locator(CAPTION)]) await isInSight(part);
  });

  test('on a phone, has fields that iOS neither zooms in on nor corrects', async (t) => {
    const visitor = await open(t, PHONE);
    const fields = visitor.page.locator('main :is(input, textarea, [contenteditable]):visible');
    for (const view of ['Keys', 'Scripts']) {
      await tab(visitor, view).tap();
      await eventually(async () => assert.ok((await fields.count()) > 1));
      const faulty = await fields.evaluateAll((all) =>
        all
          .filter((it) => parseFloat(getComputedStyle(it).fontSize) < 16 || it.getAttribute('autocorrect') !== 'off')
          .map((it) => it.outerHTML),
      );
      assert.deepEqual(faulty, []);
    }
  });

  test('on a phone, brings the editor into sight for a marked line and for the debugger', async (t) => {
    const visitor = await open(t, PHONE);
    const editor = visitor.page.locator('resplay-editor');
    await openScript(visitor, 'bad.lua', "redis.call('PUBLISH', 'c', 1)\nreturn nothing.there");
    await tab(visitor, 'Keys').tap();
    await visitor.run('ann', 'redis-cli --eval bad.lua');
    await isInSight(editor);
    await button(visitor, 'Debug').tap();
    await visitor.seesCount('resplay-debugger', 1);
    await isInSight(editor);
    await isInSight(visitor.page.locator('resplay-debugger button.over'));
  });
});
