// The work that is open, on one lab with its servers and terminals. It carries out intents, and makes the frames that views draw.

import type { Answers, Instance, Lab, LabOutput, LabSnapshot, Query, SnapshotName } from '../engine/load';
import { instantiate } from '../engine/load';
import type { Intent } from './intent';
import { Backup } from './backup';
import type { Branch } from './branch';
import { Clock } from './clock';
import { Driver, type Runner } from './driver';
import type { Ask, Frame, ServerFrame } from './frame';
import type { Guard } from './jobs/job';
import { Jobs } from './jobs/jobs';
import { causeOf } from '../engine/refusal';
import { Painter } from './painter';
import type { ViewId } from './recap/recap';
import type { Port } from './recap/servers';
import { addClient, terminalsOf } from './terminals';
import { Lecture, type LectureSource } from './steps/lecture';
import { LecturePlayer } from './steps/lecture-player';
import type { StoredWork } from './stored-work';
import { timeOf } from './time';
import { Work } from './work';
import { type AwaitedSnapshot, type SessionEvent, Workspace } from './workspace';
import { TrackedLab } from './tracked-lab';

export type Problem =
  'badClientName' | 'badRepeat' | 'takenFileName' | 'unknownScript' | 'unreadableBranch' | 'crashed';

export interface SessionHost {
  draw(frame: Frame): void;
  report(problem: Problem): void;
  /** Called whenever the present has worked, with what came of it. It must give the session no input. */
  onOutput?(outputs: LabOutput[]): void;
  /** Asked before each piece of work. Call `wake` when the answer has changed. */
  runner?(): Runner | undefined;
}

export class Session {
  readonly #host: SessionHost;
  readonly #backup = new Backup();
  readonly #events = new EventTarget();
  readonly #painter = new Painter(() => this.#draw());
  readonly #clock = new Clock();
  readonly #workspace: Workspace;
  readonly #lecturePlayer: LecturePlayer;
  readonly jobs: Jobs;
  #driver!: Driver;
  #isClosed = false;

