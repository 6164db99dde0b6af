// Plays the lecture of the open work: forth and back at a press, or by itself.
// Going back only shows the past, as the timeline does, so it makes no branch and loses nothing.

import type { Lab } from '../../engine/load';
import type { Driver, Runner } from '../driver';
import { EXAMPLES, type Example } from '../examples';
import type { Workspace } from '../workspace';
import { Lecture, type Outline } from './lecture';
import { goesByItself, isPressed } from './step-kinds';
import { pressesAfter } from './step-sequence';

/** Long enough to read the caption. The first example is quicker, so that a first click soon shows a message. */
const STEP_MILLIS = { first: 700, usual: 1800 };

/** `present` makes it ready for a clicker, and plays nothing. */
export type LectureMove = 'next' | 'back' | 'play' | 'pause' | 'again' | 'present';

export interface LectureState extends Outline {
  /** How many steps had been given at the time that is shown. */
  position: number;
  isPlaying: boolean;
  isFinished: boolean;
  fault: string | undefined;
}

/** Who sent the last command that has been played. */
export const lastClientIn = (lecture: LectureState | undefined): string | undefined =>
  lecture?.steps.findLast(({ kind }, index) => index < lecture.position && kind === 'command')?.name;

export interface LecturePlayerHost {
  workspace: Workspace;
  /** It is another one after a trap. */
  driver(): Driver;
  /** Gives the present an input that is not the user's. */
  apply(lab: Lab, input: () => void): void;
}

export class LecturePlayer implements Runner {
  readonly #host: LecturePlayerHost;
  /** What was asked for holds only as long as the present is this lab. */
  #wish = { lab: 0, presses: 0, isPlaying: false };
  /** A press has been answered in part, as by the wait that passes before its command. */
  #isMidPress = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(host: LecturePlayerHost) {
    this.#host = host;
  }

  get isClockHeld(): boolean {
    const lecture = this.#lecture;
    return Boolean(lecture?.holdsClock && (lecture.hasStepsLeft || !lecture.runner.isStepOver));
  }

  /** Whether the present must be run by this. */
  get isNeeded(): boolean {
    const lecture = this.#lecture;
    return Boolean(lecture && (this.isClockHeld || !lecture.runner.isStepOver || lecture.due(this.#wanted.presses)));
  }

  get state(): LectureState | undefined {
    const lecture = this.#lecture;
    if (!lecture) return undefined;
    const position = lecture.positionAt(this.#pastStep);
    const isFinished = lecture.isOverAt(position);
    const isPlaying = this.#wanted.isPlaying && !isFinished && !lecture.fault;
    return { ...lecture.outline, position, isPlaying, isFinished, fault: lecture.fault };
  }

  get #lecture(): Lecture | undefined {
    return this.#host.workspace.work.lecture;
  }

  get #wanted(): { presses: number; isPlaying: boolean } {
    const lab = this.#host.workspace.timeTravel.present.id;
    if (this.#wish.lab !== lab) [this.#wish, this.#isMidPress] = [{ lab, presses: 0, isPlaying: false }, false];
    return this.#wish;
  }

  /** The step of the timeline that is shown or is about to be, unless that is the present. */
  get #pastStep(): number | undefined {
    const { step, present } = this.#host.workspace.timeTravel;
    return step < present.lab.stepCount() ? step : undefined;
  }

  /** With an `example`, the move is meant for that, which is opened if need be. */
  move(move: LectureMove, example?: Example): void {
    const { workspace } = this.#host;
    const wasPressed = this.#wanted.presses > 0 && this.#lecture?.hasStepsLeft;
    if (move === 'back' && wasPressed && !this.#isMidPress) return void this.#wanted.presses--;
    if (move !== 'next') this.stop();
    else this.#wanted.isPlaying = false;
    if (move === 'pause') return;
    if (example && this.#lecture?.outline.example !== example)
      workspace.openLecture(new Lecture({ example }, () => workspace.engine));
    const lecture = this.#lecture;
    if (!lecture) return;
    // Time has passed between the steps of an example that was being watched.
    const isOutOfTime = move === 'present' && !lecture.holdsClock;
    if (move === 'again' || lecture.isAside || isOutOfTime) workspace.reset();
    if (isOutOfTime) lecture.holdsClock = true;
    if (move === 'back') return this.#back(lecture);
    if (move === 'present') return;
    this.#wanted.isPlaying = move === 'play' || (move === 'again' && !lecture.holdsClock);
    if (move !== 'again' || this.#wanted.isPlaying) this.#next(lecture);
  }

  /** Gives up the steps that were asked for and have not begun. */
  stop(): void {
    clearTimeout(this.#timer);
    Object.assign(this.#wanted, { presses: 0, isPlaying: false });
    this.#isMidPress = false;
  }

  run(lab: Lab, fuel: number): boolean {
    const lecture = this.#lecture as Lecture;
    const [{ runner }, wanted] = [lecture, this.#wanted];
    if (!runner.isStepOver) {
      if (!runner.run(lab, fuel)) this.#playOnLater();
      return true;
    }
    const step = lecture.due(wanted.presses);
    if (!step || !goesByItself(step)) lecture.connect(lab);
    if (!step || lecture.fault || runner.isReadersScriptInTheWay(lab)) return runner.run(lab, fuel) || Boolean(step);
    const { workspace } = this.#host;
    const beginsPress = !goesByItself(step) && !this.#isMidPress;
    this.#host.apply(lab, () => lecture.give(lab, step, beginsPress, workspace.work.documents));
    wanted.presses = pressesAfter(step, wanted.presses);
    if (step.kind === 'gap' || step.kind === 'cut' || isPressed(step)) this.#isMidPress = !isPressed(step);
    workspace.touchIfOwn();
    return true;
  }

  #next(lecture: Lecture): void {
    const { timeTravel } = this.#host.workspace;
    const from = this.#pastStep;
    const wasPlayed = from !== undefined && lecture.positionAt(from) < lecture.positionAt();
    timeTravel.seek((wasPlayed && lecture.stops.find((stop) => stop > from)) || timeTravel.present.lab.stepCount());
    if (wasPlayed) this.#playOnLater();
    else if (lecture.hasStepsLeft) this.#wanted.presses++;
  }

  #back(lecture: Lecture): void {
    const { timeTravel } = this.#host.workspace;
    const stop = lecture.stops.findLast((steps) => steps < timeTravel.step);
    if (stop !== undefined) timeTravel.seek(stop);
  }

  #playOnLater(): void {
    clearTimeout(this.#timer);
    const lecture = this.#lecture;
    if (!lecture || !this.state?.isPlaying) return;
    const playOn = () => this.state?.isPlaying && lecture.runner.isStepOver && this.#next(lecture);
    const millis = STEP_MILLIS[lecture.outline.example === EXAMPLES[0] ? 'first' : 'usual'];
    this.#timer = setTimeout(() => this.#host.driver().travel(playOn), millis);
  }
}
