// A connection to a real Redis.

import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { FlatReply } from '../../engine/load';

export interface Address {
  host: string;
  port: number;
}

/** Gives the whole replies that some bytes start with. */
export type ReadReplies = (bytes: Uint8Array) => FlatReply[];

/** Long enough for a machine under heavy load. Nothing waits for it when all is well. */
export const TIMEOUT_MILLIS = 60_000;
const MOST_UNREAD = 64 * 2 ** 20;
/** MONITOR spells a byte in up to four. */
const MOST_UNREAD_IN_MONITOR = 5 * MOST_UNREAD;
const MONITOR_LINE = /^\d+\.\d+ \[\d+ /;

/** The server cannot be reached, has gone or says nothing. */
export class ConnectionError extends Error {}

export class Connection {
  #unread: Buffer[] = [];
  #unreadBytes = 0;
  #replies: FlatReply[] = [];
  /** Is there while a `call` waits. */
  #onChange: (() => void) | undefined;
  /** Gets MONITOR's lines, as they come. So each reply comes after the lines of all the commands that ran before it. */
  onMonitorLine: ((line: string) => void) | undefined;
  /** As CLIENT LIST shows it, unless something on the way translates it. */
  readonly address: string;

  static async open(address: Address, readReplies: ReadReplies): Promise<Connection> {
    const socket = connect({ ...address, noDelay: true });
    try {
      await once(socket, 'connect', { signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
    } catch (error) {
      socket.destroy();
      const { code } = error as NodeJS.ErrnoException;
      throw new ConnectionError(`there is no connection to the server (${code === 'ABORT_ERR' ? 'timed out' : code})`);
    }
    return new Connection(socket, readReplies);
  }

  private constructor(
    readonly socket: Socket,
    private readonly readReplies: ReadReplies,
  ) {
    const host = socket.localFamily === 'IPv6' ? `[${socket.localAddress}]` : socket.localAddress;
    this.address = `${host}:${socket.localPort}`;
    socket.on('data', (bytes: Buffer) => {
      this.#unread.push(bytes);
      this.#unreadBytes += bytes.length;
      if (this.#unreadBytes > this.#mostUnread) socket.destroy();
      // No reply ends without a line break, so a long one is not copied anew for each of its packets.
      else if ((this.onMonitorLine || this.#onChange) && bytes.includes('\n')) this.#readReplies();
      this.#onChange?.();
    });
    socket.on('close', () => this.#onChange?.());
    // A reset is one more way to hang up, and `close` follows it.
    socket.on('error', () => {});
  }

  get #mostUnread(): number {
    return this.onMonitorLine ? MOST_UNREAD_IN_MONITOR : MOST_UNREAD;
  }

  get isOpen(): boolean {
    return !this.socket.destroyed;
  }

  /** Sends a command and gives its reply, in which an error is a value. */
  async call(...words: (string | Uint8Array)[]): Promise<FlatReply> {
    const bulks = words.flatMap((word) => [`$${Buffer.byteLength(word)}\r\n`, word, '\r\n']);
    this.socket.write(Buffer.concat([`*${words.length}\r\n`, ...bulks].map((part) => Buffer.from(part))));
    let isLate = false;
    const timer = setTimeout(() => ((isLate = true), this.close()), TIMEOUT_MILLIS);
    try {
      for (;;) {
        const reply = this.#replies.shift();
        if (reply !== undefined) return reply;
        if (isLate) throw new ConnectionError(`the server has not answered for ${TIMEOUT_MILLIS / 1000} seconds`);
        if (!this.isOpen) throw this.#whyClosed();
        await new Promise<void>((resolve) => (this.#onChange = resolve));
      }
    } finally {
      clearTimeout(timer);
      this.#onChange = undefined;
    }
  }

  #readReplies(): void {
    let rest = this.takeUnread();
    for (const reply of this.readReplies(rest)) {
      const [line = ''] = reply.texts;
      if (this.onMonitorLine && MONITOR_LINE.test(line)) this.onMonitorLine(line);
      else this.#replies.push(reply);
      rest = rest.subarray(reply.bytes);
    }
    [this.#unread, this.#unreadBytes] = [[rest], rest.length];
  }

  takeUnread(): Buffer {
    if (this.#unreadBytes > this.#mostUnread) throw this.#whyClosed();
    this.#unreadBytes = 0;
    return Buffer.concat(this.#unread.splice(0));
  }

  #whyClosed(): ConnectionError {
    const excess = `the server sent over ${this.#mostUnread / 2 ** 20} MB at once`;
    return new ConnectionError(this.#unreadBytes > this.#mostUnread ? excess : 'the server closed the connection');
  }

  close(): void {
    this.socket.destroy();
  }
}
