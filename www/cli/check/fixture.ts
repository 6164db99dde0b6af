// One transcript's use of a real Redis: what must hold before it, and how all that it did is undone.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Guard, WrittenKey } from '../../engine/load';
import { type Connection, TIMEOUT_MILLIS } from './connection';
import { LineError } from './line-error';
import { isBusy, type Redis } from './redis';

const KEYS_AT_ONCE = 500;
const KEYS_NAMED = 10;
/** Another program's script may never end, and is not ours to kill. */
const TIMEOUT_WITH_OTHERS_MILLIS = 5000;

export class Fixture {
  /** Those that the transcript changes, as they were. */
  readonly #settings = new Map<string, string>();

  constructor(
    private readonly redis: Redis,
    private readonly guard: Guard,
  ) {}

  /** If this fails, there is nothing to undo. */
  async begin(): Promise<void> {
    if (!this.redis.mayFlush) await this.redis.monitor(this.guard);
    for (const { line, command, badSign, cause } of this.guard.probes()) {
      const texts = await this.redis.demand(...command.map((word) => Buffer.from(word)));
      if (texts.some((text) => new RegExp(badSign, 'im').test(text))) throw new LineError(cause, line);
    }
    for (const name of this.guard.settings()) {
      const value = await this.#setting(name);
      if (value !== undefined) this.#settings.set(name, value);
    }
    await this.needEmptyServer();
  }

  async needEmptyServer(): Promise<void> {
    if (this.redis.mayFlush) return this.#flush();
    const hasKeys = /keys=[1-9]/.test((await this.redis.demand('INFO', 'keyspace')).join());
    if (hasKeys || (await this.redis.libraries()).length > 0) {
      throw this.redis.refusal('the server holds data. Use an empty one, or add --flush to erase all that it holds');
    }
  }

  /** Throws if another program has come to use what the step at `line` needs. */
  admit(line: number): void {
    const cause = this.guard.clash(line);
    if (cause) throw new LineError(`${cause}, so this step and the rest were not sent`, line);
  }

  /** Of the script that has made the server BUSY. */
  get ownsScript(): boolean {
    return this.redis.mayFlush || this.guard.ownsScript();
  }

  /** The transcript's clients must be gone. */
  async undo(): Promise<void> {
    await this.#endScript();
    if (this.redis.mayFlush) await this.redis.ask('CLIENT', 'UNPAUSE');
    for (const [name, value] of this.#settings) {
      if ((await this.#setting(name)) !== value) await this.redis.demand('CONFIG', 'SET', name, value);
    }
    await (this.redis.mayFlush ? this.#flush() : this.#deleteOwn());
  }

  async #endScript(): Promise<void> {
    const start = Date.now();
    for (let reply; isBusy((reply = await this.redis.ask('PING'))); await sleep(10)) {
      if (Date.now() - start > (this.ownsScript ? TIMEOUT_MILLIS : TIMEOUT_WITH_OTHERS_MILLIS)) {
        const script = this.ownsScript ? 'a script that cannot be killed' : "another program's script";
        const settings = [...this.#settings].map(([name, value]) => `CONFIG SET ${name} "${value}"`);
        const keys = this.guard.writtenKeys();
        const left = [...settings, ...(keys.length > 0 ? [`delete ${named(keys)}`] : [])];
        throw this.redis.refusal([`${script} keeps the server BUSY`, ...left].join('\n  Still to do: '));
      }
      if (this.ownsScript) await this.redis.ask(reply.error?.includes('FUNCTION KILL') ? 'FUNCTION' : 'SCRIPT', 'KILL');
    }
  }

  async #flush(): Promise<void> {
    await this.redis.demand('FLUSHALL');
    // Redis 6 has no functions.
    for (const kind of ['SCRIPT', 'FUNCTION']) await this.redis.ask(kind, 'FLUSH');
  }

  async #deleteOwn(): Promise<void> {
    const keys = this.guard.writtenKeys();
    // A connection that monitors may not write.
    const { connection } = await this.redis.connect();
    try {
      for (const db of new Set(keys.map((key) => key.db))) {
        // MOVE and COPY may name a database that the server lacks.
        if ((await connection.call('SELECT', String(db))).error) continue;
        const names = keys.filter((key) => key.db === db).map(({ name }) => Buffer.from(name));
        while (names.length > 0) await this.#deleteKeys(connection, db, names.splice(-KEYS_AT_ONCE));
      }
      for (const name of await this.redis.libraries()) {
        if (this.guard.ownsLibrary(name)) await connection.call('FUNCTION', 'DELETE', name);
      }
    } finally {
      connection.close();
    }
    const left = keys.filter(({ db, name }) => !this.guard.ownsKey(db, Buffer.from(name)));
    if (left.length > 0)
      console.error(`resplay: not deleted, as another program may have written there: ${named(left)}`);
  }

  /** Another program's write either comes before the PING, so that the guard has seen it, or breaks the WATCH. */
  async #deleteKeys(connection: Connection, db: number, names: Buffer[]): Promise<void> {
    for (let own = names; ;) {
      await connection.call('WATCH', ...own);
      await this.redis.ask('PING');
      own = own.filter((name) => this.guard.ownsKey(db, name));
      if (own.length === 0) return void (await connection.call('UNWATCH'));
      await connection.call('MULTI');
      await connection.call('DEL', ...own);
      const { error, texts } = await connection.call('EXEC');
      if (error) throw this.redis.refusal(`deleting its own keys gave ${error}`);
      if (texts.length > 0) return;
    }
  }

  async #setting(name: string): Promise<string | undefined> {
    return (await this.redis.demand('CONFIG', 'GET', name))[1];
  }
}

function named(keys: WrittenKey[]): string {
  const names = keys.slice(0, KEYS_NAMED).map(({ db, shown }) => `\`${shown}\` in database ${db}`);
  return names.join(', ') + (keys.length > KEYS_NAMED ? ` and ${keys.length - KEYS_NAMED} more` : '');
}
