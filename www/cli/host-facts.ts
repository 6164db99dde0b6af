// What INFO says about this machine and this process.

import { machine, release, totalmem, type } from 'node:os';
import type { AnyHost } from '../engine/host';

/** Redis measures itself as often. */
const MILLIS_BETWEEN_MEASUREMENTS = 100;

/** Returns a function to call before a client is served. So the figures are fresh, and an idle server sleeps. */
export function keepFactsFresh(host: AnyHost, port: number): () => void {
  const fixed = {
    os: `${type()} ${release()} ${machine()}`,
    processId: process.pid,
    executable: process.argv[1] ?? '',
    port,
    totalMemory: totalmem(),
  };
  let measuredAt = -Infinity;
  return () => {
    const now = performance.now();
    if (now - measuredAt < MILLIS_BETWEEN_MEASUREMENTS) return;
    measuredAt = now;
    const { user, system } = process.cpuUsage();
    host.describe({
      ...fixed,
      residentMemory: process.memoryUsage.rss(),
      userCpuMicros: user,
      systemCpuMicros: system,
    });
  };
}
