// Steps give the replies that they were written with, however long the reader takes and whatever they type meanwhile.

import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { useChromium } from './browsers.mjs';
import { useSite } from './site.mjs';
import { log, Visitor } from './visitor.mjs';
import { fill } from './workbench.mjs';

const lab = (text, attributes = '') => `<resplay-lab ${attributes}>${text}</resplay-lab>`;
const FAR = '<div style="height: 3000px"></div>';
const CODE = 'ann> SET code 1234 EX 3\n@wait 1500ms\nann> PTTL code';

/** Steps, and the replies that `resplay check` gets. */
const CASES = {
  'times to live': [CODE, ['OK', '(integer) 1500']],
  'stream ids': ['ann> XADD s * f v\n@wait 2s\nann> XADD s * f v', ['"1800000000000-0"', '"1800000002000-0"']],
  TIME: [`@wait 2s\nann> EVAL "return redis.call('TIME')[1]" 0`, ['"1800000002"']],
  'a timeout': ['ann> BLPOP q 5\nbob> RPUSH q x', ['(integer) 1', '1) "q"\n2) "x"']],
  'a simulated client': [
    '@clients ann bob\n@repeat bob 1/s "INCR n"\n@wait 1s\nann> GET n\n@repeat bob 0/s',
    ['(integer) 1', '(integer) 2', '"2"'],
  ],
  'the ids of clients': ['@setup\nadmin> PING\n@end\nann> CLIENT ID', ['(integer) 2']],
};

