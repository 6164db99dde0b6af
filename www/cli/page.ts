// Serves the built page, which lies beside this program.

import { readFile } from 'node:fs/promises';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listenOnLoopback } from '../api/loopback';
import { portOf } from './listen';

const USUAL_PORT = 7379;
const FOLDER = dirname(fileURLToPath(import.meta.url));
const TYPES = new Map([
  ['/index.html', 'text/html; charset=utf-8'],
  ['/watch.html', 'text/html; charset=utf-8'],
  ['/resplay.js', 'text/javascript'],
  ['/course.js', 'text/javascript'],
  ['/watch.js', 'text/javascript'],
  ['/index.mjs', 'text/javascript'],
  ['/cli.mjs', 'text/javascript'],
]);

export async function servePage(port: number | undefined): Promise<void> {
  const site: RequestListener = ({ url = '' }, response) =>
    void sendBuilt(url.replace(/\?.*/, '').replace(/^\/$/, '/index.html'), response);
  console.log(`Resplay is at http://127.0.0.1:${await openPage(site, port, USUAL_PORT)}/ (Ctrl-C stops it)`);
}

/** Resolves to the port. A browser keeps saved work for each port apart, so it is the usual one when it can be. */
export function openPage(site: RequestListener, port: number | undefined, usualPort: number): Promise<number> {
  const open = (port: number) => listenOnLoopback(port, () => createServer(site));
  return portOf(port === undefined ? open(usualPort).catch(() => open(0)) : open(port), 'another Resplay');
}

export const readBuilt = async (path: string): Promise<Buffer | undefined> =>
  TYPES.has(path) ? readFile(join(FOLDER, path)).catch(() => undefined) : undefined;

export async function sendBuilt(path: string, response: ServerResponse): Promise<void> {
  const body = await readBuilt(path);
  if (body) response.writeHead(200, { 'content-type': TYPES.get(path), 'cache-control': 'no-cache' }).end(body);
  else response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found\n');
}
