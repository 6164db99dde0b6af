// Inputs at the edges of a lab's limits, as limit-cases.js has them for the server. They go to the built wasm, with no page.

import assert from 'node:assert/strict';
import { inlinedWasm } from '../../scripts/lib/sizes.mjs';
import { createGlue } from '../../www/engine/generated/glue.js';
import { edge, timed } from './limit-cases.js';

const MEGABYTE = 2 ** 20;
const FUEL = 1_000_000;

const module = await WebAssembly.compile(inlinedWasm(new URL('../../dist/index.mjs', import.meta.url)));

/** A lab in an instance of its own, with the terminals ann and bob. */
export async function openLab() {
  const glue = createGlue();
  const { memory } = await glue({ module_or_path: module });
  const lab = new glue.Lab(1, 1_800_000_000_000);
  const [ann, bob] = ['ann', 'bob'].map((name) => lab.addTerminal(name));
  /** Returns the last reply or notice. */
  function type(text, terminal = ann) {
    lab.apply({ type: 'submit', terminal, text });
    let last;
    for (let isWorking = true; isWorking;) {
      isWorking = lab.run(FUEL);
      last = lab.drain().findLast((output) => ['reply', 'notice'].includes(output.type)) ?? last;
    }
    return last?.text ?? last?.notice.type;
  }
  return { glue, memory, lab, ann, bob, type };
}

const repeat = (count, action) => Array.from({ length: count }, (_, at) => action(at)).at(-1);
const simulate = (lab, terminal, line, perSecond) => lab.apply({ type: 'repeat', terminal, line, perSecond });
const journal = (lab) => (lab.isFull() ? 'full' : 'open');

/** `make` gives a function that works on a lab, and returns what came of it. An error that it throws counts as that. */
export const LAB_CASES = {
  ...edge(
    '# terminals',
    64,
    (count) =>
      ({ lab }) =>
        repeat(count - 2, (at) => lab.addTerminal(`t${at}`)),
    { reply: 64, error: /64 terminals at most/ },
  ),
  ...edge(
    'a paste of # bytes',
    MEGABYTE,
    (bytes) =>
      ({ type }) =>
        type('EXISTS '.padEnd(bytes, 'k')),
    { reply: '(integer) 0', error: /pasteTooLarge/ },
  ),
  ...edge(
    '# repeats',
    10_000,
    (count) =>
      ({ type }) =>
        type(`${count} INCR n`),
    { reply: '(integer) 10000', error: /tooManyRepeats/ },
  ),
  ...edge(
    'a simulated client at # a second',
    1000,
    (rate) =>
      ({ lab, ann, type }) => (simulate(lab, ann, 'INCR n', rate), lab.apply({ type: 'jump', millis: 99 }), type('')),
    { reply: '(integer) 100', error: /1000 times a second at most/ },
  ),
  ...edge(
    'a simulated line of # bytes',
    10_000,
    (bytes) =>
      ({ lab, ann, type }) => (simulate(lab, ann, 'EXISTS '.padEnd(bytes, 'k'), 1), type('')),
    { reply: '(integer) 0', error: /10000 bytes at most/ },
  ),
  ...edge(
    '# messages of 10 KB for a slow reader',
    100,
    (count) =>
      ({ lab, ann, bob, type }) => {
        type('SUBSCRIBE news');
        lab.apply({ type: 'readSlowly', terminal: ann, perSecond: 1 });
        type(`${count} PUBLISH news ${'x'.repeat(10_240)}`, bob);
        return type('PUBSUB CHANNELS', bob);
      },
    { reply: '1) "news"', error: /empty array/, step: 5 },
  ),
  ...edge(
    'a reply of # lines',
    2000,
    (count) =>
      ({ type }) =>
        type(`SADD s x\nSRANDMEMBER s -${count}`).split('\n').at(-1),
    { reply: '2000) "x"', error: /more bytes of this reply are not shown/ },
  ),
  ...edge(
    'a journal of # steps',
    100_000,
    (count) =>
      ({ lab, type }) => (type('PING\n'.repeat(count - 1)), journal(lab)),
    { reply: 'open', error: /full/ },
  ),
  ...edge(
    'a journal of # entries',
    199_990,
    (count) =>
      ({ lab }) => (
        repeat(count, (at) => lab.setFilesFor(`redis-cli --eval ${at % 2}.lua`, new Map([[`${at % 2}.lua`, `${at}`]]))),
        journal(lab)
      ),
    { reply: 'open', error: /full/, step: 10 },
  ),
  ...edge(
    'a journal of # MB',
    31,
    (count) =>
      ({ lab, type }) => (repeat(count, () => type('#'.repeat(MEGABYTE))), journal(lab)),
    { reply: 'open', error: /full/ },
  ),
  ...edge(
    'a transcript of # KB, written and opened',
    4090,
    (count) =>
      ({ glue, lab, type }) => {
        repeat(count, () => type('INCR '.padEnd(1024 - 'ann> \n'.length, 'k')));
        const text = lab.transcript(false);
        if (text === undefined) return 'no transcript';
        const playback = new glue.Playback(text);
        const opened = playback.takeLab();
        while (playback.runStep(opened, playback.lastStep, FUEL)) opened.drain();
        return opened.stepCount();
      },
    { reply: 4091, error: /no transcript/, step: 6 },
  ),
  'an endless loop in the debugger': {
    make:
      () =>
      ({ lab }) => {
        const run = lab.debug(undefined, 'EVAL "while true do end" 0', '', '');
        run.make('continue');
        while (run.run(FUEL));
        const { phase, isLongMove } = run.view(0, []);
        return `${phase}, ${isLongMove}`;
      },
    error: /^stopped, true$/,
  },
};

/** Runs a case on a lab of its own, and throws if it goes wrong. Returns the milliseconds that it took. */
export async function tryLabCase({ make, reply, error }) {
  const opened = await openLab();
  opened.type('SET kept safe', opened.bob);
  const [outcome, millis] = await timed(() => Promise.resolve(opened).then(make()).catch(String));
  if (error) assert.match(outcome, error);
  else assert.equal(outcome, reply);
  assert.equal(opened.type('GET kept', opened.bob), '"safe"');
  return millis;
}
