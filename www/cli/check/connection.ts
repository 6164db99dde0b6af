// A connection to a real Redis.

import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { decodeReply, type Reply } from '../../api/reply';

export interface Address {
  host: string;
  port: number;
}

/** The length of the whole frames that some bytes start with. */
export type WholeFrames = (bytes: Uint8Array) => number;

/** Long enough for a machine under heavy load. Nothing waits for it when all is well. */
export const PATIENCE_MILLIS = 60_000;
const MOST_UNREAD = 64 * 2 ** 20;
/** MONITOR spells a byte in up to four. */
const MOST_UNREAD_IN_MONITOR = 5 * MOST_UNREAD;
const MONITOR_LINE = /^\d+\.\d+ \[\d+ /;
const TWO_FRAMES = Buffer.from('+\r\n+\r\n');

/** The server cannot be reached, has gone or says nothing. */
export class Silence extends Error {}

export class Connection {
  bytesSent = 0;
  bytesReceived = 0;
  #unread: Buffer[] = [];
  #unreadBytes = 0;
  /** Until then no frame has ended, and a long one is not copied anew for each of its packets. */
  #hasNewLineEnd = false;
  #replies: Reply[] = [];
  #onChange = (): void => {};
  /** Gets MONITOR's lines, as they come. So each reply comes after the lines of all the commands that ran before it. */
  onMonitorLine: ((line: string) => void) | undefined;
  /** As CLIENT LIST shows it, unless something on the way translates it. */
  readonly address: string;

  static async open(address: Address, wholeFrames: WholeFrames): Promise<Connection> {
    const socket = connect({ ...address, noDelay: true });
    try {
      await once(socket, 'connect', { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
    } catch (error) {
      socket.destroy();
      const { code } = error as NodeJS.ErrnoException;
      throw new Silence(`there is no connection to the server (${code === 'ABORT_ERR' ? 'timed out' : code})`);
    }
    return new Connection(socket, wholeFrames);
  }

  private constructor(
    private readonly socket: Socket,
    private readonly wholeFrames: WholeFrames,
  ) {
    const host = socket.localFamily === 'IPv6' ? `[${socket.localAddress}]` : socket.localAddress;
    this.address = `${host}:${socket.localPort}`;
    socket.on('data', (bytes: Buffer) => {
      this.#unread.push(bytes);
      this.bytesReceived += bytes.length;
      this.#unreadBytes += bytes.length;
      this.#hasNewLineEnd ||= bytes.includes('\n');
      if (this.#unreadBytes > this.#mostUnread) socket.destroy();
      else if (this.onMonitorLine) this.#readReplies();
      this.#onChange();
    });
    socket.on('close', () => this.#onChange());
    // A reset is one more way to hang up, and `close` follows it.
    socket.on('error', () => {});
  }

  get #mostUnread(): number {
    return this.onMonitorLine ? MOST_UNREAD_IN_MONITOR : MOST_UNREAD;
  }

  get isOpen(): boolean {
    return !this.socket.destroyed;
  }

  send(request: Uint8Array): void {
    this.bytesSent += request.length;
    this.socket.write(request);
  }

  /** Sends a command and gives its reply, in which an error is a value. */
  async call(...words: (string | Uint8Array)[]): Promise<Reply> {
    const bulks = words.flatMap((word) => [`$${Buffer.byteLength(word)}\r\n`, word, '\r\n']);
    this.send(Buffer.concat([`*${words.length}\r\n`, ...bulks].map((part) => Buffer.from(part))));
    let isLate = false;
    const timer = setTimeout(() => ((isLate = true), this.close()), PATIENCE_MILLIS);
    try {
      for (;;) {
        this.#readReplies();
        const reply = this.#replies.shift();
        if (reply !== undefined) return reply;
        if (isLate) throw new Silence(`the server has not answered for ${PATIENCE_MILLIS / 1000} seconds`);
        if (!this.isOpen) throw new Silence('the server closed the connection');
        await new Promise<void>((resolve) => (this.#onChange = resolve));
      }
    } finally {
      clearTimeout(timer);
    }
  }

  #readReplies(): void {
    // Only several frames are decoded as a list of them.
    const frames = Buffer.concat([TWO_FRAMES, this.takeFrames()]);
    const text = (start: number, end: number) => frames.toString('utf8', start, end);
    for (const frame of (decodeReply({ bytes: frames, text }, 0, frames.length, false) as Reply[]).slice(2)) {
      if (typeof frame === 'string' && MONITOR_LINE.test(frame)) this.onMonitorLine?.(frame);
      else this.#replies.push(frame);
    }
  }

  /** The whole frames that have come and were not taken yet. */
  takeFrames(): Buffer {
    const most = this.#mostUnread;
    if (this.#unreadBytes > most) throw new Silence(`the server sent over ${most / 2 ** 20} MB at once`);
    if (!this.#hasNewLineEnd) return Buffer.alloc(0);
    this.#hasNewLineEnd = false;
    const bytes = Buffer.concat(this.#unread);
    const length = this.wholeFrames(bytes);
    this.#unread = [bytes.subarray(length)];
    this.#unreadBytes = bytes.length - length;
    return bytes.subarray(0, length);
  }

  close(): void {
    this.socket.destroy();
  }
}
