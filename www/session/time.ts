// What the clock and the timeline draw.

import type { Step } from '../engine/load';
import type { Branch } from './branch';
import type { Actor } from './cast';
import { catchingUp, type Clock } from './clock';
import type { Worlds } from './worlds';

/** What a fork, an undo, a reset or an opening has put aside. */
export interface Aside {
  canBringBack: boolean;
  /** The other branches of this work. The one that was left last comes first. */
  branches: readonly Branch[];
  /** The transcript of the open one, to compare them with. */
  openTranscript(): string;
}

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
  /** Absent where the lab cannot go back to what it has left. */
  aside: Aside | undefined;
  /** Another object whenever the steps so far are no longer the same. */
  branch: object;
  stepAt(number: number): { step: Step; actor: Actor | undefined } | undefined;
}

export function timeOf(worlds: Worlds, clock: Clock, aside: Aside): Time {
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
    aside,
    branch: present,
    stepAt(number) {
      const { lab, story } = worlds.present;
      const step = lab.stepAt(number);
      return step && { step, actor: step.type === 'jump' ? undefined : story.cast.at(step.terminal) };
    },
  };
}
