// A transcript that the guide plays a step at a time, a teacher's own or an example, and how far it has got in a work.

import type { EmbedSteps, Instance, Lab } from '../../engine/load';
import { causeOf } from '../../engine/refusal';
import type { Branch } from '../branch';
import type { Documents } from '../documents';
import type { Example } from '../examples';
import { type ViewId, viewIdOf } from '../recap/recap';
import { FIRST_NAMES } from '../terminals';
import { TrackedLab } from '../tracked-lab';
import { type EmbedStep, embedStepsOf, isListed, isPressed } from './step-kinds';
import { StepRunner } from './step-runner';
import { StepSequence } from './step-sequence';

/** What a lecture says and does. It never changes. */
export interface Outline {
  /** The words of an example are in `text/`, and not here. */
  example?: Example;
  title: string;
  intro: string;
  steps: readonly EmbedStep[];
  ending: string;
}

export type LectureSource = { example: Example } | { fileName: string; transcript: string };

/** A clicker goes back and forth among the steps at which a press began. */
type Given = StepSequence<{ beginsPress: boolean }>['given'];

/** How far a lecture has got in a branch that is being left. */
export interface Progress {
  given: Given;
  /** All that is being left behind can be had again by playing on, so the branch need not be kept. */
  isRepeatable: boolean;
}

export class Lecture {
  readonly outline: Outline;
  readonly runner = new StepRunner();
  readonly isPaused: boolean;
  /** No time passes between its steps. An example that is only being watched lets the clock run, unless it says `@pause`. */
  holdsClock: boolean;
  /** Why a step could not be played. */
  fault: string | undefined;
  /** The open branch was not made by playing it, so it can only start over. */
  isAside = false;
  readonly #transcript: string;
  readonly #engine: () => Instance;
  readonly #sequence: StepSequence<{ beginsPress: boolean }>;
  readonly #givenIn = new WeakMap<Branch, Given>();
  readonly #lastPressed: number;
  #read: { engine: Instance; reader: EmbedSteps } | undefined;
  #hasClients = false;
  /** The timeline has nothing of the user's after this step. */
  #untouchedFrom = 0;

