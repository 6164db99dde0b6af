// What users install: the npm package, from a tarball and from a git URL, and the zip of the site.

import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execFileSync } from 'node:child_process';
import { describe, test } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { unzipSync } from 'fflate';
import { useChromium } from '../browser/browsers.mjs';
import { log } from '../browser/visitor.mjs';
import { temporaryFolder } from '../clients/servers.js';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));
const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

// With the checkout's target folder, `prepare` finds the engine already built.
const env = { ...process.env, CARGO_TARGET_DIR: resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target') };
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

function install(t, ...args) {
  const folder = temporaryFolder(t);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  run(folder, 'npm', 'install', '--no-audit', '--no-fund', ...args);
  return folder;
}

function checkNotices(path) {
  const notices = readFileSync(path, 'utf8');
  for (const name of ['lit', 'markdown-it', 'piccolo']) assert.match(notices, RegExp(`^${name} \\d`, 'm'));
  assert.match(notices, /Copyright .* Google LLC/);
  // Neither tools that only build and test, nor the folders that the licences were read from.
  assert.doesNotMatch(notices, /^(eslint|proptest|syn) \d|node_modules|registry/m);
}

describe('the package', () => {
  const openPage = useChromium();

  async function tryEverything(t, folder) {
    const write = (name, text) => writeFileSync(join(folder, name), text);
    const resplay = (...args) => run(folder, 'npx', '--no', '--', 'resplay', ...args);
    assert.deepEqual(
      readdirSync(join(folder, 'node_modules')).filter((name) => !name.startsWith('.')),
      ['resplay'],
    );

    checkNotices(join(folder, 'node_modules/resplay/dist/NOTICES.txt'));

    assert.equal(resplay('--version'), `${version}\n`);
    assert.match(resplay('--help'), /resplay check FILE/);
    write('notes.md', '```redis\nann> INCR n\n(integer) 1\n```\n');
    assert.match(resplay('check', 'notes.md'), /1 expected output, and no difference/);

    const program = `import { start } from 'resplay';
      const server = await start({ seed: 1 });
      console.log(await server.connect('ann').call('ECHO', 'installed'));
      server.close();`;
    write('program.js', program);
    assert.equal(run(folder, process.execPath, 'program.js'), 'installed\n');

    write('typed.ts', `${program}\n// @ts-expect-error A seed is a number.\nawait start({ seed: 'one' });`);
    write('element.ts', `import 'resplay/resplay.js';\nawait document.createElement('resplay-lab').run('PING');`);
    const options = ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2022'];
    run(folder, join(ROOT, 'node_modules/.bin/tsc'), ...options, 'typed.ts', 'element.ts');

    const script = '<script src="node_modules/resplay/dist/resplay.js"></script>';
    write('page.html', `<!doctype html>${script}<resplay-lab>ann> PING</resplay-lab>`);
    const { page } = await openPage(t, { url: pathToFileURL(join(folder, 'page.html')).href, isReady: false });
    await page.getByRole('textbox', { name: 'Command for ann' }).fill('INCRBY n 42');
    await page.keyboard.press('Enter');
    await page.getByRole('log').getByText('(integer) 42').waitFor();
  }

  test('is small, and its tarball installs with no network and no build', async (t) => {
    const folder = temporaryFolder(t);
    const packed = run(ROOT, 'npm', 'pack', '--json', '--ignore-scripts', '--pack-destination', folder);
    const [{ filename, size, files }] = JSON.parse(packed);
    const strays = files.filter(
      ({ path }) => !/^(dist\/[\w.]+\.(html|m?js|m?ts|txt)|LICENSE|README.*|package.json)$/.test(path),
    );
    assert.deepEqual(strays, []);
    await tryEverything(t, install(t, '--offline', '--ignore-scripts', join(folder, filename)));
    // The page, the API and the command each hold the engine, and all else must be slight.
    const most = 4.25 * 2 ** 20;
    assert.ok(size <= most, `the tarball has ${size} bytes, of ${most} allowed`);
  });

  test('is built by `prepare` when it is installed from a git URL', async (t) => {
    // The work tree, committed or not, is what is tested.
    const repository = temporaryFolder(t);
    const paths = run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
    for (const path of paths.filter((path) => path && existsSync(join(ROOT, path)))) {
      cpSync(join(ROOT, path), join(repository, path));
    }
    assert.ok(!existsSync(join(repository, 'dist')), 'dist/ is in git');
    const git = (...args) => run(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=', ...args);
    git('init');
    git('add', '.');
    git('commit', '--no-gpg-sign', '--message', 'The work tree');
    await tryEverything(t, install(t, '--prefer-offline', `git+${pathToFileURL(repository)}`));
  });

  test('has a zip beside it, whose page works offline', async (t) => {
    const folder = join(temporaryFolder(t), 'a course');
    mkdirSync(folder);
    for (const [name, bytes] of Object.entries(unzipSync(readFileSync(join(ROOT, 'dist/resplay.zip'))))) {
      writeFileSync(join(folder, name), bytes);
    }
    checkNotices(join(folder, 'NOTICES.txt'));
    // A script that is missing from the zip logs an error, which fails the test.
    const visitor = await openPage(t, { url: pathToFileURL(join(folder, 'index.html')).href, offline: true });
    await visitor.run('ann', 'INCRBY n 42');
    await visitor.sees(log('ann'), '(integer) 42');
  });
});
