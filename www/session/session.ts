// The work that is open, on one server with its terminals. It carries out intents, and makes the frames that views draw.

import { type Instance, instantiate, type Lab, type LabOutput } from '../engine/load';
import type { Example } from './examples';
import type { Intent } from './intent';
import { Backup } from './backup';
import { Clock } from './clock';
import { Driver, type Runner } from './driver';
import type { Frame } from './frame';
import { causeOf } from './opening';
import { Painter } from './painter';
import { addClient, playStep, seatsOf } from './seats';
import type { StoredWork } from './stored-work';
import { timeOf } from './time';
import { Work } from './work';
import { type Moment, Workspace } from './workspace';
import { World } from './world';

export type Problem = 'badClientName' | 'badRepeat' | 'takenFileName' | 'unreadableBranch' | 'crashed';

export interface Screen {
  draw(frame: Frame): void;
  report(problem: Problem): void;
  /** Called whenever the present has worked, with what came of it. It must give the session no input. */
  heard?(outputs: LabOutput[]): void;
  /** Asked before each piece of work. Call `wake` when the answer has changed. */
  runner?(): Runner | undefined;
}

export class Session {
  readonly #screen: Screen;
  readonly #backup = new Backup();
  readonly #moments = new EventTarget();
  readonly #painter = new Painter(() => this.#draw());
  readonly #clock = new Clock();
  readonly #workspace: Workspace;
  #driver!: Driver;
  #isClosed = false;

