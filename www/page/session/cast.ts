// Who is who. The engine speaks of connections, and a terminal has a new one after each Ctrl-C or restart.

import type { ClientId, TerminalId } from '../../engine/load';
import { COLOURS } from '../theme';

export interface Actor {
  name: string;
  /** The server, which acts when a key expires, has none. */
  colour?: number;
}

const SERVER: Actor = { name: 'Redis' };

export class Cast {
  readonly #byTerminal = new Map<TerminalId, Actor>();
  readonly #byClient = new Map<ClientId, Actor>();

  /** Gives the newcomer the first of the least used colours. */
  enter(terminal: TerminalId, name: string): void {
    const actors = [...this.#byTerminal.values()];
    const uses = Array.from({ length: COLOURS }, (_, colour) => actors.filter((it) => it.colour === colour).length);
    this.#byTerminal.set(terminal, { name, colour: uses.indexOf(Math.min(...uses)) });
  }

  rename(terminal: TerminalId, name: string): void {
    const actor = this.#byTerminal.get(terminal);
    if (actor) actor.name = name;
  }

  /** Its connections keep their name, since a script can outlive the client that sent it. */
  leave(terminal: TerminalId): void {
    this.#byTerminal.delete(terminal);
  }

  connect(terminal: TerminalId, client: ClientId): void {
    this.#byClient.set(client, this.at(terminal));
  }

  at(terminal: TerminalId): Actor {
    return this.#byTerminal.get(terminal) ?? SERVER;
  }

  of(client: ClientId | null | undefined): Actor {
    return (client != null && this.#byClient.get(client)) || SERVER;
  }
}
