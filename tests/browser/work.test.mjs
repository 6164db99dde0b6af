// A user's work: its branches, its documents, and what stays apart from it.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { deflateSync } from 'node:zlib';
import axe from 'axe-core';
import { PAGE, useChromium } from './browsers.mjs';
import { useSite } from './site.mjs';
import { eventually, log } from './visitor.mjs';
import { openScript, valueOf } from './workbench.mjs';

const TIMELINE = 'resplay-timeline';
const BRANCHES = ['resplay-branches', 'li'];
const FILE_TABS = ['resplay-files', '[role=tab]'];

const press = ({ page }, name) => page.getByRole('button', { name, exact: typeof name === 'string' }).click();
const turnTo = ({ page }, name) => page.getByRole('tab', { name, exact: true }).click();
const editor = ({ page }) => page.locator('resplay-files .cm-content');
const field = ({ page }, name) => page.getByLabel(name, { exact: true });
const holds = (locator, value) => eventually(async () => assert.equal(await valueOf(locator), value));

function linkTo(transcript) {
  const data = deflateSync(transcript).toString('base64url');
  return `${PAGE}#v1.${data.length}.${data}`;
}

async function seek(visitor, step, steps) {
  await visitor.sees(TIMELINE, `of ${steps}`);
  await visitor.page.getByRole('slider', { name: 'Timeline' }).fill(String(step));
  await visitor.sees(TIMELINE, `Step ${step} of ${steps}`);
}

async function openBranch(visitor, command) {
  await press(visitor, /^Branches/);
  await visitor.page.locator('resplay-branches li', { hasText: command }).getByText('Open').click();
  await visitor.sees(log('ann'), command.replace('ann> ', ''));
}

describe('a branch', () => {
  const open = useChromium();

  test('outlasts an undo, a reset, a link and a reload, until it is deleted', async (t) => {
    const visitor = await open(t, { reducedMotion: 'reduce' });
    const { page } = visitor;
    await visitor.run('ann', 'ECHO 1', 'ECHO 2', 'ECHO 3', 'ECHO 4', 'ECHO 5');
    await seek(visitor, 2, 5);
    await visitor.run('ann', 'ECHO other');
    await visitor.sees(TIMELINE, 'Step 3 of 3');
    await press(visitor, 'Undo');
    await visitor.sees(TIMELINE, 'Step 2 of 2');
    await press(visitor, 'Bring back');
    await visitor.sees(log('ann'), 'ECHO other');
    await press(visitor, /^Branches/);
    await visitor.sees(BRANCHES, /^5 steps .* ann> ECHO 3 ann> ECHO 4 ann> ECHO 5 Open Delete$/);
    await page.evaluate(axe.source);
    assert.deepEqual((await page.evaluate('axe.run()')).violations, []);
    await page.keyboard.press('Escape');

    await press(visitor, 'Reset');
    await page.goto(linkTo('@clients ann bob cy\nann> ECHO theirs'));
    await press(visitor, 'Back to my work');
    await visitor.sees(TIMELINE, /No steps yet.*Branches · 2/);
    await page.reload();
    await openBranch(visitor, 'ann> ECHO 5');
    await visitor.sees(TIMELINE, /Step 5 of 5.*Branches · 1/);
    await press(visitor, /^Branches/);
    await press(visitor, 'Delete');
    await press(visitor, 'Delete for good');
    await visitor.seesCount(BRANCHES, 0);
    await page.reload();
    await visitor.sees(TIMELINE, 'Step 5 of 5');
    assert.doesNotMatch(await page.evaluate(() => Object.values(localStorage).join()), /ECHO other/);
  });

  test('is stored without the steps that it shares', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'ECHO shared');
    for (const word of ['a', 'b', 'c']) {
      await visitor.run('bob', `ECHO ${word}`);
      await visitor.sees(TIMELINE, 'Step 2 of 2');
      await press(visitor, 'Undo');
      await visitor.sees(TIMELINE, 'Step 1 of 1');
    }
    await visitor.page.reload();
    await visitor.sees(TIMELINE, 'Branches · 3');
    const stored = await visitor.page.evaluate(() => Object.values(localStorage).join());
    assert.equal(stored.match(/ECHO shared/g).length, 1);
  });

  test('keeps the rest of a replay that was stopped, and what was typed meanwhile', async (t) => {
    const slow = 'ann> EVAL "while true do end" 0\n@until idle\nann> ECHO last';
    const visitor = await open(t, { url: linkTo(`@clients ann bob cy\nann> CONFIG SET lua-time-limit 20\n${slow}`) });
    await visitor.run('bob', 'SCRIPT KILL');
    await press(visitor, 'Stop replaying');
    await visitor.sees(log('bob'), 'SCRIPT KILL');
    await visitor.page.reload();
    await press(visitor, /^Branches/);
    await visitor.sees(BRANCHES, /^Not played to its end .* ann> ECHO last/);
  });

  test('saved by version 2 still opens, with its documents', async (t) => {
    const visitor = await open(t);
    const sample = readFileSync(new URL('samples/work-2.json', import.meta.url), 'utf8');
    await visitor.page.evaluate((text) => localStorage.setItem('resplay.work.1', text), sample);
    await visitor.page.reload();
    await visitor.sees(log('ann'), '> SET k v OK > GET k "v"');
    await visitor.sees('resplay-clock', 'Resume');
    await openBranch(visitor, 'ann> STRLEN k');
    await visitor.seesExactly(log('ann'), ['> SET k v OK > STRLEN k (integer) 1']);
    await turnTo(visitor, 'Scripts');
    await holds(editor(visitor), 'local n = 1\nreturn KEYS');
    await holds(field(visitor, 'ARGV'), '"a b"');
    await turnTo(visitor, 'Races');
    await visitor.sees('resplay-race', '0 of 2 schedules');
  });
});

