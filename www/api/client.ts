// What `server.connect` returns: two views of one connection, one in text and one in bytes.

import type { Host } from '../engine/host';
import { Connection, type EventName } from './connection';
import type { Listener } from './delivery';
import type * as Public from './public';
import { describe } from './request';

const EVENTS: readonly EventName[] = ['message', 'push', 'close'];

class Commands<Text> implements Public.Commands<Text> {
  readonly #connection: Connection;
  readonly #asBytes: boolean;

  constructor(connection: Connection, asBytes: boolean) {
    this.#connection = connection;
    this.#asBytes = asBytes;
  }

  call(...command: Public.Argument[]): Promise<Public.Reply<Text>> {
    if (command.length === 0 || Array.isArray(command[0])) {
      return Promise.reject(new TypeError("call takes a command word by word, as in call('GET', 'key')"));
    }
    return this.#connection.send([command], this.#asBytes) as Promise<Public.Reply<Text>>;
  }

  batch(commands: readonly (readonly Public.Argument[])[]): Promise<Public.Reply<Text>[]> {
    if (!Array.isArray(commands)) {
      return Promise.reject(new TypeError(`batch takes an array of commands, not ${describe(commands)}`));
    }
    return this.#connection.send(commands, this.#asBytes, []) as Promise<Public.Reply<Text>[]>;
  }

  on<Name extends EventName>(event: Name, listener: Public.Listeners<Text>[Name]): this {
    this.#connection.listen(event, this.#asBytes, checkListener(event, listener));
    return this;
  }

  off<Name extends EventName>(event: Name, listener: Public.Listeners<Text>[Name]): this {
    this.#connection.stopListening(event, this.#asBytes, checkListener(event, listener));
    return this;
  }
}

export class Client extends Commands<string> implements Public.Client {
  readonly bytes: Commands<Uint8Array>;
  readonly #connection: Connection;

  constructor(host: Host, name: string | undefined) {
    const connection = new Connection(host, name);
    super(connection, false);
    this.#connection = connection;
    this.bytes = new Commands(connection, true);
    // Redis refuses a name with spaces or outside ASCII. Such a name still labels our own errors.
    if (name) this.call('CLIENT', 'SETNAME', name).catch(() => {});
  }

  close(): void {
    this.#connection.close();
  }
}

function checkListener(event: EventName, listener: unknown): Listener {
  if (!EVENTS.includes(event)) throw new TypeError(`Unknown event "${event}": a client has ${EVENTS.join(', ')}`);
  if (typeof listener !== 'function') throw new TypeError(`A listener must be a function, not ${describe(listener)}`);
  return listener as Listener;
}
