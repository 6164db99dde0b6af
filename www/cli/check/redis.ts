// Someone's real Redis, and our own connection to it.

import type { FlatReply, Guard } from '../../engine/load';
import { Refusal } from '../refusal';
import { type Address, Connection, ConnectionError, type ReadReplies } from './connection';

export const isBusy = ({ error }: FlatReply): boolean => error?.startsWith('BUSY') ?? false;

const valuesOf = (field: string, texts: string[]): string[] => texts.filter((_, at) => texts[at - 1] === field);

export class Redis {
  version = '';
  /** Whether it sees our connections under other addresses, as it does through Docker's published ports. */
  #isBehindProxy = false;
  /** Our own questions go over this, and never over a connection of the transcript's. */
  #own: Connection | undefined;
  #guard: Guard | undefined;
  /** The ids of our clients, until CLIENT LIST has shown which address the server knows each by. */
  readonly #unlisted = new Set<string>();

  static async open(address: Address, mayFlush: boolean, readReplies: ReadReplies): Promise<Redis> {
    const redis = new Redis(address, mayFlush, readReplies);
    try {
      await redis.#inspect();
    } catch (error) {
      redis.close();
      throw error instanceof ConnectionError ? redis.refusal(error.message) : error;
    }
    return redis;
  }

  private constructor(
    private readonly address: Address,
    /** Whether the whole server is ours. */
    readonly mayFlush: boolean,
    private readonly readReplies: ReadReplies,
  ) {}

  async #inspect(): Promise<void> {
    this.version = /^redis_version:(\S+)/m.exec((await this.demand('INFO', 'server')).join())?.[1] ?? '';
    this.#isBehindProxy = !(await this.clients())?.includes(` addr=${this.#own?.address} `);
  }

  /** From now on, `guard` learns of every command that the server runs, and which clients are ours. */
  async monitor(guard: Guard): Promise<void> {
    // What an earlier transcript did comes before this reply.
    await this.demand('PING');
    if (this.#own && !this.#own.onMonitorLine) {
      this.#own.onMonitorLine = (line) => this.#guard?.note(line);
      await this.demand('MONITOR');
    }
    this.#guard = guard;
  }

  release(): void {
    this.#guard = undefined;
    this.#unlisted.clear();
  }

  /** `identity` is the field that CLIENT LIST knows the new connection by. */
  async connect(): Promise<{ connection: Connection; identity: string }> {
    const connection = await Connection.open(this.address, this.readReplies);
    if (!this.#isBehindProxy) {
      this.#guard?.addOwnClient(connection.address);
      return { connection, identity: `addr=${connection.address}` };
    }
    // CLIENT ID would be refused while the server is BUSY.
    const [id = ''] = valuesOf('id', (await connection.call('HELLO', '2')).texts);
    this.#unlisted.add(id);
    await this.clients();
    return { connection, identity: `id=${id}` };
  }

  close(): void {
    this.#own?.close();
  }

  /** There is no list while the server is BUSY. */
  async clients(): Promise<string | undefined> {
    const reply = await this.ask('CLIENT', 'LIST');
    if (isBusy(reply)) return undefined;
    if (reply.error) throw this.refusal(`CLIENT LIST gave ${reply.error}`);
    const list = reply.texts.join();
    for (const [, id = '', address = ''] of list.matchAll(/^id=(\d+) addr=(\S+)/gm)) {
      if (this.#unlisted.delete(id)) this.#guard?.addOwnClient(address);
    }
    return list;
  }

  async libraries(): Promise<string[]> {
    return valuesOf('library_name', (await this.ask('FUNCTION', 'LIST')).texts);
  }

  /** Gives the strings and numbers in the reply. After an error, the server cannot be used. */
  async demand(...words: (string | Buffer)[]): Promise<string[]> {
    const { error, texts } = await this.ask(...words);
    if (error) throw this.refusal(`${String(words[0])} gave ${error}`);
    return texts;
  }

  /** A CLIENT KILL may close our connection too, so a question gets a second try. */
  async ask(...words: (string | Uint8Array)[]): Promise<FlatReply> {
    const reply = await this.#own?.call(...words).catch(() => undefined);
    if (reply !== undefined) return reply;
    this.#guard?.loseTrack();
    this.#own = await Connection.open(this.address, this.readReplies);
    return this.#own.call(...words);
  }

  refusal(cause: string): Refusal {
    return new Refusal(`cannot check against ${this.address.host}:${this.address.port}: ${cause}`);
  }
}