describe('time in an embed', () => {
  const openPage = useChromium();
  const site = useSite();
  /** `think` lets a minute go by at once. */
  const open = async (test, body, prompts, script) => {
    const prepare = (page) => page.clock.install();
    const visitor = await openPage(test, { url: site.page(body, { script }), prompts, prepare });
    visitor.think = () => visitor.page.clock.fastForward(60_000);
    visitor.press = (name, at = 0) => visitor.page.getByRole('button', { name, exact: true }).nth(at).click();
    visitor.call = (at, method, ...given) =>
      visitor.page
        .locator('resplay-lab')
        .nth(at)
        .evaluate((element, [name, all]) => element[name](...all), [method, given]);
    return visitor;
  };

  it('passes only as the steps say', async (test) => {
    const visitor = await open(test, lab(''), 1);
    for (const [name, [source, replies]] of Object.entries(CASES)) {
      await test.test(name, async () => {
        await visitor.page.locator('resplay-lab').evaluate((element, text) => {
          window.replies = [];
          window.listener ??= ({ detail }) => detail.client !== 'reader' && window.replies.push(detail.text);
          element.addEventListener('resplay-reply', window.listener);
          element.source = text;
        }, source);
        for (let step = 0; step < 4; step++) {
          await visitor.call(0, 'run', 'PING', 'reader');
          await visitor.think();
          await visitor.call(0, 'step');
        }
        assert.deepEqual(await visitor.page.evaluate('replies'), replies);
      });
    }
  });

  it('is told to the millisecond where it jumps by less than a second', async (test) => {
    const visitor = await open(test, lab('ann> PING\n@wait 250ms', 'views="timeline"'), 1);
    await visitor.call(0, 'play');
    await visitor.sees('resplay-timeline', 'The clock jumps 00:00.250');
  });

  it('is said to wait, goes back with a step, and runs again after the last', async (test) => {
    const visitor = await open(test, lab(CODE, 'views="timeline"'), 1);
    await visitor.press('One step');
    await visitor.sees('resplay-clock', 'Time follows the steps');
    await visitor.think();
    await visitor.press('Run');
    await visitor.sees(log('ann'), '(integer) 1500');
    await visitor.seesCount('resplay-clock', 0);
    await visitor.think();
    assert.equal(await visitor.call(0, 'run', 'GET code'), '(nil)');

    for (const step of [3, 2, 1]) {
      await visitor.press('One step back');
      await visitor.sees('resplay-timeline', `Step ${step} of 4`);
    }
    await visitor.press('One step');
    await visitor.think();
    await visitor.press('Run');
    await visitor.sees(log('ann'), /PTTL code \(integer\) 1500$/);
  });

  it('does not end a script that a step left running, nor hold up one of the reader’s', async (test) => {
    const steps = 'ann> CONFIG SET lua-time-limit 1\nann> EVAL "for i = 1, 1e5 do end" 0\n@until busy\n';
    const visitor = await open(test, lab(`${steps}bob> SCRIPT KILL\nbob> PING`), 2);
    await visitor.call(0, 'step');
    await visitor.call(0, 'step');
    await visitor.think();
    assert.match(await visitor.call(0, 'run', 'PING', 'bob'), /BUSY/);
    await visitor.call(0, 'step');
    await visitor.sees(log('ann'), 'Script killed by user');
    assert.equal(await visitor.call(0, 'run', 'EVAL "for i = 1, 1e5 do end return 7" 0'), '(integer) 7');
  });

  it('waits for a joined lab that has not come into view, and for none that is removed', async (test) => {
    const later = lab('ann> TTL k', 'join="a"');
    const visitor = await open(test, lab('ann> SET k v EX 9', 'join="a" play="all"') + FAR + later + FAR + later, 1);
    await visitor.sees(log('ann'), 'OK');
    await visitor.think();
    await visitor.call(1, 'play');
    await visitor.sees(log('ann'), '(integer) 9');
    await visitor.page
      .locator('resplay-lab')
      .last()
      .evaluate((element) => element.remove());
    await visitor.seesCount('resplay-clock', 0);
    await visitor.think();
    assert.equal(await visitor.call(0, 'run', 'TTL k'), '(integer) -2');
  });

  it('in a shared iframe is its author’s', async (test) => {
    const author = await openPage(test, { url: `${site.origin}/index.html`, prepare: (page) => page.clock.install() });
    await author.run('ann', 'SET lock ann NX EX 600');
    await author.page.clock.fastForward(400_000);
    await author.run('bob', 'SET lock bob NX', 'PTTL lock', 'TIME', 'XADD s * f v');
    await author.sees(log('bob'), /\(nil\).*"\d+-0"$/);
    await author.page.getByRole('button', { name: 'Share' }).click();
    await author.page.locator('#snippet').waitFor();
    const visitor = await open(test, await author.page.locator('#snippet').inputValue(), 0, '');
    const reader = new Visitor(visitor.page, visitor.page.frames()[1]);
    for (let step = 1; step <= 5; step++) {
      await reader.frame.getByRole('button', { name: 'One step' }).click();
      await reader.seesCount(['resplay-steps', '.check'], step);
      await visitor.page.clock.fastForward(step === 5 ? 0 : 400_000);
    }
    await reader.seesExactly(log('bob'), await author.texts(log('bob')));
  });

  const JOINED = lab('ann> SET n 1 EX 9\nann> INCR n', 'join="a"') + lab('ann> TTL n\nann> GET n', 'join="a"');

  it('goes on in the full page’s layout, which has the joined labs above too', async (test) => {
    const visitor = await open(test, JOINED, 2);
    await visitor.press('One step');
    await visitor.press('Open in the full page', 1);
    await visitor.seesExactly(['dialog', 'resplay-steps', 'code'], ['SET n 1 EX 9', 'INCR n', 'TTL n', 'GET n']);
    for (const step of [2, 3, 4]) {
      await visitor.think();
      await visitor.page.locator('dialog').getByRole('button', { name: 'One step', exact: true }).click();
      await visitor.seesCount(['dialog', 'resplay-steps', '.check'], step);
    }
    const all = '> SET n 1 EX 9 OK > INCR n (integer) 2 > TTL n (integer) 9 > GET n "2"';
    await visitor.seesExactly(['dialog', ...log('ann')], [all]);
  });

  it('goes on in a hosted full page, with the joined labs above and all that the reader did', async (test) => {
    const file = lab('@file one.lua\nreturn 1\n@end\nbob> PING', 'join="a" views="scripts"');
    const visitor = await open(test, file + JOINED, 3, '<script src="resplay.js" data-page="index.html"></script>');
    await visitor.call(1, 'step');
    await visitor.call(1, 'run', 'INCRBY n 40');
    await fill(visitor, ['resplay-editor', '.cm-content'], 'return "mine"');
    await visitor.think();
    const opened = visitor.page.context().waitForEvent('page');
    await visitor.page.getByRole('link', { name: 'Open in the full page' }).last().click();
    const full = new Visitor(await opened);
    await full.page.waitForLoadState();
    await full.sees(log('ann'), /INCRBY n 40 .* INCR n \(integer\) 42 > TTL n \(integer\) 9 > GET n "42"$/);
    await full.run('bob', 'redis-cli --eval one.lua');
    await full.sees(log('bob'), '"mine"');
  });

  it('keeps a reader’s edit in a hosted full page, though a later step gives that file anew', async (test) => {
    const steps = '@file a.lua\nreturn 1\n@end\nann> PING\n@file a.lua\nreturn 2\n@end\nann> redis-cli --eval a.lua';
    const script = '<script src="resplay.js" data-page="index.html"></script>';
    const visitor = await open(test, lab(steps, 'views="scripts"'), 1, script);
    await fill(visitor, ['resplay-editor', '.cm-content'], 'return "mine"');
    const opened = visitor.page.context().waitForEvent('page');
    await visitor.page.getByRole('link', { name: 'Open in the full page' }).click();
    const full = new Visitor(await opened);
    await full.page.waitForLoadState();
    await full.sees(log('ann'), '(integer) 2');
    await full.run('ann', 'redis-cli --eval a2.lua');
    await full.sees(log('ann'), '"mine"');
  });
});
