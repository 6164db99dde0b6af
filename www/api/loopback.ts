// Opens a port on loopback only, because the server has no password.

import type { AddressInfo, Server } from 'node:net';

export interface Listening {
  port: number;
  /** Takes no more connections. Those that are open stay. */
  close(): void;
}

const NO_IPV6 = ['EADDRNOTAVAIL', 'EAFNOSUPPORT'];
/** A port that is free on 127.0.0.1 is rarely taken on ::1. */
const TRIES_FOR_ANY_PORT = 10;

/**
 * `localhost` is 127.0.0.1 for some clients and ::1 for others, so the port must be ours on both. Otherwise a client
 * could reach another server without knowing it. It rejects with Node's own error.
 */
export async function listenOnLoopback(
  port: number,
  create: () => Server,
  tries = TRIES_FOR_ANY_PORT,
): Promise<Listening> {
  const servers = [await opened(create(), port, '127.0.0.1')];
  const chosen = (servers[0]?.address() as AddressInfo).port;
  const close = () => servers.forEach((server) => server.close());
  try {
    servers.push(await opened(create(), chosen, '::1'));
  } catch (error) {
    if (NO_IPV6.includes((error as NodeJS.ErrnoException).code ?? '')) return { port: chosen, close };
    close();
    if (port !== 0 || tries === 1) throw error;
    return listenOnLoopback(port, create, tries - 1);
  }
  return { port: chosen, close };
}

function opened(server: Server, port: number, address: string): Promise<Server> {
  return new Promise((resolve, reject) => {
    server.once('error', reject).listen(port, address, () => {
      // Running out of file descriptors fails one new connection, and must not end the others.
      resolve(server.off('error', reject).on('error', (error) => console.error(`resplay: ${error.message}`)));
    });
  });
}
