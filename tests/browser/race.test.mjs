// The race explorer: finding a race, playing it, fixing it and keeping it.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import axe from 'axe-core';
import { BROWSERS, useChromium } from './browsers.mjs';
import { useSite } from './site.mjs';
import { eventually, log } from './visitor.mjs';
import { press } from './workbench.mjs';

const VIEW = 'resplay-race';
const COUNT = [VIEW, '.count'];
const STEPS = ['resplay-lanes', 'li'];
const ENDING = ['resplay-lanes', '.ending'];

async function pick(visitor, title) {
  await press(visitor, 'resplay-stage', 'Races');
  await eventually(async () => {
    const place = (await visitor.texts([VIEW, '.gallery b'])).indexOf(title);
    await visitor.focusOn([VIEW, '.gallery button'], place);
  });
  await visitor.page.keyboard.press('Enter');
  await visitor.seesExactly([VIEW, '.code > .bar h3'], [title]);
}

/** These are folded away at first. */
async function pickWithServers(visitor, title) {
  await press(visitor, 'resplay-stage', 'Races');
  await visitor.click([VIEW, 'summary']);
  await pick(visitor, title);
}

/** The editors are the starting state, each program and the condition. */
const write = ({ page }, editor, text) => page.locator('resplay-programs .cm-content').nth(editor).fill(text);

for (const [name, use] of Object.entries(BROWSERS)) {
  describe(`a race in ${name}`, () => {
    const open = use();

    test('is found from the first screen, shown step by step, and fixed by one switch', async (t) => {
      const visitor = await open(t);
      await press(visitor, 'resplay-guide', 'Find a race, and fix it');
      await visitor.sees(VIEW, 'Try every order');
      await pick(visitor, 'A lost update');
      await visitor.sees(COUNT, '84 of 90 schedules break the condition');
      await visitor.seesCount([VIEW, '.squares .broken'], 84);
      await visitor.seesExactly(STEPS, [
        '1 ann GET counter "0" counter 0',
        '2 ann SET counter 1 OK counter 1',
        '3 bob GET counter "1" counter 1',
        '4 cy GET counter "1" counter 1',
        '5 bob SET counter 2 OK counter 2',
        '6 cy SET counter 2 OK counter 2',
      ]);
      await visitor.seesCount([...STEPS, '.changed'], 3);
      await visitor.seesExactly(ENDING, ['Not true: the counter ends at 3']);

      await visitor.click([VIEW, '[role=switch]']);
      await visitor.sees(COUNT, '0 of 6 schedules break the condition Every order was tried.');
      await visitor.sees(STEPS, '3 cy EVAL … 0 cy GET counter SET counter 3 (nil) counter 3');
      await visitor.seesExactly(ENDING, ['True: the counter ends at 3']);
    });
  });
}

