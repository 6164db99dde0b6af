// Someone's real Redis, on loan: it must be empty to begin with, and is left as it was found.

import { setTimeout as sleep } from 'node:timers/promises';
import { type Reply, ReplyError, textOf } from '../../api/reply';
import { Refusal } from '../refusal';
import { type Address, Connection, PATIENCE_MILLIS, Silence, type WholeFrames } from './connection';

const KEYS_AT_ONCE = 1000;

/** One client's line in CLIENT LIST. */
export type Row = Record<string, string | undefined>;

const isBusy = (reply: Reply): boolean => reply instanceof ReplyError && reply.message.startsWith('BUSY');
const itemsOf = (reply: Reply | undefined): Reply[] => (Array.isArray(reply) ? reply : []);

export class Redis {
  version = '';
  /** Whether it sees our connections under other addresses, as it does through Docker's published ports. */
  isBehindProxy = false;
  /** Our own questions go over this, and never over a connection of the transcript's. */
  #side: Connection | undefined;
  #settings = new Map<string, string>();

  static async borrow(address: Address, mayFlush: boolean, wholeFrames: WholeFrames): Promise<Redis> {
    const redis = new Redis(address, mayFlush, wholeFrames);
    try {
      await redis.#inspect();
    } catch (error) {
      redis.leave();
      throw error instanceof Silence ? redis.#refusal(error.message) : error;
    }
    return redis;
  }

  private constructor(
    private readonly address: Address,
    private readonly mayFlush: boolean,
    private readonly wholeFrames: WholeFrames,
  ) {}

  async #inspect(): Promise<void> {
    this.version = /^redis_version:(\S+)/m.exec(textOf(await this.#demand('INFO', 'server')))?.[1] ?? '';
    this.isBehindProxy = !(await this.clients())?.some(({ addr }) => addr === this.#side?.address);
    this.#settings = await this.#readSettings();
  }

  connect(): Promise<Connection> {
    return Connection.open(this.address, this.wholeFrames);
  }

  leave(): void {
    this.#side?.close();
  }

  /** There is no list while the server is BUSY. */
  async clients(): Promise<Row[] | undefined> {
    const list = await this.#ask('CLIENT', 'LIST');
    if (isBusy(list)) return undefined;
    if (list instanceof ReplyError) throw this.#refusal(`CLIENT LIST gave ${list.message}`);
    const fields = (line: string) => line.split(' ').map((field) => field.split('=', 2) as [string, string]);
    return textOf(list)
      .trim()
      .split('\n')
      .map((line) => Object.fromEntries(fields(line)));
  }

  /** Comes before every transcript. */
  async makeReady(): Promise<void> {
    if (this.mayFlush) return this.#flush();
    if ((await this.#usedDatabases()).length > 0 || (await this.#libraries()).length > 0) {
      throw this.#refusal('the server holds data. Use an empty one, or add --flush to erase all that it holds');
    }
  }

  /**
   * Undoes a transcript, which sent `words`. Without leave to flush, only what those name is removed: another
   * program may have written to the server in the meantime.
   */
  async tidy(words: Buffer[]): Promise<void> {
    await this.#endScript();
    const mentions = (text: string) => words.some((word) => word.includes(text));
    if (words.some((word) => word.length === 6 && /^config$/i.test(word.toString()))) await this.#restoreSettings();
    if (this.mayFlush) return this.#flush();
    for (const database of await this.#usedDatabases()) {
      await this.#ask('SELECT', database);
      for (let at = 0; at < words.length; at += KEYS_AT_ONCE)
        await this.#ask('DEL', ...words.slice(at, at + KEYS_AT_ONCE));
    }
    for (const name of await this.#libraries())
      if (mentions(`name=${name}`)) await this.#ask('FUNCTION', 'DELETE', name);
  }

  async #endScript(): Promise<void> {
    const deadline = Date.now() + PATIENCE_MILLIS;
    while (isBusy(await this.#ask('PING'))) {
      if (Date.now() > deadline) throw this.#refusal('a script keeps the server BUSY, and cannot be killed');
      for (const kind of ['SCRIPT', 'FUNCTION']) await this.#ask(kind, 'KILL');
      await sleep(10);
    }
  }

  async #flush(): Promise<void> {
    await this.#demand('FLUSHALL');
    // Redis 6 has no functions.
    for (const kind of ['SCRIPT', 'FUNCTION']) await this.#ask(kind, 'FLUSH');
  }

  async #usedDatabases(): Promise<string[]> {
    return textOf(await this.#demand('INFO', 'keyspace')).match(/(?<=^db)\d+(?=:keys=[1-9])/gm) ?? [];
  }

  async #libraries(): Promise<string[]> {
    return itemsOf(await this.#ask('FUNCTION', 'LIST')).map((library) => textOf(itemsOf(library)[1]));
  }

  async #readSettings(): Promise<Map<string, string>> {
    const words = itemsOf(await this.#ask('CONFIG', 'GET', '*')).map(textOf);
    return new Map(words.flatMap((name, at) => (at % 2 === 0 ? [[name, words[at + 1] ?? '']] : [])));
  }

  async #restoreSettings(): Promise<void> {
    const now = await this.#readSettings();
    for (const [name, value] of this.#settings)
      if (now.get(name) !== value) await this.#demand('CONFIG', 'SET', name, value);
  }

  async #demand(...words: string[]): Promise<Reply> {
    const reply = await this.#ask(...words);
    if (reply instanceof ReplyError) throw this.#refusal(`${words[0]} gave ${reply.message}`);
    return reply;
  }

  /** A transcript's CLIENT KILL may close our connection too, so a question gets a second try. */
  async #ask(...words: (string | Uint8Array)[]): Promise<Reply> {
    const reply = await this.#side?.call(...words).catch(() => undefined);
    if (reply !== undefined) return reply;
    this.#side = await this.connect();
    return this.#side.call(...words);
  }

  #refusal(cause: string): Refusal {
    return new Refusal(`cannot check against ${this.address.host}:${this.address.port}: ${cause}`);
  }
}
