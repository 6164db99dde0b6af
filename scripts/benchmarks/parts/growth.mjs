// Does each job at a usual size and at ten times that, in the built wasm, and marks what grows faster than it needs to.
// docs/speed.md has the method. ONLY=hash runs the subjects with that word in their names.

import { JOURNAL_SUBJECTS } from '../growth-journal.mjs';
import { SERVER_SUBJECTS } from '../growth-server.mjs';
import { TRANSCRIPT_SUBJECTS } from '../growth-transcript.mjs';

/** A subject that misses is measured again, since a busy machine only ever adds time. */
const MOST_ROUNDS = 3;
/** Room for logarithms, and for data that no longer fits the processor's caches. A square would take 10. */
const TIME_MARGIN = 3;
/** Tables double as they grow. */
const MEMORY_MARGIN = 2;
/** Smaller figures are mostly noise, so they count as this much. */
const LEAST = { ms: 2, MB: 1 };

function cpuMillis() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Returns the milliseconds of each job, and the MB by which the wasm's memory grew over all of them. */
async function measure({ open, jobs }, size) {
  const { subject, memory, close } = await open();
  const [bytesBefore, millis] = [memory.buffer.byteLength, []];
  for (const [, , prepare] of jobs) {
    const job = await prepare(size, subject);
    const began = cpuMillis();
    await job();
    millis.push(cpuMillis() - began);
  }
  const megabytes = (memory.buffer.byteLength - bytesBefore) / 2 ** 20;
  close();
  return { millis, megabytes };
}

function compare(unit, usual, tenfold, needs, margin) {
  const ratio = Math.max(tenfold, LEAST[unit]) / Math.max(usual, LEAST[unit]);
  const round = (number) => Number(number.toFixed(1));
  const verdict = ratio > needs * margin ? 'MISSES' : 'ok';
  return { unit, usual: round(usual), 'at 10×': round(tenfold), ratio: round(ratio), needs, verdict };
}

async function judge(name, subject) {
  const { size, jobs, memoryNeeds = 10 } = subject;
  const [usual, tenfold, title] = [[], [], `${size.toLocaleString('en')} ${name}`];
  // The first run is for the compiler.
  await measure(subject, size);
  for (;;) {
    tenfold.push(await measure(subject, 10 * size));
    usual.push(await measure(subject, size));
    const rows = jobs.map(([job, needs], at) => {
      const best = (rounds) => Math.min(...rounds.map(({ millis }) => millis[at]));
      return [
        `${title}: ${job}`,
        { ...compare('ms', best(usual), best(tenfold), needs, TIME_MARGIN), runs: usual.length },
      ];
    });
    if (rows.some(isMiss) && usual.length < MOST_ROUNDS) continue;
    return [
      ...rows,
      [`${title}: memory`, compare('MB', usual[0].megabytes, tenfold[0].megabytes, memoryNeeds, MEMORY_MARGIN)],
    ];
  }
}

const isMiss = ([, { verdict }]) => verdict !== 'ok';

const rows = [];
for (const [name, subject] of Object.entries({ ...SERVER_SUBJECTS, ...JOURNAL_SUBJECTS, ...TRANSCRIPT_SUBJECTS })) {
  if (name.includes(process.env.ONLY ?? '')) rows.push(...(await judge(name, subject)));
}
console.log(
  `CPU time, after one run to warm up. A subject with a time that misses is run again, up to ${MOST_ROUNDS} times in all,`,
);
console.log(
  `and each of its times is the best of its runs. Less than ${LEAST.ms} ms or ${LEAST.MB} MB counts as that much.`,
);
console.table(Object.fromEntries(rows));
console.log(`${rows.filter(isMiss).length} of ${rows.length} grow faster than the job needs.`);
