// A script that is being debugged: the engine's debugger, run in slices, and what the user has chosen to look at.

import type { Debugger, DebugView, TerminalId } from '../../engine/load';
import { Slices, type Work } from '../../engine/slices';
import type { Frame, ScriptFile } from '../../session/frame';

export type Move = Parameters<Debugger['make']>[0];

/** The line that would run the file in that terminal. */
export interface DebugRequest {
  file: ScriptFile;
  terminal: TerminalId;
  line: string;
}

/** How often a long run is drawn. */
const PROGRESS_MILLIS = 100;

const momentOf = (frame: Frame): string => frame.ask((lab) => `${lab.stepCount()} ${lab.now()}`);

export class DebugRun implements Work {
  readonly request: DebugRequest;
  view: DebugView;
  /** The place in the call stack whose variables are shown. */
  frame = 0;
  /** The paths of the tables whose fields are shown. */
  opened: string[] = [];
  readonly #debugger: Debugger;
  readonly #changed: () => void;
  readonly #slices = new Slices(this);
  readonly #copiedAt: string;
  readonly #branch: object;
  #isRunning = false;
  #drawnAt = 0;

  /** There is none while the server runs a script. */
  static start(frame: Frame, request: DebugRequest, changed: () => void): DebugRun | undefined {
    const { file, line, terminal } = request;
    const client = frame.seats.find((seat) => seat.terminal === terminal)?.client?.id;
    const engine = frame.ask((lab) => lab.debug(client, line, file.name, file.source));
    return engine && new DebugRun(engine, frame, request, changed);
  }

  private constructor(engine: Debugger, frame: Frame, request: DebugRequest, changed: () => void) {
    this.request = request;
    this.view = engine.view(0, []);
    this.#debugger = engine;
    this.#changed = changed;
    this.#copiedAt = momentOf(frame);
    this.#branch = frame.time.branch;
  }

  /** Whether the server is still as it was copied, so that it would run the script in just the same way. */
  isCurrent(frame: Frame): boolean {
    return frame.time.branch === this.#branch && momentOf(frame) === this.#copiedAt;
  }

  setBreakpoints(lines: number[]): void {
    this.#debugger.setBreakpoints(Uint32Array.from(lines));
  }

  make(move: Move): void {
    this.#debugger.make(move);
    this.frame = this.#drawnAt = 0;
    this.#slices.wake();
  }

  chooseFrame(frame: number): void {
    this.frame = frame;
    this.#look();
  }

  toggle(path: string): void {
    this.opened = this.opened.includes(path) ? this.opened.filter((it) => it !== path) : [...this.opened, path];
    this.#look();
  }

  close(): void {
    this.#slices.stop();
    this.#debugger.free();
  }

  run(fuel: number): boolean {
    return (this.#isRunning = this.#debugger.run(fuel));
  }

  flush(): void {
    if (!this.#isRunning || performance.now() - this.#drawnAt > PROGRESS_MILLIS) this.#look();
  }

  idleFor(): undefined {
    return undefined;
  }

  #look(): void {
    this.view = this.#debugger.view(this.frame, this.opened);
    this.#drawnAt = performance.now();
    this.#changed();
  }
}
