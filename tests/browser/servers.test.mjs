// Several servers: the Servers view, and the rest of the page around it.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { BROWSERS, useChromium } from './browsers.mjs';
import { useSite } from './site.mjs';
import { CAPTION, eventually, log, terminal } from './visitor.mjs';
import { isAccessible, press } from './workbench.mjs';

const VIEW = 'resplay-servers';
const LINK = '[aria-label="Link between 6379 and 6380"]';
const card = (port) => `.server[aria-label="Server ${port}"]`;
const prompt = (name) => [terminal(name), 'resplay-prompt', '.scroller > b'];
const picture = (visitor) => visitor.texts([VIEW, '.server, .writes, .lost']);

async function addReplica(visitor) {
  await press(visitor, 'resplay-guide', 'Add a replica');
  await visitor.sees(card(6380), 'replica');
  await visitor.run('bob', 'connect 127.0.0.1 6380');
  await visitor.seesExactly(prompt('bob'), ['6380>']);
}

async function breakLock(visitor) {
  await addReplica(visitor);
  await press(visitor, LINK, 'Cut');
  await visitor.run('ann', 'SET lock ann NX');
  await visitor.sees([LINK, '.writes'], 'SET lock ann');
  await press(visitor, card(6380), 'Promote');
  await visitor.sees(card(6380), 'primary');
  await visitor.run('bob', 'SET lock bob NX');
  await visitor.sees(log('bob'), '6380> SET lock bob NX OK');
  await visitor.sees([card(6379), '.differs'], /lock.*ann/);
  await visitor.sees([card(6380), '.differs'], /lock.*bob/);
  await visitor.sees('.lost', /1 acknowledged write lost ann SET lock ann.* acknowledged by 6379/);
}

async function choose(visitor, port, action) {
  await press(visitor, card(port), `More for server ${port}`);
  await press(visitor, 'dialog[open]', action);
}

for (const [name, use] of Object.entries(BROWSERS)) {
  describe(`a failover in ${name}`, () => {
    const open = use();

    test('gives two clients one lock, and its link opens to the same picture', async (t) => {
      const sender = await open(t);
      await press(sender, 'resplay-clock', 'Pause');
      await breakLock(sender);
      await sender.click('button.share');
      await sender.seesCount(['resplay-share', 'dialog[open]'], 1);
      const [expected, url] = [await picture(sender), await sender.page.evaluate(() => location.href)];

      const reader = await open(t, { url });
      await eventually(async () => assert.deepEqual(await picture(reader), expected));
      await reader.seesExactly(log('ann'), ['6379> SET lock ann NX OK']);
      await reader.seesExactly(prompt('bob'), ['6380>']);
    });
  });
}

