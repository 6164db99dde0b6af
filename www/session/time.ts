// What the clock and the timeline draw.

import type { TimelineStep } from '../engine/load';
import type { Branch } from './branch';
import type { ClientLabel } from './client-labels';
import { catchingUp, type Clock } from './clock';
import type { TimeTravel } from './time-travel';

/** What a fork, an undo, a reset or an opening has put aside. */
export interface OtherBranches {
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
  /** Time alone will change something: a key will expire, or a wait will end. */
  hasDeadline: boolean;
  /** An embed or a lecture has steps left, and only they and the jumps move the clock. */
  isHeld?: boolean;
  isPast: boolean;
  isReplaying: boolean;
  /** The step that is shown, or is about to be. The last one is the present. */
  step: number;
  steps: number;
  /** Only a watched server has one: its history goes back to the end of this step, and can be neither undone nor reset. */
  firstStep?: number;
  /** Later steps are not recorded. */
  isFull: boolean;
  /** Absent where the lab cannot go back to what it has left. */
  otherBranches: OtherBranches | undefined;
  /** Another number whenever the steps so far are no longer the same. */
  branch: number;
  stepAt(number: number): { step: TimelineStep; label: ClientLabel | undefined } | undefined;
}

export function timeOf(
  timeTravel: TimeTravel,
  clock: Clock,
  otherBranches: OtherBranches,
  stepAt: (number: number) => TimelineStep | null,
): Time {
  const { present, shown } = timeTravel;
  return {
    elapsedMillis: shown.lab.now() - shown.lab.startedAt(),
    readAt: timeTravel.isLive ? clock.tickedAt : undefined,
    catchUpMillis: catchingUp(shown.lab),
    isPaused: clock.isPaused,
    hasDeadline: shown.lab.nextDeadline() !== undefined,
    isPast: shown !== present,
    isReplaying: timeTravel.isReplaying,
    step: timeTravel.step,
    steps: present.lab.stepCount(),
    isFull: present.lab.isFull(),
    otherBranches,
    branch: present.id,
    stepAt(number) {
      const step = stepAt(number) ?? undefined;
      return (
        step && {
          step,
          label: 'terminal' in step ? timeTravel.present.viewState.clientLabels.at(step.terminal) : undefined,
        }
      );
    },
  };
}