describe('documents', () => {
  const open = useChromium();

  test('stay as they are through typing and editing in the past, Bring back and Reset', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'PING', 'redis-cli --eval limit.lua a , 5 5');
    await openScript(visitor, 'later.lua', "return 'later'");
    await visitor.run('ann', 'redis-cli --eval later.lua');
    await seek(visitor, 1, 3);
    await turnTo(visitor, 'Scripts');
    await editor(visitor).press('ControlOrMeta+End');
    await visitor.page.keyboard.type(" .. '!'");
    await visitor.run('bob', 'redis-cli --eval later.lua');
    await visitor.sees(log('bob'), '"later!"');
    for (const [button, position] of [
      ['Bring back', 'Step 3 of 3'],
      ['Reset', 'No steps yet'],
      ['Bring back', 'Step 3 of 3'],
    ]) {
      await press(visitor, button);
      await visitor.sees(TIMELINE, position);
      await turnTo(visitor, 'Scripts');
      await visitor.seesExactly(FILE_TABS, ['limit.lua', 'later.lua']);
      await holds(editor(visitor), "return 'later' .. '!'");
    }
    await visitor.page.reload();
    await visitor.sees(log('ann'), /"later"$/);
  });

  test('keep KEYS, ARGV, breakpoints and the open file through a rename, a reload and a link', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await openScript(visitor, 'mine.lua', 'local n = 1\nreturn {KEYS, ARGV}');
    await field(visitor, 'KEYS').fill('k1 "k 2"');
    await field(visitor, 'ARGV').fill('你好');
    await page.locator('resplay-files .cm-lineNumbers').getByText('2', { exact: true }).click();
    await editor(visitor).press('ControlOrMeta+End');
    await page.keyboard.type(' -- note');
    await press(visitor, 'Rename mine.lua');
    await page.keyboard.type('new name.lua');
    await page.keyboard.press('Enter');
    await visitor.seesExactly(FILE_TABS, ['limit.lua', 'new name.lua']);
    await editor(visitor).press('ControlOrMeta+z');
    await visitor.sees('.cm-content', /ARGV\}(?! -- note)/);
    await visitor.click('button.share');
    await visitor.seesCount(['resplay-share', 'dialog[open]'], 1);
    const reader = await open(t, { url: page.url() });
    await page.reload();
    for (const who of [visitor, reader]) {
      await turnTo(who, 'Scripts');
      await who.seesExactly(['resplay-files', '[aria-selected=true]'], ['new name.lua']);
      await holds(field(who, 'KEYS'), 'k1 "k 2"');
      await holds(field(who, 'ARGV'), '你好');
      await press(who, 'Debug');
      await who.sees('resplay-debugger', 'line 2');
    }
  });

  test('are not run on the real data by Ctrl+Enter in the debugger', async (t) => {
    const visitor = await open(t);
    await openScript(visitor, 'write.lua', "local n = 1\nreturn redis.call('SET', 'real', n)");
    await press(visitor, 'Debug');
    await visitor.sees('resplay-debugger', 'line 1');
    for (let times = 0; times < 2; times++) {
      await editor(visitor).press('ControlOrMeta+Enter');
      await visitor.sees('resplay-debugger', 'Keep');
    }
    await visitor.run('ann', 'EXISTS real');
    await visitor.seesExactly(log('ann'), ['> EXISTS real (integer) 0']);
  });
});

