// Inputs too large to show, and a page with nothing to do. `scripts/bench strain` has the times.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { useChromium } from './browsers.mjs';
import { log, terminal } from './visitor.mjs';

async function paste(visitor, text) {
  await visitor.page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await visitor.focus('ann');
  await visitor.page.keyboard.press('ControlOrMeta+v');
}

describe('under strain', () => {
  const open = useChromium();
  const permissions = ['clipboard-read', 'clipboard-write'];

  test('a 10 MB paste is refused, and leaves the half-typed line', async (t) => {
    const visitor = await open(t, { permissions });
    await paste(visitor, 'ECHO ');
    await paste(visitor, 'x'.repeat(10 << 20));
    await visitor.sees(terminal('ann'), 'Nothing was pasted');
    await visitor.run('ann', 'fine');
    await visitor.seesExactly(log('ann'), ['> ECHO fine "fine"']);
  });

  test('a paste of 20,000 lines runs, and a reply of a million lines is cut', async (t) => {
    const visitor = await open(t, { permissions });
    await paste(visitor, 'INCR n\r\n'.repeat(20_000));
    await visitor.sees(terminal('ann'), /first [\d,]+ characters are not shown/);
    await visitor.run('ann', 'ECHO last');
    await visitor.sees(log('ann'), '(integer) 20000 > ECHO last "last"');
    await visitor.run('bob', 'SADD s x', 'SRANDMEMBER s -1000000');
    await visitor.sees(log('bob'), /2000\) "x" \(\d+ more bytes of this reply are not shown\)$/);
    await visitor.run('cy', 'GET n');
    await visitor.sees(log('cy'), '"20000"');
  });

  test('typing over a huge paste also replaces what is not shown of it', async (t) => {
    const visitor = await open(t, { permissions });
    await paste(visitor, 'INCR n\n'.repeat(5000));
    await visitor.sees(terminal('ann'), 'are not shown');
    await visitor.page.keyboard.press('ControlOrMeta+a');
    await visitor.page.keyboard.type('GET n\n');
    await visitor.seesExactly(log('ann'), ['> GET n (nil)']);
  });

  test('an idle page wakes once a minute, and its clock still tells the time', async (t) => {
    const visitor = await open(t, { prepare: (page) => page.clock.install() });
    const { page } = visitor;
    await page.clock.runFor(120_000);
    await page.evaluate(() => {
      const { setTimeout } = window;
      window.timers = 0;
      window.setTimeout = (...parts) => (window.timers++, setTimeout(...parts));
    });
    await page.clock.runFor(600_000);
    await visitor.sees('[role=timer]', /^1[2-4]:––$/);
    assert.ok((await page.evaluate(() => window.timers)) <= 15);
    await visitor.run('ann', 'PING');
    await visitor.sees('[role=timer]', /^1[2-4]:\d\d$/);
  });
});
