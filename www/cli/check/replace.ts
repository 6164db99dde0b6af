// Writes a user's file so that it is at all times either the old one or the whole new one.

import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { LineError } from './line-error';

/** `before` is what the file held when it was read. If it holds anything else by now, it is left as it is. */
export function replaceFile(path: string, before: Buffer, text: string): void {
  const old = fs.statSync(path);
  if (!old.isFile()) throw new LineError('this is not a file that can be updated');
  // A rename would replace a symbolic link itself, and a file that is read-only.
  const target = fs.realpathSync(path);
  fs.accessSync(target, fs.constants.W_OK);
  const temporary = join(dirname(target), `.resplay-${randomUUID()}`);
  try {
    fs.writeFileSync(temporary, text, { flag: 'wx', mode: 0o600, flush: true });
    giveOwner(temporary, old);
    fs.chmodSync(temporary, old.mode);
    if (!fs.readFileSync(target).equals(before)) {
      throw new LineError('this file was changed while its examples ran, so it is not updated: run the command again');
    }
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** Only root may give a file away, and others may choose only a group of their own. */
function giveOwner(path: string, { uid, gid }: fs.Stats): void {
  try {
    fs.chownSync(path, process.getuid?.() === 0 ? uid : -1, gid);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPERM') throw error;
  }
}
