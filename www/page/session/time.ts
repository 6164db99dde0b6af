// What the clock and the timeline draw.

import type { Step } from '../../engine/load';
import type { Actor } from './cast';
import { catchingUp, type Clock } from './clock';
import type { Worlds } from './worlds';

export interface Time {
  /** Since the lab began, by its own clock. */
  elapsedMillis: number;
  /** The wall time at which it read so, if it is running. */
  readAt: number | undefined;
  /** What simulated clients have left to do of a jump. */
  catchUpMillis: number;
  isPaused: boolean;
  /** An embed has steps left, and only they and the jumps move the clock. */
  isHeld?: boolean;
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