describe('in an embed', () => {
  const open = useChromium();
  const site = useSite();

  test('a step gets its own version of a file, and the reader’s edit stays beside it', async (t) => {
    const version = (word) => `@file a.lua "return '${word}'"\nann> redis-cli --eval a.lua\n`;
    const steps = `@inputs a.lua k ""\n@clients ann bob\n${version('one')}${version('two')}`;
    const url = site.page(`<resplay-lab views="scripts timeline">${steps}</resplay-lab>`);
    const visitor = await open(t, { url, prompts: 2 });
    const play = () => visitor.page.evaluate(() => document.querySelector('resplay-lab').play());
    await holds(field(visitor, 'KEYS'), 'k');
    await editor(visitor).fill("return 'mine'");
    await play();
    await visitor.sees(log('ann'), /"mine".*"two"$/);
    for (const position of ['Step 1 of 1', 'No steps yet']) {
      await press(visitor, 'Undo');
      await visitor.sees(TIMELINE, position);
    }
    await play();
    await visitor.sees(log('ann'), /"one".*"two"$/);
    await turnTo(visitor, 'a2.lua');
    await holds(editor(visitor), "return 'mine'");
  });
});

describe('an example', () => {
  const open = useChromium();

  test('is work of its own, even where nothing can be stored', async (t) => {
    const deny = () => Object.defineProperty(window, 'localStorage', { get: () => undefined });
    const visitor = await open(t, { prepare: (page) => page.addInitScript(deny) });
    await visitor.run('ann', 'SET seats 40', 'SUBSCRIBE mine');
    await press(visitor, /A broken WATCH/);
    await press(visitor, 'One step');
    await visitor.seesExactly(log('ann'), ['> SET seats 1 OK']);
    await visitor.run('bob', 'ECHO added');
    await press(visitor, /Patterns/);
    await press(visitor, 'One step');
    await press(visitor, 'Back to my work');
    await visitor.run('bob', 'GET seats', 'PUBLISH mine 1');
    await visitor.seesExactly(log('bob'), ['> GET seats "40" > PUBLISH mine 1 (integer) 1']);
    await press(visitor, 'Files');
    await visitor.sees(['resplay-keep-files', 'li'], 'only until this page closes bob> ECHO added');
  });

  test('stops playing when other work is opened, and is not saved for being watched', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await page.clock.install();
    await press(visitor, /A broken WATCH/);
    await press(visitor, 'Play');
    await visitor.sees(log('ann'), 'SET seats 1');
    await page.goto(linkTo('@clients ann bob cy\nann> ECHO theirs'));
    await visitor.sees(log('ann'), 'theirs');
    await page.clock.runFor(10_000);
    await visitor.run('ann', 'DBSIZE');
    await visitor.seesExactly(log('ann'), ['> ECHO theirs "theirs" > DBSIZE (integer) 0']);
    assert.doesNotMatch(await page.evaluate(() => Object.values(localStorage).join()), /seats/);
  });
});