  /** With a `lab` it starts on that, and has neither the usual clients nor the usual file. */
  constructor(engine: Instance, host: SessionHost, lab?: Lab) {
    this.#host = host;
    const workspaceHost = {
      clock: this.#clock,
      backup: this.#backup,
      announce: (event: SessionEvent) => this.#announce(event),
      shown: () => this.#driver.restart(),
    };
    this.#workspace = new Workspace(engine, workspaceHost, lab && new TrackedLab(lab));
    this.#lecturePlayer = new LecturePlayer({
      workspace: this.#workspace,
      driver: () => this.#driver,
      apply: (lab, input) => this.#apply(lab, input),
    });
    const changed = () => this.#painter.request();
    this.jobs = new Jobs({ workspace: this.#workspace, clock: this.#clock, driver: () => this.#driver, changed });
    this.#drive();
  }

  /** It is another one after a trap, so neither it nor its functions may be kept. */
  get engine(): Instance {
    return this.#workspace.engine;
  }

  /** A transcript is being replayed, or is about to be after a trap. */
  get isLoading(): boolean {
    return this.#workspace.isOpening || this.#driver.isStopped;
  }

  /** Something was typed during a replay, and is in no branch yet. */
  get hasWaitingInput(): boolean {
    return this.#driver.hasWaitingInput;
  }

  /** Its open branch is only as fresh as the last `catchUp`. */
  get work(): Work {
    return this.#workspace.work;
  }

  /** What **Back to my work** would open. */
  get earlierWork(): Work | undefined {
    return this.#workspace.earlier;
  }

  get awaitedSnapshot(): AwaitedSnapshot | undefined {
    return this.#workspace.awaitedSnapshot;
  }

  /** For work on `engine` that the session knows nothing of. It is another one after a trap. */
  get guard(): Guard {
    return this.#driver.guard;
  }

  /** In its own present, whatever is shown. */
  get hasSteps(): boolean {
    return Boolean(this.guard(() => this.#workspace.timeTravel.present.lab.stepCount()));
  }

  get guest(): TrackedLab | undefined {
    return this.#workspace.timeTravel.guest;
  }

  /** Shows a lab that someone else runs, until other work or another branch is opened. It must be given no input here. */
  showGuest(guest: TrackedLab | undefined): void {
    this.#workspace.timeTravel.guest = guest;
    this.#clock.hold();
    this.wake();
  }

  /** The lab becomes the present, as a new branch. */
  adopt(tracked: TrackedLab): void {
    this.#travel(() => this.#workspace.adopt(tracked));
  }

  on(event: SessionEvent, listener: () => void): void {
    this.#events.addEventListener(event, listener);
  }

  /** Out of sight, time still passes, but nothing is drawn for that alone. */
  setInSight(isInSight: boolean): void {
    this.#driver.setInSight(isInSight);
  }

  /** Leaves the stage with nothing said yet, at that view or else at the first. */
  clearStage(view: ViewId | undefined): void {
    this.#workspace.timeTravel.shown.viewState.clearStage(view);
  }

  wake(): void {
    this.#driver.wake();
  }

  /** Stops for good, and leaves no timer or listener behind. */
  close(): void {
    this.#announce('leaving');
    this.#isClosed = true;
    this.#lecturePlayer.stop();
    this.#driver.stop();
  }

  frame(): Frame {
    const snapshot = this.#driver.snapshot();
    const { timeTravel, work } = this.#workspace;
    const { viewState } = timeTravel.shown;
    const { files, openFile, race, races } = work.documents;
    const otherBranches = {
      canBringBack: work.others.length > 0 || this.#workspace.earlier !== undefined,
      branches: work.others,
      openTranscript: () => this.catchUp().open.transcript,
    };
    const stepAt = (number: number) => this.#query(timeTravel.present.lab, { type: 'timelineStep', number });
    const time = timeOf(timeTravel, this.#clock, otherBranches, stepAt);
    return {
      terminals: terminalsOf(snapshot, viewState),
      port: viewState.action.port,
      server: snapshot.server,
      network: snapshot.network ?? undefined,
      serversRecap: viewState.servers,
      action: viewState.action,
      recapAt: (port) => viewState.on(port).recap,
      serverAt: (port) => this.#serverAt(port),
      clientLabels: viewState.clientLabels,
      recap: viewState.recap,
      work,
      lecture: this.#lecturePlayer.state,
      outlineOf: (example) => this.#readLecture({ example }).outline,
      hasEarlierWork: this.#workspace.earlier !== undefined,
      files,
      openFile,
      race,
      ownRaces: races,
      time: { ...time, isHeld: this.#lecturePlayer.isClockHeld },
      crash: this.#backup.crash,
      findings: this.jobs.search.findings,
      debugging: this.jobs.debugging,
      query: this.query,
    };
  }

  /** Of the lab that is shown. It costs less than a frame. */
  snapshot(): LabSnapshot {
    const { lab, viewState } = this.#workspace.timeTravel.shown;
    return lab.snapshot(viewState.action.port);
  }

  /** Asks the server that the action is on. */
  readonly query: Ask = (query) => {
    const { lab, viewState } = this.#workspace.timeTravel.shown;
    return this.#query(lab, query, viewState.action.port);
  };

  #serverAt(port: Port): ServerFrame {
    const { lab, viewState } = this.#workspace.timeTravel.shown;
    const query: Ask = (asked) => this.#query(this.#workspace.timeTravel.shown.lab, asked, port);
    return { port, server: lab.snapshot(port).server, recap: viewState.on(port).recap, query };
  }

  /** Returns the work, with all that the present has done in its open branch. */
  catchUp(): Work {
    this.#driver.guard(() => this.#workspace.catchUp());
    return this.work;
  }

  /** The open branch and the documents. There is none while they are being loaded, or past the lab's limits. */
  transcript(): string | undefined {
    return this.#driver.guard(() => {
      if (this.isLoading) return undefined;
      const steps = this.#workspace.timeTravel.present.lab.transcript(this.#clock.isPauseKept);
      const text = steps && this.engine.withDocuments(steps, this.work.documents.written);
      return text && new Blob([text]).size <= this.engine.mostTranscriptBytes() ? text : undefined;
    });
  }

  /** Throws an error that names the line and the cause, if its documents are in a transcript that cannot be read. */
  read(stored: StoredWork): Work {
    return Work.from(this.engine, stored);
  }

  /**
   * Replays the open branch of other work on a new lab, while the page shows how it goes.
   * Inputs wait until then. The user can stop the replay, and can bring back the work that it displaced.
   * It throws if the branch cannot be read, and settles with the cause if it could not be played to its end.
   */
  open(work: Work): Promise<string | undefined> {
    const opening = this.#workspace.openingOf(work.open);
    work.isPaused ??= opening.isPaused;
    this.#travel(() => this.#workspace.openWork(work, opening));
    return opening.ended;
  }

  /** Throws an error that names the line and the cause, if the transcript cannot be read. */
  openLecture(source: LectureSource): void {
    const lecture = this.#readLecture(source);
    this.#travel(() => this.#workspace.openLecture(lecture));
  }

  openBlank(): void {
    this.#travel(() => this.#workspace.openBlank());
  }

  /** It is one of the work's others, or is new to it. */
  openBranch(branch: Branch): void {
    this.#travel(() => this.#workspace.openBranch(branch));
  }

  /** A step that loads a snapshot which has been opened. */
  load(snapshot: SnapshotName, onRefusal: (cause: string) => void): void {
    this.#act((lab) => {
      try {
        lab.apply({ type: 'load', snapshot });
      } catch (error) {
        onRefusal(causeOf(error));
      }
    });
  }

  /** Gives an input that no view asks for: a step of an embed's transcript, which may bring a document. */
  give(input: (lab: Lab) => void): void {
    this.#act((lab) => {
      lab.setFiles(this.work.documents.sources);
      input(lab);
    });
  }

  carryOut(intent: Intent): void {
    this.#dispatch(intent);
    this.jobs.followDebuggedFile();
    this.#painter.request();
    if (intent.type !== 'seek') this.#announce('changed');
  }

  #dispatch(intent: Intent): void {
    const [driver, workspace] = [this.#driver, this.#workspace];
    const { timeTravel, work } = workspace;
    const { documents } = work;
    switch (intent.type) {
      case 'submit': {
        // One terminal cannot play a session that is spread over several servers.
        const transcript = this.engine.pastedOnServers(intent.text);
        if (transcript) return this.#dispatch({ type: 'openSchedule', transcript });
        const hasSeveralServers = Boolean(driver.guard(() => this.snapshot().network));
        const text = this.engine.pasted(intent.text, hasSeveralServers) ?? intent.text;
        return this.#type(text, (lab) => lab.apply({ ...intent, text }));
      }
      case 'repeat':
        return this.#type(intent.line, (lab) => lab.apply(intent), 'badRepeat');
      case 'readSlowly':
        return this.#act((lab) => lab.apply(intent), 'badRepeat');
      case 'rename':
        return this.#act((lab) => lab.apply(intent), 'badClientName');
      case 'interrupt':
      case 'disconnect':
      case 'reconnect':
      case 'remove':
      case 'jump':
      case 'network':
      case 'stop':
        return this.#act((lab) => lab.apply(intent));
      case 'addClient':
        return this.#act(addClient);
      case 'lecture':
        return this.#travel(() => this.#lecturePlayer.move(intent.move, intent.example));

      case 'pause':
      case 'resume':
        return driver.setPaused(intent.type === 'pause' ? 'user' : undefined);
      case 'seek':
        this.#lecturePlayer.stop();
        return driver.travel(() => timeTravel.seek(intent.step));
      case 'stopReplaying':
        return driver.stopReplaying();
      case 'undo':
        this.#lecturePlayer.stop();
        return this.#travel(() => timeTravel.undo());
      case 'reset':
        return this.#travel(() => workspace.reset());
      case 'bringBack':
        return this.#travel(() => workspace.bringBack());
      case 'backToWork':
        return this.#travel(() => workspace.goBackToWork());
      case 'openBranch':
        return this.#travel(() => workspace.work.others.includes(intent.branch) && workspace.openBranch(intent.branch));
      case 'deleteBranch':
        return this.#edit(() => driver.guard(() => work.remove(intent.branch)));
      case 'openSchedule':
        return this.openBranch({ transcript: intent.transcript, leftAt: Date.now(), isPaused: true });
      case 'dismissCrash':
        this.#backup.crash = undefined;
        return;

      case 'showRaces':
        return timeTravel.shown.viewState.recap.turnTo('race');
      case 'showExampleRace':
        timeTravel.shown.viewState.recap.turnTo('race');
        return this.#edit(() => (documents.exampleRace = this.engine.documentsIn(intent.transcript).races.at(-1)));
      case 'editRace':
      case 'openRace':
      case 'deleteRace':
        return this.#edit(() => documents[intent.type](intent.race));
      case 'addFile':
        return this.#edit(() => documents.addFile(intent.file));
      case 'openScript':
        return this.#openScript(intent);
      case 'openFile':
        documents.openFile = intent.name;
        return;
      case 'editFile':
        return this.#edit(() => documents.editFile(intent.name, intent.change));
      case 'renameFile':
        return this.#edit(() => documents.renameFile(intent.name, intent.to) || this.#host.report('takenFileName'));
      case 'removeFile':
        return this.#edit(() => documents.removeFile(intent.name));

      default:
        return this.jobs.carryOut(intent);
    }
  }

  #query<Asked extends Query>(lab: Lab, query: Asked, port?: Port): Answers[Asked['type']] {
    try {
      return lab.query(query, port) as Answers[Asked['type']];
    } catch (error) {
      this.#driver.crash(error);
      throw error;
    }
  }

  #openScript({ origin, debugAs: terminal, client }: Extract<Intent, { type: 'openScript' }>): void {
    const { documents } = this.work;
    const { lab, viewState } = this.#workspace.timeTravel.shown;
    const script = [viewState.action.port, ...viewState.servers.ports]
      .map((port) => this.#query(lab, { type: 'openScript', origin, files: [...documents.sources] }, port))
      .find(Boolean);
    if (!script) return this.#host.report('unknownScript');
    this.jobs.stopDebugging();
    this.#edit(() => {
      const file = documents.openScript(script, origin);
      if (file && terminal !== undefined) this.jobs.debug({ file, terminal, client, line: script.line });
    });
  }

  #edit(change: () => void): void {
    change();
    this.#workspace.touch();
  }

  #type(text: string, input: (lab: Lab) => void, problem?: Problem): void {
    this.#act((lab) => {
      lab.setFilesFor(text, this.work.documents.sources);
      input(lab);
    }, problem);
  }

  #act(input: (lab: Lab) => void, problem?: Problem): void {
    this.#driver.act((lab) => {
      this.work.lecture?.noteInput();
      this.#edit(() => this.#apply(lab, input, problem));
    });
  }

  /** Without a `problem` to report, a refusal means that the terminal was removed while the input waited. */
  #apply(lab: Lab, input: (lab: Lab) => void, problem?: Problem): void {
    this.#workspace.finishOpening();
    this.#backup.expectInput();
    try {
      input(lab);
      this.#backup.note(lab);
    } catch (error) {
      if (causeOf(error) && problem) this.#host.report(problem);
    }
  }

  #travel(move: () => void): void {
    this.#driver.travel(() => {
      this.#workspace.finishOpening();
      try {
        move();
      } catch (error) {
        if (causeOf(error)) this.#host.report('unreadableBranch');
      }
    });
  }

  #readLecture(source: LectureSource): Lecture {
    return new Lecture(source, () => this.engine);
  }

  #drive(): void {
    const workspace = this.#workspace;
    this.#driver = new Driver(workspace.timeTravel, this.#clock, workspace.engine.instructionsPerMillisecond(), {
      runner: () => (this.#lecturePlayer.isNeeded ? this.#lecturePlayer : this.#host.runner?.()),
      changed: () => {
        this.#painter.request();
        workspace.finishOpening();
      },
      onOutput: (outputs) => this.#takeOutput(outputs),
      crashed: (error) => void this.#rebuild(error).catch(() => this.#host.report('crashed')),
    });
    this.#driver.wake();
  }

  #takeOutput(outputs: LabOutput[]): void {
    const { documents } = this.work;
    for (const output of outputs) {
      if (output.type === 'raceSet') documents.exampleRace = output.race;
      if (output.type === 'fileRemoved') documents.withdrawFile(output.name);
      if (output.type === 'fileSet') documents.receiveFile(output.file);
      if (output.type === 'fileSet' && output.isOpen) documents.openFile = output.file.name;
    }
    this.#host.onOutput?.(outputs);
  }

  /** Nothing in the old instance is touched again, not even to free it. */
  async #rebuild(error: unknown): Promise<void> {
    reportError(error);
    const remains = this.#backup.noteTrap(error);
    const engine = await instantiate();
    if (this.#isClosed) return;
    this.#workspace.rebuildOn(engine, remains);
    this.#clock.hold();
    this.#drive();
    this.jobs.stopDebugging();
  }

  #draw(): void {
    this.jobs.followDebuggedFile();
    const frame = this.#driver.guard(() => this.frame());
    if (!frame) return;
    // Once the user has gone on with the real server, keeping the run may give another result, paused or not.
    if (frame.debugging?.isCurrent === false && !frame.time.isPast) this.jobs.releaseClock();
    this.#host.draw(frame);
  }

  #announce(event: SessionEvent): void {
    this.#events.dispatchEvent(new Event(event));
  }
}
