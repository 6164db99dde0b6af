// The page's clients, by their places from the left.

import type { Lab, LabSnapshot, TerminalId } from '../engine/load';
import type { Step } from './examples';
import type { Seat } from './frame';
import type { Story } from './story';

const NAMES = ['ann', 'bob', 'cy', 'dee', 'eve', 'fay', 'gus', 'hal', 'ivy', 'jo', 'kim', 'lee'];
const FIRST_CLIENTS = 3;
export const FIRST_NAMES = NAMES.slice(0, FIRST_CLIENTS);
export const MOST_CLIENTS = NAMES.length;

export const seatsOf = ({ terminals, server }: LabSnapshot, { cast, scrollbacks }: Story): Seat[] =>
  terminals.map(({ id, client, pendingLines, repeat, reader }) => ({
    terminal: id,
    actor: cast.at(id),
    client: server.clients.find((snapshot) => snapshot.id === client),
    pendingLines,
    repeat,
    reader,
    entries: scrollbacks.get(id)?.entries ?? [],
  }));

export function seatFirstClients(lab: Lab): void {
  seat(lab, FIRST_CLIENTS - 1);
}

export function playStep(lab: Lab, [index, line, perSecond]: Step): void {
  const terminal = seat(lab, index);
  if (!perSecond) lab.submit(terminal, line);
  else if (line) lab.repeat(terminal, line, perSecond);
  else lab.readSlowly(terminal, perSecond);
}

/** The terminal at that place from the left, which is added if need be. */
function seat(lab: Lab, index: number): TerminalId {
  for (let count = lab.snapshot().terminals.length; count <= index; count++) addClient(lab);
  return lab.snapshot().terminals[index]?.id as TerminalId;
}

export function addClient(lab: Lab): void {
  const taken = lab.snapshot().terminals.map(({ name }) => name.toLowerCase());
  const name = NAMES.find((candidate) => !taken.includes(candidate));
  if (name) lab.addTerminal(name);
}
