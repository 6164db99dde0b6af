// The page of `resplay watch`, beside programs that speak RESP by hand. tests/clients/watch.test.js has real ones.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import axe from 'axe-core';
import { CLI, launchWatch, resp, Wire } from '../api/sockets.js';
import { BROWSERS, useChromium } from './browsers.mjs';
import { CAPTION, eventually, log, terminal, Visitor } from './visitor.mjs';
import { press } from './workbench.mjs';

const ROWS = ['resplay-traffic', 'li'];
const PANE = 'resplay-watch-pane';
const TIMELINE = 'resplay-timeline';

async function watching(t, open, options) {
  let visitor;
  // A page that outlives its server logs that as an error.
  t.after(() => visitor?.page.goto('about:blank'));
  const server = await launchWatch(t);
  const look = (more) => open(t, { url: server.url, prompts: 1, ...options, ...more });
  const program = async (name) => {
    const wire = await Wire.open(t, server.port);
    await wire.ask('CLIENT', 'SETNAME', name);
    return wire;
  };
  visitor = await look();
  return { ...server, visitor, program, look };
}

const field = ({ page }, name) => page.getByRole('searchbox', { name, exact: true });
const row = ({ page }, text) => page.locator('resplay-traffic li', { hasText: text }).getByRole('button');

for (const [browser, use] of Object.entries(BROWSERS)) {
  describe(`watching in ${browser}`, () => {
    const open = use();

    test('draws a program as a client, and lets the user type beside it', async (t) => {
      const { visitor, program, port } = await watching(t, open);
      await visitor.sees('resplay-traffic', `Point your program at 127.0.0.1:${port}`);
      const worker = await program('<b>worker');
      await worker.write(resp('PING') + resp('BLPOP', 'jobs', 0));
      await visitor.seesExactly(['resplay-lines', '.waiter', '.disc'], ['<b>worker']);
      await visitor.sees(ROWS, /^<b>worker #1 .* BLPOP jobs 0 no reply yet$/);
      await visitor.run('you', 'RPUSH jobs 你好');
      assert.match(await worker.read('\xbd\r\n'), /jobs/);
      await visitor.sees(log('<b>worker'), /^> BLPOP jobs 0 1\) "jobs" 2\) "你好"$/);
      await visitor.sees(log('you'), '(integer) 1');
    });
  });
}

