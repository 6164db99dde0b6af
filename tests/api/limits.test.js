// The limits in the built wasm, where sizes have 32 bits: each edge gets its answer, and the data stays.

import { test } from 'node:test';
import { CLIENT_CASES } from './client-limit-cases.js';
import { LAB_CASES, tryLabCase } from './lab-limit-cases.js';
import { CASES, tryCase } from './limit-cases.js';
import { MEMORY_CASES } from './memory-limit-cases.js';

const quick = (cases) => Object.entries(cases).filter(([, edge]) => !edge.isSlow);

for (const [name, edge] of quick({ ...CASES, ...CLIENT_CASES, ...MEMORY_CASES })) test(name, () => tryCase(edge));
for (const [name, edge] of quick(LAB_CASES)) test(name, () => tryLabCase(edge));
