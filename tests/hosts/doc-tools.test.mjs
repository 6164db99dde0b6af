// The examples in this folder, each built by its own tool: a fenced block is a lab, on the first page and the next.
// All but the slides are given the two files of `pages/`.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { useChromium } from '../browser/browsers.mjs';
import { useSite } from '../browser/site.mjs';
import { eventually, log } from '../browser/visitor.mjs';

const here = (path) => new URL(path, import.meta.url);
const pageOf = (name) => readFileSync(here(`pages/${name}`), 'utf8');
const followLink = (page) => page.getByRole('link', { name: 'messages', exact: true }).click();
const linkingToHtml = (page) => page.replace('messages.md', 'messages.html');

/** No tool is to report its use, look for its updates, or keep a cache that the next run would find. */
const QUIET = { ASTRO_TELEMETRY_DISABLED: '1', NO_UPDATE_NOTIFIER: '1', DOCUSAURUS_NO_PERSISTENT_CACHE: 'true' };

const IN_CHECKOUT = fileURLToPath(here('../../target/hosts'));

const TOOLS = {
  mdBook: {
    example: 'mdbook',
    pageFolder: 'src',
    build: ['mdbook', 'build'],
    output: 'book',
    loadsEachPage: true,
    darken: async (page) => {
      await page.getByLabel('Change theme').click();
      await page.getByText('Navy').click();
    },
  },
  'MkDocs Material': {
    example: 'mkdocs',
    pageFolder: 'docs',
    scriptFolder: 'docs',
    build: ['python3', '-m', 'mkdocs', 'build', '--quiet'],
    output: 'site',
  },
  VitePress: {
    example: 'vitepress',
    scriptFolder: 'public',
    build: ['node', 'node_modules/vitepress/bin/vitepress.js', 'build'],
    output: '.vitepress/dist',
    darken: (page) => page.getByRole('switch').first().click(),
  },
  'reveal.js': {
    example: 'reveal',
    goOn: (page) => page.getByLabel('next slide').click(),
    isDark: true,
    hasOwnPages: true,
  },
  Docusaurus: {
    example: 'docusaurus',
    pageFolder: 'docs',
    scriptFolder: 'static',
    build: ['node', 'node_modules/@docusaurus/core/bin/docusaurus.mjs', 'build', '--no-minify'],
    output: 'build',
    darken: (page) => page.getByLabel('Switch between dark and light mode').click(),
  },
  Sphinx: {
    example: 'sphinx',
    scriptFolder: '_static',
    build: ['python3', '-m', 'sphinx', '--quiet', '.', '_build'],
    output: '_build',
    loadsEachPage: true,
  },
  Starlight: {
    example: 'starlight',
    // Astro takes a path for one inside the site unless the two start alike, and the packages are in the checkout.
    builtIn: IN_CHECKOUT,
    pageFolder: 'src/content/docs',
    scriptFolder: 'public',
    adapt: (page) => page.replace(/^# (.*)/, '---\ntitle: $1\n---').replace('messages.md', 'messages/'),
    build: ['node', 'node_modules/astro/astro.js', 'build'],
    output: 'dist',
    loadsEachPage: true,
    darken: (page) => page.getByRole('combobox').first().selectOption('dark'),
  },
  Pandoc: {
    example: 'pandoc',
    adapt: linkingToHtml,
    build: ['sh', '-ec', 'for page in index messages; do pandoc --defaults html.yaml $page.md -o $page.html; done'],
    loadsEachPage: true,
  },
  Quarto: { example: 'quarto', build: ['quarto', 'render', '--quiet'], output: '_site', loadsEachPage: true },
  docsify: { example: 'docsify' },
  Hexo: {
    example: 'hexo',
    pageFolder: 'source',
    scriptFolder: 'source',
    adapt: linkingToHtml,
    build: ['node', 'node_modules/hexo/bin/hexo', 'generate', '--bail'],
    output: 'public',
    loadsEachPage: true,
  },
};

async function build(test, site, tool) {
  const { example, pageFolder = '.', scriptFolder = '.', adapt = (page) => page, build, output = '.' } = tool;
  const parent = tool.builtIn ?? site.folder;
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, example));
  test.after(() => rmSync(folder, { recursive: true }));
  const at = (...path) => join(folder, ...path);
  cpSync(here(example), at(), { recursive: true });
  cpSync(join(site.folder, 'resplay.js'), at(scriptFolder, 'resplay.js'));
  mkdirSync(at(pageFolder), { recursive: true });
  for (const name of ['index.md', 'messages.md']) writeFileSync(at(pageFolder, name), adapt(pageOf(name)));
  symlinkSync(here('node_modules'), at('node_modules'));
  const env = { ...process.env, ...QUIET, SITE_URL: site.origin };
  if (build) await promisify(execFile)(build[0], build.slice(1), { cwd: at(), env });
  site.root = at(output);
}

describe('a fenced redis block', () => {
  const open = useChromium();
  const site = useSite();

  for (const [name, tool] of Object.entries(TOOLS)) {
    it(`is a lab in ${name}`, async (test) => {
      await build(test, site, tool);
      const visitor = await open(test, { url: `${site.origin}/`, prompts: 1 });
      const { page } = visitor;
      const address = page.url();
      await page.evaluate(() => (window.isFirstLoad = true));
      assert.equal(await page.locator('pre:visible', { hasText: 'SET visits' }).count(), 0);
      assert.ok(await page.locator('pre', { hasText: 'redis.incr' }).isVisible());
      // A script's SHA and its line numbers hang on every break and space.
      const source = await page
        .locator('resplay-lab')
        .first()
        .evaluate((lab) => lab.source);
      if (!tool.hasOwnPages) assert.equal(source, /```redis\n([^]*?)\n```/.exec(pageOf('index.md'))[1]);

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

      await (tool.goOn ?? followLink)(page);
      await page.getByRole('button', { name: 'Play', exact: true }).click();
      await visitor.sees(log('ann'), '"1 < 2 & 你好"');
      if (!tool.hasOwnPages) await visitor.seesCount('resplay-lab', 1);
      await visitor.run('bob', 'PUBLISH news again');
      await visitor.sees(log('ann'), '"again"');
      assert.equal(await page.evaluate(() => window.isFirstLoad), tool.loadsEachPage ? undefined : true);

      await (name === 'reveal.js' ? page.getByLabel('previous slide').click() : page.goBack());
      await eventually(async () => assert.equal(await page.locator('resplay-block:visible').count(), 1));
      await visitor.run('redis', 'ECHO back');
      await visitor.sees(log('redis'), '"back"');

      if (tool.hasOwnPages) return;
      // Each tool has its own name for a block that is fenced as nothing.
      const body = `document.currentScript.dataset.notes = '';${readFileSync(join(site.folder, 'resplay.js'), 'utf8')}`;
      await page.route('**/resplay*.js*', (route) => route.fulfill({ body, contentType: 'text/javascript' }));
      await page.reload();
      await followLink(page);
      await visitor.seesCount('resplay-lab', 3);
      assert.ok(await page.locator('pre', { hasText: 'ls -l' }).isVisible());
    });
  }

  it('fits the reveal.js slide that a talk is opened at', async (test) => {
    await build(test, site, TOOLS['reveal.js']);
    const { page } = await open(test, { url: `${site.origin}/#/1`, isReady: false });
    await eventually(async () => {
      const { y, height } = await page.locator('.present resplay-embed').boundingBox();
      assert.ok(y >= 0 && y + height <= page.viewportSize().height, `${y} + ${height}`);
    });
  });
});
