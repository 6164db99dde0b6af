// What the page does when the engine traps.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { useChromium } from './browsers.mjs';
import { log } from './visitor.mjs';
import { press } from './workbench.mjs';

const FATAL = `EVAL "return 'tr' .. 'ap!'" 0`;

/**
 * Runs in the page. While the engine is handing out a text that matches `trigger`, this wrecks the engine's memory and
 * executes WebAssembly's `unreachable`, as a panic does.
 */
function plantTrap(trigger) {
  const sections = [1, 4, 1, 0x60, 0, 0, 3, 2, 1, 0, 8, 1, 0, 10, 5, 1, 3, 0, 0, 0x0b];
  const trapsAtStart = new WebAssembly.Module(Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, ...sections));
  // wasm-bindgen makes each string with this call, from a view of the engine's memory.
  const { decode } = TextDecoder.prototype;
  TextDecoder.prototype.decode = function (bytes, options) {
    const text = decode.call(this, bytes, options);
    if (!new RegExp(trigger).test(text)) return text;
    new Uint8Array(bytes.buffer).fill(0xff);
    new WebAssembly.Instance(trapsAtStart);
  };
}

describe('after a trap', () => {
  const open = useChromium();
  const openTrapped = (t) =>
    open(t, { mayThrow: /unreachable|out of bounds/, prepare: (page) => page.addInitScript(plantTrap, 'trap!') });

  test('the lab is back without the last step, and its transcript is offered', async (t) => {
    const visitor = await openTrapped(t);
    const { page } = visitor;
    await visitor.run('cy', 'SUBSCRIBE news');
    await visitor.run('ann', 'INCR n', 'INCR n', FATAL);
    await visitor.sees('resplay-crash', 'rebuilt without the last step');
    await visitor.seesExactly(log('ann'), ['> INCR n (integer) 1 > INCR n (integer) 2']);
    await visitor.run('bob', 'PUBLISH news "still here"');
    await visitor.sees(log('cy'), '3) "still here"');

    const [file] = await Promise.all([page.waitForEvent('download'), visitor.click(['resplay-crash', 'button'])]);
    const report = readFileSync(await file.path(), 'utf8');
    assert.match(report, /^# RuntimeError: .*unreachable\n@version 2\n[^]*^cy> SUBSCRIBE news$/m);
    assert.ok(report.endsWith(`ann> ${FATAL}\n`), report);
    await page.reload();
    await visitor.sees(log('cy'), '3) "still here"');
  });

  test('the servers are back, with their links and clients', async (t) => {
    const visitor = await openTrapped(t);
    await press(visitor, 'resplay-guide', 'Add a replica');
    await press(visitor, 'resplay-servers', 'Cut');
    await visitor.run('bob', 'connect 127.0.0.1 6380');
    await visitor.run('ann', 'SET k 1', FATAL);
    await visitor.sees('resplay-crash', 'rebuilt without the last step');
    await visitor.seesExactly('.writes', ['SET k 1']);
    await visitor.run('bob', 'GET k');
    await visitor.sees(log('bob'), '6380> GET k (nil)');
  });

  test('a pasted block is kept up to the line that trapped', async (t) => {
    const visitor = await openTrapped(t);
    await visitor.run('ann', `${'INCR n\n'.repeat(50)}${FATAL}\n${'INCR n\n'.repeat(50)}`);
    await visitor.sees('resplay-crash', 'rebuilt');
    await visitor.sees(log('ann'), /\(integer\) 50$/);
    await visitor.run('bob', 'GET n');
    await visitor.sees(log('bob'), '"50"');
  });

  test('in the debugger closes it, and the lab is rebuilt', async (t) => {
    const visitor = await openTrapped(t);
    const { page } = visitor;
    await visitor.run('ann', 'INCR n', 'INCR n', 'EVAL "return 1" 0');
    await visitor.sees(log('ann'), /return 1.*1$/);
    await page.evaluate(plantTrap, 'isLongMove');
    await page.getByRole('button', { name: 'Debug', exact: true }).click();
    await visitor.sees('resplay-crash', 'rebuilt');
    await visitor.seesCount('resplay-debugger', 0);
    await visitor.run('bob', 'GET n');
    await visitor.sees(log('bob'), '"2"');
  });

  test('in a race’s search rebuilds the lab', async (t) => {
    const visitor = await openTrapped(t);
    const { page } = visitor;
    await visitor.run('ann', 'INCR n', 'INCR n', 'PING');
    await page.evaluate(plantTrap, 'mostMixedGood');
    await page.getByRole('tab', { name: 'Races' }).click();
    await page
      .getByRole('button', { name: /lost update/i })
      .first()
      .click();
    await visitor.sees('resplay-crash', 'rebuilt');
    await visitor.run('bob', 'GET n');
    await visitor.sees(log('bob'), '"2"');
  });

  test('that comes back after every rebuild, the lab starts afresh', async (t) => {
    const visitor = await openTrapped(t);
    await visitor.run('ann', 'INCR n\n'.repeat(10));
    await visitor.sees(log('ann'), '(integer) 10');
    // The page asks for the transcript at the end of each replay.
    await visitor.page.evaluate(plantTrap, /^@version 2\n[^]*INCR n\n(@wait.*\n)?$/.source);
    await visitor.run('ann', FATAL);
    await visitor.sees('resplay-crash', 'starts afresh');
    await visitor.run('bob', 'GET n');
    await visitor.sees(log('bob'), '(nil)');
    await visitor.click(['resplay-branches', 'button']);
    await visitor.sees(['resplay-branches', 'li'], 'INCR n');
  });
});
