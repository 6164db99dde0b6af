// A teacher's own transcript in the guide, presenting it with a clicker, and taking an example's steps back.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import axe from 'axe-core';
import { useChromium } from './browsers.mjs';
import { CAPTION, log } from './visitor.mjs';

const LOCK = readFileSync(new URL('samples/lecture.redis', import.meta.url), 'utf8');
const PROJECTOR = { viewport: { width: 1280, height: 720 }, reducedMotion: 'reduce' };
const SHOW = 'resplay-presentation';
const TIMELINE = 'resplay-timeline';
const NEXT = ['resplay-guide', 'li[aria-current]'];

const press = ({ page }, name) => page.getByRole('button', { name, exact: typeof name === 'string' }).click();
const shownLog = (name) => [SHOW, ...log(name)];
const stored = ({ page }) => page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes('work')));

async function openLecture(visitor, text) {
  await press(visitor, 'Files');
  const [chooser] = await Promise.all([visitor.page.waitForEvent('filechooser'), press(visitor, 'Open as a lecture…')]);
  await chooser.setFiles({ name: 'week3.redis', mimeType: '', buffer: Buffer.from(text) });
}

async function present(visitor) {
  await press(visitor, 'Present');
  await visitor.seesCount([SHOW, 'dialog[open]'], 1);
}

async function click(visitor, keys, count) {
  for (const key of keys.split(' ')) await visitor.page.keyboard.press(key);
  await visitor.seesExactly([SHOW, '.controls > .progress'], [count]);
}

async function type({ page }, name, line) {
  await page.locator(SHOW).getByLabel(`Command for ${name}`).focus();
  await page.keyboard.insertText(line);
  await page.keyboard.press('Enter');
}

async function isAccessible({ page }) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  assert.deepEqual(
    violations.map(({ id, nodes }) => [id, nodes.map(({ html }) => html)]),
    [],
  );
}

