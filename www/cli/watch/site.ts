// The web server of `resplay watch`. No page but its own may read it, drive it or frame it.

import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { engineWasm } from '../../engine/inlined';
import { readBuilt, sendBuilt } from '../page';
import { Refusal } from '../refusal';
import type { Feed } from './feed';

/** Any other name may be one that a web page has pointed at this machine. The port may be a forwarded one. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;
const HEADERS = {
  'cache-control': 'no-store',
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
};

export async function siteOf(feed: Feed): Promise<RequestListener> {
  if (!(await readBuilt('/watch.js')))
    throw new Refusal('watch needs watch.html and watch.js, in the folder of cli.mjs');
  const wasm = Buffer.from(await engineWasm());

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { host = '', origin } = request.headers;
    const isPost = request.method === 'POST';
    // A browser sends an Origin with every POST, and the feed takes nothing else.
    const isOwnPage = origin === `http://${host}` || (origin === undefined && !isPost);
    if (!OWN_HOST.test(host) || !isOwnPage) return void response.writeHead(403).end('Forbidden\n');
    const url = new URL(request.url ?? '', `http://${host}`);
    if (isPost) await feed.respond(url, request, response);
    else if (url.pathname === '/engine.wasm') response.writeHead(200, { 'content-type': 'application/wasm' }).end(wasm);
    else await sendBuilt(url.pathname === '/' ? '/watch.html' : url.pathname, response);
  }

  return (request, response) => {
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    // The page has gone in the middle of an answer, or its address makes no sense.
    respond(request, response).catch(() => response.destroy());
  };
}
