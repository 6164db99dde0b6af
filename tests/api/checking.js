// Runs `resplay check` on files that a test makes up.

import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { temporaryFolder } from '../clients/servers.js';
import { CLI } from './sockets.js';

export const lines = (...texts) => texts.map((text) => `${text}\n`).join('');

export const resplayIn = (cwd, ...args) =>
  new Promise((resolve) => {
    execFile(process.execPath, [CLI, ...args], { cwd }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr }),
    );
  });

/** Resolves to the exit status and all that was printed. */
export async function checkIn(cwd, ...args) {
  const { status, stdout, stderr } = await resplayIn(cwd, 'check', ...args);
  return { status, text: stderr + stdout };
}

/** `files` maps each name to its contents. `check` is given all of them, and `options`. */
export function folderOf(t, files) {
  const folder = temporaryFolder(t);
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return {
    folder,
    check: (...options) => checkIn(folder, ...Object.keys(files), ...options),
    read: (name) => readFileSync(join(folder, name), 'utf8'),
  };
}
