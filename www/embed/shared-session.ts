// One server, and the labs that are played on it: a single one, or all that were joined by a name.

import type { Instance, Lab, LabOutput, TerminalId } from '../engine/load';
import type { ViewId } from '../session/recap/recap';
import type { Frame } from '../session/frame';
import { type Problem, Session } from '../session/session';
import { Completer } from '../views/terminal/completer';
import { OwnLog } from './own-log';
import { SetupSteps } from './setup-steps';
import type { StepPlayer } from './step-player';
import { StepRunner } from '../session/steps/step-runner';

/** After this long at steps that end at once, the page gets a turn. */
const LONGEST_BURST_MILLIS = 8;

export class SharedSession {
  readonly session: Session;
  readonly completer: Completer;
  /** In the order of the document. */
  players: StepPlayer[] = [];
  /** The one that the reader last played or typed in. */
  lastUsed: StepPlayer | undefined;
  /** A joined lab that has yet to start has steps. */
  expectsSteps = true;
  readonly runner = new StepRunner();
  /** What any of the labs shows. */
  readonly log = new OwnLog();
  frame: Frame;
  problem: Problem | undefined;
  readonly setupSteps = new SetupSteps();
  firstView: ViewId | undefined;
  /** Whose terminals show what happens from now on. The set-up is nobody's. */
  #owners = new Map<string, StepPlayer | undefined>();
  #names = new Map<TerminalId, string>();
  #queue: Promise<unknown> = Promise.resolve();
  #burstStart = 0;
  readonly #waits = new Set<() => void>();
  readonly #listeners = new Set<(client: string, output: LabOutput) => void>();
  readonly #closing = new AbortController();

  constructor(engine: Instance, lab: Lab) {
    this.session = new Session(
      engine,
      {
        draw: (frame) => this.#draw(frame),
        report: (problem) => this.report(problem),
        onOutput: (outputs) => this.#takeOutput(outputs),
        runner: () => (this.isTimeHeld ? this.runner : undefined),
      },
      lab,
    );
    this.completer = new Completer(this.session.query);
    this.frame = this.session.frame();
  }

  get isClosed(): boolean {
    return this.#closing.signal.aborted;
  }

  /** Steps were written with the time that their transcript gives, so no other may pass before the last of them. */
  get isTimeHeld(): boolean {
    return this.expectsSteps || this.runner.isPlaying || this.players.some((player) => player.hasStepsLeft);
  }

  close(): void {
    this.#closing.abort(new Error('The lab was removed or reset'));
    this.session.close();
    for (const check of this.#waits) check();
  }

  report(problem: Problem | undefined): void {
    this.problem = problem;
    if (problem === 'crashed') this.close();
    for (const player of this.players) player.changed();
  }

  /** Leaves the stage with nothing said yet, at that view or else at the first. */
  openAt(view: ViewId | undefined): void {
    this.firstView = view;
    this.session.clearStage(view);
  }

  /** Lets the clock follow `isTimeHeld`, and does not wait for the next drawing, which a hidden page never has. */
  refresh(): void {
    if (this.isClosed) return;
    this.session.wake();
    this.#draw(this.session.frame());
  }

  /** Does one thing after another, since a step must end before the next begins. */
  inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** Gives the present an input, once it takes any. */
  async give<Result>(input: (lab: Lab) => Result): Promise<Result> {
    if (performance.now() - this.#burstStart > LONGEST_BURST_MILLIS) {
      await new Promise((resume) => setTimeout(resume));
      this.#burstStart = performance.now();
    }
    this.#closing.signal.throwIfAborted();
    let outcome: { result: Result } | { error: unknown } | undefined;
    this.session.give((lab) => {
      try {
        outcome = { result: input(lab) };
      } catch (error) {
        outcome = { error };
        throw error;
      }
    });
    const ending = await this.until(() => outcome);
    if ('error' in ending) throw ending.error;
    return ending.result;
  }

  /** Resolves with the first answer that is not falsy. It asks again whenever the engine has worked. */
  until<Answer>(ask: () => Answer | undefined | false): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const check = () => {
        const answer = !this.isClosed && ask();
        if (answer) resolve(answer);
        else if (this.isClosed) reject(this.#closing.signal.reason as Error);
        else return;
        this.#waits.delete(check);
      };
      this.#waits.add(check);
      check();
    });
  }

  /** Returns a function that stops the listening. */
  listen(listener: (client: string, output: LabOutput) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** From now on, what these clients see is shown by that player alone, or with none is hidden. */
  handTo(player: StepPlayer | undefined, clients: string[]): void {
    const { terminals } = this.session.frame();
    for (const name of clients) {
      const from = (terminals.find(({ label }) => label.name === name)?.entries.at(-1)?.serial ?? -1) + 1;
      this.#owners.set(name, player);
      this.log.mark(name, from, player !== undefined);
      for (const other of this.players) other.log.mark(name, from, other === player);
    }
  }

  ownerOf(client: string): StepPlayer | undefined {
    return this.#owners.has(client) ? this.#owners.get(client) : this.players[0];
  }

  #takeOutput(outputs: LabOutput[]): void {
    for (const output of outputs) {
      if (output.type === 'named') this.#names.set(output.terminal, output.name);
      const client = 'terminal' in output && this.#names.get(output.terminal);
      if (!client) continue;
      this.ownerOf(client)?.takeOutput(client, output);
      for (const listener of this.#listeners) listener(client, output);
    }
    for (const check of this.#waits) check();
  }

  #draw(frame: Frame): void {
    this.frame = frame;
    this.setupSteps.follow(frame.time);
    for (const player of this.players) player.changed();
  }
}
