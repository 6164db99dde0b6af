// What the stage shows, and the guided examples that drive it.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { useChromium } from './browsers.mjs';
import { CAPTION, eventually, log, terminal } from './visitor.mjs';

describe('the stage', () => {
  const open = useChromium();

  test('one click sends a message travelling to each subscriber', async (t) => {
    const visitor = await open(t);
    await visitor.page.locator('resplay-pubsub').evaluate((view) => {
      globalThis.travels = 0;
      view.shadowRoot.addEventListener(
        'animationstart',
        (event) => (globalThis.travels += event.animationName === 'travel'),
      );
    });
    await visitor.page.getByRole('button', { name: 'Play' }).click();
    await visitor.sees(CAPTION, 'ann and bob were listening');
    await eventually(async () => assert.equal(await visitor.page.evaluate('travels'), 2));
  });

  test('a double delivery shows each pattern, and what its wildcard stood for', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'PSUBSCRIBE news-* *-sport');
    await visitor.run('cy', 'PUBLISH news-sport goal');
    await visitor.sees(CAPTION, 'ann got it twice');
    await visitor.seesExactly('.topic', ['news-* * matched “sport”', '*-sport * matched “news”']);
    await visitor.seesExactly('.client', ['cy 1 sent', 'ann 2 received']);
  });

  test('a message that nobody heard ends at its channel', async (t) => {
    const visitor = await open(t);
    await visitor.run('cy', 'PUBLISH traffic jam');
    await visitor.seesExactly('.topic', ['traffic nobody listens']);
    await visitor.sees(CAPTION, 'the message is gone');
  });

  test('blocked clients stand in line, and are served in order of arrival', async (t) => {
    const visitor = await open(t);
    await visitor.run('bob', 'BLPOP jobs 0');
    await visitor.run('ann', 'BLPOP jobs 0');
    await visitor.seesExactly('.waiter', ['bob next no timeout', 'ann no. 2 no timeout']);
    await visitor.run('cy', 'RPUSH jobs resize');
    await visitor.sees(log('bob'), '1) "jobs" 2) "resize"');
    await visitor.seesExactly(['resplay-lines', 'li'], ['bob ✓ served', 'ann next no timeout']);
  });

  test('a wait times out with no further input', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'BLPOP jobs 0.3');
    await visitor.sees(log('ann'), '(nil)');
    await visitor.sees(CAPTION, 'ann’s wait ended');
  });

  test('a refused command dooms a transaction, and a failing one undoes nothing', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'MULTI', 'SET a 1', 'LPUSH l', 'EXEC');
    await visitor.run('bob', 'MULTI', 'SET a 1', 'LPUSH a v', 'EXEC');
    await visitor.sees('resplay-transactions', /LPUSH l refused.*EXECABORT.*2 commands ran 1 failed/);
  });

  test('at the default limit nobody gets BUSY much before five seconds, and the page takes input meanwhile', async (t) => {
    const visitor = await open(t);
    const start = Date.now();
    await visitor.run('ann', "eval 'while(true) do end' 0");
    await visitor.run('bob', 'PING');
    await visitor.sees(log('bob'), '> PING');
    await visitor.sees(log('bob'), 'BUSY');
    assert.ok(Date.now() - start > 4500);
  });

  test('a script that has written ends only by SHUTDOWN NOSAVE, which loses what was not saved', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'CONFIG SET lua-time-limit 50', 'SET kept 1', 'SAVE');
    await visitor.run('ann', `EVAL "redis.call('SET', 'lost', 1) while true do end" 0`);
    await visitor.run('bob', 'SCRIPT KILL');
    await visitor.sees('resplay-script-run', /Cannot be killed.*bob got UNKILLABLE/);
    await visitor.run('bob', 'SHUTDOWN NOSAVE');
    await visitor.sees(['resplay-disk', '.restart'], /It lost 1 change.*It had 2 keys, and came back with 1/);
    await visitor.run('cy', 'MGET kept lost');
    await visitor.sees(log('cy'), '1) "1" 2) (nil)');
  });

  test('a file written in the editor runs with redis-cli --eval, and its log is shown', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await page.getByRole('tab', { name: 'Scripts' }).click();
    await page.getByRole('button', { name: 'New file' }).click();
    await page.getByRole('button', { name: 'Rename script1.lua' }).click();
    await page.getByRole('textbox', { name: 'Rename script1.lua' }).fill('echo.lua');
    await page.keyboard.press('Enter');
    await page
      .getByRole('textbox', { name: 'Lua source of echo.lua' })
      .fill("redis.log(redis.LOG_WARNING, 'careful')\nreturn {KEYS[1], ARGV[1]}");
    await visitor.run('ann', 'redis-cli --eval echo.lua k , v');
    await visitor.sees(log('ann'), '1) "k" 2) "v"');
    await visitor.sees('resplay-script-run', 'warning careful');
  });

  test('every example reaches its ending, each after the one before', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    const endings = [
      'each got a copy',
      'got it twice',
      'backlog of unread',
      'ann was first in line',
      'answered nil',
      'failed',
      'start to finish',
      'bob killed',
      'lost 1 change',
      'The power was cut. It lost 1 change',
      'On 6380: bob created the key lock',
    ];
    await visitor.seesCount(['nav', 'button[aria-current]'], endings.length);
    await visitor.run('ann', 'CONFIG SET lua-time-limit 50');
    for (const ending of endings) {
      const steps = await page.locator('resplay-guide li').count();
      for (let step = 0; step < steps; step++)
        await page.getByRole('button', { name: 'One step', exact: true }).click();
      await visitor.sees(CAPTION, ending);
      await page.getByRole('button', { name: 'Next example' }).click();
    }
  });

  test('markup in names and messages stays text', async (t) => {
    const visitor = await open(t);
    const markup = '<img/src=x>';
    await visitor.run('ann', `SUBSCRIBE ${markup}`);
    await visitor.run('cy', `PUBLISH ${markup} ${markup}`);
    for (const where of ['.topic', '.resting', CAPTION, log('ann')]) await visitor.sees(where, markup);
    await visitor.seesCount('img', 0);
    await visitor.run('cy', `WATCH ${markup}`, 'MULTI', `GET ${markup}`);
    await visitor.sees('resplay-transactions', `GET ${markup}`);
    await visitor.seesCount('img', 0);
  });

  test('an endless flood over hundreds of long channels leaves the page usable and its size bounded', async (t) => {
    const visitor = await open(t);
    const long = 'x'.repeat(300);
    await visitor.run('ann', `SUBSCRIBE ${Array.from({ length: 400 }, (_, n) => long + n).join(' ')}`);
    await visitor.run('cy', 'CONFIG SET lua-time-limit 20');
    await visitor.run(
      'cy',
      `EVAL "local n = 0 while true do n = n + 1 redis.call('PUBLISH', ARGV[1] .. n % 400, n) end" 0 ${long}`,
    );
    await visitor.sees(log('ann'), /3\) "\d{4,}"/);
    // The picture turns to Scripts when the server turns BUSY, so that must come before the click.
    await visitor.run('bob', 'PING');
    await visitor.sees(log('bob'), 'BUSY');
    await visitor.page.getByRole('tab', { name: 'Pub/Sub' }).click();
    await visitor.seesCount('.topic', 12);
    assert.equal(await visitor.page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth), 0);
    await visitor.run('bob', 'SCRIPT KILL');
    await visitor.sees(log('cy'), 'Script killed by user');
    await eventually(async () => {
      const kept = (await visitor.texts([terminal('ann'), 'pre'])).length;
      assert.ok(kept > 100 && kept < 500, `the scrollback has ${kept} entries`);
    });
  });
});
