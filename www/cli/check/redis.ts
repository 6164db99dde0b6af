// Someone's real Redis, and our own line to it.

import { type Reply, ReplyError, textOf } from '../../api/reply';
import type { Guard } from '../../engine/load';
import { Refusal } from '../refusal';
import { type Address, Connection, Silence, type WholeFrames } from './connection';

/** One client's line in CLIENT LIST. */
export type Row = Record<string, string | undefined>;

export interface Client {
  connection: Connection;
  isIn: (row: Row) => boolean;
}

export const isBusy = (reply: Reply): reply is ReplyError =>
  reply instanceof ReplyError && reply.message.startsWith('BUSY');
export const itemsOf = (reply: Reply | undefined): Reply[] => (Array.isArray(reply) ? reply : []);

export class Redis {
  version = '';
  /** Whether it sees our connections under other addresses, as it does through Docker's published ports. */
  #isBehindProxy = false;
  /** Our own questions go over this, and never over a connection of the transcript's. */
  #side: Connection | undefined;
  #guard: Guard | undefined;
  /** Ours, until CLIENT LIST has shown which address the server knows each by. */
  readonly #unlisted = new Set<Client>();

  static async open(address: Address, mayFlush: boolean, wholeFrames: WholeFrames): Promise<Redis> {
    const redis = new Redis(address, mayFlush, wholeFrames);
    try {
      await redis.#inspect();
    } catch (error) {
      redis.close();
      throw error instanceof Silence ? redis.refusal(error.message) : error;
    }
    return redis;
  }

  private constructor(
    private readonly address: Address,
    /** Whether the whole server is ours. */
    readonly mayFlush: boolean,
    private readonly wholeFrames: WholeFrames,
  ) {}

  async #inspect(): Promise<void> {
    this.version = /^redis_version:(\S+)/m.exec(textOf(await this.demand('INFO', 'server')))?.[1] ?? '';
    this.#isBehindProxy = !(await this.clients())?.some(({ addr }) => addr === this.#side?.address);
  }

  /** From now on, `guard` learns of every command that the server runs, and which clients are ours. */
  async monitor(guard: Guard): Promise<void> {
    // What an earlier transcript did comes before this reply.
    await this.demand('PING');
    if (this.#side && !this.#side.onMonitorLine) {
      this.#side.onMonitorLine = (line) => this.#guard?.note(line);
      await this.demand('MONITOR');
    }
    this.#guard = guard;
  }

  release(): void {
    this.#guard = undefined;
    this.#unlisted.clear();
  }

  async connect(): Promise<Client> {
    const connection = await Connection.open(this.address, this.wholeFrames);
    if (!this.#isBehindProxy) {
      this.#guard?.addOwnClient(connection.address);
      return { connection, isIn: ({ addr }) => addr === connection.address };
    }
    // CLIENT ID would be refused while the server is BUSY.
    const greeting = [await connection.call('HELLO', '2')].flat().map(textOf);
    const client: Client = { connection, isIn: ({ id }) => id === greeting[greeting.indexOf('id') + 1] };
    this.#unlisted.add(client);
    await this.clients();
    return client;
  }

  close(): void {
    this.#side?.close();
  }

  /** There is no list while the server is BUSY. */
  async clients(): Promise<Row[] | undefined> {
    const list = await this.ask('CLIENT', 'LIST');
    if (isBusy(list)) return undefined;
    if (list instanceof ReplyError) throw this.refusal(`CLIENT LIST gave ${list.message}`);
    const fields = (line: string) => line.split(' ').map((field) => field.split('=', 2) as [string, string]);
    const rows: Row[] = textOf(list)
      .trim()
      .split('\n')
      .map((line) => Object.fromEntries(fields(line)));
    for (const { isIn } of this.#unlisted) this.#guard?.addOwnClient(rows.find(isIn)?.addr ?? '');
    this.#unlisted.clear();
    return rows;
  }

  async libraries(): Promise<string[]> {
    return itemsOf(await this.ask('FUNCTION', 'LIST')).map((library) => textOf(itemsOf(library)[1]));
  }

  async demand(...words: (string | Uint8Array)[]): Promise<Reply> {
    const reply = await this.ask(...words);
    if (reply instanceof ReplyError) throw this.refusal(`${textOf(words[0])} gave ${reply.message}`);
    return reply;
  }

  /** A CLIENT KILL may close our connection too, so a question gets a second try. */
  async ask(...words: (string | Uint8Array)[]): Promise<Reply> {
    const reply = await this.#side?.call(...words).catch(() => undefined);
    if (reply !== undefined) return reply;
    this.#guard?.loseTrack();
    this.#side = await Connection.open(this.address, this.wholeFrames);
    return this.#side.call(...words);
  }

  refusal(cause: string): Refusal {
    return new Refusal(`cannot check against ${this.address.host}:${this.address.port}: ${cause}`);
  }
}
