// `resplay serve`: the engine behind a TCP port.

import { type AddressInfo, createServer, type Socket } from 'node:net';
import { Host, type Peer } from '../engine/host';
import type { Output } from '../engine/output';
import { keepFactsFresh } from './host-facts';
import { listen } from './listen';

const USUAL_PORT = 6379;
const MOST_CLIENTS = 10_000;
const MEGABYTE = 2 ** 20;

/** More than this from one socket runs at once, so that the socket can be paused before it reads on. */
const GATHERED_BYTES = 16 * 1024;

// Limits on what a client has been sent and has not read.
/** A subscriber is dropped, as in Redis. */
const UNREAD_PUSHES = 32 * MEGABYTE;
/** Its requests wait. This is high because some clients read nothing until they have sent a whole pipeline. */
const UNREAD_BEFORE_PAUSE = 128 * MEGABYTE;
/** Any client is dropped: a few short requests can ask for this much. */
const UNREAD_REPLIES = 512 * MEGABYTE;

export async function serveResp(port = USUAL_PORT): Promise<void> {
  const needAttention = new Set<Link>();
  const host = await Host.start({
    hasThreadToItself: true,
    onFlushed() {
      for (const link of needAttention) link.write();
      if (needAttention.size === 0) return;
      const isBehind = host.isBehind;
      for (const link of needAttention) if (link.resume(isBehind)) needAttention.delete(link);
    },
    onShutdown() {
      console.log('Resplay has shut down');
      setImmediate(() => process.exit());
    },
    onCrash(error) {
      console.error('resplay: the engine crashed, which is a bug in Resplay:', error);
      process.exit(1);
    },
  });
  const server = createServer({ allowHalfOpen: true, noDelay: true });
  server.maxConnections = MOST_CLIENTS;
  const address = await listen(server, port);
  const refreshFacts = keepFactsFresh(host, (server.address() as AddressInfo).port);
  // As in Redis, what all the ready sockets have sent runs together, which saves a fifth of the time.
  let dueRun: NodeJS.Immediate | undefined;
  function run(): void {
    dueRun = undefined;
    host.wake();
  }
  server.on('connection', (socket) => {
    socket.on('data', () => {
      refreshFacts();
      dueRun ??= setImmediate(run);
    });
    new Link(host, socket, needAttention);
  });
  console.log(`Resplay is ready for Redis clients at ${address} (Ctrl-C stops it)`);
}

/** Joins one socket to one client of the engine. */
class Link implements Peer {
  /** These go out as one write at the end of the slice. */
  #parts: { bytes: Uint8Array; start: number; end: number }[] = [];
  #limit = UNREAD_REPLIES;
  #isDropped = false;

  /** A link is in `needAttention` while it has output to write, or is paused until the engine catches up. */
  constructor(
    host: Host,
    private readonly socket: Socket,
    private readonly needAttention: Set<Link>,
  ) {
    // A socket that was reset at once has no address any more, and Redis shows it like this.
    const client = host.connect(this, `${socket.remoteAddress ?? '?'}:${socket.remotePort ?? 0}`);
    socket.on('data', (bytes) => {
      host.receive(client, bytes);
      if (bytes.length > GATHERED_BYTES) host.wake();
      // A client keeps its turn while it has input, so reading ahead would starve the others.
      if (host.isBehind || socket.writableLength > UNREAD_BEFORE_PAUSE) socket.pause();
      if (socket.isPaused()) needAttention.add(this);
    });
    socket.on('drain', () => {
      if (!this.resume(host.isBehind)) needAttention.add(this);
    });
    socket.on('end', () => host.disconnect(client));
    socket.on('close', () => (this.#isDropped ? host.drop(client) : host.disconnect(client)));
    // A reset is one more way to leave, and `close` follows it.
    socket.on('error', () => {});
  }

  onReply({ copy: bytes }: Output, start: number, end: number): void {
    const last = this.#parts.at(-1);
    if (last?.bytes === bytes && last.end === start) return void (last.end = end);
    this.#parts.push({ bytes, start, end });
    this.needAttention.add(this);
  }

  onPush(output: Output, start: number, end: number): void {
    this.#limit = UNREAD_PUSHES;
    this.onReply(output, start, end);
  }

  onClosed(): void {
    this.write();
    this.socket.destroySoon();
  }

  /** The listening socket keeps Node alive. */
  isWaiting(): boolean {
    return true;
  }

  write(): void {
    const { socket } = this;
    const parts = this.#parts.map(({ bytes, start, end }) => bytes.subarray(start, end));
    if (parts.length > 0 && socket.writable) socket.write(Buffer.concat(parts));
    if (socket.writableLength > this.#limit && !socket.destroyed) {
      console.error(`resplay: dropped a client that left more than ${this.#limit / MEGABYTE} MB unread`);
      this.#isDropped = true;
      socket.destroy();
    }
    this.#parts = [];
    this.#limit = UNREAD_REPLIES;
  }

  /** Reads on if it may. Returns false if it has to be asked again once the engine has caught up. */
  resume(isEngineBehind: boolean): boolean {
    if (!this.socket.isPaused() || this.socket.writableLength > UNREAD_BEFORE_PAUSE) return true;
    if (!isEngineBehind) this.socket.resume();
    return !isEngineBehind;
  }
}