  /** With a `lab` it starts on that, and has neither the usual clients nor the usual file. */
  constructor(engine: Instance, screen: Screen, lab?: Lab) {
    this.#screen = screen;
    const host = {
      clock: this.#clock,
      backup: this.#backup,
      announce: (moment: Moment) => this.#announce(moment),
      shown: () => this.#driver.restart(),
    };
    this.#workspace = new Workspace(engine, host, lab && new World(lab));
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

  /** In the present, even while the past is shown. */
  get steps(): number {
    return this.#driver.guard(() => this.#workspace.worlds.present.lab.stepCount()) ?? 0;
  }

  /** Its open branch is only as fresh as the last `catchUp`. */
  get work(): Work {
    return this.#workspace.work;
  }

  /** Even while the past is shown. It must not be kept. */
  get presentLab(): Lab | undefined {
    return this.isLoading ? undefined : this.#workspace.worlds.present.lab;
  }

  on(moment: Moment, listener: () => void): void {
    this.#moments.addEventListener(moment, listener);
  }

  /** Out of sight, time still passes, but nothing is drawn for that alone. */
  setInSight(isInSight: boolean): void {
    this.#driver.setInSight(isInSight);
  }

  wake(): void {
    this.#driver.wake();
  }

  /** Stops for good, and leaves no timer or listener behind. */
  close(): void {
    this.#announce('leaving');
    this.#isClosed = true;
    this.#driver.stop();
  }

  frame(): Frame {
    const snapshot = this.#driver.snapshot();
    const [{ story }, work] = [this.#workspace.worlds.shown, this.work];
    const { files, openFile, race, races } = work.documents;
    return {
      seats: seatsOf(snapshot, story),
      server: snapshot.server,
      cast: story.cast,
      recap: story.recap,
      work,
      hasEarlierWork: this.#workspace.earlier !== undefined,
      files,
      openFile,
      race,
      ownRaces: races,
      time: timeOf(this.#workspace.worlds, this.#clock, {
        canBringBack: work.others.length > 0 || this.#workspace.earlier !== undefined,
        branches: work.others,
        openTranscript: () => this.catchUp().open.transcript,
      }),
      crash: this.#backup.crash,
      ask: (query) => query(this.#workspace.worlds.shown.lab),
    };
  }

  /** Returns the work, with all that the present has done in its open branch. */
  catchUp(): Work {
    this.#driver.guard(() => this.#workspace.catchUp());
    return this.work;
  }

  /** The open branch and the documents. There is none while they are being loaded, or past the lab's limits. */
  transcript(): string | undefined {
    return this.#driver.guard(() => {
      const steps = this.presentLab?.transcript(this.#clock.isPaused);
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

  /** Gives an input that no view asks for: a step of an embed's transcript, which may bring a document. */
  give(input: (lab: Lab) => void): void {
    this.#act((lab) => {
      lab.setFiles(this.work.documents.sources);
      input(lab);
    });
  }

  carryOut(intent: Intent): void {
    this.#dispatch(intent);
    this.#painter.request();
    if (intent.type !== 'seek') this.#announce('changed');
  }

  #dispatch(intent: Intent): void {
    const [driver, workspace] = [this.#driver, this.#workspace];
    const { worlds, work } = workspace;
    const { documents } = work;
    switch (intent.type) {
      case 'submit':
        return this.#type(intent.text, (lab) => lab.submit(intent.terminal, intent.text));
      case 'repeat':
        return this.#type(
          intent.line,
          (lab) => lab.repeat(intent.terminal, intent.line, intent.perSecond),
          'badRepeat',
        );
      case 'readSlowly':
        return this.#act((lab) => lab.readSlowly(intent.terminal, intent.perSecond), 'badRepeat');
      case 'interrupt':
      case 'disconnect':
      case 'reconnect':
      case 'remove':
        return this.#act((lab) => lab[intent.type](intent.terminal));
      case 'addClient':
        return this.#act(addClient);
      case 'rename':
        return this.#act((lab) => lab.rename(intent.terminal, intent.name), 'badClientName');
      case 'jump':
        return this.#act((lab) => lab.jump(intent.millis));
      case 'playExample':
        return this.#playExample(intent.example, intent.step);

      case 'pause':
      case 'resume':
        return driver.setPaused(intent.type === 'pause');
      case 'seek':
        return driver.travel(() => worlds.seek(intent.step));
      case 'stopReplaying':
        return driver.stopReplaying();
      case 'undo':
        return this.#travel(() => worlds.undo());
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
        return this.#travel(() => {
          workspace.openBranch({ transcript: intent.transcript, leftAt: Date.now() });
          this.#clock.isPaused = true;
        });
      case 'dismissCrash':
        this.#backup.crash = undefined;
        return;

      case 'showRaces':
        return worlds.shown.story.recap.turnTo('race');
      case 'showExampleRace':
        worlds.shown.story.recap.turnTo('race');
        return this.#edit(() => (documents.exampleRace = this.engine.documentsIn(intent.transcript).races.at(-1)));
      case 'editRace':
      case 'openRace':
      case 'deleteRace':
        return this.#edit(() => documents[intent.type](intent.race));
      case 'addFile':
        return this.#edit(() => documents.addFile(intent.file));
      case 'openFile':
        documents.openFile = intent.name;
        return;
      case 'editFile':
        return this.#edit(() => documents.editFile(intent.name, intent.change));
      case 'renameFile':
        return this.#edit(() => documents.renameFile(intent.name, intent.to) || this.#screen.report('takenFileName'));
      case 'removeFile':
        return this.#edit(() => documents.removeFile(intent.name));
    }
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
    this.#driver.act((lab) => this.#edit(() => this.#apply(lab, input, problem)));
  }

  /** Without a `problem` to report, a refusal means that the terminal was removed while the input waited. */
  #apply(lab: Lab, input: (lab: Lab) => void, problem?: Problem): void {
    this.#workspace.finishOpening();
    this.#backup.expectInput();
    try {
      input(lab);
      this.#backup.note(lab);
    } catch (error) {
      if (causeOf(error) && problem) this.#screen.report(problem);
    }
  }

  #travel(move: () => void): void {
    this.#driver.travel(() => {
      this.#workspace.finishOpening();
      try {
        move();
      } catch (error) {
        if (causeOf(error)) this.#screen.report('unreadableBranch');
      }
    });
  }

  /** An example is work of its own, and its steps go nowhere else. */
  #playExample(example: Example, step: number): void {
    if (step === 0) this.#travel(() => this.#workspace.beginExample(example));
    this.#driver.act((lab) => {
      const [work, played] = [this.work, example.steps[step]];
      if (work.example !== example || !played) return;
      lab.setFilesFor(played[1], work.documents.sources);
      this.#apply(lab, () => playStep(lab, played));
      // Once the user has added to it, all of it is theirs.
      if (work.revision > 0) this.#workspace.touch();
    });
  }

  #drive(): void {
    const workspace = this.#workspace;
    this.#driver = new Driver(workspace.worlds, this.#clock, workspace.engine.instructionsPerMillisecond(), {
      runner: () => this.#screen.runner?.(),
      changed: () => {
        this.#painter.request();
        workspace.finishOpening();
      },
      heard: (outputs) => this.#hear(outputs),
      crashed: (error) => void this.#rebuild(error).catch(() => this.#screen.report('crashed')),
    });
    this.#driver.wake();
  }

  #hear(outputs: LabOutput[]): void {
    const { documents } = this.work;
    for (const output of outputs) {
      if (output.type === 'raceSet') documents.exampleRace = output.race;
      if (output.type === 'fileRemoved') documents.withdrawFile(output.name);
      if (output.type === 'fileSet') documents.receiveFile(output.file);
      if (output.type === 'fileSet' && output.isOpen) documents.openFile = output.file.name;
    }
    this.#screen.heard?.(outputs);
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
  }

  #draw(): void {
    const frame = this.#driver.guard(() => this.frame());
    if (frame) this.#screen.draw(frame);
  }

  #announce(moment: Moment): void {
    this.#moments.dispatchEvent(new Event(moment));
  }
}
