// Notices a program that asks the same again and again until another client acts.
//
// That client may never get its turn, so such a program has schedules without end, and each needs a run of its own.

import type { Instance } from '../../engine/load';
import type { Node, Program } from './program';

/** The steps in one round of a loop. */
const LONGEST_ROUND = 6;
/** A loop that goes on for longer than either of these is taken to have no end. */
const MOST_STEPS = 100;
const MOST_MILLIS = 3000;
const NOTHING = /^(\$-1|\*-1|_|:0|\*0)\r\n$/;

/** The replies of the round that the program is about to try for the third time, if the first two changed nothing. */
export function idleRound(engine: Instance, path: Node[], replies: readonly string[]): string[] | undefined {
  const isIdle = (at: number) => {
    const [name = ''] = wordsOf(path[at]);
    return NOTHING.test(replies[at]!) || /^(un)?watch$/i.test(name) || engine.ProcessRace.isReadOnly(name);
  };
  const count = replies.length;
  for (let length = 1; length <= LONGEST_ROUND && 2 * length <= count; length++) {
    const round = Array.from({ length }, (_, at) => count - length + at);
    const repeats = (at: number) => isAlike(path[at], path[at - length]) && replies[at] === replies[at - length];
    if (isAlike(path[count], path[count - length]) && round.every(repeats) && round.every(isIdle)) {
      return replies.slice(-length);
    }
  }
}

/** Gives the program the round's replies over and over, to see whether it has only so many tries. */
export async function leavesLoop(program: Program, replies: readonly string[], round: string[]): Promise<boolean> {
  const further = [...replies];
  for (let millis = 0; further.length < MOST_STEPS && millis < MOST_MILLIS;) {
    further.push(further.at(-round.length)!);
    const path = await program.pathTo(further);
    if (!isAlike(path.at(-1), path.at(-1 - round.length))) return true;
    millis += path.at(-1)!.pauseMillis;
  }
  return false;
}

const wordsOf = (node: Node | undefined) => (node?.move.type === 'command' ? node.move.words : []);

/** Only by name and key, since each try may have a token of its own. */
const isAlike = (one: Node | undefined, other: Node | undefined) =>
  wordsOf(one).slice(0, 2).join() === wordsOf(other).slice(0, 2).join();
