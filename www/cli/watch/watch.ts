// `resplay watch`: a server for the user's own programs, and a page that shows what they do.

import { Host } from '../../engine/host';
import { instantiate } from '../../engine/load';
import { openSnapshot } from '../load';
import { openPage } from '../page';
import { AS_A_PROCESS, openToClients } from '../serve';
import { Feed } from './feed';
import { siteOf } from './site';

const USUAL_PAGE_PORT = 7380;

export async function watch(port: number | undefined, snapshotPath?: string): Promise<void> {
  const instance = await instantiate();
  const snapshot = snapshotPath ? await openSnapshot(instance, snapshotPath) : undefined;
  const host = new Host(instance, new instance.WatchLeader(snapshot), AS_A_PROCESS);
  const site = await siteOf(new Feed(host));
  const forClients = await openToClients(host, port);
  const forPage = await openPage(site, port === 0 ? 0 : undefined, USUAL_PAGE_PORT);
  console.log(`Resplay is ready for Redis clients at 127.0.0.1:${forClients} (Ctrl-C stops it)`);
  console.log(`Watch them at http://127.0.0.1:${forPage}/`);
}
