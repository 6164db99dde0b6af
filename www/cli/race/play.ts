// Plays one schedule, and keeps what happened at each step.

import type { ProcessRace, RaceEnding } from '../../engine/load';
import type { Action, Answer, Clients } from './clients';
import type { Node } from './program';

/** As in the search. */
export const MOST_STEPS = 100;

export interface Turn {
  client: number;
  /** A blocked client's turn is to wait out its timeout. */
  action: Action | { type: 'timeout' };
  /** Of the client that moved unless it is blocked, and of those that it woke. */
  answers: Answer[];
  /** How far the clock moved. */
  millis: number;
}

export interface Played {
  turns: Turn[];
  ending: RaceEnding;
  /** Of each client: where it had got to at the end. */
  last: Answer[];
  /** The clients that wait for a reply at the end. */
  blocked: number[];
  paths: Node[][];
}

export interface Order {
  /** The client of each step, as far as it is given. */
  steps?: Iterable<number>;
  /** After those, the first of these that can move does. */
  favourites?: number[];
  /** The client of a race that has just one. */
  only?: number;
}

export async function play(race: ProcessRace, clients: Clients, order: Order): Promise<Played> {
  const { steps = [], favourites = [...clients.names.keys()], only } = order;
  const schedule = new clients.launch.engine.ProcessSchedule(race);
  const placeOf = (client: number) => (only === undefined ? client : 0);
  const [turns, last, blocked]: [Turn[], Answer[], Set<number>] = [[], [], new Set()];
  const listen = async () => {
    const answers = await clients.answer(schedule, only);
    for (const answer of answers) {
      last[answer.client] = answer;
      blocked.delete(answer.client);
    }
    return answers;
  };

  await listen();
  const planned = [...steps];
  while (turns.length < MOST_STEPS) {
    const candidates = only === undefined ? [...planned.splice(0, 1), ...favourites] : [only];
    const client = candidates.find((client) => schedule.canMove(placeOf(client)));
    if (client === undefined) break;
    const [action, before] = [
      blocked.has(client) ? { type: 'timeout' as const } : last[client]!.action,
      schedule.now(),
    ];
    blocked.add(client);
    schedule.step(placeOf(client));
    turns.push({ client, action, answers: await listen(), millis: schedule.now() - before });
  }
  const ending = schedule.ending() ?? 'unfinished';
  schedule.free();
  return { turns, ending, last, blocked: [...blocked], paths: last.map(({ path }) => path) };
}