describe('the race explorer', () => {
  const open = useChromium();
  const site = useSite();

  test('lets the reader play the scheduler from the keyboard, into a hang and out of it', async (t) => {
    const visitor = await open(t);
    const keys = async (...names) => {
      for (const key of names) await visitor.page.keyboard.press(key);
    };
    await pick(visitor, 'A deadlock');
    await visitor.sees(COUNT, '4 of 10 schedules hang');
    await press(visitor, VIEW, 'Play the scheduler');
    await visitor.seesExactly(['resplay-lanes', ':focus'], ['ann BLPOP printer 0']);
    await keys('Enter', 'Tab', 'Enter', 'Enter');
    await visitor.sees(STEPS, '3 bob BLPOP printer 0 blocked');
    await keys('Enter');
    await visitor.sees(['resplay-lanes', ':focus'], 'It hangs');

    await press(visitor, VIEW, 'Choose again from step 2');
    await visitor.seesCount(STEPS, 1);
    await keys('Enter', 'Tab', 'Enter', 'Enter', 'Enter');
    await visitor.sees(STEPS, '5 ann RPUSH scanner token (integer) 1 bob wakes up 1) "scanner" 2) "token"');
    await press(visitor, VIEW, 'Take back');
    await visitor.seesCount(STEPS, 4);
    await press(visitor, VIEW, 'Stop playing');
    await visitor.sees(VIEW, 'The shortest bad schedule');
  });

  test('opens a schedule on the timeline, with the files, and gives the earlier work back', async (t) => {
    const visitor = await open(t);
    await visitor.run('cy', 'SET mine 1');
    await visitor.sees(log('cy'), 'OK');
    await pick(visitor, 'The wrong owner unlocks');
    await press(visitor, VIEW, 'Open on the timeline');
    await visitor.sees(log('ann'), /SET lock ann NX EX 1 OK.*DEL lock \(integer\) 1/);
    await visitor.sees('resplay-timeline', 'Step 5 of 5');
    for (const step of [4, 3]) {
      await press(visitor, 'resplay-timeline', 'One step back');
      await visitor.sees('resplay-timeline', `Step ${step} of 5`);
    }
    await visitor.sees('resplay-keys', /lock.*"bob"/);

    await press(visitor, 'resplay-stage', 'Races');
    await visitor.click([VIEW, '[role=switch]']);
    await visitor.sees(COUNT, '0 of 2 schedules');
    await visitor.sees('resplay-timeline', 'Step 3 of 5');
    await press(visitor, 'resplay-stage', 'Scripts');
    await visitor.sees('resplay-files', 'limit.lua');
    await visitor.page.getByRole('button', { name: /bring/i }).click();
    await visitor.sees(log('cy'), 'SET mine 1');
  });

  test('searches again after an edit, marks a mistake, and keeps the race in a reload and a link', async (t) => {
    const visitor = await open(t);
    await pick(visitor, 'A job queued twice');
    await visitor.sees(COUNT, '12 of 16 schedules');
    await press(visitor, VIEW, 'Add cy');
    await visitor.sees(COUNT, '684 of 702 schedules');
    await write(visitor, 1, "redis.call('PING')\nif ARGV[1] == 'bob' then error('<img src=x>') end");
    await visitor.sees(COUNT, 'Error: bob’s program, line 2 <img src=x>');
    await visitor.sees([VIEW, '.faulty'], "if ARGV[1] == 'bob'");
    await write(visitor, 1, 'while true do end');
    await visitor.sees(COUNT, /ann’s program.*budget/);
    await write(visitor, 1, "if redis.call('SADD', 'seen', 'job') == 1 then redis.call('LPUSH', 'queue', 'job') end");
    await visitor.sees(COUNT, '0 of 18 schedules');

    await press(visitor, VIEW, 'Examples');
    await pick(visitor, 'An oversold stock');
    await press(visitor, VIEW, 'Examples');
    await visitor.page.reload();
    await visitor.sees(COUNT, '12 of 16 schedules');
    await press(visitor, VIEW, 'Examples');
    await visitor.click([VIEW, '.own button']);
    await visitor.sees(COUNT, '0 of 18 schedules');
    await visitor.page.reload();
    await visitor.sees(COUNT, '0 of 18 schedules');
    await visitor.click('button.share');
    await visitor.seesCount(['resplay-share', 'dialog[open]'], 1);
    await (await open(t, { url: visitor.page.url() })).sees(COUNT, '0 of 18 schedules');
  });

  test('stays live in a long search, and never shows one that stopped early as a proof', async (t) => {
    const visitor = await open(t);
    await pick(visitor, 'A lost update');
    await write(visitor, 2, 'return true');
    await write(visitor, 1, "for i = 1, 9 do redis.call('CLIENT', 'ID') end");
    await visitor.sees(COUNT, /Trying every schedule… [1-9][\d,]* tried/);
    await visitor.run('ann', 'PING');
    await visitor.sees(log('ann'), 'PONG');
    await press(visitor, VIEW, 'Cancel');
    await visitor.sees(COUNT, /Cancelled after [\d,]+ schedules .* no proof/);
    await press(visitor, VIEW, 'Go on');
    await visitor.sees(COUNT, 'Trying every schedule');

    await write(visitor, 1, "while ARGV[1] == 'ann' do redis.call('PING') end");
    await visitor.sees(COUNT, /^Cut short after 1 schedule .* no proof.* 1 too long to finish$/);
    await visitor.seesCount([VIEW, '.count.good'], 0);
    await write(visitor, 0, `# ${'x'.repeat(100_000)}`);
    await visitor.sees(VIEW, 'a race has 100000 bytes at most');
  });

  test('shows a bad schedule while the search goes on, and a verdict where there is no count', async (t) => {
    const visitor = await open(t);
    await pick(visitor, 'A lost update');
    await write(visitor, 1, "for i = 1, 9 do redis.call('CLIENT', 'ID') end");
    await visitor.sees(COUNT, 'Some schedules break the condition Trying every schedule…');
    await visitor.seesExactly(ENDING, ['Not true: the counter ends at 3']);
    await write(visitor, 1, "for i = 1, 14 do redis.call('PING') end redis.call('INCR', 'counter')");
    await visitor.sees([VIEW, '.count.good'], /^No schedule breaks the condition There are too many to count\D*$/);
  });

  test('gives the database a lane, which one EVAL cannot reach', async (t) => {
    const visitor = await open(t);
    await pick(visitor, 'Update, then delete');
    await visitor.sees(COUNT, '1 of 10 schedules breaks the condition');
    await visitor.seesExactly(STEPS, [
      '1 ann GET price (nil) no keys Database price 10',
      '2 ann db.get price "10" no keys Database price 10',
      '3 bob db.set price 12 no keys Database price 12',
      '4 bob DEL price (integer) 0 no keys Database price 12',
      '5 ann SET price 10 OK price 10 Database price 12',
    ]);
    await visitor.seesExactly([...STEPS, '.database .changed'], ['price 12']);
    await visitor.click([VIEW, '[role=switch]']);
    await visitor.sees(COUNT, 'a script runs inside Redis, so it cannot reach the database');
  });

  test('is embedded, and opens a schedule over its host without telling it', async (t) => {
    const text = readFileSync(new URL('../../docs/examples/oversold-stock.redis', import.meta.url), 'utf8');
    const visitor = await open(t, { url: site.page(`<resplay-lab>${text}</resplay-lab>`), prompts: 0 });
    await visitor.sees(COUNT, '12 of 16 schedules');
    await visitor.page.evaluate(() => document.addEventListener('resplay-reply', () => (document.title = 'heard')));
    await press(visitor, VIEW, 'Open on the timeline');
    await visitor.sees(log('bob'), 'DECR stock (integer) -1');
    await press(visitor, 'resplay-replay', 'Back to the race');
    await visitor.seesExactly([VIEW, ':focus'], ['Open on the timeline']);
    await visitor.seesCount('resplay-replay', 0);
    assert.equal(await visitor.page.title(), 'Notes');
  });

  test('finds the lock that a failover loses, and plays that on the timeline', async (t) => {
    const visitor = await open(t);
    await pickWithServers(visitor, 'One lock, two holders');
    await visitor.sees(COUNT, 'schedules break the condition');
    await visitor.sees(STEPS, /^1 ann to 6379 SET lock ann NX EX 30 OK returns true .* 1 on the way/);
    await visitor.seesExactly([...STEPS, '.event'], ['6379 crashes', '6380 is promoted to primary']);
    await visitor.seesExactly(ENDING, ['Not true: one client at most gets the lock']);

    await press(visitor, VIEW, 'Choose again from step 2');
    await visitor.click(['resplay-lanes', 'button.deliver']);
    await press(visitor, 'resplay-lanes', '6379 crashes');
    await press(visitor, 'resplay-lanes', '6380 is promoted to primary');
    await visitor.click(['resplay-lanes', 'button.move']);
    await visitor.seesExactly(ENDING, ['True: one client at most gets the lock']);

    await press(visitor, VIEW, 'Stop playing');
    await press(visitor, VIEW, 'Open on the timeline');
    await visitor.sees(log('ann'), 'SET lock ann NX EX 30 OK');
    await visitor.sees(log('bob'), /6380.*SET lock bob NX EX 30 OK/);
  });

  test('changes the servers from menus, says how far a proof reaches, and keeps them in a reload and a link', async (t) => {
    const visitor = await open(t);
    const choose = (menu, label) =>
      visitor.page.locator(VIEW).getByLabel(menu, { exact: true }).selectOption({ label });
    await pickWithServers(visitor, 'WAIT for the replica');
    await visitor.sees([VIEW, '.count.good'], 'That covers up to 1 fault (crash), and no other failure.');
    await choose('Which faults', 'Restart');
    await visitor.sees([...STEPS, '.event'], '6379 crashes and restarts');
    await choose('Servers', 'A primary and 2 replicas');
    await choose('How many faults', 'No faults');
    const isKept = async (reader) => {
      await reader.sees([VIEW, '.count.good'], 'No server failed in any.');
      await reader.seesCount(['resplay-lanes', '.heads .replica'], 2);
    };
    await isKept(visitor);
    await visitor.page.reload();
    await isKept(visitor);
    await visitor.click('button.share');
    await visitor.seesCount(['resplay-share', 'dialog[open]'], 1);
    await isKept(await open(t, { url: visitor.page.url() }));
  });

  test('is embedded with its servers, and opens a schedule with them', async (t) => {
    const text = readFileSync(new URL('../../docs/examples/majority-restart.redis', import.meta.url), 'utf8');
    const visitor = await open(t, { url: site.page(`<resplay-lab>${text}</resplay-lab>`), prompts: 0 });
    await visitor.sees(ENDING, 'Not true');
    await press(visitor, VIEW, 'Open on the timeline');
    await visitor.sees(log('bob'), /6381.*SET lock bob/);
  });

  test('fits a phone, and has no fault that axe-core finds', async (t) => {
    for (const options of [{ colorScheme: 'light' }, { colorScheme: 'dark', viewport: { width: 360, height: 740 } }]) {
      const visitor = await open(t, options);
      const faults = async () => {
        const { violations } = await visitor.page.evaluate('axe.run()');
        return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
      };
      await visitor.page.evaluate(axe.source);
      await pick(visitor, 'A lock never released');
      await visitor.sees(STEPS, 'crashed');
      assert.deepEqual(await faults(), []);
      await press(visitor, VIEW, 'Choose again from step 2');
      assert.ok(await visitor.page.locator(VIEW).evaluate((view) => view.scrollWidth <= view.clientWidth));
      await press(visitor, VIEW, 'Examples');
      assert.deepEqual(await faults(), []);
      await pickWithServers(visitor, 'WAIT, and the wrong replica');
      await visitor.sees(STEPS, 'is promoted');
      assert.deepEqual(await faults(), []);
      await press(visitor, VIEW, 'Choose again from step 3');
      assert.ok(await visitor.page.locator(VIEW).evaluate((view) => view.scrollWidth <= view.clientWidth));
    }
  });
});
