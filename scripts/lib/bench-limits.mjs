// Times the built engine's answer to each input at the edge of a limit, once, on a new server.

import { CASES, tryCase } from '../../tests/api/limit-cases.js';

const GOAL_MILLIS = 3000;

const rows = {};
for (const [name, edge] of Object.entries(CASES)) {
  const millis = await tryCase(edge);
  rows[name] = { ms: Math.round(millis), [`within ${GOAL_MILLIS} ms`]: millis <= GOAL_MILLIS };
}
console.table(rows);
