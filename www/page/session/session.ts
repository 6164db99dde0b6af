// One server with its terminals and files. It carries out intents, and makes the frames that views draw.

import { type Instance, instantiate, type Lab, type LabOutput, type Race } from '../../engine/load';
import { type Example, LIMIT_FILE } from '../guide/examples';
import type { Intent } from '../intent';
import { BlackBox } from './black-box';
import { Driver, type Runner } from './driver';
import { Files } from './files';
import type { Frame } from './frame';
import { causeOf, Opening } from './opening';
import { Painter } from './painter';
import { addClient, freshenFirstClients, playStep, seatFirstClients, seatsOf } from './seats';
import { timeOf } from './time';
import { World } from './world';
import { type Loss, Worlds } from './worlds';

export type Problem = 'badClientName' | 'badRepeat' | 'takenFileName' | 'crashed';

export interface Screen {
  draw(frame: Frame): void;
  report(problem: Problem): void;
  /** Called whenever the present has worked, with what came of it. It must give the session no input. */
  heard?(outputs: LabOutput[]): void;
  /** Asked before each piece of work. Call `wake` when the answer has changed. */
  runner?(): Runner | undefined;
}

/**
 * `changed`: there may be something new to save; time that merely passes does not count.
 * `leaving`: other work is about to take the place of this. `opened`: a transcript has been replayed.
 */
export type Moment = 'changed' | 'leaving' | 'opened';

export class Session {
  readonly #screen: Screen;
  readonly #files = new Files();
  readonly #blackBox = new BlackBox();
  readonly #moments = new EventTarget();
  readonly #painter = new Painter(() => this.#draw());
  #engine!: Instance;
  #worlds!: Worlds;
  #driver!: Driver;
  /** As last drawn. The steps that rebuild a lab after a trap leave it out. */
  #race: Race | undefined;
  #isLoading = false;
  #isClosed = false;

  /** With a `lab` it starts on that, and has neither the usual clients nor the usual file. */
  constructor(engine: Instance, screen: Screen, lab?: Lab) {
    this.#screen = screen;
    if (!lab) this.#files.provide(LIMIT_FILE);
    this.#startOn(engine, lab);
  }

  /** It is another one after a trap, so neither it nor its functions may be kept. */
  get engine(): Instance {
    return this.#engine;
  }

  /** A transcript is being replayed, or is about to be after a trap. */
  get isLoading(): boolean {
    return this.#isLoading || this.#driver.isStopped;
  }

  /** In the present, even while the past is shown. */
  get steps(): number {
    return this.#driver.guard(() => this.#worlds.present.lab.stepCount()) ?? 0;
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
    this.#isClosed = true;
    this.#driver.stop();
  }

