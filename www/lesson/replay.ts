// Replays an answer on a lab of its own, and grades it. Each generator yields after a little work.

import type { FailedCheck, Instance, Lab, LabOutput } from '../engine/load';
import { Documents } from '../session/documents';
import type { StoredWork } from '../session/stored-work';

const FUEL_AT_A_TIME = 50_000;
/** For one replay. It is three times what a script may run before the page suspends it. */
const MOST_REPLAY_FUEL = 1_000_000_000;
/** For its checks, which may replay it again, or search a race to that search's own limit. */
const MOST_CHECK_FUEL = 4_000_000_000;

/** The teacher's. */
export interface Exercise {
  text: string;
  /** What `Commands` makes of its set-up. */
  setUp: string[];
}

export type Finding = FailedCheck | 'passed' | 'otherSetUp' | 'runaway';

/** Notes the first commands that a lab is given, each with the text of the files that it names. */
class Commands {
  readonly all: string[] = [];
  readonly #files = new Map<string, string>();

  constructor(private readonly most: number) {}

  take(output: LabOutput): void {
    if (this.all.length >= this.most) return;
    if (output.type === 'fileSet') this.#files.set(output.file.name, output.file.source);
    if (output.type !== 'input') return;
    const named = [...this.#files].filter(([name]) => output.text.split(/[\s"']+/).includes(name));
    this.all.push(JSON.stringify([output.text, named.sort()]));
  }
}

/** Returns whether it came to its end. */
function* within(mostFuel: number, run: (fuel: number) => boolean): Generator<void, boolean> {
  for (let fuel = 0; fuel < mostFuel; fuel += FUEL_AT_A_TIME) {
    if (!run(FUEL_AT_A_TIME)) return true;
    yield;
  }
  return false;
}

/** `then` is called if the transcript comes to its end. */
function* played<Result>(
  engine: Instance,
  transcript: string,
  commands: Commands,
  then: (lab: Lab) => Generator<void, Result>,
): Generator<void, Result | 'runaway'> {
  const playback = new engine.Playback(transcript);
  const lab = playback.takeLab() as Lab;
  try {
    const isOver = yield* within(MOST_REPLAY_FUEL, (fuel) => {
      const hasMore = playback.runStep(lab, playback.steps, fuel);
      for (const output of lab.drain()) commands.take(output);
      return hasMore;
    });
    return isOver ? yield* then(lab) : 'runaway';
  } finally {
    playback.free();
    lab.free();
  }
}

/** Throws the engine's refusal if the exercise has a mistake. */
export function* prepared(engine: Instance, text: string, setUp: string): Generator<void, Exercise> {
  const commands = new Commands(Infinity);
  yield* played(engine, setUp, commands, function* (lab) {
    yield new engine.Grading(text, lab, engine.documentsIn(setUp)).free();
  });
  return { text, setUp: commands.all };
}

/** Throws the engine's refusal if the answer cannot be played, or a check cannot be played on it. */
export function graded(engine: Instance, { text, setUp }: Exercise, answer: StoredWork): Generator<void, Finding> {
  const commands = new Commands(setUp.length);
  return played(engine, answer.transcript, commands, function* (lab): Generator<void, Finding> {
    if (setUp.some((command, place) => command !== commands.all[place])) return 'otherSetUp';
    const documents = new Documents(answer.documents ?? engine.documentsIn(answer.transcript));
    const grading = new engine.Grading(text, lab, documents.written);
    try {
      const isOver = yield* within(MOST_CHECK_FUEL, (fuel) => grading.run(fuel));
      return isOver ? (grading.failedCheck() ?? 'passed') : 'runaway';
    } finally {
      grading.free();
    }
  });
}
