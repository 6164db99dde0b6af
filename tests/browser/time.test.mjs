// The clock and the timeline, in every browser.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import axe from 'axe-core';
import { BROWSERS, useChromium } from './browsers.mjs';
import { CAPTION, eventually, log } from './visitor.mjs';

const TIMELINE = 'resplay-timeline';

/** Gives the focus to the clock's or the timeline's control with that label, and presses keys there. */
async function use({ page }, label, ...keys) {
  const focus = (label) => {
    const parts = document
      .querySelector('resplay-lab')
      .shadowRoot.querySelector('resplay-page')
      .shadowRoot.querySelectorAll('resplay-clock, resplay-timeline');
    const controls = [...parts].flatMap((part) => [...part.shadowRoot.querySelectorAll('button, input')]);
    controls.find((it) => (it.ariaLabel ?? it.textContent.trim()) === label && it.ariaDisabled !== 'true').focus();
  };
  await eventually(() => page.evaluate(focus, label));
  for (const key of keys) await page.keyboard.press(key);
}

const press = (visitor, label) => use(visitor, label, 'Enter');

/** What a view would ask for. */
const raise = ({ page }, intent) =>
  page.evaluate((intent) => {
    const main = document
      .querySelector('resplay-lab')
      .shadowRoot.querySelector('resplay-page')
      .shadowRoot.querySelector('main');
    main.dispatchEvent(Object.assign(new Event('intent', { bubbles: true }), { intent }));
  }, intent);

async function goBackTo(visitor, step, steps) {
  await visitor.sees(TIMELINE, `Step ${steps} of ${steps}`);
  await use(visitor, 'Timeline', 'Home');
  for (let at = 0; at < step; at++) {
    await visitor.sees(TIMELINE, `Step ${at} of`);
    await visitor.page.keyboard.press('ArrowRight');
  }
  await visitor.sees(TIMELINE, new RegExp(`This is the past.*Step ${step} of ${steps}`));
}

for (const [name, useBrowser] of Object.entries(BROWSERS)) {
  describe(`time, in ${name}`, () => {
    const open = useBrowser();

    test('a paused clock holds a TTL, and one click lets an hour pass', async (t) => {
      const visitor = await open(t);
      await press(visitor, 'Pause');
      await visitor.run('ann', 'SET k v EX 3600');
      await press(visitor, '+1 s');
      await visitor.run('ann', 'PTTL k');
      await visitor.sees(log('ann'), '(integer) 3599000');
      await press(visitor, '+1 h');
      await visitor.run('ann', 'GET k');
      await visitor.sees(log('ann'), '> GET k (nil)');
      await visitor.sees('[role=timer]', /^1:0\d:\d\d\.\d$/);
    });

    test('the past shows terminals and views as they were, and typing there forks', async (t) => {
      const visitor = await open(t);
      await visitor.run('ann', 'SUBSCRIBE <i>c</i>');
      await visitor.run('bob', 'PUBLISH <i>c</i> one\nPUBLISH <i>c</i> two');
      await visitor.run('cy', 'MULTI');
      await goBackTo(visitor, 2, 4);
      await visitor.sees(log('ann'), /"one"$/);
      await visitor.seesExactly('.message.resting', ['one']);
      await visitor.sees(TIMELINE, 'bob PUBLISH <i>c</i> one');

      await visitor.run('bob', 'PUBLISH <i>c</i> other');
      await visitor.sees(log('ann'), /"one" 1\) "message" 2\) "<i>c<\/i>" 3\) "other"$/);
      await visitor.sees(TIMELINE, 'Step 3 of 3');
      await press(visitor, 'Bring back');
      await visitor.sees(log('ann'), /"two"$/);
      await visitor.sees(log('cy'), 'MULTI');
    });

    test('undo takes back one step, and a reset can be taken back', async (t) => {
      const visitor = await open(t);
      await visitor.run('ann', 'INCR n', 'INCRBY n 10');
      await visitor.sees(TIMELINE, 'Step 2 of 2');
      await press(visitor, 'Undo');
      await visitor.run('ann', 'GET n');
      await visitor.seesExactly(log('ann'), ['> INCR n (integer) 1 > GET n "1"']);
      await press(visitor, 'Reset');
      await visitor.sees(TIMELINE, 'No steps yet');
      await press(visitor, 'Bring back');
      await visitor.run('bob', 'INCR n');
      await visitor.sees(log('bob'), '(integer) 2');
    });

    test('a step inside a runaway script shows it running, and it can be killed anew from there', async (t) => {
      const visitor = await open(t);
      await visitor.run('ann', 'CONFIG SET lua-time-limit 300', "EVAL 'while true do end' 0");
      await visitor.run('bob', 'GET k');
      await visitor.sees(log('bob'), 'BUSY');
      await visitor.run('bob', 'SCRIPT KILL');
      await visitor.sees(CAPTION, 'bob killed');
      await goBackTo(visitor, 3, 4);
      await visitor.sees('resplay-script-run', 'Can be killed.');
      await visitor.run('cy', 'SCRIPT KILL');
      await visitor.sees(CAPTION, 'cy killed');
    });
  });
}