  frame(): Frame {
    const snapshot = this.#driver.snapshot();
    const { story } = this.#worlds.shown;
    return {
      seats: seatsOf(snapshot, story),
      server: snapshot.server,
      cast: story.cast,
      recap: story.recap,
      files: this.#files.all,
      openFile: this.#files.open,
      race: (this.#race = this.#worlds.shown.lab.race()),
      time: timeOf(this.#worlds, this.#driver.clock),
      crash: this.#blackBox.crash,
      ask: (query) => query(this.#worlds.shown.lab),
    };
  }

  /** The present lab with the editor's files, even while the past is shown. It must not be kept. */
  work(): Lab | undefined {
    const { present, isLive } = this.#worlds;
    if (isLive) this.#files.handOver(present.lab);
    return this.#isLoading ? undefined : present.lab;
  }

  /** All the work, even while the past is shown. There is none while it is being loaded, or past the lab's limits. */
  transcript(): string | undefined {
    return this.#driver.guard(() => {
      const steps = this.#isLoading ? undefined : this.#worlds.present.lab.transcript(this.#driver.clock.isPaused);
      const edits = this.#files.changes.map(({ name, source }) => this.#engine.fileChange(name, source)).join('');
      const isTooLarge = edits && new Blob([steps ?? '', edits]).size > this.#engine.mostTranscriptBytes();
      return steps && !isTooLarge ? steps + edits : undefined;
    });
  }

  /**
   * Replays a transcript on a new lab, while the page shows how it goes.
   * Inputs wait until then. The user can stop the replay, and can bring back the work that it displaced.
   * It throws if the transcript cannot be read, and settles with the cause if it could not be played to its end.
   */
  open(transcript: string): Promise<string | undefined> {
    const opening = new Opening(this.#engine, transcript, Infinity, this.#blackBox);
    this.#announce('leaving');
    return this.#load(opening);
  }

  #load(opening: Opening): Promise<string | undefined> {
    this.#travelWithFiles(() => {
      this.#driver.clock.isPaused = opening.isPaused;
      this.#isLoading = true;
      this.#worlds.replace(new World(opening.lab, opening), 'load');
    });
    return opening.ended;
  }

  /** Gives an input that no view asks for: a step of an embed's transcript, which may change the files. */
  give(input: (lab: Lab) => void): void {
    this.#actWithFiles((lab) => {
      input(lab);
      this.#files.followEdited(lab);
    });
  }

  carryOut(intent: Intent): void {
    if (intent.type === 'reset' || intent.type === 'bringBack') this.#announce('leaving');
    this.#dispatch(intent);
    this.#painter.request();
    if (intent.type !== 'seek') this.#announce('changed');
  }

  #dispatch(intent: Intent): void {
    const [driver, worlds] = [this.#driver, this.#worlds];
    switch (intent.type) {
      case 'submit':
        return this.#actWithFiles((lab) => lab.submit(intent.terminal, intent.text));
      case 'repeat':
        return this.#actWithFiles((lab) => lab.repeat(intent.terminal, intent.line, intent.perSecond), 'badRepeat');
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
      case 'beginExample':
        return this.#act((lab) => this.#prepare(lab, intent.example));
      case 'playStep':
        return this.#actWithFiles((lab) => playStep(lab, intent));
      case 'jump':
        return this.#act((lab) => lab.jump(intent.millis));
      case 'pause':
      case 'resume':
        return driver.setPaused(intent.type === 'pause');
      case 'seek':
        return driver.travel(() => worlds.seek(intent.step));
      case 'undo':
      case 'bringBack':
      case 'stopReplaying':
        return this.#travelWithFiles(worlds[intent.type].bind(worlds));
      case 'reset':
        return this.#travelWithFiles(() => worlds.replace(this.#newWorld(), 'reset'));
      case 'showRaces':
        return worlds.shown.story.recap.turnTo('race');
      case 'setRace':
        return this.#changeRace((lab) => setRace(lab, intent.race));
      case 'openRace':
        return this.#changeRace((lab) => lab.openRace(intent.transcript));
      case 'openSchedule':
        return this.#openSchedule(intent.transcript);
      case 'dismissCrash':
        this.#blackBox.crash = undefined;
        return;
      case 'addFile':
        return this.#files.add(intent.file);
      case 'openFile':
        this.#files.open = intent.name;
        return;
      case 'editFile':
        return this.#files.edit(intent.name, { source: intent.source });
      case 'renameFile':
        return this.#files.rename(intent.name, intent.to) ? undefined : this.#screen.report('takenFileName');
      case 'removeFile':
        return this.#files.remove(intent.name);
    }
  }

  /** Without a `problem` to report, a refusal means that the terminal was removed while the input waited. */
  #act(input: (lab: Lab) => void, problem?: Problem): void {
    this.#driver.act((lab) => {
      this.#finishLoading();
      this.#blackBox.expectInput();
      try {
        input(lab);
        this.#blackBox.note(lab);
      } catch (error) {
        if (causeOf(error) && problem) this.#screen.report(problem);
      }
    });
  }

  #actWithFiles(input: (lab: Lab) => void, problem?: Problem): void {
    this.#act((lab) => {
      this.#files.handOver(lab);
      input(lab);
    }, problem);
  }

  /** The editor's files come along. */
  #openSchedule(transcript: string): void {
    const files = this.#files.all.map(({ name, source }) => this.#engine.fileChange(name, source));
    void this.open(files.join('') + transcript);
  }

  /** A race is no step, so a change to it leaves the timeline where it is. The view tells of a refusal. */
  #changeRace(change: (lab: Lab) => void): void {
    this.#driver.guard(() => {
      try {
        for (const world of new Set([this.#worlds.present, this.#worlds.shown])) {
          change(world.lab);
          world.drain();
        }
      } catch (error) {
        causeOf(error);
      }
    });
  }

  /** The work that is put aside keeps the editor's latest edits. */
  #travelWithFiles(move: () => void): void {
    this.#driver.travel(() => {
      this.work();
      move();
    });
  }

  #startOn(engine: Instance, first?: Lab): void {
    this.#engine = engine;
    this.#isLoading = false;
    this.#worlds = new Worlds(first ? new World(first) : this.#newWorld(), (world, loss) => this.#onShow(world, loss));
    this.#driver = new Driver(this.#worlds, engine.instructionsPerMillisecond(), {
      runner: () => this.#screen.runner?.(),
      changed: () => this.#onChange(),
      heard: (outputs) => this.#screen.heard?.(outputs),
      crashed: (error) => void this.#rebuild(error).catch(() => this.#screen.report('crashed')),
    });
    this.#files.stayFor(this.#worlds.present.lab);
    this.#driver.act((lab) => this.#files.handOver(lab));
  }

  /** Nothing in the old instance is touched again, not even to free it. */
  async #rebuild(error: unknown): Promise<void> {
    reportError(error);
    const remains = this.#blackBox.noteTrap(error);
    const engine = await instantiate();
    if (this.#isClosed) return;
    this.#announce('leaving');
    const [{ isPaused }, files, race] = [this.#driver.clock, this.#files.all, this.#race];
    this.#startOn(engine);
    if (!remains) return;
    void this.#load(new Opening(engine, remains.transcript, remains.before, this.#blackBox));
    this.#driver.setPaused(isPaused);
    this.#files.show(files);
    if (race) this.#changeRace((lab) => setRace(lab, race));
  }

  #draw(): void {
    const frame = this.#driver.guard(() => this.frame());
    if (frame) this.#screen.draw(frame);
  }

  #announce(moment: Moment): void {
    this.#moments.dispatchEvent(new Event(moment));
  }

  #newWorld(): World {
    const world = new World(new this.#engine.Lab(Math.floor(Math.random() * 2 ** 32), Date.now()));
    seatFirstClients(world.lab);
    world.drain();
    return world;
  }

  /** Undo and reset are about commands, and leave the editor's files alone. */
  #onShow({ lab, isReplaying }: World, loss: Loss | undefined): void {
    this.#driver.restart();
    if (loss === 'load') this.#files.follow(lab);
    else if (loss === 'undo' || loss === 'reset') this.#files.stayFor(lab);
    else this.#files.followEdited(lab);
    if (!loss) return;
    if (!isReplaying) this.#blackBox.note(lab);
    this.#announce('changed');
  }

  #onChange(): void {
    this.#painter.request();
    this.#finishLoading();
  }

  #finishLoading(): void {
    if (this.#isLoading && !this.#worlds.present.isReplaying) {
      this.#isLoading = false;
      this.#files.followEdited(this.#worlds.present.lab);
      this.#announce('opened');
      this.#announce('changed');
    }
  }

  #prepare(lab: Lab, { file, topic }: Example): void {
    freshenFirstClients(lab, this.frame().seats);
    if (file) this.#files.provide(file);
    this.#worlds.present.drain();
    this.#worlds.present.story.recap.turnTo(topic);
  }
}

function setRace(lab: Lab, { setup, programs, claim, condition, isEval }: Race): void {
  const [clients, sources] = [programs.map(({ clients }) => clients.join(' ')), programs.map(({ source }) => source)];
  lab.setRace(setup, clients, sources, claim, condition, isEval);
}
