// A learner who has only the hosted site, or its zip, can start the server that a lesson's programs need.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { unzipSync } from 'fflate';
import { launch, resp, Wire } from '../api/sockets.js';
import { DIST, useChromium } from './browsers.mjs';
import { useSite } from './site.mjs';

const ROOT = fileURLToPath(new URL('..', DIST));

describe('the server for a lesson’s programs', () => {
  const open = useChromium();
  const site = useSite();

  for (const locale of ['en-US', 'zh-CN', 'zh-TW']) {
    test(`starts as the lesson says in ${locale}`, async (t) => {
      const [hosted, home] = [join(site.folder, locale), join(site.folder, `${locale} downloads`)];
      mkdirSync(hosted);
      // The hosted site is this zip, unpacked.
      for (const [name, bytes] of Object.entries(unzipSync(readFileSync(new URL('resplay.zip', DIST)))))
        writeFileSync(join(hosted, name), bytes);
      const { page } = await open(t, { url: `${site.origin}/${locale}/#lesson=channels`, locale, isReady: false });
      await page.locator('.trail button').nth(-2).click();
      await page.getByRole('button', { name: 'Python' }).click();
      const note = page.locator('resplay-application dialog .note');
      const [download] = await Promise.all([page.waitForEvent('download'), note.getByRole('link').click()]);
      await download.saveAs(join(home, download.suggestedFilename()));

      const [program, file, ...rest] = (await note.locator('code').textContent()).split(' ');
      assert.equal(program, 'node');
      const { match } = await launch(t, process.execPath, [join(home, file), ...rest, '--port', '0'], /1:(\d+)/);
      const wire = await Wire.open(t, Number(match[1]));
      await wire.write(resp('PING') + resp('QUIT'));
      assert.equal(await wire.readUntilClosed(), '+PONG\r\n+OK\r\n');
    });
  }

  test('is never said to come from the npm registry, where the name is not ours', () => {
    const files = execFileSync('git', ['ls-files', '-z', 'www', 'docs', 'README*'], { cwd: ROOT, encoding: 'utf8' });
    const fetches = /\b(npx|bunx|dlx|npm (i|install|exec))( -[\w-]+)* resplay(?![\w./-])/;
    const texts = files.split('\0').filter(Boolean);
    assert.ok(texts.includes('www/text/english.ts'));
    assert.deepEqual(
      texts.filter((file) => fetches.test(readFileSync(join(ROOT, file), 'utf8'))),
      [],
    );
  });
});
