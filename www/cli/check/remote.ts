// Plays a transcript on a real Redis. The engine's `RemotePlayback` decides what to do, and this does it.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Check, Operation, RemotePlayback, Verdict } from '../../engine/load';
import { type Connection, ConnectionError } from './connection';
import { Fixture } from './fixture';
import { LineError } from './line-error';
import type { Redis } from './redis';
import { delayingSignals } from './signals';

export async function playOnRedis(check: Check, redis: Redis): Promise<Verdict> {
  // Each of these two can refuse the transcript, before anything is sent.
  const playback = check.forRedis();
  const guard = check.guard(redis.mayFlush);
  const fixture = new Fixture(redis, guard);
  try {
    await fixture.begin();
    await delayingSignals((stop) => new Host(playback, redis, fixture).play(stop));
  } catch (error) {
    throw error instanceof ConnectionError ? new LineError(error.message, playback.line()) : error;
  } finally {
    redis.release();
    guard.free();
  }
  return check.verdict(playback);
}

class Host {
  readonly #clients = new Map<string, Connection>();

  constructor(
    private readonly playback: RemotePlayback,
    private readonly redis: Redis,
    private readonly fixture: Fixture,
  ) {}

  async play(stop: AbortSignal): Promise<void> {
    try {
      await this.#run(stop);
    } finally {
      this.playback.stop();
      await this.#run().finally(() => this.fixture.undo());
    }
  }

  /** With no `stop` it is tidying up, which neither a signal nor another program's script cuts short. */
  async #run(stop?: AbortSignal): Promise<void> {
    for (let operation; (operation = this.playback.nextOperation()); stop?.throwIfAborted()) {
      await this.#carryOut(operation, stop);
    }
  }

  async #carryOut(operation: Operation, stop?: AbortSignal): Promise<void> {
    switch (operation.type) {
      case 'open': {
        const { connection, identity } = await this.redis.connect();
        this.#clients.set(operation.client, connection);
        const { bytesWritten, bytesRead } = connection.socket;
        return this.playback.opened(operation.client, identity, bytesWritten, bytesRead);
      }
      case 'write':
        this.fixture.admit(this.playback.line());
        return void this.#clients.get(operation.client)?.socket.write(Buffer.from(operation.bytes));
      case 'close':
        for (const client of operation.clients) {
          this.#clients.get(client)?.close();
          this.#clients.delete(client);
        }
        return;
      case 'listClients': {
        const list = await this.redis.clients();
        if (stop && !list && !this.fixture.ownsScript) {
          throw new ConnectionError("another program's script has made the server BUSY");
        }
        for (const [client, connection] of this.#clients) {
          this.playback.received(client, connection.takeUnread(), connection.isOpen);
        }
        return this.playback.listed(list);
      }
      case 'sleep':
        return sleep(operation.millis, undefined, { signal: stop });
      case 'fresh':
        await this.fixture.undo();
        return this.fixture.needEmptyServer();
    }
  }
}
