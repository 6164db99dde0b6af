// What a terminal and a view keep, and what they must drop, across a reload, a reconnection and a change of branch.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { useChromium } from './browsers.mjs';
import { log, terminal } from './visitor.mjs';

const press = ({ page }, name) => page.getByRole('button', { name, exact: true }).click();
const show = ({ page }, name) => page.getByRole('tab', { name, exact: true }).click();

describe('carrying on', () => {
  const open = useChromium();

  test('the arrow keys bring back what was typed before a reload', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await visitor.run('ann', 'INCR first', 'INCR second');
    await visitor.sees(log('ann'), /second.*1$/);
    await page.reload();
    await visitor.sees(log('ann'), /second.*1$/);
    await visitor.focus('ann');
    for (const key of ['ArrowUp', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
    await visitor.sees(log('ann'), /INCR first \(integer\) 2$/);
  });

  test('a terminal reconnects into its database, and after exit starts in database 0', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'SELECT 5', 'SET k five', 'QUIT', 'GET k');
    await visitor.sees(log('ann'), /"five"$/);
    await visitor.run('ann', 'exit', 'GET k');
    await visitor.sees(log('ann'), /Left redis-cli.*\(nil\)/);
  });

  test('after Reset the Keys view is back in database 0', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'SELECT 5', 'SET k v');
    await visitor.sees(['resplay-keys', '[aria-pressed=true]'], 'db 5');
    await press(visitor, 'Reset');
    await visitor.seesCount(['resplay-keys', '.database'], 0);
  });

  test('the log’s Clear and its chosen message stay with their branch', async (t) => {
    const visitor = await open(t);
    const rows = ['resplay-message-log', 'li'];
    await visitor.run('ann', 'PUBLISH news one', 'PUBLISH news two');
    await visitor.seesCount(rows, 2);
    await press(visitor, 'Reset');
    await visitor.run('ann', 'PUBLISH news other');
    await visitor.sees(rows, 'other');
    await press(visitor, 'Clear');
    await press(visitor, 'Bring back');
    await visitor.seesCount(rows, 2);
    await visitor.page.getByRole('button', { name: /news one/ }).click();
    await visitor.sees('resplay-explanation', 'one');
    await press(visitor, 'Bring back');
    await visitor.seesCount('resplay-explanation', 0);
  });

  test('keys that expire together are all marked', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'SET a 1 PX 900\nSET b 1 PX 900\nSET c 1 PX 901');
    await visitor.seesExactly(['resplay-keys', '.gone'], ['a', 'b', 'c']);
  });

  test('a long field, a long key in a race and a terminal’s badges can be read whole', async (t) => {
    const visitor = await open(t, { viewport: { width: 360, height: 740 } });
    const { page } = visitor;
    await visitor.run('ann', 'SELECT 12', `HSET h ${'f'.repeat(60)} ${'v'.repeat(300)}end`, 'WATCH h');
    // The picture turns to the WATCH, and that must come before the click.
    await visitor.sees(log('ann'), /WATCH h OK$/);
    await show(visitor, 'Keys');
    await page.locator('resplay-keys .value > button').click();
    await visitor.sees(['resplay-keys', '.cell'], /f{60} ?v{300}end/);
    const isCut = (all) => all.map((it) => it.scrollWidth > it.clientWidth + 1);
    for (const parts of ['resplay-keys .cell code', `${terminal('ann')} .chip`])
      assert.deepEqual(await page.locator(parts).evaluateAll(isCut), [false, false]);

    const key = 'stock:warehouse:north:item:123456';
    const race = `@race\n@client ann bob\nredis.call('INCR', '${key}')\n@condition\nreturn false\n@end\n`;
    const file = { name: 'race.redis', mimeType: 'text/plain', buffer: Buffer.from(race) };
    await page.locator('resplay-keep-files input[type=file]').setInputFiles(file);
    await visitor.sees(['resplay-lanes', '.key'], key);
  });

  test('a simulated client can repeat every ten seconds, and still does after a reload', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await show(visitor, 'Simulated clients');
    await page.locator('[aria-labelledby=sends] select').last().selectOption('every 10 s');
    await press(visitor, 'Start repeating');
    await page.getByRole('button', { name: /^\+1.min/ }).click();
    await visitor.sees(['resplay-simulated', '.count'], /× [78]$/);
    await page.reload();
    await visitor.sees(['resplay-simulated', 'li', 'option:checked'], 'every 10 s');
  });
});
