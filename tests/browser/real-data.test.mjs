// A real snapshot in the page: as a step, in a race, and in links and saved work, which hold only its name.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { inflateSync } from 'node:zlib';
import { launch, CLI, Wire } from '../api/sockets.js';
import { useChromium } from './browsers.mjs';
import { CAPTION, log } from './visitor.mjs';
import { openScript, press } from './workbench.mjs';

const NEWS = ['resplay-news', '.news'];
const pathOf = (version) => fileURLToPath(new URL(`../snapshots/redis-${version}.rdb`, import.meta.url));
const [OLD, NEW] = [readFileSync(pathOf('6.2')), readFileSync(pathOf('8.8'))];

const choose = ({ page }, where, buffer) =>
  page.locator(`${where} input[type=file]`).setInputFiles({ name: 'dump.rdb', mimeType: 'application/x-rdb', buffer });

async function load(visitor) {
  await choose(visitor, 'resplay-keep-files', NEW);
  await visitor.sees(NEWS, 'Loaded 15 keys from dump.rdb.');
}

describe('a real snapshot', () => {
  const open = useChromium();

  test('is loaded as a step, which can be undone', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'SET word rose');
    await load(visitor);
    await visitor.sees(CAPTION, 'The snapshot’s keys took the place');
    await visitor.sees('resplay-stage', 'tulip');
    await press(visitor, 'resplay-page', 'Undo');
    await visitor.run('ann', 'GET word');
    await visitor.sees(log('ann'), '> GET word "rose"');
  });

  test('stays out of links and saved work, and the steps come back with the file', async (t) => {
    const visitor = await open(t);
    await load(visitor);
    await visitor.run('ann', 'APPEND word s', 'GET word');
    await visitor.sees(log('ann'), '"tulips"');
    await visitor.click('button.share');
    await visitor.sees(['resplay-share', 'dialog[open]'], 'holds none of its data');
    const url = visitor.page.url();
    const stored = await visitor.page.evaluate(() => JSON.stringify(localStorage));
    for (const text of [inflateSync(Buffer.from(url.split('.').at(-1), 'base64url')).toString(), stored]) {
      assert.ok(text.includes('@load dump.rdb') && !text.includes('tulip'), text);
    }

    await visitor.page.reload();
    await visitor.sees(NEWS, 'These steps load dump.rdb');
    await visitor.run('bob', 'SET meanwhile 1');
    await visitor.page.reload();
    await press(visitor, 'resplay-page', 'Bring back');
    await visitor.sees(NEWS, 'These steps load dump.rdb');
    await choose(visitor, 'resplay-news', NEW);
    await visitor.sees(log('ann'), '"tulips"');

    const reader = await open(t, { url });
    await reader.sees(NEWS, 'These steps load dump.rdb');
    await choose(reader, 'resplay-news', OLD);
    await reader.sees(NEWS, 'This is not the file that the steps were made on');
    await reader.sees(log('ann'), '"tulips"');
  });

  test('is what a race starts from, also after a reload', async (t) => {
    const visitor = await open(t);
    await load(visitor);
    await press(visitor, 'resplay-page', 'Start a race from it');
    await visitor.sees('resplay-race', '@load dump.rdb');
    const race = `@race\n@load dump.rdb\n@client ann bob\nredis.call('HSET', 'pet', 'age', redis.call('HGET', 'pet', 'age') + 1)
      @condition\nreturn redis.call('HGET', 'pet', 'age') == '5'\n@end\n`;
    await visitor.page
      .locator('resplay-keep-files input[type=file]')
      .setInputFiles({ name: 'a.redis', mimeType: 'text/plain', buffer: Buffer.from(race) });
    await visitor.sees(['resplay-race', '.count'], '4 of 6');
    await visitor.page.reload();
    await visitor.sees(['resplay-race', '.count'], 'the snapshot dump.rdb is not open');
    await load(visitor);
    await visitor.page.getByRole('tab', { name: 'Race' }).click();
    await visitor.sees(['resplay-race', '.count'], '4 of 6');
  });

  test('is what the debugger starts from', async (t) => {
    const visitor = await open(t);
    await load(visitor);
    await openScript(visitor, 'test.lua', "local word = redis.call('GET', 'word')\nreturn word");
    await press(visitor, 'resplay-launcher', 'Debug');
    await press(visitor, 'resplay-debugger', 'Over');
    await visitor.sees(['resplay-debugger', '.variables'], 'word "tulip"');
  });

  test('is refused in the page’s language, and the keys stay', async (t) => {
    const visitor = await open(t, { locale: 'zh-CN' });
    await visitor.run('ann', 'SET word rose');
    await choose(visitor, 'resplay-keep-files', Buffer.concat([Buffer.from('REDIS0015'), NEW.subarray(9)]));
    await visitor.sees(NEWS, '快照的格式是 REDIS0015');
    await choose(visitor, 'resplay-keep-files', NEW.subarray(0, -20));
    await visitor.sees(NEWS, '快照不完整');
    await visitor.run('ann', 'GET word');
    await visitor.sees(log('ann'), '> GET word "rose"');
  });

  test('that watch has loaded is shown, and stays out of a copy’s saved work', async (t) => {
    const args = [CLI, 'watch', '--port', '0', '--load', pathOf('8.8')];
    const watch = await launch(t, process.execPath, args, /http:\S+/);
    const wire = await Wire.open(t, Number(/at 127\.0\.0\.1:(\d+)/.exec(watch.log())[1]));
    for (const key of ['a', 'b']) await wire.ask('INCR', key);
    const visitor = await open(t, { url: watch.match[0], isReady: false });
    await visitor.sees('resplay-stage', 'tulip');
    await press(visitor, 'resplay-watch', 'One step back');
    await visitor.sees('resplay-watch', 'This is the past');
    await visitor.run('you', 'STRLEN word');
    await visitor.sees(log('you'), '(integer) 5');
    await visitor.click('button.share');
    await visitor.sees(['resplay-share', 'dialog[open]'], 'holds none of its data');
    const stored = await visitor.page.evaluate(() => JSON.stringify(localStorage));
    assert.ok(stored.includes('STRLEN word') && !stored.includes('tulip'), stored);
  });
});
