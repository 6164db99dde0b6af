// Runs `resplay race`.

import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { CLI } from '../api/sockets.js';

export const EXAMPLES = fileURLToPath(new URL('../../docs/examples/race/', import.meta.url));

/** Resolves to the exit status and all that was printed. The promise has the process as its `child`. */
export function raceIn(cwd, ...args) {
  let child;
  const ended = new Promise((resolve) => {
    child = execFile(process.execPath, [CLI, 'race', ...args], { cwd, timeout: 400_000 }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, text: stderr + stdout }),
    );
  });
  return Object.assign(ended, { child });
}

/** For a machine under heavy load. */
export const PATIENT = ['--timeout', '120'];