describe('time', () => {
  const open = useChromium();

  test('dragging the timeline brings back a removed client in its colour, and is clean for axe-core', async (t) => {
    const visitor = await open(t, { reducedMotion: 'reduce' });
    const { page } = visitor;
    await visitor.run('bob', 'PING');
    await page.getByRole('button', { name: 'Remove bob' }).click();
    await visitor.sees(TIMELINE, 'bob is removed');
    const { x, y, width, height } = await page.getByRole('slider', { name: 'Timeline' }).boundingBox();
    await page.mouse.move(x + width - 10, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
    await page.mouse.up();
    await visitor.sees(log('bob'), 'PONG');
    await visitor.seesCount([TIMELINE, '.mark.colour-1'], 2);
    await page.evaluate(axe.source);
    assert.deepEqual((await page.evaluate('axe.run()')).violations, []);
  });

  test('the past has the replies of a file as it ran, and the editor has it as it is', async (t) => {
    const visitor = await open(t);
    for (const word of ['first', 'second']) {
      await raise(visitor, { type: 'editFile', name: 'limit.lua', change: { source: `return '${word}'` } });
      await visitor.run('ann', 'redis-cli --eval limit.lua');
      await visitor.sees(log('ann'), word);
    }
    await press(visitor, 'One step back');
    await visitor.sees(log('ann'), /"first"$/);
    await visitor.sees('.cm-content', 'second');
    await press(visitor, 'Back to now');
    await press(visitor, 'Undo');
    await visitor.sees(TIMELINE, 'Step 1 of 1');
    await visitor.run('bob', 'redis-cli --eval limit.lua');
    await visitor.sees(log('bob'), 'second');
  });

  test('an hour of a fast simulated client leaves the page live, and Pause gives up the rest', async (t) => {
    const visitor = await open(t);
    await raise(visitor, { type: 'repeat', terminal: 1, line: 'INCR n', perSecond: 1000 });
    await press(visitor, '+1 h');
    await visitor.sees('resplay-clock', 'to go');
    await visitor.run('bob', 'PING');
    await visitor.sees(log('bob'), 'PONG');
    await press(visitor, 'Pause');
    await visitor.sees('resplay-clock', /^\d\d:\d\d\.\d Resume/);
  });

  test('a full timeline says what is lost, and the page goes on', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'INCR n');
    const text = `#${'x'.repeat(1e6)}`;
    for (let megabytes = 0; megabytes < 34; megabytes++) await raise(visitor, { type: 'submit', terminal: 1, text });
    await visitor.run('ann', 'INCR n');
    await visitor.sees(log('ann'), '(integer) 2');
    await visitor.sees(TIMELINE, 'What comes after step 1 can be neither rewound nor shared');
    await use(visitor, 'Timeline', 'Home');
    await visitor.seesExactly(log('ann'), ['']);
  });

  test('simulated clients rest while the page is hidden', async (t) => {
    const visitor = await open(t);
    const setHidden = (value) =>
      visitor.page.evaluate((value) => {
        Object.defineProperty(document, 'hidden', { value, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, value);
    await setHidden(true);
    await raise(visitor, { type: 'repeat', terminal: 1, line: 'ECHO {n}', perSecond: 100 });
    await visitor.sees(log('ann'), '"1"');
    await visitor.run('bob', 'PING');
    await visitor.sees(log('bob'), 'PONG');
    const lastRound = async () => Number(/(\d+)"$/.exec(await visitor.texts(log('ann')))[1]);
    const rounds = await lastRound();
    // Nothing can be waited for to show that nothing happens.
    await sleep(300);
    assert.equal(await lastRound(), rounds);
    await setHidden(false);
    await eventually(async () => assert.ok((await lastRound()) > rounds + 10));
  });
});
