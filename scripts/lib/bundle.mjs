// Bundles www/ into dist/. Each script is self-contained, so that one copied file is enough.
// Usage: node bundle.mjs quick|release

import { chmodSync, copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'vite';
import { notices } from './notices.mjs';
import { OLDEST } from './oldest-browsers.mjs';

const minify = process.argv[2] === 'release';
const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const bundledModules = [];

/** Text outside ASCII would garble on a page in another encoding, and `</script` would end an inline copy. */
function escapeForAnyPage(code) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return code.replace(/[\u0080-\uffff]/g, escape).replace(/<\/(?=script)/gi, '<\\/');
}

/** The minifier puts the wasm's base64 in backticks, and V8 reads a template 12 ms more slowly than a string. */
const quoteBase64 = (code) => code.replace(/`([\w+/=]{1000}[\w+/=]*)`/, '"$1"');

async function bundle(entry, format, file, firstLine = '', alias = {}) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'warn',
    resolve: { alias },
    define: { RESPLAY_VERSION: JSON.stringify(version), IS_FOR_PAGE: String(format === 'iife') },
    build: {
      lib: { entry, formats: [format], name: 'Resplay' },
      minify,
      write: false,
      target: Object.entries(OLDEST).map(([browser, version]) => browser + version),
      rolldownOptions: {
        external: [/^node:/],
        output: { codeSplitting: false },
        // Otherwise V8 compiles the editor as the page loads, though it runs only once it is shown.
        optimization: { pifeForModuleWrappers: false },
      },
    },
  });
  if (output.length > 1) throw new Error(`${file} must be one file, but ${entry} also gives ${output[1].fileName}`);
  writeFileSync(`dist/${file}`, firstLine + escapeForAnyPage(quoteBase64(output[0].code)));
  bundledModules.push(...output[0].moduleIds);
}

mkdirSync('dist', { recursive: true });
// A page that is pasted together from snippets has the script tag several times.
await bundle('www/main.ts', 'iife', 'resplay.js', "if (!customElements.get('resplay-lab'))\n");
copyFileSync('www/embed/public.d.ts', 'dist/resplay.d.ts');
await bundle('www/course/main.ts', 'iife', 'course.js');
copyFileSync('www/index.html', 'dist/index.html');
await bundle('www/page/watch/main.ts', 'iife', 'watch.js', '', {
  './inlined': resolve('www/page/watch/served-engine.ts'),
});
copyFileSync('www/page/watch/watch.html', 'dist/watch.html');
await bundle('www/api/index.ts', 'es', 'index.mjs');
copyFileSync('www/api/public.d.ts', 'dist/index.d.mts');
await bundle('www/cli/main.ts', 'es', 'cli.mjs', '#!/usr/bin/env node\n');
chmodSync('dist/cli.mjs', 0o755);
writeFileSync('dist/NOTICES.txt', notices(bundledModules));
