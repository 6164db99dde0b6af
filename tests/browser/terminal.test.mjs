// Typing in a terminal, and managing clients.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { useChromium } from './browsers.mjs';
import { eventually, log, terminal } from './visitor.mjs';

describe('a terminal', () => {
  const openPage = useChromium();

  async function open(t) {
    const visitor = await openPage(t, { permissions: ['clipboard-read', 'clipboard-write'] });
    const field = visitor.page.getByRole('textbox', { name: 'Command for ann' });
    await field.focus();
    return { visitor, field, page: visitor.page, keyboard: visitor.page.keyboard };
  }

  test('runs a pasted block line by line, without its prompts', async (t) => {
    const { visitor, page, keyboard } = await open(t);
    const block = '127.0.0.1:6379> set tom 1000\r\n\r\nredis> decrby tom 100\r\nredis> get tom\r\n';
    await page.evaluate((text) => navigator.clipboard.writeText(text), block);
    await keyboard.press('ControlOrMeta+v');
    await keyboard.press('Enter');
    await visitor.seesExactly(log('ann'), ['> set tom 1000 OK > decrby tom 100 (integer) 900 > get tom "900"']);
  });

  test('recalls earlier lines, and keeps the half-typed one', async (t) => {
    const { visitor, field, keyboard } = await open(t);
    await visitor.run('ann', 'ECHO 1', 'ECHO 2');
    await keyboard.type('ECHO 3');
    const seen = [];
    for (const key of ['Up', 'Up', 'Up', 'Down', 'Down']) {
      await keyboard.press(`Arrow${key}`);
      seen.push(await field.inputValue());
    }
    assert.deepEqual(seen, ['ECHO 2', 'ECHO 1', 'ECHO 1', 'ECHO 2', 'ECHO 3']);
  });

  test('completes with Tab, and lets Tab leave when there is nothing to complete', async (t) => {
    const { visitor, field, keyboard } = await open(t);
    await keyboard.type('conf');
    await keyboard.press('Tab');
    await keyboard.type('g');
    await keyboard.press('Tab');
    assert.equal(await field.inputValue(), 'config get ');
    await visitor.seesCount('textarea:focus', 1);
    await keyboard.press('Tab');
    await visitor.seesCount('textarea:focus', 0);
  });

  test('hints at the arguments that are still to come', async (t) => {
    const { visitor, field } = await open(t);
    const hints = {
      PUBLISH: /^channel message$/,
      'publish "two words" ': /^message$/,
      'PUBLISH a b': /^$/,
      'SUBSCRIBE a b ': /^\[channel \.\.\.\]$/,
      'SET k v ex ': /^seconds \[NX/,
      'SET k v EX 5 ': /^\[NX(?!.*seconds)/,
      'SCRIPT ': /KILL/,
      'NOSUCH ': /^$/,
    };
    for (const [line, hint] of Object.entries(hints)) {
      await field.fill(line);
      await visitor.sees([terminal('ann'), '.hint'], hint);
    }
  });

  test('leaves Enter to an input method while it composes', async (t) => {
    const { visitor, page, field, keyboard } = await open(t);
    const devtools = await page.context().newCDPSession(page);
    await keyboard.type('ECHO ');
    await devtools.send('Input.imeSetComposition', { text: 'nihao', selectionStart: 5, selectionEnd: 5 });
    await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
    await devtools.send('Input.insertText', { text: '你好' });
    assert.equal(await field.inputValue(), 'ECHO 你好');
    await keyboard.press('Enter');
    await visitor.seesExactly(log('ann'), ['> ECHO 你好 "你好"']);
  });

  test('continues a string over lines, but refuses a stray open quote as redis-cli does', async (t) => {
    const { visitor } = await open(t);
    await visitor.run('ann', 'EVAL "', 'local n = 6', 'return n * 7" 0', 'SET k "oops');
    await visitor.sees(log('ann'), '(integer) 42 > SET k "oops Invalid argument(s)');
  });

  test('takes commands while subscribed, and Ctrl-C leaves unless it copies', async (t) => {
    const { visitor, page, field, keyboard } = await open(t);
    await visitor.run('ann', 'SUBSCRIBE a b', 'UNSUBSCRIBE a', 'PING');
    await visitor.sees(log('ann'), '"pong"');
    await field.fill('keep');
    await field.selectText();
    await keyboard.press('Control+c');
    assert.equal(await field.inputValue(), 'keep');
    await page.locator('pre.input').first().selectText();
    await page.getByRole('log', { name: 'Output of ann' }).press('Control+c');
    await visitor.run('bob', 'PUBLISH b 1');
    await visitor.sees(log('bob'), '(integer) 1');
    await field.fill('');
    await field.press('Control+c');
    await visitor.run('bob', 'PUBLISH b 2');
    await visitor.sees(log('bob'), '(integer) 0');
  });

  test('says how much of a huge reply it leaves out, and CLEAR empties it', async (t) => {
    const { visitor } = await open(t);
    await visitor.run('ann', 'SETRANGE big 1000000 x', 'GET big');
    await visitor.sees(log('ann'), /\d more characters, not shown$/);
    await visitor.run('ann', 'CLEAR');
    await visitor.seesExactly(log('ann'), ['']);
  });

  test('draws the end of a long scrollback, and the rest as the reader scrolls back', async (t) => {
    const { visitor, page } = await open(t);
    await visitor.run('ann', '500 INCR n');
    await visitor.sees(log('ann'), /^\(integer\) 400 .* 500$/);
    await eventually(async () => {
      await page.getByRole('log', { name: 'Output of ann' }).press('Home');
      assert.match((await visitor.texts(log('ann')))[0], /^> 500 INCR n \(integer\) 1 /);
    });
  });

  test('can be added, renamed, disconnected, reconnected and removed', async (t) => {
    const { visitor, page, keyboard } = await open(t);
    const press = (name) => page.getByRole('button', { name }).click();
    const rename = async (name) => {
      await press('Rename dee');
      await page.getByRole('textbox', { name: 'Rename dee' }).fill(name);
      await keyboard.press('Enter');
    };
    await press('Add a client');
    await visitor.seesCount([terminal('dee'), 'textarea:focus'], 1);
    await rename('ann');
    await visitor.sees('[role=alert]', 'That name will not do');
    await rename('小明');
    await visitor.seesCount(terminal('小明'), 1);
    await visitor.run('小明', 'SUBSCRIBE news');
    await visitor.seesExactly('.client', ['小明 none yet']);
    await press('Disconnect 小明');
    await visitor.sees([terminal('小明'), '.chip'], 'disconnected');
    await visitor.seesCount('.client', 0);
    await press('Reconnect 小明');
    await visitor.seesCount([terminal('小明'), '.chip'], 0);
    await press('Remove 小明');
    await eventually(async () => assert.equal(await page.getByRole('log').count(), 3));
  });
});
