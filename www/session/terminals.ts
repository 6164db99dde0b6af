// The page's clients, by their places from the left.

import type { ExampleStep, Lab, LabSnapshot, TerminalId } from '../engine/load';
import type { TerminalState } from './frame';
import type { ViewState } from './view-state';

const NAMES = ['ann', 'bob', 'cy', 'dee', 'eve', 'fay', 'gus', 'hal', 'ivy', 'jo', 'kim', 'lee'];
const FIRST_CLIENTS = 3;
const FIRST_NAMES = NAMES.slice(0, FIRST_CLIENTS);
export const MOST_CLIENTS = NAMES.length;

export const terminalsOf = (
  { terminals, server }: LabSnapshot,
  { clientLabels, scrollbacks }: ViewState,
): TerminalState[] =>
  terminals.map(({ id, client, pendingLines, repeat, reader }) => ({
    id,
    label: clientLabels.at(id),
    client: server.clients.find((snapshot) => snapshot.id === client),
    pendingLines,
    repeat,
    reader,
    entries: scrollbacks.get(id)?.entries ?? [],
    typed: scrollbacks.get(id)?.typed ?? [],
  }));

export function addFirstClients(lab: Lab): void {
  terminalAt(lab, FIRST_CLIENTS - 1);
}

/** An example's clients stand for the first terminals, whatever those are called by now. */
export const placeOf = ({ client }: ExampleStep): number => FIRST_NAMES.indexOf(client);

export function playStep(lab: Lab, step: ExampleStep): void {
  const [terminal, { line, perSecond }] = [terminalAt(lab, placeOf(step)), step];
  if (!perSecond) lab.apply({ type: 'submit', terminal, text: line });
  else lab.apply(line ? { type: 'repeat', terminal, line, perSecond } : { type: 'readSlowly', terminal, perSecond });
}

/** The terminal at that place from the left, which is added if need be. */
function terminalAt(lab: Lab, index: number): TerminalId {
  for (let count = lab.snapshot().terminals.length; count <= index; count++) addClient(lab);
  return lab.snapshot().terminals[index]?.id as TerminalId;
}

export function addClient(lab: Lab): void {
  const taken = lab.snapshot().terminals.map(({ name }) => name.toLowerCase());
  const name = NAMES.find((candidate) => !taken.includes(candidate));
  if (name) lab.addTerminal(name);
}
