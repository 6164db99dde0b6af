// Checks what a program wants to send.

import type { Command } from '../engine/host';

export function checkCommands(commands: readonly unknown[]): asserts commands is readonly Command[] {
  for (const command of commands) {
    if (!Array.isArray(command) || command.length === 0) {
      throw new TypeError(`A command must be an array such as ['GET', 'key'], not ${describe(command)}`);
    }
    const index = command.findIndex((word) => !isWord(word));
    if (index < 0) continue;
    const place = index === 0 ? "A command's name" : `Argument ${index} of ${String(command[0])}`;
    throw new TypeError(`${place} must be a string, number, bigint or Uint8Array, not ${describe(command[index])}`);
  }
}

/** Names a wrong value in an error message. */
export function describe(value: unknown): string {
  if (Array.isArray(value)) return value.length > 0 ? 'an array' : 'an empty array';
  if (value === undefined || value === null || typeof value === 'number') return String(value);
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

function isWord(value: unknown): boolean {
  if (typeof value === 'string' || typeof value === 'bigint') return true;
  if (typeof value === 'number') return !Number.isNaN(value);
  // `instanceof` would refuse an array from another frame, or a Buffer under Jest.
  if (!ArrayBuffer.isView(value) || Object.prototype.toString.call(value) !== '[object Uint8Array]') return false;
  // This throws a TypeError if the buffer was transferred away, which must not happen half way through sending.
  (value as Uint8Array).at(0);
  return true;
}
