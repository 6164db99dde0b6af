// Runs `resplay serve` beside real Redis, by turns: under redis-benchmark, and with many consumers of a stream.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { resp, Wire } from '../../../tests/api/sockets.js';
import { HOST, output, servers } from '../../../tests/clients/servers.js';
import { median } from '../median.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 5);
const REQUESTS = 1_000_000;
const CONSUMERS = 1000;
/** `serve` measures its own CPU time at most every 100 ms. */
const MILLIS_BEFORE_INFO = 110;
/** How many times as fast as Redis, by the clock. */
const GOAL = 0.5;

const cleanUps = [];
const owner = { after: (cleanUp) => cleanUps.push(cleanUp) };

async function cpuSeconds(wire) {
  await sleep(MILLIS_BEFORE_INFO);
  const times = (await wire.ask('INFO', 'cpu')).matchAll(/^used_cpu_(?:sys|user):(\S+)/gm);
  return [...times].reduce((sum, [, seconds]) => sum + Number(seconds), 0);
}

/** A workload prepares a server, and gives a function that does the work and returns how many things it did. */
const pipelined = (command) => (port) => async () => {
  const printed = await output('redis-benchmark', [
    '-h',
    HOST,
    '-p',
    port,
    '-P',
    16,
    '-n',
    REQUESTS,
    '-t',
    command,
    '-q',
  ]);
  assert.match(printed, /requests per second/);
  return REQUESTS;
};

async function blockedConsumers(port, producer) {
  await producer.ask('DEL', 'jobs');
  await producer.ask('XGROUP', 'CREATE', 'jobs', 'crew', '$', 'MKSTREAM');
  const served = [];
  while (served.length < CONSUMERS) {
    const { socket } = await Wire.open(owner, port);
    socket.write(resp(...`XREADGROUP GROUP crew c${served.length} COUNT 1 BLOCK 0 STREAMS jobs >`.split(' ')));
    served.push(once(socket, 'data').finally(() => socket.destroy()));
  }
  while (!(await producer.ask('INFO', 'clients')).includes(`blocked_clients:${CONSUMERS}`));
  return async () => {
    const { socket } = await Wire.open(owner, port);
    socket.write(resp('XADD', 'jobs', '*', 'job', 'a').repeat(CONSUMERS));
    for (const [reply] of await Promise.all(served)) assert.match(reply, /\bjob\b/);
    return CONSUMERS;
  };
}

const WORKLOADS = {
  'SET, -P 16': pipelined('set'),
  'GET, -P 16': pipelined('get'),
  [`XADD for ${CONSUMERS} blocked in XREADGROUP`]: blockedConsumers,
  // It comes last, because the setting stays.
  'SET, -P 16, appendonly yes': async (port, wire) => {
    await wire.ask('CONFIG', 'SET', 'appendonly', 'yes');
    return pipelined('set')(port);
  },
};

async function measure({ port, wire }, prepare) {
  const work = await prepare(port, wire);
  const cpuBefore = await cpuSeconds(wire);
  const began = performance.now();
  const count = await work();
  const clock = (1000 * count) / (performance.now() - began);
  return { clock, cpu: count / ((await cpuSeconds(wire)) - cpuBefore) };
}

const rows = {};
try {
  const peers = [];
  for (const port of [await servers.resplay(owner), await servers.redis(owner)]) {
    peers.push({ port, wire: await Wire.open(owner, port) });
  }
  for (const [name, prepare] of Object.entries(WORKLOADS)) {
    const rounds = [];
    while (rounds.length <= ROUNDS) rounds.push([await measure(peers[0], prepare), await measure(peers[1], prepare)]);
    const speed = (peer, kind) => median(rounds.slice(1).map((round) => round[peer][kind]));
    const ratio = (kind) => Number((speed(0, kind) / speed(1, kind)).toFixed(2));
    const speeds = { Resplay: Math.round(speed(0, 'clock')), Redis: Math.round(speed(1, 'clock')) };
    rows[name] = {
      ...speeds,
      ratio: ratio('clock'),
      goal: GOAL,
      met: ratio('clock') >= GOAL,
      'by CPU time': ratio('cpu'),
    };
  }
} finally {
  for (const cleanUp of cleanUps.reverse()) cleanUp();
}
console.log(`Commands a second, on the clock. Medians of ${ROUNDS} rounds, after one round to warm up.`);
console.log(
  `Before and after a round it waits ${MILLIS_BEFORE_INFO} ms, untimed, and asks the server for its CPU time.`,
);
console.table(rows);
