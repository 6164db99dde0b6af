// Links and files at their limits: the largest works, and one a little larger is refused and costs no work.

import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { FOLDERS } from '../course/lessons.js';
import { PAGE, useChromium } from './browsers.mjs';
import { log } from './visitor.mjs';
import { press } from './workbench.mjs';

const NEWS = ['resplay-news', '.news'];
const MENU = 'resplay-course-menu';
const TRANSCRIPT_BYTES = 4 << 20;
/** Stored without packing, this much makes a link of 200,000 characters, less what zlib adds. */
const LINK_BYTES = 149_900;

const transcript = (word, bytes) => `ann> ECHO ${word}\n#`.padEnd(bytes);

/** The file is made in the page, since Playwright passes no large ones. Spaces fill it to `bytes`. */
const pick = (picker, name, text, bytes = 0) =>
  picker.evaluate(
    (input, [name, text, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text.padEnd(bytes)], name));
      input.files = transfer.files;
      input.dispatchEvent(new Event('change'));
    },
    [name, text, bytes],
  );

describe('at its limit', () => {
  const open = useChromium();

  for (const [what, level, most, tooMany] of [
    ['a link that holds 4 MB', 9, TRANSCRIPT_BYTES, TRANSCRIPT_BYTES + 1],
    ['a link of 200,000 characters', 0, LINK_BYTES, LINK_BYTES + 100],
  ]) {
    test(`${what} opens`, async (t) => {
      const visitor = await open(t);
      const follow = (text) => {
        const data = deflateSync(text, { level }).toString('base64url');
        return visitor.page.evaluate((url) => (location.href = url), `${PAGE}#v1.${data.length}.${data}`);
      };
      await follow(transcript('full', most));
      await visitor.sees(log('ann'), '"full"');
      await follow(transcript('over', tooMany));
      await visitor.sees(NEWS, 'too large');
      await visitor.sees(log('ann'), '"full"');
    });
  }

  test('a transcript, a script and a file of progress open', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await pick(page.locator('resplay-keep-files input'), 'a.redis', transcript('full', TRANSCRIPT_BYTES));
    await visitor.sees(log('ann'), '"full"');
    await pick(page.locator('resplay-keep-files input'), 'b.redis', transcript('over', TRANSCRIPT_BYTES + 1));
    await visitor.sees(NEWS, '4 MB at most');

    const script = (bytes) => 'return 1\n'.padEnd(bytes, `${'-'.repeat(79)}\n`);
    await press(visitor, 'resplay-stage', 'Scripts');
    await pick(page.locator('resplay-files [type=file]'), 'full.lua', script(512 << 10));
    await visitor.seesExactly(['resplay-files', '[aria-selected=true]'], ['full.lua']);
    await pick(page.locator('resplay-files [type=file]'), 'over.lua', script((512 << 10) + 1));
    await visitor.sees('.opening', 'over.lua was not opened: the limit is 512 KB');

    const progress = readFileSync(new URL('../course/progress-1.json', import.meta.url), 'utf8');
    await press(visitor, MENU, 'Lessons ▾');
    await pick(page.locator(`${MENU} [type=file]`).first(), 'full.json', progress, 64 << 20);
    await visitor.sees(MENU, `1 of ${FOLDERS.length} lessons passed`);
    await pick(page.locator(`${MENU} [type=file]`).first(), 'over.json', progress, (64 << 20) + 1);
    await visitor.sees(MENU, 'the limit is 64 MB');
    await visitor.sees(log('ann'), '"full"');
  });
});
