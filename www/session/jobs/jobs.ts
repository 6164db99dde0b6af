// A session's long work beside its lab: the race's search, the debugger, exports and gradings.

import type { DebugMove, ExportFormat, FailedCheck, Hazard, Race, SnapshotSummary } from '../../engine/load';
import type { Clock } from '../clock';
import type { Driver } from '../driver';
import type { ViewId } from '../recap/recap';
import type { Workspace } from '../workspace';
import { Debugger, type Debugging, type DebugRequest } from './debugger';
import { Job, type JobHost } from './job';
import { RaceSearch } from './race-search';

export type JobIntent =
  | { type: 'searchRace'; race: Race | undefined }
  | { type: 'stopSearch' | 'resumeSearch' | 'stopDebugging' }
  | { type: 'debug'; request: DebugRequest }
  | { type: 'debugMove'; move: DebugMove }
  | { type: 'chooseStackFrame'; place: number }
  | { type: 'toggleVariable'; path: string }
  /** A search or a debugger that nobody sees does not run on. */
  | { type: 'viewChanged'; from: ViewId; to: ViewId };

export interface Exported {
  /** There is none if it is too large, or is refused. */
  text: string | undefined;
  hazard: Hazard | null;
}

export interface JobsHost {
  workspace: Workspace;
  clock: Clock;
  /** It is another one after a trap. */
  driver(): Driver;
  changed(): void;
}

const FILE_PART_BYTES = 2 << 20;

export class Jobs {
  readonly #host: JobsHost;
  readonly #jobHost: JobHost = {
    makeJob: (make) => {
      const [{ guard }, { engine, timeTravel }] = [this.#host.driver(), this.#host.workspace];
      const task = guard(() => make(engine, timeTravel.shown.lab));
      return task && new Job(task, guard);
    },
    changed: () => this.#host.changed(),
  };
  readonly search = new RaceSearch(this.#jobHost);
  #debugger: Debugger | undefined;

  constructor(host: JobsHost) {
    this.#host = host;
  }

  get debugging(): Debugging | undefined {
    const { shown, present } = this.#host.workspace.timeTravel;
    return this.#debugger?.state(shown.lab, present.id);
  }

  carryOut(intent: JobIntent): void {
    switch (intent.type) {
      case 'searchRace':
        return this.search.begin(intent.race);
      case 'stopSearch':
        return this.search.stop();
      case 'resumeSearch':
        return this.search.resume();
      case 'debug':
        return this.debug(intent.request);
      case 'debugMove':
        return this.#debugger?.make(intent.move);
      case 'chooseStackFrame':
        return this.#debugger?.chooseStackFrame(intent.place);
      case 'toggleVariable':
        return this.#debugger?.toggleVariable(intent.path);
      case 'stopDebugging':
        return this.stopDebugging();
      case 'viewChanged':
        if (intent.from === 'scripts') this.#debugger?.pause();
        if ([intent.from, intent.to].includes('race')) this.search.setInSight(intent.to === 'race');
    }
  }

  /** Rejects if the transcript cannot be played. It gives nothing after `signal`, as `grade` does. */
  async export(transcript: string, format: ExportFormat, signal: AbortSignal): Promise<Exported | undefined> {
    const job = new Job(new this.#host.workspace.engine.Export(transcript, format), this.#host.driver().guard);
    return job.finish((task) => ({ text: task.takeText(), hazard: task.hazard() }), signal);
  }

  /** Grades the present, unless that is still being replayed. Rejects if the exercise has a mistake. */
  async grade(
    exercise: string,
    signal: AbortSignal,
    onProgress: (shareDone: number) => void,
  ): Promise<FailedCheck | 'passed' | undefined> {
    const [{ guard, isStopped }, { engine, timeTravel, work, isOpening }] = [this.#host.driver(), this.#host.workspace];
    if (isOpening || isStopped) return undefined;
    return new Job(new engine.Grading(exercise, timeTravel.present.lab, work.documents.written), guard).finish(
      (task) => task.failedCheck() ?? 'passed',
      signal,
      (task) => onProgress(task.shareDone()),
    );
  }

  /** Reads an RDB file into the engine, where steps and races can name it. Rejects if it cannot be loaded whole. */
  async openSnapshot(
    file: File,
    signal: AbortSignal,
    onProgress: (shareDone: number) => void,
  ): Promise<SnapshotSummary | undefined> {
    const [{ guard }, { engine, timeTravel }] = [this.#host.driver(), this.#host.workspace];
    const task = guard(() => new engine.SnapshotFile(file.name, file.size, timeTravel.shown.lab.now()));
    if (!task) return undefined;
    const job = new Job(task, guard, true);
    try {
      for (let start = 0; start < file.size; start += FILE_PART_BYTES) {
        const part = new Uint8Array(await file.slice(start, start + FILE_PART_BYTES).arrayBuffer());
        if (signal.aborted) return undefined;
        if (!job.use(() => task.append(part))) break;
      }
      return await job.finish(
        () => task.summary(),
        signal,
        () => onProgress(task.shareDone()),
      );
    } finally {
      job.free();
    }
  }

  /** The clock stands still meanwhile, so that keeping the run gives the same result. */
  debug(asked: DebugRequest): void {
    this.stopDebugging();
    const { workspace, clock } = this.#host;
    // The view has the file of the last frame, which may lack an edit or a breakpoint that was made just now.
    const file = workspace.work.documents.files.find(({ id }) => id === asked.file.id) ?? asked.file;
    const request = { ...asked, file };
    const { shown, present } = workspace.timeTravel;
    if (!clock.isPaused && shown === present) this.#host.driver().setPaused('debugger');
    const changed = () => {
      workspace.work.documents.openFile = request.file.name;
      this.#host.changed();
    };
    this.#debugger = Debugger.start({ ...this.#jobHost, changed }, request, present.id);
    if (!this.#debugger) this.stopDebugging();
  }

  stopDebugging(): void {
    this.#debugger?.close();
    this.#debugger = undefined;
    this.releaseClock();
  }

  releaseClock(): void {
    if (this.#host.clock.pausedBy === 'debugger') this.#host.driver().setPaused(undefined);
  }

  /** The debugger closes when its file is changed, or is not among the documents any more. */
  followDebuggedFile(): void {
    const debugged = this.#debugger?.request.file;
    if (!debugged) return;
    const file = this.#host.workspace.work.documents.files.find(({ id }) => id === debugged.id);
    const isSame = file?.name === debugged.name && file.source === debugged.source;
    if (isSame) this.#debugger?.setBreakpoints(file.breakpoints);
    else this.stopDebugging();
  }
}
