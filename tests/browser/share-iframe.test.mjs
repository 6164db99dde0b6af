// The iframe that the Share dialog offers, in the page of a course platform.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import axe from 'axe-core';
import { useChromium } from './browsers.mjs';
import { useSite } from './site.mjs';
import { eventually, log, Visitor } from './visitor.mjs';

const STEPS = [
  ['ann', 'SET visits 1 PX 900000'],
  ['bob', 'INCR visits'],
  ['ann', 'RPUSH guests ann bob'],
  ['bob', 'PTTL visits'],
  ['ann', 'LLEN guests'],
  ['cy', 'ECHO last'],
];

const site = useSite();

describe('the iframe of a shared link', () => {
  const open = useChromium();
  let taught;

  /** Six steps with time between them, by a teacher who has also looked at a race. */
  async function teach(t) {
    const teacher = await open(t, { url: `${site.origin}/index.html` });
    await teacher.page.getByRole('tab', { name: 'Races' }).click();
    await teacher.page.locator('resplay-race button').first().click();
    await teacher.seesCount('resplay-lanes', 1);
    for (const [name, line] of STEPS) await teacher.run(name, line);
    await teacher.sees(log('cy'), '"last"');
    await teacher.click('button.share');
    await teacher.seesCount(['resplay-share', 'dialog[open]'], 1);
    return { snippet: await teacher.page.locator('#snippet').inputValue(), bob: await teacher.texts(log('bob')) };
  }

  async function played(t, options) {
    const { snippet } = (taught ??= await teach(t));
    const { page } = await open(t, { url: site.page(snippet), isReady: false, reducedMotion: 'reduce', ...options });
    const frame = await (await page.$('iframe')).contentFrame();
    const reader = new Visitor(page, frame);
    await reader.seesCount(['resplay-steps', 'li'], STEPS.length);
    await reader.seesExactly(['resplay-stage', '[aria-selected=true]'], ['Keys']);
    await frame.evaluate(() => document.querySelector('resplay-lab').play());
    await reader.sees(log('cy'), '"last"');
    return reader;
  }

  for (const [width, height] of [
    [360, 740],
    [700, 650],
    [1366, 768],
  ]) {
    test(`keeps Play, the picture, the last step and its reply in sight at ${width}×${height}`, async (t) => {
      const { frame } = await played(t, { viewport: { width, height } });
      for (const part of [
        frame.locator('button.toggle'),
        frame.locator('resplay-steps li').last(),
        frame.locator('resplay-stage'),
        frame.locator('section[aria-label=cy]'),
      ]) {
        const isInSight = (element) => {
          const { top, bottom } = element.getBoundingClientRect();
          return top >= 0 && bottom > top && bottom <= innerHeight;
        };
        await eventually(async () => assert.ok(await part.evaluate(isInSight), `${part} is out of sight`));
      }
      await frame.evaluate(axe.source);
      const { violations } = await frame.evaluate('axe.run("resplay-lab")');
      assert.deepEqual(violations, []);
    });
  }

  test('ends where the steps are, and has the race under its tab', async (t) => {
    const reader = await played(t);
    await reader.seesExactly(['resplay-stage', '[aria-selected=true]'], ['Keys']);
    await reader.frame.getByRole('tab', { name: 'Races' }).click();
    await reader.seesCount('resplay-lanes', 1);
  });

  test('gives the full page the teacher’s steps, and none for the time between them', async (t) => {
    const { page, frame } = await played(t);
    const opened = page.context().waitForEvent('page');
    await frame.getByRole('link', { name: 'Open in the full page' }).click();
    const visitor = new Visitor(await opened);
    await visitor.sees(log('cy'), '"last"');
    await visitor.seesExactly(['resplay-timeline', '.position'], ['Step 6 of 6']);
    await visitor.seesExactly(log('bob'), taught.bob);
    await visitor.page.close();
  });
});
