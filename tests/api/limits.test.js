// The limits in the built wasm, where sizes have 32 bits: each edge gets its answer, and the data stays.

import { test } from 'node:test';
import { CLIENT_CASES } from './client-limit-cases.js';
import { LAB_CASES, tryLabCase } from './lab-limit-cases.js';
import { CASES, tryCase } from './limit-cases.js';
import { MEMORY_CASES } from './memory-limit-cases.js';

for (const [name, edge] of Object.entries({ ...CASES, ...CLIENT_CASES, ...MEMORY_CASES }))
  test(name, () => tryCase(edge));
for (const [name, edge] of Object.entries(LAB_CASES)) test(name, () => tryLabCase(edge));
