// Each client's name and colour. The engine speaks of connections, and a terminal has a new one after each Ctrl-C or restart.

import type { ClientId, TerminalId } from '../engine/load';

/** How many `.colour-N` classes the theme has. Further clients reuse them; their names still tell them apart. */
export const COLOURS = 8;

export interface ClientLabel {
  name: string;
  /** The server, which acts when a key expires, has none. */
  colour?: number;
}

const SERVER: ClientLabel = { name: 'Redis' };

export class ClientLabels {
  private readonly byTerminal = new Map<TerminalId, ClientLabel>();
  private readonly byClient = new Map<ClientId, TerminalId>();
  private readonly primaries = new Map<ClientId | null | undefined, ClientLabel>();
  private readonly present = new Set<ClientLabel>();

  /** With `steadyColour`, a client's colour does not depend on who else is there. */
  constructor(private readonly steadyColour?: (terminal: TerminalId) => number) {}

  /** Renames a terminal, or gives a newcomer the first of the least used colours. */
  name(terminal: TerminalId, name: string): void {
    const label = this.byTerminal.get(terminal) ?? {
      name,
      colour: this.steadyColour?.(terminal) ?? this.freestColour(),
    };
    label.name = name;
    this.byTerminal.set(terminal, label);
    this.present.add(label);
  }

  /** It keeps its name, since its steps stay on the timeline and its script can outlive it. */
  leave(terminal: TerminalId): void {
    this.present.delete(this.at(terminal));
  }

  connect(terminal: TerminalId, client: ClientId): void {
    this.byClient.set(client, terminal);
  }

  /** On a replica, whoever writes and has no terminal is its primary. */
  meetPrimary(client: ClientId, port: number): void {
    if (!this.byClient.has(client) && !this.primaries.has(client)) this.primaries.set(client, { name: String(port) });
  }

  terminalOf(client: ClientId | null | undefined): TerminalId | undefined {
    return client == null ? undefined : this.byClient.get(client);
  }

  at(terminal: TerminalId | undefined): ClientLabel {
    return (terminal !== undefined && this.byTerminal.get(terminal)) || SERVER;
  }

  of(client: ClientId | null | undefined): ClientLabel {
    return this.primaries.get(client) ?? this.at(this.terminalOf(client));
  }

  private freestColour(): number {
    const labels = [...this.present];
    const uses = Array.from({ length: COLOURS }, (_, colour) => labels.filter((it) => it.colour === colour).length);
    return uses.indexOf(Math.min(...uses));
  }
}