describe('watching', () => {
  const open = useChromium();

  test('filters the traffic, and folds handshakes away', async (t) => {
    const { visitor, program } = await watching(t, open);
    const [shop, mail] = [await program('shop'), await program('mail')];
    await mail.ask('SUBSCRIBE', 'orders');
    for (const words of [['SET', 'stock', 5], ['PING'], ['GET', 'price'], ['PUBLISH', 'orders', 'stock']])
      await shop.ask(...words);
    await visitor.seesCount(ROWS, 5);
    for (const [name, text, expected] of [
      ['Client', 'mail', /^mail .*SUBSCRIBE[^|]*\| mail [^|]*"message"[^|]*$/],
      ['Command', 'get', /^shop [^|]*GET price \(nil\)$/],
      ['Key or channel', 'stock', /^shop [^|]*SET stock 5 OK$/],
      ['Key or channel', 'ord*', /^mail [^|]*\| shop [^|]*PUBLISH[^|]*\| mail [^|]*$/],
    ]) {
      await field(visitor, name).fill(text);
      await visitor.sees(ROWS, expected);
      await field(visitor, name).fill('');
    }
    await visitor.page.getByLabel('Handshakes and pings').check();
    await visitor.seesCount(ROWS, 8);
  });

  test('is not swamped by a pool of fifty', async (t) => {
    const { visitor, program, port } = await watching(t, open);
    await (await program('listener')).ask('SUBSCRIBE', 'news');
    for (let count = 0; count < 50; count++) {
      const wire = await Wire.open(t, port);
      await wire.ask('CLIENT', 'SETINFO', 'LIB-NAME', 'jedis');
      await wire.ask('PUBLISH', 'news', count);
    }
    await visitor.sees('resplay-pubsub', /jedis-52.* 46 more clients are not drawn/);
    await visitor.seesExactly(['resplay-connections', 'li'], ['listener', 'jedis ×50']);
    await visitor.seesCount('resplay-terminal', 3);
    await press(visitor, 'resplay-connections', 'jedis ×50');
    await press(visitor, 'resplay-connections', 'jedis-30');
    await visitor.sees(log('jedis-30'), '> PUBLISH news 27');
    await visitor.seesCount('resplay-terminal', 3);
  });

  test('pauses and moves the program’s clock, and drops its connection, for two pages', async (t) => {
    const { visitor, program, look } = await watching(t, open);
    const [worker, second] = [await program('worker'), await look()];
    await press(visitor, 'resplay-clock', 'Pause');
    await second.sees('resplay-clock', 'Resume');
    await worker.ask('SET', 'lock', 1, 'EX', 100);
    await press(second, 'resplay-clock', '+1 min');
    await visitor.sees(ROWS, 'The clock jumps 01:00');
    assert.equal(await worker.ask('PTTL', 'lock'), ':40000\r\n');
    await visitor.page.getByRole('button', { name: 'Drop the connection of worker' }).click();
    assert.equal(await worker.readUntilClosed(), '');
    await second.sees(terminal('worker'), 'disconnected');
    await second.page.goto('about:blank');
  });

  test('shows the past while the program runs on, and typing there makes a copy that is kept', async (t) => {
    const { visitor, program } = await watching(t, open);
    const counter = await program('counter');
    await counter.ask('SET', 'n', 41);
    await counter.ask('INCR', 'n');
    await row(visitor, 'SET n 41').click();
    await visitor.sees(TIMELINE, 'This is the past, and the program runs on.');
    assert.equal(await counter.ask('INCR', 'n'), ':43\r\n');
    await visitor.sees(TIMELINE, 'Step 1 of 3');
    await visitor.sees(log('counter'), /^> SET n 41 OK$/);
    await visitor.sees('resplay-keys', '41');

    await visitor.run('you', 'INCRBY n 1000');
    await visitor.sees(log('you'), '(integer) 1041');
    await visitor.sees(PANE, 'This is a copy. No real client is on it');
    assert.equal(await counter.ask('INCR', 'n'), ':44\r\n');
    await press(visitor, PANE, 'Back to the program');
    await visitor.sees(log('counter'), '(integer) 44');

    await visitor.page.reload();
    await visitor.sees(log('counter'), '(integer) 44');
    await press(visitor, PANE, 'Open your copy');
    await visitor.sees(log('you'), '(integer) 1041');
  });

  test('takes a click on a row of a full list, which moves nothing under the pointer', async (t) => {
    const { visitor, program } = await watching(t, open);
    const counter = await program('counter');
    for (let count = 0; count < 40; count++) await counter.ask('INCR', 'n');
    await visitor.seesCount(ROWS, 40);
    await row(visitor, '(integer) 37').click({ delay: 200 });
    await visitor.sees(TIMELINE, 'Step 37 of 40');
  });

  test('debugs a program’s script on the data that it found, in its database', async (t) => {
    const { visitor, program } = await watching(t, open);
    const shop = await program('shop');
    await shop.ask('SELECT', 3);
    await shop.ask('SET', 'stock', 7);
    const sha = (await shop.ask('SCRIPT', 'LOAD', "local left = redis.call('DECR', KEYS[1])\nreturn left")).split(
      '\r\n',
    )[1];
    await shop.ask('EVALSHA', sha, 1, 'stock');
    await shop.ask('FLUSHALL');
    await shop.ask('SCRIPT', 'FLUSH');
    await row(visitor, 'EVALSHA').click();
    await visitor.sees('resplay-debugger', 'Stopped before line 1 ');
    await press(visitor, 'resplay-debugger', 'Over');
    await visitor.sees(['resplay-debugger', '.variables'], 'left 6');
    assert.equal(await shop.ask('DBSIZE'), ':0\r\n');
  });

  test('saves and shares a stretch that plays with no program and no password', async (t) => {
    const { visitor, program, port } = await watching(t, open);
    const { page } = visitor;
    const admin = await program('admin');
    await admin.ask('RPUSH', 'jobs', 'a', 'b');
    await admin.ask('CONFIG', 'SET', 'requirepass', 'sesame');
    const worker = await Wire.open(t, port);
    await worker.ask('HELLO', 2, 'AUTH', 'default', 'sesame', 'SETNAME', 'worker');
    await worker.ask('LPOP', 'jobs');
    await admin.ask('CONFIG', 'GET', 'requirepass');
    await page.getByLabel('Handshakes and pings').check();
    await visitor.sees(ROWS, /AUTH default <hidden-1>.*"requirepass" 2\) "<hidden-1>"/);
    assert.doesNotMatch((await visitor.texts('resplay-watch')).join(), /sesame/);

    await page.getByRole('button', { name: 'Save traffic' }).click();
    await page.getByLabel('From step').fill('9');
    await page.getByRole('button', { name: 'Make a link' }).click();
    await visitor.sees('resplay-excerpt', 'Choose steps from 1 to 4');
    await page.getByLabel('From step').fill('2');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'Download the transcript' }).click(),
    ]);
    const path = await download.path();
    const text = readFileSync(path, 'utf8');
    assert.match(text, /@setup\nsetup> RPUSH jobs a b\n[^]*\nworker> LPOP jobs\n"a"\n/);
    assert.doesNotMatch(text, /sesame/);
    assert.equal(spawnSync(process.execPath, [CLI, 'check', path]).status, 0);

    await page.getByRole('button', { name: 'Make a link' }).click();
    const [played] = await Promise.all([
      page.context().waitForEvent('page'),
      page.getByRole('link', { name: 'Play it' }).click(),
    ]);
    await played.waitForLoadState();
    await new Visitor(played).sees(log('worker'), '> LPOP jobs "a"');
    await played.close();
  });

  test('opens late on the present, and says where the history begins', async (t) => {
    const { visitor, program, url } = await watching(t, open);
    await visitor.page.goto('about:blank');
    const counter = await program('counter');
    await counter.write(resp('INCR', 'n').repeat(200_000));
    await counter.read(':200000\r\n');
    await visitor.page.goto(url);
    await visitor.sees(TIMELINE, 'Step 200,000 of 200,000');
    await visitor.sees('resplay-traffic', /History begins at step 1\d\d,\d\d\d/);
    await visitor.focusOn([TIMELINE, 'input']);
    await visitor.page.keyboard.press('Home');
    await visitor.page.keyboard.press('ArrowRight');
    await eventually(async () => {
      const step = /Step ([\d,]+)/.exec(await visitor.texts(TIMELINE))[1].replace(',', '');
      assert.ok(step < 200_000);
      assert.match((await visitor.texts(log('counter'))).join(), new RegExp(`\\(integer\\) ${step}$`));
    });
  });

  test('keeps the history when the server stops, and what is typed then', async (t) => {
    const { visitor, program, pid } = await watching(t, open, { isReady: false });
    await (await program('shop')).ask('SET', 'stock', 7);
    await visitor.sees(ROWS, 'SET stock 7');
    process.kill(pid);
    await visitor.run('you', 'GET stock');
    await visitor.sees(PANE, 'resplay watch has stopped');
    await visitor.sees(log('you'), '"7"');
  });

  for (const options of [{ colorScheme: 'dark' }, { viewport: { width: 360, height: 740 }, locale: 'zh-CN' }]) {
    test(`has no fault that axe-core finds, with ${JSON.stringify(options)}`, async (t) => {
      const { visitor, program } = await watching(t, open, options);
      await (await program('mail')).ask('SUBSCRIBE', 'orders');
      await (await program('shop')).ask('EVAL', "return redis.call('PUBLISH', 'orders', 1)", 0);
      await visitor.sees(CAPTION, 'orders');
      await visitor.page.evaluate(axe.source);
      assert.deepEqual((await visitor.page.evaluate('axe.run()')).violations, []);
      assert.ok(await visitor.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    });
  }
});
