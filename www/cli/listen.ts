// Says why a port could not be opened.

import type { Listening } from '../api/loopback';
import { Refusal } from './refusal';

/** Resolves to the port. `likelyHolder` names what usually has it when it is taken. */
export async function portOf(opening: Promise<Listening>, likelyHolder: string): Promise<number> {
  try {
    return (await opening).port;
  } catch (error) {
    const { code = '', message, port } = error as NodeJS.ErrnoException & { port: number };
    const reasons: Record<string, string> = {
      EADDRINUSE: `is already in use, probably by ${likelyHolder}. Stop that, or choose`,
      EACCES: 'needs more privileges. Choose',
    };
    throw new Refusal(`port ${port} ${reasons[code] ?? `cannot be opened (${message}). Choose`} another with --port`);
  }
}
