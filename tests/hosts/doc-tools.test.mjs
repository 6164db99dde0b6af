// The examples in this folder, each built by its own tool: a fenced block is a lab, on the first page and the next.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { promisify } from 'node:util';
import { useChromium } from '../browser/browsers.mjs';
import { useSite } from '../browser/site.mjs';
import { eventually, log } from '../browser/visitor.mjs';

const here = (path) => new URL(path, import.meta.url);
const followLink = (page) => page.getByRole('link', { name: 'messages', exact: true }).click();

const TOOLS = {
  mdBook: {
    example: 'mdbook',
    build: ['mdbook', 'build'],
    output: 'book',
    goOn: followLink,
    loadsEachPage: true,
    darken: async (page) => {
      await page.getByLabel('Change theme').click();
      await page.getByText('Navy').click();
    },
  },
  'MkDocs Material': {
    example: 'mkdocs',
    scriptFolder: 'docs',
    build: ['python3', '-m', 'mkdocs', 'build', '--quiet'],
    output: 'site',
    goOn: followLink,
  },
  VitePress: {
    example: 'vitepress',
    scriptFolder: 'public',
    build: ['node', 'node_modules/vitepress/bin/vitepress.js', 'build'],
    output: '.vitepress/dist',
    goOn: followLink,
    darken: (page) => page.getByRole('switch').first().click(),
  },
  'reveal.js': {
    example: 'reveal',
    goOn: (page) => page.getByLabel('next slide').click(),
    isDark: true,
  },
};

async function build(site, { example, scriptFolder = '.', build, output = '.' }) {
  const folder = mkdtempSync(join(site.folder, example));
  const at = (...path) => join(folder, ...path);
  cpSync(here(example), at(), { recursive: true });
  cpSync(join(site.folder, 'resplay.js'), at(scriptFolder, 'resplay.js'));
  symlinkSync(here('node_modules'), at('node_modules'));
  const env = { ...process.env, SITE_URL: site.origin };
  if (build) await promisify(execFile)(build[0], build.slice(1), { cwd: at(), env });
  site.root = at(output);
}

describe('a fenced redis block', () => {
  const open = useChromium();
  const site = useSite();

  for (const [name, tool] of Object.entries(TOOLS)) {
    it(`is a lab in ${name}`, async (test) => {
      await build(site, tool);
      const visitor = await open(test, { url: `${site.origin}/`, prompts: 1 });
      const { page } = visitor;
      const address = page.url();
      await page.evaluate(() => (window.isFirstLoad = true));
      assert.equal(await page.locator('pre:visible', { hasText: 'SET visits' }).count(), 0);
      assert.ok(await page.locator('pre', { hasText: 'redis.incr' }).isVisible());

      await page.getByRole('button', { name: 'Run' }).click();
      await visitor.sees(log('redis'), '(integer) 42');
      // Each of these tools has shortcuts among these keys: for search, help, full screen and turning the page.
      await page.keyboard.type('echo "s/f?n.p o"');
      for (const key of ['ArrowLeft', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
      await visitor.sees(log('redis'), '> echo "s/f?n.p o" "s/f?n.p o"');
      assert.equal(page.url(), address);

      await visitor.seesCount('resplay-embed.dark', tool.isDark ? 1 : 0);
      await tool.darken?.(page);
      await visitor.seesCount('resplay-embed.dark', tool.isDark || tool.darken ? 1 : 0);

      await tool.goOn(page);
      await page.getByRole('button', { name: 'Play', exact: true }).click();
      await visitor.sees(log('ann'), '"1 < 2 & 你好"');
      await visitor.run('bob', 'PUBLISH news again');
      await visitor.sees(log('ann'), '"again"');
      assert.equal(await page.evaluate(() => window.isFirstLoad), tool.loadsEachPage ? undefined : true);

      await (name === 'reveal.js' ? page.getByLabel('previous slide').click() : page.goBack());
      await eventually(async () => assert.equal(await page.locator('resplay-block:visible').count(), 1));
      await visitor.run('redis', 'ECHO back');
      await visitor.sees(log('redis'), '"back"');
    });
  }

  it('fits the reveal.js slide that a talk is opened at', async (test) => {
    await build(site, TOOLS['reveal.js']);
    const { page } = await open(test, { url: `${site.origin}/#/1`, isReady: false });
    await eventually(async () => {
      const { y, height } = await page.locator('.present resplay-embed').boundingBox();
      assert.ok(y >= 0 && y + height <= page.viewportSize().height, `${y} + ${height}`);
    });
  });
});
