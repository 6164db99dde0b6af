// The Keys view: a picture of each type, what changed, the filter, and a great many keys.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { BROWSERS, useChromium } from './browsers.mjs';
import { CAPTION } from './visitor.mjs';

const ROWS = ['resplay-keys', 'li'];
const MARKED = ['resplay-keys', '.marked'];
const NAMES = ['resplay-keys', '.key'];

for (const [browser, use] of Object.entries(BROWSERS)) {
  describe(`the Keys view in ${browser}`, () => {
    const open = use();

    test('comes up on a write, and draws each type', async (t) => {
      const visitor = await open(t);
      await visitor.run(
        'ann',
        [
          'SET <img/src=x> <b>hi</b>',
          'SETBIT bits 7 1',
          'HSET hash a 1 b 2',
          'HEXPIRE hash 7200 FIELDS 1 a',
          'PFADD hll x y z',
          'RPUSH list 1 2 3 4 5 6 7 8 9',
          'INCRBY number 42',
          'SADD set x y',
          'XADD stream 1-1 job a',
          'XADD stream 1-2 job b',
          'XGROUP CREATE stream cooks 0',
          'XREADGROUP GROUP cooks kim COUNT 1 STREAMS stream >',
          'ZADD zset 9 bob 7 ann',
        ].join('\n'),
      );
      await visitor.sees(MARKED, 'zset zset · 2 members 0 ann 7 1 bob 9 created by ann');
      for (const row of [
        '<img/src=x> string · 9 bytes "<b>hi</b>"',
        'bits string · 1 byte 0 00000001',
        /hash hash · 2 fields a 1 TTL (2 h|1 h 59 min) b 2/,
        '≈ 3 distinct elements',
        'list list · 9 elements left 1 2 3 … 3 more 7 8 9 right',
        'number string · 2 bytes 42',
        'set set · 2 members x y',
        '1-1 job a 1-2 job b Group cooks has read up to 1-1 · 1 unread · 1 pending 1-1 kim',
      ]) {
        await visitor.sees(ROWS, row);
      }
    });

    test('marks what the last command did to a key, and who sent it', async (t) => {
      const visitor = await open(t);
      await visitor.run('ann', 'RPUSH jobs a b');
      await visitor.run('bob', 'LPOP jobs');
      await visitor.sees(MARKED, /^jobs .* changed by bob$/);
      await visitor.run('cy', 'LPOP jobs');
      await visitor.seesExactly(ROWS, ['jobs deleted by cy']);
      await visitor.sees(CAPTION, 'Redis keeps no empty key');
      await visitor.run('cy', 'SELECT 3', 'SET brief 1 PX 50');
      await visitor.seesExactly(ROWS, ['brief expired']);
      await visitor.seesExactly(['resplay-keys', '[aria-pressed=true]'], ['db 3 · 0']);
    });
  });
}

describe('the Keys view', () => {
  const open = useChromium();

  test('counts a time to live down by the lab’s clock, and goes back with it', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await page.locator('resplay-clock').getByRole('button', { name: /Pause/ }).click();
    await visitor.run('ann', 'SET token 1 EX 100');
    await visitor.sees(ROWS, 'TTL 1 min 40 s');
    await page.locator('resplay-clock').getByRole('button', { name: /1 min/ }).click();
    await visitor.sees(ROWS, 'TTL 40 s');
    await page.getByRole('slider').press('ArrowLeft');
    await visitor.sees(ROWS, 'created by ann TTL 1 min 40 s');
  });

  test('draws a few of many keys, says how many it does not, and finds any with the filter', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await visitor.run('ann', `EVAL "for i = 1, 20000 do redis.call('SET', 'key:' .. i, i) end" 0`, 'INCR key:5');
    await visitor.sees(MARKED, /^key:5 .* 6 changed by ann$/);
    await visitor.sees('.count', '20,000 keys · 19,975 not shown');
    assert.equal((await visitor.texts(NAMES))[0], 'key:5');
    await page.getByRole('searchbox').fill('*:?7777');
    await visitor.seesExactly(NAMES, ['key:17777']);
    await page.getByRole('searchbox').fill('7777');
    await visitor.seesExactly(NAMES, ['key:7777', 'key:17777']);
    await visitor.run('bob', 'SET 7777 new');
    await visitor.sees('.count', '3 of 20,001 keys');
    await page.getByRole('searchbox').fill('absent');
    await visitor.sees('resplay-keys', 'No key fits the filter');
  });

  test('shows more of one value on request', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', '300 RPUSH long x');
    await visitor.sees(ROWS, '… 294 more');
    await visitor.page.getByRole('button', { name: 'Show more' }).click();
    await visitor.sees(ROWS, '… 200 more');
  });
});
