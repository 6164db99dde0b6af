// A script that is being debugged on a copy of the server, and what the user has chosen to look at.

import type { ClientId, Debugger as EngineDebugger, DebugMove, DebugView, Lab, TerminalId } from '../../engine/load';
import type { ScriptFile } from '../frame';
import type { Job, JobHost } from './job';

/** The line that would run the file in that terminal. */
export interface DebugRequest {
  file: ScriptFile;
  terminal: TerminalId;
  /** Whose database and protocol it runs with, if not those of the terminal. */
  client?: ClientId;
  line: string;
}

export interface Debugging {
  request: DebugRequest;
  view: DebugView;
  /** The place in the call stack whose variables are shown. */
  stackFrame: number;
  /** The paths of the tables whose fields are shown. */
  opened: string[];
  /** Whether the server is still as it was copied, so that it would run the script in just the same way. */
  isCurrent: boolean;
}

const momentOf = (lab: Lab): string => `${lab.stepCount()} ${lab.now()}`;

export class Debugger {
  readonly request: DebugRequest;
  readonly #job: Job<EngineDebugger>;
  readonly #changed: () => void;
  readonly #copied: { moment: string; branch: number };
  #view: DebugView | undefined;
  #stackFrame = 0;
  #opened: string[] = [];

  /** There is none while the server runs a script. */
  static start(host: JobHost, request: DebugRequest, branch: number): Debugger | undefined {
    const { file, line, terminal } = request;
    let moment = '';
    const job = host.makeJob((_, lab) => {
      moment = momentOf(lab);
      const client = request.client ?? lab.snapshot().terminals.find(({ id }) => id === terminal)?.client;
      return lab.debug(client, line, file.name, file.source);
    });
    return job && new Debugger(job, request, { moment, branch }, host.changed);
  }

  private constructor(
    job: Job<EngineDebugger>,
    request: DebugRequest,
    copied: { moment: string; branch: number },
    changed: () => void,
  ) {
    this.request = request;
    this.#job = job;
    this.#copied = copied;
    this.#changed = changed;
    const { breakpoints } = request.file;
    this.setBreakpoints(breakpoints);
    this.make(breakpoints.length > 0 ? 'continue' : 'into');
  }

  state(lab: Lab, branch: number): Debugging | undefined {
    const [{ request }, view] = [this, this.#view];
    const isCurrent = branch === this.#copied.branch && momentOf(lab) === this.#copied.moment;
    return view && { request, view, stackFrame: this.#stackFrame, opened: this.#opened, isCurrent };
  }

  setBreakpoints(lines: number[]): void {
    this.#job.use((task) => task.setBreakpoints(Uint32Array.from(lines)));
  }

  make(move: DebugMove): void {
    this.#job.use((task) => task.make(move));
    this.#stackFrame = 0;
    void this.#job.run(() => this.#look()).then((isOver) => isOver && this.#look());
  }

  pause(): void {
    if (this.#view?.phase === 'running') this.make('into');
  }

  chooseStackFrame(place: number): void {
    this.#stackFrame = place;
    this.#look();
  }

  toggleVariable(path: string): void {
    this.#opened = this.#opened.includes(path) ? this.#opened.filter((it) => it !== path) : [...this.#opened, path];
    this.#look();
  }

  close(): void {
    this.#job.free();
  }

  #look(): void {
    this.#view = this.#job.use((task) => task.view(this.#stackFrame, this.#opened));
    this.#changed();
  }
}
