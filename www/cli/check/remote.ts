// Runs a transcript's operations on a real Redis.
//
// The hard part is to know that a reply is not coming. CLIENT LIST says how many bytes the server has read from
// and written to each client, so nothing need be guessed from a pause.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Check, EncodedOperation, Verdict } from '../../engine/load';
import { PATIENCE_MILLIS, Silence } from './connection';
import { Fault } from './fault';
import { Fixture } from './fixture';
import type { Client, Redis, Row } from './redis';
import { delayingSignals } from './signals';

/** Where the server gives no counts of bytes (it is BUSY, or older than Redis 8), this much quiet must do. */
const QUIET_MILLIS = 20;

export async function playOnRedis(check: Check, redis: Redis): Promise<Verdict> {
  // Each of these two can refuse the transcript, before anything is sent.
  const first = check.nextOperation(false);
  const guard = check.guard(redis.mayFlush);
  const fixture = new Fixture(redis, guard);
  try {
    await fixture.begin();
    await delayingSignals((stop) => new RemoteRedis(check, redis, fixture, stop).play(first));
  } catch (error) {
    throw error instanceof Silence ? new Fault(error.message, check.line()) : error;
  } finally {
    redis.release();
    guard.free();
  }
  return check.onRedis();
}

class RemoteRedis {
  readonly #clients = new Map<string, Client>();

  constructor(
    private readonly check: Check,
    private readonly redis: Redis,
    private readonly fixture: Fixture,
    private readonly stop: AbortSignal,
  ) {}

  async play(first: EncodedOperation | undefined): Promise<void> {
    try {
      for (let operation = first; operation;) {
        await this.#carryOut(operation);
        const isBusy = await this.#settle(operation.leavesBusy);
        this.#handOver();
        operation = this.check.nextOperation(isBusy);
      }
    } finally {
      await this.#clear();
    }
  }

  async #carryOut({ kind, client, request, millis }: EncodedOperation): Promise<void> {
    switch (kind) {
      case 'send':
        return this.#send(client, Buffer.from(request));
      case 'disconnect':
        return this.#disconnect([client]);
      case 'wait':
        return sleep(millis, undefined, { signal: this.stop });
      case 'fresh':
        await this.#clear();
        return this.fixture.needEmptyServer();
    }
  }

  async #clear(): Promise<void> {
    await this.#disconnect([...this.#clients.keys()]).finally(() => this.fixture.undo());
  }

  /** Lets the server work until nothing more would reach any client. Returns whether it is left BUSY. */
  async #settle(leavesBusy: boolean): Promise<boolean> {
    const deadline = Date.now() + PATIENCE_MILLIS;
    // Timeouts, and the commands that a woken client had pipelined, run at the end of a turn of the server's loop.
    for (let settledRounds = 0; Date.now() < deadline;) {
      const received = this.#bytesReceived();
      const rows = await this.redis.clients();
      this.stop.throwIfAborted();
      if (!rows && !this.fixture.ownsScript) throw new Silence("another program's script has made the server BUSY");
      if (!rows?.[0]?.['tot-net-out']) await sleep(QUIET_MILLIS);
      const isSettled = rows ? [...this.#clients.values()].every((client) => isServed(client, rows)) : leavesBusy;
      settledRounds = isSettled && received === this.#bytesReceived() ? settledRounds + 1 : 0;
      if (settledRounds === 2) return !rows;
    }
    throw new Silence(`the server is still at work after ${PATIENCE_MILLIS / 1000} seconds`);
  }

  #handOver(): void {
    for (const [name, { connection }] of this.#clients) {
      const frames = connection.takeFrames();
      if (frames.length > 0) this.check.receive(name, frames);
      if (connection.isOpen) continue;
      this.check.receive(name);
      this.#clients.delete(name);
    }
  }

  async #send(name: string, request: Buffer): Promise<void> {
    const client = this.#clients.get(name) ?? (await this.redis.connect());
    this.#clients.set(name, client);
    this.fixture.admit(this.check.line());
    client.connection.send(request);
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
