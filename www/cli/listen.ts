// Opens a port, on loopback only: the server has no password.

import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';
import { Refusal } from './refusal';

const LOOPBACK = '127.0.0.1';
const REASONS: Record<string, string> = { EADDRINUSE: 'is already in use', EACCES: 'needs more privileges' };

/** Returns the address, as `host:port`. */
export async function listen(server: Server, port: number): Promise<string> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new Refusal(`port ${port} ${REASONS[code] ?? `cannot be opened (${message})`}; choose another with --port`);
  }
  // Running out of file descriptors fails one new connection, and must not end the others.
  server.on('error', (error) => console.error(`resplay: ${error.message}`));
  return `${LOOPBACK}:${(server.address() as AddressInfo).port}`;
}
