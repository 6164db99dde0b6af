// Puts an engine behind TCP ports, for any Redis client. It works in Node only.

import type { Socket } from 'node:net';
import type { AnyHost, Peer } from '../engine/host';
import type { Output } from '../engine/output';
import { type Listening, listenOnLoopback } from './loopback';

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

/** The only push that starts with `$` is the snapshot that a replica gets. */
const SNAPSHOT_MARK = 0x24;

export class Sockets {
  readonly #host: AnyHost;
  readonly #onData: (() => void) | undefined;
  readonly #needAttention = new Set<Link>();
  #isRunDue = false;

  /** `onData` is called before the engine is given what a client has sent. */
  constructor(host: AnyHost, onData?: () => void) {
    this.#host = host;
    this.#onData = onData;
    host.onFlushed(() => this.#flush());
  }

  listen(net: typeof import('node:net'), port: number): Promise<Listening> {
    return listenOnLoopback(port, () => {
      const server = net.createServer({ allowHalfOpen: true, noDelay: true }, (socket) => this.#accept(socket));
      server.maxConnections = MOST_CLIENTS;
      return server;
    });
  }

  #accept(socket: Socket): void {
    if (this.#host.isClosed) return void socket.destroy();
    // As in Redis, what all the ready sockets have sent runs together, which saves a fifth of the time.
    socket.on('data', () => {
      this.#onData?.();
      if (!this.#isRunDue) setImmediate(() => this.#run());
      this.#isRunDue = true;
    });
    new Link(this.#host, socket, this.#needAttention);
    // The server may have something to say at once, such as that it is full.
    this.#host.wake();
  }

  #run(): void {
    this.#isRunDue = false;
    this.#host.wake();
  }

  #flush(): void {
    const needAttention = this.#needAttention;
    for (const link of needAttention) link.write();
    if (needAttention.size === 0) return;
    const { isBehind } = this.#host;
    for (const link of needAttention) if (link.resume(isBehind)) needAttention.delete(link);
  }
}

/** Joins one socket to one client of the engine. */
class Link implements Peer {
  /** These go out as one write at the end of the slice. */
  #parts: { bytes: Uint8Array; start: number; end: number }[] = [];
  #limit = UNREAD_REPLIES;
  #isDropped = false;
  #isReplica = false;

  /** A link is in `needAttention` while it has output to write, or is paused until the engine catches up. */
  constructor(
    host: AnyHost,
    private readonly socket: Socket,
    private readonly needAttention: Set<Link>,
  ) {
    // A socket that was reset at once has no address any more, and Redis shows it like this.
    const { remoteAddress = '?', remotePort = 0, remoteFamily } = socket;
    const client = host.accept(this, `${remoteFamily === 'IPv6' ? `[${remoteAddress}]` : remoteAddress}:${remotePort}`);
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
    this.#isReplica ||= output.copy[start] === SNAPSHOT_MARK;
    this.#limit = this.#isReplica ? UNREAD_REPLIES : UNREAD_PUSHES;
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
