// The programs that the course shows.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { runProgram } from './programs.js';
import { output, testOnBoth } from './servers.js';

const PRINTED = {
  '02-channels': 'copies: 0\ncopies: 1\nheard: second\n',
  '09-script-cache': 'price: 42\nprice: 84\n',
  '11-no-duplicates': 'playlist: jazz folk soul\n',
};

const compiled = async (path, env) => (await runProgram(path, env.REDIS_PORT)).stdout;

const RUNNERS = {
  'app.py': (path, env) => output('python3', [path], { env }),
  'app.go': compiled,
  'App.java': compiled,
  // As input, its imports are looked for from the working folder, which has the client.
  'app.mjs': (path, env) =>
    output(process.execPath, ['--input-type=module'], { env, input: readFileSync(path), cwd: beside('.') }),
};

const beside = (file) => fileURLToPath(new URL(file, import.meta.url));

for (const [lesson, printed] of Object.entries(PRINTED)) {
  testOnBoth(`the programs of ${lesson} print the same`, async ({ port }) => {
    for (const [file, run] of Object.entries(RUNNERS)) {
      assert.equal(
        await run(beside(`../../www/course/lessons/${lesson}/${file}`), { REDIS_PORT: port }),
        printed,
        file,
      );
    }
  });
}