describe('several servers', () => {
  const open = useChromium();
  const site = useSite();

  test('rewind, are undone and outlast a reload, and leave no trace once they are gone', async (t) => {
    const visitor = await open(t);
    await visitor.seesCount('.server-choice', 0);
    await breakLock(visitor);
    await isAccessible(visitor);
    await press(visitor, 'resplay-timeline', 'One step back');
    await visitor.sees('resplay-timeline', '6380 is promoted');
    await press(visitor, 'resplay-timeline', 'Undo');
    await visitor.sees(card(6380), 'replica');
    await visitor.seesCount('.lost', 0);
    await press(visitor, LINK, 'Heal');
    await visitor.sees(card(6380), /lock.*ann/);
    await visitor.seesCount('.differs', 0);
    await visitor.page.reload();
    await visitor.sees(card(6380), /replica.*bob.*lock.*ann/);
    await press(visitor, 'resplay-timeline', 'Reset');
    await visitor.seesExactly(prompt('bob'), ['>']);
    assert.equal(await visitor.page.getByRole('tab', { name: 'Servers' }).count(), 0);
  });

  test('are told apart in the other views, and under replies', async (t) => {
    const visitor = await open(t, { colorScheme: 'dark' });
    const SHOWN = ['.server-choice', '[aria-pressed=true]'];
    await addReplica(visitor);
    await visitor.run('bob', 'SET k 1');
    await visitor.sees(log('bob'), /READONLY.*To write, type connect 127.0.0.1 6379/);
    await press(visitor, LINK, 'Cut');
    await press(visitor, 'resplay-stage', 'Keys');
    await visitor.run('ann', 'SET price 10');
    await visitor.sees(CAPTION, 'On 6379: ann created the key price. The write is acknowledged');
    await visitor.sees('resplay-keys', 'price');
    await press(visitor, '.server-choice', '6380 replica');
    await visitor.sees('resplay-keys', 'No keys here yet');
    await isAccessible(visitor);
    await visitor.run('ann', 'WAIT 1 50');
    await visitor.seesExactly(SHOWN, ['6379 primary']);
    await visitor.sees(log('ann'), '(integer) 0 The wait ended before enough replicas');
    await visitor.sees(CAPTION, '0 of 1 replica acknowledged');
    await visitor.run('ann', 'CONFIG SET min-replicas-to-write 2', 'SET k 1', 'CONFIG SET min-replicas-to-write 0');
    await visitor.sees(log('ann'), /NOREPLICAS.*min-replicas-to-write asks for 2/);

    await press(visitor, 'resplay-stage', 'Servers');
    await press(visitor, LINK, 'Heal');
    await visitor.run('bob', 'SUBSCRIBE news');
    await visitor.seesExactly(SHOWN, ['6380 replica']);
    await visitor.run('ann', 'PUBLISH news hi');
    await visitor.sees(log('bob'), '3) "hi"');
    await visitor.sees(CAPTION, 'The message also goes to replicas');
  });

  test('show a write on a slow link until it arrives', async (t) => {
    const visitor = await open(t);
    await press(visitor, 'resplay-clock', 'Pause');
    await addReplica(visitor);
    await visitor.page.getByLabel('Delay between 6379 and 6380').selectOption('1 s delay');
    await visitor.run('ann', 'SET price 10');
    await visitor.seesExactly('.writes', ['SET price 10']);
    await visitor.sees(card(6380), /bytes behind.*price missing/);
    await press(visitor, 'resplay-clock', '+1 s');
    await visitor.seesExactly('.writes', ['']);
    await visitor.sees(card(6380), /price.*10/);
  });

  test('are chained, stopped, started and removed on a phone, up to seven', async (t) => {
    const visitor = await open(t, { viewport: { width: 390, height: 800 }, hasTouch: true });
    await press(visitor, 'resplay-guide', 'Add a replica');
    for (const port of [6380, 6381]) await choose(visitor, port, 'Add a replica');
    for (const count of [5, 6, 7]) {
      await press(visitor, VIEW, count < 7 ? 'Add a replica' : 'Add a server');
      await visitor.seesCount('.server', count);
    }
    await visitor.seesCount(['.adding', 'button:disabled'], 2);
    await visitor.run('ann', 'SET k 1');
    await visitor.sees(card(6382), /k.*1/);
    await visitor.sees(card(6385), /independent.*k missing/);
    for (const { left, right } of await visitor.looks('.server, .link')) assert.ok(left >= 0 && right <= 390);

    await visitor.page.locator(card(6379)).getByRole('button', { name: 'Kill' }).tap();
    await visitor.sees(CAPTION, '6379 is killed. Nothing takes its place');
    await visitor.run('ann', 'PING');
    await visitor.sees(log('ann'), 'Connection refused');
    await press(visitor, card(6379), 'Start');
    await choose(visitor, 6385, 'ann');
    await visitor.sees(card(6385), 'ann');
    await choose(visitor, 6385, 'Remove');
    await visitor.seesCount('.server', 6);
  });

  test('play in an embed', async (t) => {
    const steps = '@server 6380 replica-of 6379\nbob> connect 127.0.0.1 6380\n@cut 6379 6380\nann> SET k 1\nOK';
    const visitor = await open(t, { url: site.page(`<resplay-lab play="all">${steps}</resplay-lab>`), prompts: 2 });
    await visitor.sees('resplay-steps', 'The link 6379–6380 is cut');
    await visitor.seesExactly('.writes', ['SET k 1']);
    await visitor.seesExactly(prompt('bob'), ['6380>']);
    await press(visitor, card(6380), 'Promote');
    await visitor.sees('.lost', 'SET k 1');
  });
});

describe('a pasted session about replication', () => {
  const open = useChromium();

  test('runs on the servers that its prompts name, and leaves the earlier steps as a branch', async (t) => {
    const visitor = await open(t, { permissions: ['clipboard-read', 'clipboard-write'] });
    await visitor.run('ann', 'SET mine 1');
    const session = [
      '10.0.0.5:6379> set k v',
      'OK',
      '10.0.0.5:6380> slaveof 10.0.0.5 6379',
      'OK',
      '10.0.0.5:6380> get k',
    ];
    await visitor.page.evaluate((text) => navigator.clipboard.writeText(text), session.join('\r\n'));
    await visitor.page.keyboard.press('ControlOrMeta+v');
    await visitor.page.keyboard.press('Enter');
    await visitor.sees(log('redis2'), '6380> get k "v"');
    await visitor.page.getByRole('tab', { name: 'Servers' }).click({ timeout: 15000 });
    await visitor.sees(card(6380), 'replica');
    await visitor.page.getByRole('button', { name: /Bring back/ }).click();
    await visitor.sees(log('ann'), 'SET mine 1');
  });
});