  /** Throws an error that names the line and the cause, if the transcript cannot be read. */
  constructor(source: LectureSource, engine: () => Instance) {
    const isExample = 'example' in source;
    this.#transcript = isExample
      ? `@clients ${FIRST_NAMES.join(' ')}\n${source.example.transcript}`
      : source.transcript;
    this.#engine = engine;
    this.outline = outlineOf(source, this.#reader);
    this.#sequence = new StepSequence(this.outline.steps, () => this.#reader);
    this.#lastPressed = this.outline.steps.findLastIndex(isPressed);
    // An embed may be empty, but a lecture with no command gets the error that any other file does.
    if (this.#lastPressed < 0) engine().documentsIn(this.#transcript);
    this.isPaused = this.#reader.isPaused();
    this.holdsClock = !isExample || this.isPaused;
  }

  /** In the present, even while the past is shown. */
  get hasStepsLeft(): boolean {
    return !this.isAside && !this.fault && !this.isOverAt(this.#sequence.given.length);
  }

  /** The timeline's length before each press. */
  get stops(): number[] {
    return this.#sequence.given.filter(({ beginsPress }) => beginsPress).map(({ steps }) => steps);
  }

  isOverAt(position: number): boolean {
    return position > this.#lastPressed;
  }

  /** How many steps had been given at the end of that step of the timeline, or else have been in the present. */
  positionAt(timelineStep = Infinity): number {
    return this.#sequence.positionAt(timelineStep);
  }

  due(presses: number): EmbedStep | undefined {
    return this.isAside || this.fault ? undefined : this.#sequence.due(presses);
  }

  /** Begins the step that is due. It runs a file as the editor has it. */
  give(lab: Lab, step: EmbedStep, beginsPress: boolean, documents: Documents): void {
    // A line of the user's that still waits will be a later step of the timeline.
    if (this.#untouchedFrom === Infinity && lab.snapshot().terminals.every(({ pendingLines }) => !pendingLines))
      this.#untouchedFrom = lab.stepCount();
    this.#attempt(() => {
      if (step.kind === 'command') lab.setFilesFor(step.text, documents.sources);
      this.#sequence.give(lab, this.runner, { beginsPress });
    });
  }

  /** Gives the clients their terminals, once. Those of a set-up go first, and so get the ids that they have in a check. */
  connect(lab: Lab): void {
    if (this.#hasClients) return;
    this.#hasClients = true;
    const others = [...this.#reader.latecomers(), ...lab.snapshot().terminals.map(({ name }) => name)];
    const names = this.#reader.clients().filter((name) => !others.includes(name));
    this.#attempt(() => names.forEach((name) => lab.addTerminal(name)));
  }

  /** Call when the user gives the lab an input. */
  noteInput(): void {
    this.#untouchedFrom = Infinity;
  }

  /** For leaving the open branch, to go on from that step of its timeline or else in another branch. */
  progressFrom(timelineStep = -1): Progress | undefined {
    if (this.isAside) return undefined;
    return { given: [...this.#sequence.given], isRepeatable: timelineStep >= this.#untouchedFrom };
  }

  keep(branch: Branch, { given }: Progress): void {
    this.#givenIn.set(branch, given);
  }

  /** Call when another branch is opened. */
  enter(branch: Branch): void {
    this.#goOnFrom(this.#givenIn.get(branch));
    this.#untouchedFrom = Infinity;
  }

  /** Call when the present has forked at that step of the timeline. */
  forkAt(timelineStep: number, documents: Documents): void {
    if (this.isAside) return;
    const position = this.positionAt(timelineStep);
    this.#goOnFrom(this.#sequence.given.slice(0, position));
    this.#untouchedFrom = Math.min(this.#untouchedFrom, timelineStep);
    // Documents do not go back in time by themselves, and a step that is played again needs its own text.
    for (const file of this.#reader.filesBefore(position)) documents.receiveFile(file);
  }

  /** Returns a new lab, with the transcript's seed and starting time. */
  startOver(): TrackedLab {
    this.#read = undefined;
    this.#goOnFrom([]);
    this.#untouchedFrom = 0;
    this.#hasClients = false;
    const tracked = new TrackedLab(this.#reader.takeLab() as Lab);
    if (!this.outline.steps.some(({ kind }) => kind === 'setup')) this.connect(tracked.lab);
    tracked.drain();
    tracked.viewState.recap.turnTo(this.#firstView);
    return tracked;
  }

  get #firstView(): ViewId {
    return this.outline.example?.view ?? viewIdOf(this.#reader.firstView());
  }

  /** The engine is a new one after a crash. */
  get #reader(): EmbedSteps {
    const engine = this.#engine();
    if (this.#read?.engine !== engine) this.#read = { engine, reader: new engine.EmbedSteps(this.#transcript) };
    return this.#read.reader;
  }

  #goOnFrom(given: Given | undefined): void {
    this.runner.abandon();
    this.fault = undefined;
    this.isAside = !given;
    this.#sequence.given = given ? [...given] : [];
  }

  #attempt(input: () => void): void {
    try {
      input();
    } catch (error) {
      this.fault = causeOf(error);
      this.runner.abandon();
    }
  }
}

function outlineOf(source: LectureSource, reader: EmbedSteps): Outline {
  if ('example' in source)
    return { ...source, title: '', intro: '', ending: '', steps: embedStepsOf(reader.all(), false) };
  const { title, intro, steps: comments, ending } = reader.comments();
  // The page writes `@start`, and its waits are only the time that the author took to type.
  const isRecording = /^@start /m.test(source.transcript);
  let unsaid: string[] = [];
  const steps = embedStepsOf(reader.all(), isRecording).map((step, index): EmbedStep => {
    const own = step.kind === 'setup' ? '' : comments[index];
    if (own) unsaid.push(own);
    // A race that came by itself would take the stage from the step before it.
    const kind = step.kind === 'race' && !isRecording ? 'directive' : step.kind === 'gap' && own ? 'wait' : step.kind;
    if (kind === 'file' || !isListed({ ...step, kind })) return step;
    const comment = unsaid.join('\n\n');
    unsaid = [];
    return { ...step, kind, comment };
  });
  return { title: title || source.fileName, intro, steps, ending: [...unsaid, ending].join('\n\n').trim() };
}
