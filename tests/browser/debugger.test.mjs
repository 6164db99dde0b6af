// The script debugger, in every browser.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import axe from 'axe-core';
import { BROWSERS } from './browsers.mjs';
import { eventually, log } from './visitor.mjs';
import { fill, openScript, press } from './workbench.mjs';

const ORDER = `local total, prices = 0, {tea = 3, ['<img/src=x>'] = {'<img/src=x>'}}
local function add(amount)
  total = total + amount
  return total
end
for i = 1, 2 do
  redis.call('SET', KEYS[1], add(i), 'EX', 60)
end
return total`;

const DEBUGGER = 'resplay-debugger';
const VARIABLES = [DEBUGGER, '.variables', 'li'];
const STACK = [DEBUGGER, '.stack', 'li'];

async function step(visitor, move, line) {
  await press(visitor, DEBUGGER, move);
  await visitor.sees(DEBUGGER, `Stopped before line ${line} `);
}

async function debug(visitor, source, keys = '') {
  await openScript(visitor, 'test.lua', source);
  await fill(visitor, ['resplay-launcher', '[placeholder^=key]'], keys);
  await press(visitor, 'resplay-launcher', 'Debug');
}

for (const [browser, use] of Object.entries(BROWSERS)) {
  describe(`the debugger in ${browser}`, () => {
    const open = use();

    test('steps over, into, out and back, and shows each frame’s variables', async (t) => {
      const visitor = await open(t);
      await debug(visitor, ORDER, '<img/src=x>');
      await visitor.sees(DEBUGGER, 'Stopped before line 1 ');
      for (const line of [2, 6, 7]) await step(visitor, 'Over', line);
      for (const line of [3, 4]) await step(visitor, 'Into', line);
      await visitor.seesExactly('.cm-line.current', ['return total']);
      await visitor.seesExactly(STACK, ['add :4', 'script :7']);
      await visitor.seesExactly(VARIABLES, ['amount 1', 'total 1 upvalue', 'KEYS {"<img/src=x>"}', 'ARGV {}']);

      await press(visitor, DEBUGGER, 'script :7');
      await visitor.sees('.cm-line.current', 'redis.call');
      await press(visitor, DEBUGGER, 'prices');
      await press(visitor, DEBUGGER, '["<img/src=x>"]');
      for (const row of ['total 1 |', '| tea 3 |', '| [1] "<img/src=x>" |', '| i 1 |'])
        await visitor.sees(VARIABLES, row);

      await step(visitor, 'Out', 6);
      await visitor.sees('.calls', 'line 7 SET <img/src=x> 1 EX 60 → OK created <img/src=x> 1 TTL 1 min');
      await visitor.seesCount('.cost', 6);
      await visitor.seesCount('img', 0);
      await visitor.page.evaluate(axe.source);
      const violations = await visitor.page.evaluate('axe.run().then((result) => JSON.stringify(result.violations))');
      assert.equal(violations, '[]');

      await step(visitor, 'Back', 4);
      await visitor.sees('.calls', 'No redis.call so far.');
    });

    test('stops at a breakpoint, and changes the data only when the run is kept', async (t) => {
      const visitor = await open(t);
      await openScript(visitor, 'test.lua', "local n = redis.call('INCR', 'n')\nn = n * 2\nreturn n");
      await visitor.focusOn('.cm-content');
      for (const key of ['ArrowDown', 'F9']) await visitor.page.keyboard.press(key);
      await visitor.seesExactly('.breakpoint', ['2']);
      await press(visitor, 'resplay-launcher', 'Debug');
      await visitor.sees(DEBUGGER, 'Stopped before line 2 ');
      await press(visitor, DEBUGGER, 'Continue');
      await visitor.sees(DEBUGGER, /Finished. → \(integer\) 2.*Your data is unchanged/);
      await visitor.sees('resplay-clock', 'Resume');
      await visitor.run('bob', 'GET n');
      await visitor.sees(log('bob'), '(nil)');
      await visitor.sees(DEBUGGER, 'the server has moved on');
      await press(visitor, DEBUGGER, 'Keep');
      await visitor.sees(log('ann'), '> redis-cli --eval test.lua (integer) 2');
      await visitor.seesCount(DEBUGGER, 0);
      await visitor.sees('resplay-clock', 'Pause');
    });

    test('an error is marked, a step back shows its cause, and an edit ends the run', async (t) => {
      const visitor = await open(t);
      await debug(visitor, "local user = redis.call('GET', 'nobody')\nreturn user.name");
      await press(visitor, DEBUGGER, 'Continue');
      await visitor.sees(DEBUGGER, "attempt to index local 'user'");
      await visitor.seesExactly('.faulty', ['return user.name']);
      await step(visitor, 'Back', 2);
      await visitor.sees(VARIABLES, 'user false');
      await visitor.focusOn('.cm-content');
      await visitor.page.keyboard.press('Enter');
      await visitor.seesCount(DEBUGGER, 0);
    });

    test('an endless script stops at the budget, and past it leaves the page live', async (t) => {
      const visitor = await open(t);
      await visitor.run('ann', 'CONFIG SET lua-time-limit 5');
      await debug(visitor, 'local n = 0\nwhile true do n = n + 1 end');
      await press(visitor, DEBUGGER, 'Continue');
      await visitor.sees(DEBUGGER, 'Stopped before line 2 Past lua-time-limit');
      const rounds = async () => Number(/n (\d+)/.exec(await visitor.texts(VARIABLES))[1]);
      const atBudget = await rounds();
      await press(visitor, DEBUGGER, 'Back');
      await eventually(async () => assert.equal(await rounds(), atBudget - 1));
      await step(visitor, 'Over', 2);
      await press(visitor, DEBUGGER, 'Continue');
      await visitor.sees(DEBUGGER, 'Running…');
      await visitor.run('bob', 'PING');
      await visitor.sees(log('bob'), 'PONG');
      await step(visitor, 'Pause', 2);
      assert.ok((await rounds()) > atBudget);
    });
  });
}
