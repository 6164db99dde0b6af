// A race's clients, in the order in which a schedule numbers them.

import type { Race } from '../../engine/load';
import type { ClientLabel } from '../../session/client-labels';

const NAMES = ['ann', 'bob', 'cy', 'dee', 'eve', 'fay', 'gus', 'hal'];

const namesIn = (race: Race): string[] => race.programs.flatMap(({ clients }) => clients);

export const labelsOf = (race: Race): ClientLabel[] => namesIn(race).map((name, colour) => ({ name, colour }));

/** There is none once the race is full. */
export function freeName(race: Race): string | undefined {
  const taken = namesIn(race);
  return taken.length < NAMES.length ? NAMES.find((name) => !taken.includes(name)) : undefined;
}
