// The page's clients.

import type { ClientSnapshot, Lab, LabSnapshot } from '../engine/load';
import type { TerminalState } from './frame';
import type { ViewState } from './view-state';

const NAMES = ['ann', 'bob', 'cy', 'dee', 'eve', 'fay', 'gus', 'hal', 'ivy', 'jo', 'kim', 'lee'];
export const FIRST_NAMES = NAMES.slice(0, 3);
export const MOST_CLIENTS = NAMES.length;

export const clientsOf = ({ server, network }: LabSnapshot): ClientSnapshot[] =>
  network?.servers.flatMap(({ clients }) => clients) ?? server.clients;

export const terminalsOf = (snapshot: LabSnapshot, { clientLabels, scrollbacks }: ViewState): TerminalState[] =>
  snapshot.terminals.map(({ id, client, server, pendingLines, repeat, reader }) => ({
    id,
    label: clientLabels.at(id),
    client: clientsOf(snapshot).find((it) => it.id === client),
    port: snapshot.network ? server : undefined,
    pendingLines,
    repeat,
    reader,
    entries: scrollbacks.get(id)?.entries ?? [],
    typed: scrollbacks.get(id)?.typed ?? [],
  }));

export function addFirstClients(lab: Lab): void {
  for (const name of FIRST_NAMES) lab.addTerminal(name);
}

export const freeName = ({ terminals }: LabSnapshot): string | undefined =>
  NAMES.find((candidate) => terminals.every(({ name }) => name.toLowerCase() !== candidate));

export function addClient(lab: Lab): void {
  const name = freeName(lab.snapshot());
  if (name) lab.addTerminal(name);
}
