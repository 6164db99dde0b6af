// The port that one process takes for Redis. It answers handshakes and pings at once, and holds every other command.

import { createServer, type Socket } from 'node:net';
import { type Listening, listenOnLoopback } from '../../api/loopback';
import type { Handshakes } from '../../engine/load';
import { bytesOf, encode, readRequest, startsWith, wireOf, type Words } from './wire';

const MOST_MEGABYTES = 16;

export class Gate {
  readonly connections: Connection[] = [];
  /** Why the process cannot be served. It reads on from the client's name. */
  complaint: string | undefined;
  #listening: Listening | undefined;
  #received = 0;

  constructor(
    private readonly handshakes: Handshakes,
    private readonly onChange: () => void,
  ) {}

  /** Resolves to the port. */
  async open(): Promise<number> {
    const create = () => createServer({ noDelay: true }, (socket) => this.#accept(socket));
    this.#listening = await listenOnLoopback(0, create);
    return this.#listening.port;
  }

  /** The connections that have a command which awaits its reply. */
  get waiting(): Connection[] {
    return this.connections.filter(({ commands }) => commands.length > 0);
  }

  close(): void {
    this.#listening?.close();
    this.#listening = undefined;
    for (const { socket } of this.connections) socket.destroy();
  }

  #accept(socket: Socket): void {
    const connection = new Connection(socket, this.handshakes);
    this.connections.push(connection);
    socket.setEncoding('latin1').on('data', (wire: string) => {
      if (!socket.writable) return;
      this.#received += wire.length;
      if (this.#received > MOST_MEGABYTES * 2 ** 20) this.complaint ??= `sent more than ${MOST_MEGABYTES} MB`;
      else if (!connection.receive(wire)) this.complaint ??= 'sent something that is not RESP. Is TLS turned on?';
      if (this.complaint) socket.destroy();
      this.onChange();
    });
    // A reset is one more way to leave, and `close` follows it.
    socket.on('error', () => {}).on('close', this.onChange);
    this.onChange();
  }
}

export class Connection {
  /** Those that await a reply. The first is always a step. */
  readonly commands: Words[] = [];
  /** What its handshake has chosen. */
  readonly settings = { protocol: '2', database: '0' };
  isInMulti = false;
  readonly #id: number;
  #unread = '';
  #isFresh = true;

  constructor(
    readonly socket: Socket,
    private readonly handshakes: Handshakes,
  ) {
    this.#id = handshakes.connect();
  }

  /** Returns whether it is RESP. */
  receive(wire: string): boolean {
    this.#unread += wire;
    let request;
    while (typeof (request = readRequest(this.#unread)) === 'object') {
      this.#unread = this.#unread.slice(request.length);
      if (request.words.length > 0) this.commands.push(request.words);
    }
    this.#answerRoutine();
    return request === 'incomplete';
  }

  /** Answers the first of `commands`. */
  reply(wire: string): void {
    const words = this.commands.shift() ?? [];
    this.#isFresh = false;
    if (startsWith(words, 'MULTI')) this.isInMulti = true;
    if (['EXEC', 'DISCARD', 'RESET'].some((name) => startsWith(words, name))) this.isInMulti = false;
    this.socket.write(bytesOf(wire));
    this.#answerRoutine();
  }

  /** In a transaction even a PING is queued, and so must reach the race's server. */
  #answerRoutine(): void {
    for (let words; !this.isInMulti && (words = this.commands[0]); this.commands.shift()) {
      const reply = this.handshakes.answer(this.#id, bytesOf(encode(words)), this.#isFresh);
      if (!reply) return;
      this.socket.write(reply);
      if (wireOf(reply).startsWith('-')) continue;
      if (startsWith(words, 'HELLO')) this.settings.protocol = words[1] ?? this.settings.protocol;
      if (startsWith(words, 'SELECT')) this.settings.database = words[1] ?? this.settings.database;
      if (!startsWith(words, 'QUIT')) continue;
      this.commands.length = 0;
      this.socket.end();
    }
  }
}
