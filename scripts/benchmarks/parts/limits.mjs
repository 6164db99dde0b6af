// Checks and times the built engine's answer to each input at the edge of a limit, once, on a new server or lab.
// ONLY=LCS runs the cases with that text in their names.

import { CLIENT_CASES } from '../../../tests/api/client-limit-cases.js';
import { LAB_CASES, tryLabCase } from '../../../tests/api/lab-limit-cases.js';
import { CASES, tryCase } from '../../../tests/api/limit-cases.js';
import { MEMORY_CASES } from '../../../tests/api/memory-limit-cases.js';

const GOAL_MILLIS = 3000;

const rows = {};
for (const [cases, attempt] of [
  [{ ...CASES, ...CLIENT_CASES, ...MEMORY_CASES }, tryCase],
  [LAB_CASES, tryLabCase],
]) {
  for (const [name, edge] of Object.entries(cases).filter(([name]) => name.includes(process.env.ONLY ?? ''))) {
    try {
      const { clock, cpu } = await attempt(edge);
      const outcome = edge.error ? 'refused' : 'works';
      rows[name] = {
        outcome,
        ms: Math.round(clock),
        'CPU ms': Math.round(cpu),
        [`within ${GOAL_MILLIS} ms`]: clock <= GOAL_MILLIS,
      };
    } catch (error) {
      rows[name] = { outcome: 'WRONG' };
      console.error(`${name}: ${error.message.slice(0, 500)}`);
      process.exitCode = 1;
    }
  }
}
console.table(rows);
