// Who is who. The engine speaks of connections, and a terminal has a new one after each Ctrl-C or restart.

import type { ClientId, TerminalId } from '../engine/load';

/** How many `.colour-N` classes the theme has. Further clients reuse them; their names still tell them apart. */
export const COLOURS = 8;

export interface Actor {
  name: string;
  /** The server, which acts when a key expires, has none. */
  colour?: number;
}

const SERVER: Actor = { name: 'Redis' };

export class Cast {
  private readonly byTerminal = new Map<TerminalId, Actor>();
  private readonly byClient = new Map<ClientId, Actor>();
  private readonly present = new Set<Actor>();

  /** Renames a terminal, or gives a newcomer the first of the least used colours. */
  name(terminal: TerminalId, name: string): void {
    const actor = this.byTerminal.get(terminal) ?? { name, colour: this.freestColour() };
    actor.name = name;
    this.byTerminal.set(terminal, actor);
    this.present.add(actor);
  }

  /** It keeps its name, since its steps stay on the timeline and its script can outlive it. */
  leave(terminal: TerminalId): void {
    this.present.delete(this.at(terminal));
  }

  connect(terminal: TerminalId, client: ClientId): void {
    this.byClient.set(client, this.at(terminal));
  }

  at(terminal: TerminalId): Actor {
    return this.byTerminal.get(terminal) ?? SERVER;
  }

  of(client: ClientId | null | undefined): Actor {
    return (client != null && this.byClient.get(client)) || SERVER;
  }

  private freestColour(): number {
    const actors = [...this.present];
    const uses = Array.from({ length: COLOURS }, (_, colour) => actors.filter((it) => it.colour === colour).length);
    return uses.indexOf(Math.min(...uses));
  }
}
