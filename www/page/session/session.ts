// One server with its terminals and files. It carries out intents, and makes the frames that views draw.

import type { Instance, Lab, TerminalId } from '../../engine/load';
import { type Example, LIMIT_FILE } from '../guide/examples';
import type { Intent } from '../intent';
import { timeOf } from '../time/time';
import { Driver } from './driver';
import { Files } from './files';
import { type Frame, type Seat, statusOf } from './frame';
import { Painter } from './painter';
import { type Replay, World } from './world';
import { type Loss, Worlds } from './worlds';

const NAMES = ['ann', 'bob', 'cy', 'dee', 'eve', 'fay', 'gus', 'hal', 'ivy', 'jo', 'kim', 'lee'];
const FIRST_CLIENTS = 3;
export const MOST_CLIENTS = NAMES.length;

export type Problem = 'badClientName' | 'badRepeat' | 'takenFileName' | 'crashed';

export interface Screen {
  draw(frame: Frame): void;
  report(problem: Problem): void;
  /** There may be something new to save. It is not called for time that merely passes. */
  workChanged?(): void;
}

export class Session {
  readonly #engine: Instance;
  readonly #screen: Screen;
  readonly #worlds: Worlds;
  readonly #driver: Driver;
  readonly #files = new Files();
  readonly #painter = new Painter(() => this.#screen.draw(this.frame()));
  #isLoading = false;

  constructor(engine: Instance, screen: Screen) {
    this.#engine = engine;
    this.#screen = screen;
    this.#files.provide(LIMIT_FILE);
    this.#worlds = new Worlds(this.#newWorld(), (world, loss) => this.#onShow(world, loss));
    this.#driver = new Driver(this.#worlds, engine.instructionsPerMillisecond(), {
      changed: () => this.#onChange(),
      crashed: (error) => {
        reportError(error);
        screen.report('crashed');
      },
    });
    this.#driver.act((lab) => this.#files.handOver(lab));
  }

  frame(): Frame {
    const { terminals, server } = this.#driver.snapshot();
    const { cast, recap, scrollbacks } = this.#worlds.shown.story;
    recap.transactions.reconcile(server);
    const seats = terminals.map(({ id, client, pendingLines, repeat, reader }): Seat => ({
      terminal: id,
      actor: cast.at(id),
      client: server.clients.find((snapshot) => snapshot.id === client),
      pendingLines,
      repeat,
      reader,
      entries: scrollbacks.get(id)?.entries ?? [],
    }));
    return {
      seats,
      server,
      cast,
      recap,
      files: this.#files.all,
      openFile: this.#files.open,
      time: timeOf(this.#worlds, this.#driver.clock),
      ask: (query) => query(this.#worlds.shown.lab),
    };
  }

  /**
   * The lab that holds all the work, for saving or sharing: the present, even while the past is shown. It must not be
   * kept. There is none while one is being loaded.
   */
  work(): Lab | undefined {
    const { present, isLive } = this.#worlds;
    if (isLive) this.#files.handOver(present.lab);
    return this.#isLoading ? undefined : present.lab;
  }

  /**
   * Takes over a lab whose outputs nobody has drained, and runs `replay` on it in slices while the page shows how it
   * goes. Inputs wait until then. The user can stop the replay, and can bring back the work that it displaced.
   */
  load(lab: Lab, replay: Replay): void {
    this.work();
    this.#driver.travel(() => {
      this.#worlds.replace(new World(lab, replay), 'load');
      this.#isLoading = true;
    });
  }

  carryOut(intent: Intent): void {
    this.#dispatch(intent);
    this.#painter.request();
    if (intent.type !== 'seek') this.#screen.workChanged?.();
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
        return this.#actWithFiles((lab) => lab.submit(seat(lab, intent.seat), intent.line));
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
        this.work();
        return driver.travel(worlds[intent.type].bind(worlds));
      case 'reset':
        this.work();
        return driver.travel(() => worlds.replace(this.#newWorld(), 'reset'));
      case 'addFile':
        return this.#files.add();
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
      try {
        input(lab);
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError) throw error;
        if (problem) this.#screen.report(problem);
      }
    });
  }

  #actWithFiles(input: (lab: Lab) => void, problem?: Problem): void {
    this.#act((lab) => {
      this.#files.handOver(lab);
      input(lab);
    }, problem);
  }

  #newWorld(): World {
    const world = new World(new this.#engine.Lab(Math.floor(Math.random() * 2 ** 32), Date.now()));
    seat(world.lab, FIRST_CLIENTS - 1);
    world.drain();
    return world;
  }

  /** Undo and reset are about commands, and leave the editor's files alone. */
  #onShow({ lab }: World, loss: Loss | undefined): void {
    this.#driver.restart();
    if (loss === 'load') this.#files.follow(lab);
    else if (loss === 'undo' || loss === 'reset') this.#files.stayFor(lab);
    else this.#files.followEdited(lab);
    if (loss) this.#screen.workChanged?.();
  }

  #onChange(): void {
    this.#painter.request();
    this.#finishLoading();
  }

  #finishLoading(): void {
    if (this.#isLoading && !this.#worlds.present.isReplaying) {
      this.#isLoading = false;
      this.#files.followEdited(this.#worlds.present.lab);
      this.#screen.workChanged?.();
    }
  }

  /** An example needs plain clients: not subscribed, blocked, in a transaction or in another database. Data stays. */
  #prepare(lab: Lab, { file, topic }: Example): void {
    for (const seat of this.frame().seats.slice(0, FIRST_CLIENTS)) {
      if (statusOf(seat) !== 'idle' || seat.client?.db || seat.repeat) lab.reconnect(seat.terminal);
      if (seat.reader) lab.readSlowly(seat.terminal, 0);
    }
    if (file) this.#files.provide(file);
    this.#worlds.present.drain();
    this.#worlds.present.story.recap.turnTo(topic);
  }
}

/** The terminal at that place from the left, which is added if need be. */
function seat(lab: Lab, index: number): TerminalId {
  for (let count = lab.snapshot().terminals.length; count <= index; count++) addClient(lab);
  return lab.snapshot().terminals[index]?.id as TerminalId;
}

function addClient(lab: Lab): void {
  const taken = lab.snapshot().terminals.map(({ name }) => name.toLowerCase());
  const name = NAMES.find((candidate) => !taken.includes(candidate));
  if (name) lab.addTerminal(name);
}
