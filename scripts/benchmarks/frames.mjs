// How long the page takes to draw: after a seek, and while its first terminal repeats a command.

import { setTimeout as sleep } from 'node:timers/promises';
import { load, round } from './probe.mjs';

export const MILLIS_BEFORE_SEEK = 200;

const quantile = (numbers, share) => round(numbers.toSorted((a, b) => a - b)[Math.ceil(share * numbers.length) - 1]);

/** Runs in the page: the time from the wish until the frame with that step has been painted. */
async function timeSeek(step) {
  const began = performance.now();
  window.raise({ type: 'seek', step });
  const isShown = ({ time }) => time.step === step && !time.isReplaying;
  do {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    if (performance.now() - began > 30_000)
      throw new Error(`no step ${step}: ${JSON.stringify(window.lab.frame.time)}`);
  } while (!isShown(window.lab.frame));
  return performance.now() - began;
}

export async function timeSeeks(probe, steps) {
  const [wall, cpu] = [[], []];
  for (const step of steps) {
    // Lets what the seek before has set in motion come to rest.
    await sleep(MILLIS_BEFORE_SEEK);
    const before = await probe.cpuMillis();
    wall.push(await probe.page.evaluate(timeSeek, step));
    cpu.push((await probe.cpuMillis()) - before);
  }
  return {
    'median ms': quantile(wall, 0.5),
    'longest ms': quantile(wall, 1),
    'median CPU ms': quantile(cpu, 0.5),
    'most CPU ms': quantile(cpu, 1),
    ...(await probe.megabytes()),
    load: load(),
  };
}

/** Runs in the page. */
async function watchFrames(millis) {
  const [gaps, tasks] = [[], [0]];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration)));
  observer.observe({ type: 'longtask' });
  const sent = () => window.lab.frame.terminals[0].repeat.rounds;
  const [began, sentBefore] = [performance.now(), sent()];
  for (let last = began; last - began < millis;) {
    await new Promise(requestAnimationFrame);
    gaps.push(performance.now() - last);
    last += gaps.at(-1);
  }
  observer.disconnect();
  return { gaps, longestTask: Math.max(...tasks), perSecond: ((sent() - sentBefore) * 1000) / millis };
}

export async function timeFrames(probe, millis) {
  const before = await probe.cpuMillis();
  const { gaps, longestTask, perSecond } = await probe.page.evaluate(watchFrames, millis);
  return {
    'sent a second': Math.round(perSecond),
    'median frame ms': quantile(gaps, 0.5),
    '95% of frames ms': quantile(gaps, 0.95),
    'longest task ms': longestTask || 'under 50',
    'CPU %': round((100 * ((await probe.cpuMillis()) - before)) / millis),
    ...(await probe.megabytes()),
    load: load(),
  };
}
