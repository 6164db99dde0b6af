// Serves the built page, which lies beside this program.

import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listenOnLoopback } from '../api/loopback';
import { portOf } from './listen';

/** A browser keeps saved work for each port apart, so the port stays the same when it can. */
const USUAL_PORT = 7379;
const FOLDER = dirname(fileURLToPath(import.meta.url));
const TYPES = new Map([
  ['/index.html', 'text/html; charset=utf-8'],
  ['/resplay.js', 'text/javascript'],
  ['/course.js', 'text/javascript'],
  ['/index.mjs', 'text/javascript'],
  ['/cli.mjs', 'text/javascript'],
]);

export async function servePage(port: number | undefined): Promise<void> {
  const open = (port: number) =>
    listenOnLoopback(port, () => createServer((request, response) => void respond(request, response)));
  const chosen = await portOf(
    port === undefined ? open(USUAL_PORT).catch(() => open(0)) : open(port),
    'another Resplay',
  );
  console.log(`Resplay is at http://127.0.0.1:${chosen}/ (Ctrl-C stops it)`);
}

async function respond({ url = '' }: IncomingMessage, response: ServerResponse): Promise<void> {
  const path = url.replace(/\?.*/, '').replace(/^\/$/, '/index.html');
  const type = TYPES.get(path);
  const body = type && (await readFile(join(FOLDER, path)).catch(() => undefined));
  if (body) response.writeHead(200, { 'content-type': type, 'cache-control': 'no-cache' }).end(body);
  else response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found\n');
}
