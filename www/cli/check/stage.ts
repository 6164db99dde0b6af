// Runs a transcript's errands on a real Redis.
//
// The hard part is to know that a reply is not coming. CLIENT LIST says how many bytes the server has read from
// and written to each client, so nothing need be guessed from a pause.

import { setTimeout as sleep } from 'node:timers/promises';
import { decodeReply, textOf } from '../../api/reply';
import type { Check, Errand, Verdict } from '../../engine/load';
import { type Connection, PATIENCE_MILLIS, Silence } from './connection';
import { Fault } from './fault';
import type { Redis, Row } from './redis';

/** Where the server gives no counts of bytes (it is BUSY, or older than Redis 8), this much quiet must do. */
const QUIET_MILLIS = 20;

export async function playOnRedis(check: Check, redis: Redis): Promise<Verdict> {
  let errand = check.errand(false);
  const stage = new Stage(redis);
  try {
    await redis.makeReady();
    try {
      while (errand) {
        await stage.carryOut(errand);
        const isBusy = await stage.settle(errand.leavesBusy);
        stage.handOver(check);
        errand = check.errand(isBusy);
      }
    } finally {
      await stage.clear();
    }
  } catch (error) {
    throw error instanceof Silence ? new Fault(error.message, check.line()) : error;
  }
  return check.onRedis();
}

interface Client {
  connection: Connection;
  isIn: (row: Row) => boolean;
}

class Stage {
  readonly #clients = new Map<string, Client>();
  /** Every word that was sent, once. */
  readonly #words = new Set<string>();

  constructor(private readonly redis: Redis) {}

  async carryOut({ kind, client, request, millis }: Errand): Promise<void> {
    switch (kind) {
      case 'send':
        return this.#send(client, Buffer.from(request));
      case 'disconnect':
        return this.#disconnect([client]);
      case 'wait':
        return sleep(millis);
      case 'fresh':
        await this.clear();
        return this.redis.makeReady();
    }
  }

  async clear(): Promise<void> {
    await this.#disconnect([...this.#clients.keys()]);
    await this.redis.tidy([...this.#words].map((word) => Buffer.from(word, 'latin1')));
    this.#words.clear();
  }

  /** Lets the server work until nothing more would reach any client. Returns whether it is left BUSY. */
  async settle(leavesBusy: boolean): Promise<boolean> {
    const deadline = Date.now() + PATIENCE_MILLIS;
    // Timeouts, and the commands that a woken client had pipelined, run at the end of a turn of the server's loop.
    for (let calmRounds = 0; Date.now() < deadline;) {
      const received = this.#bytesReceived();
      const rows = await this.redis.clients();
      if (!rows?.[0]?.['tot-net-out']) await sleep(QUIET_MILLIS);
      const isCalm = rows ? [...this.#clients.values()].every((client) => isServed(client, rows)) : leavesBusy;
      calmRounds = isCalm && received === this.#bytesReceived() ? calmRounds + 1 : 0;
      if (calmRounds === 2) return !rows;
    }
    throw new Silence(`the server is still at work after ${PATIENCE_MILLIS / 1000} seconds`);
  }

  handOver(check: Check): void {
    for (const [name, { connection }] of this.#clients) {
      const frames = connection.takeFrames();
      if (frames.length > 0) check.receive(name, frames);
      if (connection.isOpen) continue;
      check.receive(name);
      this.#clients.delete(name);
    }
  }

  async #send(name: string, request: Buffer): Promise<void> {
    for (const word of decodeReply(request, 0, request.length, true) as Uint8Array[]) {
      this.#words.add(Buffer.from(word).toString('latin1'));
    }
    (this.#clients.get(name) ?? (await this.#connect(name))).connection.send(request);
  }

  async #connect(name: string): Promise<Client> {
    const connection = await this.redis.connect();
    const client: Client = { connection, isIn: ({ addr }) => addr === connection.address };
    this.#clients.set(name, client);
    if (this.redis.isBehindProxy) {
      // CLIENT ID would be refused while the server is BUSY.
      const greeting = [await connection.call('HELLO', '2')].flat().map(textOf);
      client.isIn = ({ id }) => id === greeting[greeting.indexOf('id') + 1];
    }
    return client;
  }

  async #disconnect(names: string[]): Promise<void> {
    const leaving = names.flatMap((name) => this.#clients.get(name) ?? []);
    for (const name of names) this.#clients.delete(name);
    for (const { connection } of leaving) connection.close();
    const deadline = Date.now() + PATIENCE_MILLIS;
    while ((await this.redis.clients())?.some((row) => leaving.some(({ isIn }) => isIn(row)))) {
      if (Date.now() > deadline) throw new Silence('the server does not let go of a client');
    }
  }

  #bytesReceived(): number {
    return [...this.#clients.values()].reduce((sum, { connection }) => sum + connection.bytesReceived, 0);
  }
}

/** Whether the server has read all that the client sent, and the client all that the server has to say. */
function isServed({ connection, isIn }: Client, rows: Row[]): boolean {
  const row = rows.find(isIn);
  // Either it is gone, or the server has yet to accept it.
  if (!row) return !connection.isOpen;
  const agrees = (field: string, count: number) => row[field] === undefined || Number(row[field]) === count;
  // FLUSHDB and FLUSHALL look blocked while another thread frees the keys, but their reply is coming.
  const isFlushing = row.flags?.includes('b') && row.cmd?.startsWith('flush');
  return (
    agrees('tot-net-in', connection.bytesSent) &&
    agrees('tot-net-out', connection.bytesReceived) &&
    agrees('obl', 0) &&
    agrees('oll', 0) &&
    !isFlushing
  );
}
