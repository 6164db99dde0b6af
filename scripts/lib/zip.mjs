// Packs the site into dist/resplay.zip. Course systems look for index.html at its root.

import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { zipSync } from 'fflate';

// The lessons' programs connect to the server in cli.mjs.
const site = readdirSync('dist').filter((name) => /\.(html|js|txt)$/.test(name) || name === 'cli.mjs');
const files = Object.fromEntries(site.map((name) => [name, readFileSync(`dist/${name}`)]));
files['LICENSE.txt'] = readFileSync('LICENSE');
// With a fixed date, the same sources give the same bytes.
writeFileSync('dist/resplay.zip', zipSync(files, { level: 9, mtime: new Date(2000, 0, 1) }));
