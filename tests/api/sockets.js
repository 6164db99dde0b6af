// Starts `resplay serve`, and talks to a server in raw bytes.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli.mjs', import.meta.url));

/** Runs a program until the test ends. Resolves once it has printed a line that matches `ready`. */
export async function launch(t, program, args, ready) {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  t.after(() => child.kill('SIGKILL'));
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const match = await new Promise((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => {
      log += `${line}\n`;
      if (ready.test(line)) resolve(ready.exec(line));
    });
    exited.then(() => reject(new Error(`${program} ended early:\n${log}`)), reject);
  });
  return { match, exited, pid: child.pid, log: () => log };
}

export async function launchResplay(t, ...args) {
  const launched = await launch(t, process.execPath, [CLI, ...args, '--port', '0'], /127\.0\.0\.1:(\d+)/);
  return { ...launched, port: Number(launched.match[1]) };
}

/** `port` is for Redis clients, and `url` is the page's. */
export async function launchWatch(t) {
  const launched = await launch(t, process.execPath, [CLI, 'watch', '--port', '0'], /http:\S+/);
  return { ...launched, port: Number(/clients at 127\.0\.0\.1:(\d+)/.exec(launched.log())[1]), url: launched.match[0] };
}

/** RESP for a command, as text with one character for each byte. */
export const resp = (...words) =>
  `*${words.length}\r\n${words.map((word) => `$${String(word).length}\r\n${word}\r\n`).join('')}`;

/** Resolves once `condition` holds. */
export async function until(condition) {
  const deadline = Date.now() + 60_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Waited in vain for ${condition}`);
    await sleep(5);
  }
}

export class Wire {
  #received = '';

  static async open(t, port, host = '127.0.0.1') {
    const socket = connect({ port, host, noDelay: true });
    t.after(() => socket.destroy());
    await once(socket, 'connect');
    return new Wire(socket);
  }

  constructor(socket) {
    this.socket = socket;
    socket.setEncoding('latin1');
    socket.on('data', (text) => (this.#received += text));
    // A server that drops a client may reset it.
    socket.on('error', () => {});
  }

  write(text) {
    return new Promise((resolve) => this.socket.write(text, 'latin1', resolve));
  }

  /** All that has come since the last read, once it ends with `ending`. */
  async read(ending = '\r\n') {
    await until(() => this.#received.endsWith(ending) || this.socket.closed);
    return this.#take();
  }

  async readUntilClosed() {
    await until(() => this.socket.closed);
    return this.#take();
  }

  /** For commands with short replies, which arrive whole. */
  async ask(...words) {
    await this.write(resp(...words));
    return this.read();
  }

  #take() {
    const text = this.#received;
    this.#received = '';
    return text;
  }
}
