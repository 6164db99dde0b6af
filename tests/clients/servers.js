// Every test here runs on real Redis, which shows that the test is right, and then on `resplay serve`.
// SERVER=redis or SERVER=resplay runs only that half.

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { launch, launchResplay } from '../api/sockets.js';

export const HOST = '127.0.0.1';

export function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'resplay-'));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** To Redis, port 0 means no port at all. */
async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Each starts an empty server that lasts as long as the test, and gives its port. */
export const servers = {
  async redis(t) {
    const port = await freePort();
    const options = ['--port', port, '--bind', HOST, '--save', '', '--dir', temporaryFolder(t)];
    await launch(t, 'redis-server', options, /Ready to accept connections/);
    return port;
  },
  resplay: async (t) => (await launchResplay(t, 'serve')).port,
};

/** `body` gets the port, and a function that takes what to close before the server goes. */
export function testOnBoth(name, body) {
  for (const server of process.env.SERVER ? [process.env.SERVER] : Object.keys(servers)) {
    test(`${name} (${server})`, { timeout: 120_000 }, async (t) => {
      const closers = [];
      t.after(async () => {
        for (const close of closers.reverse()) await close();
      });
      await body({ t, port: await servers[server](t), atEnd: (close) => closers.push(close) });
    });
  }
}

/** Runs a program to its end, and gives what it printed. It rejects unless the status is 0. */
export async function output(program, args, { input = '', env, cwd } = {}) {
  const running = promisify(execFile)(program, args, { env: { ...process.env, ...env }, cwd, timeout: 110_000 });
  // A program that reads no input may be gone before it is written.
  running.child.stdin.on('error', () => {}).end(input);
  return (await running).stdout;
}
