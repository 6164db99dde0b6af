// What the clock and the timeline draw.

import type { Step } from '../../engine/load';
import type { Actor } from '../session/cast';
import { catchingUp, type Clock } from '../session/clock';
import type { Worlds } from '../session/worlds';

export interface Time {
  /** Since the lab began, by its own clock. */
  elapsedMillis: number;
  /** The wall time at which it read so, if it is running. */
  readAt: number | undefined;
  /** What simulated clients have left to do of a jump. */
  catchUpMillis: number;
  isPaused: boolean;
  isPast: boolean;
  isReplaying: boolean;
  /** The step that is shown, or is about to be. The last one is the present. */
  step: number;
  steps: number;
  /** Later steps are not recorded. */
  isFull: boolean;
  /** The length of the work that a fork, an undo or a reset put aside. */
  lostSteps: number | undefined;
  /** Another object whenever the steps so far are no longer the same. */
  branch: object;
  stepAt(number: number): { step: Step; actor: Actor | undefined } | undefined;
}

export function timeOf(worlds: Worlds, clock: Clock): Time {
  const { present, shown } = worlds;
  return {
    elapsedMillis: shown.lab.now() - shown.lab.startedAt(),
    readAt: worlds.isLive ? clock.tickedAt : undefined,
    catchUpMillis: catchingUp(shown.lab),
    isPaused: clock.isPaused,
    isPast: shown !== present,
    isReplaying: worlds.isReplaying,
    step: worlds.step,
    steps: present.lab.stepCount(),
    isFull: present.lab.isFull(),
    lostSteps: worlds.lostSteps,
    branch: present,
    stepAt(number) {
      const { lab, story } = worlds.present;
      const step = lab.stepAt(number);
      return step && { step, actor: step.type === 'jump' ? undefined : story.cast.at(step.terminal) };
    },
  };
}

/** As on a stopwatch: `01:05`, or `2:01:05` from the first hour on. */
export function stopwatch(millis: number): string {
  const seconds = Math.floor(millis / 1000);
  const hours = Math.floor(seconds / 3600);
  const rest = [Math.floor(seconds / 60) % 60, seconds % 60].map((part) => String(part).padStart(2, '0')).join(':');
  return hours > 0 ? `${hours}:${rest}` : rest;
}
