// The Disk view: where each write is, what a stop would lose and did lose, and the files that real Redis starts from.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import axe from 'axe-core';
import { launch } from '../api/sockets.js';
import { temporaryFolder } from '../clients/servers.js';
import { useChromium } from './browsers.mjs';
import { useSite } from './site.mjs';
import { CAPTION, log } from './visitor.mjs';
import { press } from './workbench.mjs';

const DISK = 'resplay-disk';
const TABS = ['resplay-stage', 'section > [role=tablist] > [role=tab]'];
const STOPS = [DISK, '.stops button'];
const RESTART = [DISK, '.restart'];
const LOG = [DISK, '.log'];

describe('the Disk view', () => {
  const open = useChromium();
  const site = useSite();

  /** The clock is paused, and the log is on, for the next start too. */
  async function openWithLog(t) {
    const visitor = await open(t);
    await visitor.run('ann', 'CONFIG SET appendonly yes');
    await visitor.sees(LOG, 'The next start will ignore this log');
    await visitor.run('ann', 'CONFIG REWRITE');
    await press(visitor, DISK, 'Pause the clock to catch a write before its sync');
    return visitor;
  }

  test('appears with the first save, and tells what a kill lost', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'SET kept 1');
    await visitor.sees(CAPTION, 'kept');
    assert.ok(!(await visitor.texts(TABS)).includes('Disk'));
    await visitor.run('ann', 'SAVE');
    await visitor.sees([DISK, '.snapshot'], /1 key.*It has every change/);
    await visitor.run('ann', 'SET <img/src=x> 1');
    await visitor.seesExactly(STOPS, [
      'Shut down loses nothing',
      'Kill loses 1 change',
      'Cut the power loses 1 change',
    ]);
    await press(visitor, DISK, 'Kill loses 1 change');
    await visitor.sees(
      RESTART,
      /The process was killed. It lost 1 change. What came after the last snapshot.*<img\/src=x>/,
    );
    await visitor.seesCount('img', 0);
    await visitor.run('ann', 'KEYS *');
    await visitor.sees(log('ann'), /KEYS \* 1\) "kept"$/);
  });

  test('loses the last second under everysec, and nothing under always', async (t) => {
    const visitor = await openWithLog(t);
    await visitor.run('ann', 'SET first 1');
    await press(visitor, DISK, 'Let 1 second pass');
    await visitor.seesCount([DISK, '.unsynced'], 0);
    await visitor.run('ann', 'SET second 2');
    await visitor.sees([DISK, '.unsynced'], 'ann SET second 2');
    await visitor.seesExactly(STOPS, ['Shut down loses nothing', 'Kill loses nothing', 'Cut the power loses 1 change']);
    await visitor.page.evaluate(axe.source);
    assert.deepEqual((await visitor.page.evaluate('axe.run()')).violations, []);
    await press(visitor, DISK, 'Cut the power loses 1 change');
    await visitor.sees(RESTART, /It lost 1 change.*the next sync had yet to come. ann SET second 2/);

    await visitor.run('ann', 'CONFIG SET appendfsync always', 'SET third 3');
    await visitor.sees(LOG, 'SET third 3');
    await press(visitor, DISK, 'Cut the power loses nothing');
    await visitor.sees(RESTART, 'It lost no data');
    await visitor.run('ann', 'MGET first second third');
    await visitor.sees(log('ann'), '1) "1" 2) (nil) 3) "3"');
  });

  test('shows a rewrite shrink the log, and gives files that real Redis starts from', async (t) => {
    const visitor = await openWithLog(t);
    await visitor.run('ann', Array(9).fill('INCR n').join('\n'), 'SAVE');
    await visitor.sees([DISK, '.snapshot'], '1 key');
    await visitor.sees(LOG, /(ann INCR n ){6}/);
    await visitor.run('ann', 'BGREWRITEAOF');
    await visitor.sees(LOG, 'A new base is being written');
    await press(visitor, DISK, 'Let 1 second pass');
    await visitor.sees(LOG, /a snapshot of 1 key The last rewrite took the log from \d+ to \d+ bytes.$/);
    const [before, after] = (await visitor.texts([DISK, '.base .note']))[0].match(/\d+/g).map(Number);
    assert.ok(after < before / 2, `${before} to ${after}`);
    await visitor.run('ann', 'INCR n');
    await visitor.sees(LOG, 'INCR n');

    for (const [file, usesLog, count] of [
      ['dump.rdb', 'no', '9'],
      ['appendonly.aof', 'yes', '10'],
    ]) {
      const [folder, download] = [temporaryFolder(t), visitor.page.waitForEvent('download')];
      await press(visitor, DISK, `Download ${file}`);
      await (await download).saveAs(join(folder, (await download).suggestedFilename()));
      const socket = join(folder, 's');
      const options = ['--port', 0, '--unixsocket', socket, '--dir', folder, '--appendonly', usesLog, '--save', ''];
      await launch(t, 'redis-server', options, /ready to accept connections/i);
      assert.equal(String(execFileSync('redis-cli', ['-s', socket, 'GET', 'n'])).trim(), count);
    }
  });

  test('works in an embed', async (t) => {
    const url = site.page('<resplay-lab views="disk">ann> SAVE\nann> SET a 1\n@power-cut\nann> GET a</resplay-lab>');
    const visitor = await open(t, { url, prompts: 1 });
    for (let step = 0; step < 3; step++) await press(visitor, 'resplay-lab', 'One step');
    await visitor.sees(RESTART, 'The power was cut. It lost 1 change.');
    await press(visitor, DISK, 'Shut down loses nothing');
    await visitor.sees(RESTART, 'The server was shut down. It lost no data.');
  });
});
