// `resplay serve`: the engine behind a TCP port.

import * as net from 'node:net';
import { Sockets } from '../api/sockets';
import { type AnyHost, Host, type HostOptions } from '../engine/host';
import { instantiate } from '../engine/load';
import { keepFactsFresh } from './host-facts';
import { portOf } from './listen';
import { openSnapshot } from './load';

const USUAL_PORT = 6379;

/** For an engine that is all that its process does. */
export const AS_A_PROCESS: HostOptions = {
  hasThreadToItself: true,
  onShutdown() {
    console.log('Resplay has shut down');
    setImmediate(() => process.exit());
  },
  onCrash(error) {
    console.error('resplay: the engine crashed, which is a bug in Resplay:', error);
    process.exit(1);
  },
};

/** Resolves to the port. */
export async function openToClients(host: AnyHost, port = USUAL_PORT): Promise<number> {
  let refreshFacts = () => {};
  const sockets = new Sockets(host, () => refreshFacts());
  const chosen = await portOf(sockets.listen(net, port), 'a Redis server or another Resplay');
  refreshFacts = keepFactsFresh(host, chosen);
  refreshFacts();
  return chosen;
}

export async function serveResp(port: number | undefined, snapshotPath?: string): Promise<void> {
  const instance = await instantiate();
  const snapshot = snapshotPath && (await openSnapshot(instance, snapshotPath));
  const engine = new instance.Engine();
  if (snapshot) engine.load(snapshot);
  const chosen = await openToClients(new Host(instance, engine, AS_A_PROCESS), port);
  console.log(`Resplay is ready for Redis clients at 127.0.0.1:${chosen} (Ctrl-C stops it)`);
}
