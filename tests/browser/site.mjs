// A host for embeds: a folder of the test's own, and a server for it on this machine.

import { once } from 'node:events';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { after, before } from 'node:test';
import { pathToFileURL } from 'node:url';
import { DIST } from './browsers.mjs';

const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

export class Site {
  folder = mkdtempSync(join(tmpdir(), 'resplay-host-'));
  /** The folder that is served. */
  root = this.folder;
  /** Every path that was asked for. */
  requests = [];
  origin;
  #headers = new Map();
  #pages = 0;
  #server = createServer((request, response) => this.#answer(request, response));

  async start() {
    for (const file of ['resplay.js', 'course.js', 'index.html'])
      copyFileSync(new URL(file, DIST), join(this.folder, file));
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.origin = `http://127.0.0.1:${this.#server.address().port}`;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
    rmSync(this.folder, { recursive: true });
  }

  /** Writes a page with that body, and returns its address. */
  page(body, { script = '<script src="resplay.js"></script>', headers = {}, isFile = false } = {}) {
    const name = `page-${++this.#pages}.html`;
    const head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>Notes</title>';
    writeFileSync(
      join(this.folder, name),
      `<!doctype html><html lang="en">${head}${script}<main><h1>Notes</h1>${body}`,
    );
    this.#headers.set(`/${name}`, headers);
    return isFile ? pathToFileURL(join(this.folder, name)).href : `${this.origin}/${name}`;
  }

  async #answer(request, response) {
    const path = new URL(request.url, this.origin).pathname.replace(/\/$/, '/index.html');
    if (path === '/favicon.ico') return response.writeHead(204).end();
    this.requests.push(path);
    const body = await readFile(join(this.root, path)).catch(() => undefined);
    const type = TYPES[extname(path)] ?? 'application/octet-stream';
    response.writeHead(body ? 200 : 404, { 'content-type': type, ...this.#headers.get(path) }).end(body);
  }
}

export function useSite() {
  const site = new Site();
  before(() => site.start());
  after(() => site.stop());
  return site;
}
