// What parts/growth.mjs does to a lab's journal. The page has no part in it. Jobs are as in growth-server.mjs.

import { openLab } from '../../tests/api/lab-limit-cases.js';

const FUEL = 1_000_000;
const SEEKS = 20;

export async function open() {
  const subject = await openLab();
  return { subject, memory: subject.memory, close() {} };
}

const line = (n) => [`SET key:${n} ${n}`, `RPUSH list ${n}`, `HSET hash f${n} ${n}`, 'INCR n'][n % 4];

/** Types as many lines as the size, or else `count`. */
const typing = (needs, lineAt, count) => [
  'typing',
  needs,
  (size, { type }) =>
    () => {
      for (let n = 0; n < (count ?? size); n++) type(lineAt(n, size));
    },
];

const seeking = [
  'seeking',
  1,
  (_, { lab }) =>
    () => {
      for (let n = 0; n < SEEKS; n++) {
        const seek = lab.lookBack((n * 6181 + 97) % lab.stepCount());
        const past = seek.takeLab();
        while (seek.run(past, FUEL));
        past.free();
        seek.free();
      }
    },
];

const exporting = [
  'exporting',
  10,
  (_, { glue, lab }) =>
    () => {
      const job = new glue.Export(lab.transcript(false), 'replies');
      while (job.run(FUEL));
      if (!job.takeText()) throw new Error('Nothing was exported');
    },
];

/** A journal of 3,000 steps, each of which changes a little of much data. */
const over = (fill, lineAt) => ({
  open,
  size: 10_000,
  jobs: [
    [
      'filling',
      10,
      (size, { type }) =>
        () =>
          type(`EVAL "for n = 1, ${size} do redis.call(${fill}) end" 0`),
    ],
    typing(1, (n, size) => lineAt(1 + ((n * 7919) % size)), 3000),
    seeking,
  ],
});

export const JOURNAL_SUBJECTS = {
  'steps of a journal': { open, size: 4000, jobs: [typing(10, line), seeking, exporting] },
  'pasted steps of a journal': {
    open,
    size: 9000,
    jobs: [
      [
        'pasting',
        10,
        (size, { type }) =>
          () =>
            type('INCR n\n'.repeat(size)),
      ],
    ],
  },
  'keys under a journal': over("'SET', 'user:' .. n, n", (n) => `INCR user:${n}`),
  'keys with a TTL under a journal': over("'SET', 'user:' .. n, n, 'EX', n", (n) => `EXPIRE user:${n} 100`),
  'members of a sorted set under a journal': over("'ZADD', 'z', n, n", (n) => `ZINCRBY z 1000 ${n}`),
};