describe('a lecture', () => {
  const open = useChromium();

  test('is listed with its comments, and gives a check’s replies however long the teacher talks', async (t) => {
    const visitor = await open(t, PROJECTOR);
    const { page } = visitor;
    await page.clock.install();
    await openLecture(visitor, LOCK);
    await visitor.sees(['resplay-guide', 'article'], /^A lock that expires Why a lock needs a time limit/);
    await visitor.seesExactly(NEXT, ['Ann takes the lock for one second. ann SET lock ann NX PX 1000']);
    await isAccessible(visitor);

    await present(visitor);
    await visitor.seesExactly([SHOW, 'h2.name'], ['ann']);
    await click(visitor, 'PageDown', '1/7');
    await page.clock.fastForward(600_000);
    await click(visitor, 'ArrowRight ArrowDown', '3/7');
    await visitor.sees(shownLog('bob'), /\(nil\).* > PTTL lock \(integer\) 1000$/);
    await visitor.seesExactly([SHOW, '.next'], ['Cy waits for a job meanwhile. Next cy BLPOP jobs 0']);
    await click(visitor, 'PageUp ArrowLeft ArrowUp PageUp', '0/7');
    await click(visitor, 'PageDown PageDown PageDown PageDown PageDown PageDown', '6/7');
    await visitor.sees([SHOW, '.next'], 'so <b>both</b> hand out');
    await isAccessible(visitor);
    const line = await page
      .locator(`${SHOW} pre`)
      .first()
      .evaluate((pre) => 13 * pre.currentCSSZoom);
    assert.ok(line >= 20, `replies are set in ${line} px`);
    await click(visitor, 'PageDown PageDown', '7/7');
    await visitor.sees(shownLog('cy'), '1) "jobs" 2) "resize"');
    await visitor.sees([SHOW, '.next'], 'lost without a word');

    await page.keyboard.press('Escape');
    await visitor.seesCount(SHOW, 0);
    await visitor.seesCount('.present:focus', 1);
    await visitor.sees(log('bob'), /PX 1000 OK$/);
    await visitor.sees(TIMELINE, /Step 7 of 7.*Branches · 0/);
    assert.deepEqual(await stored(visitor), []);
  });

  test('keeps what the teacher typed, and makes a branch of nothing else', async (t) => {
    const visitor = await open(t, PROJECTOR);
    await visitor.run('ann', 'SET mine 1');
    await openLecture(visitor, LOCK);
    await visitor.sees(NEXT, 'Ann takes');
    await present(visitor);
    await click(visitor, 'PageDown PageDown PageDown', '3/7');
    await click(visitor, 'PageUp', '2/7');
    await type(visitor, 'bob', 'ECHO kept');
    await visitor.sees(shownLog('bob'), /"kept"$/);
    await click(visitor, 'ArrowRight', '3/7');
    await click(visitor, 'PageUp PageUp', '1/7');
    await click(visitor, 'PageDown PageDown', '3/7');
    await visitor.sees(shownLog('bob'), /"kept" > PTTL lock \(integer\) 1000$/);
    await click(visitor, 'PageUp PageUp', '1/7');
    await type(visitor, 'ann', 'DEL lock');
    await click(visitor, 'PageDown', '2/7');
    await visitor.seesExactly(shownLog('bob'), ['> SET lock bob NX PX 1000 OK']);

    await visitor.page.keyboard.press('Escape');
    await visitor.sees(TIMELINE, 'Branches · 1');
    await press(visitor, 'Bring back');
    await visitor.sees(log('bob'), '"kept"');
    await visitor.sees(NEXT, 'BLPOP');
    await press(visitor, 'Back to my work');
    await visitor.seesExactly(log('ann'), ['> SET mine 1 OK']);
  });

  test('waits for the teacher while a script runs, and plays a saved file’s waits unseen', async (t) => {
    const visitor = await open(t, PROJECTOR);
    const busy = 'ann> CONFIG SET lua-time-limit 20\n@wait 731ms\nann> EVAL "while true do end" 0\n@until busy\n';
    await openLecture(visitor, `@start 1800000000000\n${busy}bob> PING\n@wait 5s\nbob> SCRIPT KILL\n@wait 1s\n`);
    await visitor.seesExactly(['resplay-guide', 'article h2'], ['week3.redis']);
    await present(visitor);
    await click(visitor, 'PageDown PageDown PageDown', '3/4');
    await visitor.sees(shownLog('bob'), 'BUSY');
    await click(visitor, 'PageUp PageUp', '1/4');
    await click(visitor, 'PageDown PageDown PageDown', '4/4');
    await visitor.sees(shownLog('ann'), 'Script killed by user');
  });

  test('that cannot be read names its line, and leaves the work as it is', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'SET mine 1');
    await openLecture(visitor, 'ann> PING\n@wait soon\n');
    await visitor.sees('resplay-news', 'line 2');
    await openLecture(visitor, '');
    await visitor.sees('resplay-news', 'there is no command here');
    await visitor.seesExactly(log('ann'), ['> SET mine 1 OK']);
  });
});

describe('an example', () => {
  const open = useChromium();

  test('can be presented', async (t) => {
    const visitor = await open(t, PROJECTOR);
    await press(visitor, /A queue of jobs/);
    await present(visitor);
    await visitor.sees([SHOW, '.next'], /^BLPOP waits .* Next ann BLPOP jobs 0$/);
    await click(visitor, 'PageDown PageDown PageDown', '3/3');
    await visitor.sees([SHOW, CAPTION], 'ann was first in line');
  });

  test('follows Undo and the timeline, and plays on from there', async (t) => {
    const visitor = await open(t);
    await press(visitor, /A broken WATCH/);
    for (let step = 0; step < 3; step++) await press(visitor, 'One step');
    await visitor.sees(TIMELINE, 'Step 3 of 3');
    await press(visitor, 'Undo');
    await visitor.seesExactly(NEXT, ['ann MULTI']);
    await press(visitor, 'One step back');
    await visitor.seesExactly(NEXT, ['ann WATCH seats']);
    for (let step = 0; step < 5; step++) await press(visitor, 'One step');
    await visitor.sees(CAPTION, 'answered nil');
    await visitor.sees(TIMELINE, 'Step 6 of 6');
    assert.deepEqual(await stored(visitor), []);
  });

  test('plays at a double click on Play', async (t) => {
    const visitor = await open(t);
    await visitor.page.getByRole('button', { name: 'Play', exact: true }).dblclick();
    await visitor.sees(CAPTION, 'each got a copy');
  });
});
