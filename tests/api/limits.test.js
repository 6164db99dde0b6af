// The limits in the built wasm, where sizes have 32 bits: each edge gets its answer, and the data stays.

import { test } from 'node:test';
import { CASES, tryCase } from './limit-cases.js';

for (const [name, edge] of Object.entries(CASES)) test(name, () => tryCase(edge));
