// One server with its terminals and files. It carries out intents, and makes the frames that views draw.

import type { Instance, LabOutput, TerminalId } from '../../engine/load';
import { type Example, LIMIT_FILE } from '../guide/examples';
import type { Intent } from '../intent';
import { Recap } from '../recap/recap';
import { Cast } from './cast';
import { Driver } from './driver';
import { Files } from './files';
import { type Frame, type Seat, statusOf } from './frame';
import { Painter } from './painter';
import { Scrollback } from './scrollback';

const NAMES = ['ann', 'bob', 'cy', 'dee', 'eve', 'fay', 'gus', 'hal', 'ivy', 'jo', 'kim', 'lee'];
const FIRST_CLIENTS = 3;
export const MOST_CLIENTS = NAMES.length;

export type Problem = 'badClientName' | 'takenFileName' | 'crashed';

export interface Screen {
  draw(frame: Frame): void;
  report(problem: Problem): void;
}

export class Session {
  readonly #screen: Screen;
  readonly #driver: Driver;
  readonly #files = new Files();
  readonly #cast = new Cast();
  readonly #recap = new Recap();
  /** In the order of the terminals. */
  readonly #scrollbacks = new Map<TerminalId, Scrollback>();
  readonly #painter = new Painter(() => this.#screen.draw(this.frame()));

  constructor(engine: Instance, screen: Screen) {
    this.#screen = screen;
    const lab = new engine.Lab(Math.floor(Math.random() * 2 ** 32), Date.now());
    this.#driver = new Driver(lab, engine.instructionsPerMillisecond(), {
      take: (output) => this.#take(output),
      deadlineReached: () => this.#recap.beginStep(),
      changed: () => this.#painter.request(),
      crashed: (error) => {
        reportError(error);
        screen.report('crashed');
      },
    });
    this.#files.provide(LIMIT_FILE);
    this.#seat(FIRST_CLIENTS - 1);
  }

  frame(): Frame {
    const { terminals, server } = this.#driver.snapshot();
    this.#recap.transactions.reconcile(server);
    const seats = terminals.map(({ id, client, pendingLines }): Seat => ({
      terminal: id,
      actor: this.#cast.at(id),
      client: server.clients.find((snapshot) => snapshot.id === client),
      pendingLines,
      entries: this.#scrollbacks.get(id)?.entries ?? [],
    }));
    return { seats, server, cast: this.#cast, recap: this.#recap, files: this.#files.all, openFile: this.#files.open };
  }

  carryOut(intent: Intent): void {
    this.#painter.request();
    switch (intent.type) {
      case 'submit':
        return this.#driver.act((lab) => {
          this.#files.handOver(lab);
          lab.submit(intent.terminal, intent.text);
        });
      case 'interrupt':
      case 'disconnect':
      case 'reconnect':
        this.#recap.beginStep();
        return this.#driver.act((lab) => lab[intent.type](intent.terminal));
      case 'addClient':
        return this.#addClient();
      case 'remove':
        return this.#removeClient(intent.terminal);
      case 'rename':
        return this.#renameClient(intent.terminal, intent.name);
      case 'beginExample':
        return this.#prepareFor(intent.example);
      case 'playStep':
        return this.carryOut({ type: 'submit', terminal: this.#seat(intent.seat), text: intent.line });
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

  #take(output: LabOutput): void {
    if (output.type === 'event') return this.#recap.take(output.event);
    const scrollback = this.#scrollbacks.get(output.terminal);
    switch (output.type) {
      case 'input':
        this.#recap.beginStep();
        return scrollback?.addText('input', output.text);
      case 'reply':
        return scrollback?.addText(output.isError ? 'error' : output.isPush ? 'push' : 'reply', output.text);
      case 'notice':
        return scrollback?.addNotice(output.notice);
      case 'clear':
        return scrollback?.clear();
      case 'connection':
        if (output.client != null) this.#cast.connect(output.terminal, output.client);
    }
  }

  /** The terminal at that place from the left, which is added if need be. */
  #seat(index: number): TerminalId {
    for (let count = this.#scrollbacks.size; count <= index; count++) this.#addClient();
    return [...this.#scrollbacks.keys()][index] as TerminalId;
  }

  #addClient(): void {
    const taken = [...this.#scrollbacks.keys()].map((terminal) => this.#cast.at(terminal).name.toLowerCase());
    const name = NAMES.find((candidate) => !taken.includes(candidate));
    if (!name) return;
    this.#driver.act((lab) => {
      const terminal = lab.addTerminal(name);
      this.#cast.enter(terminal, name);
      this.#scrollbacks.set(terminal, new Scrollback());
    });
  }

  #removeClient(terminal: TerminalId): void {
    this.#recap.beginStep();
    this.#driver.act((lab) => lab.remove(terminal));
    this.#cast.leave(terminal);
    this.#scrollbacks.delete(terminal);
  }

  #renameClient(terminal: TerminalId, name: string): void {
    try {
      this.#driver.act((lab) => lab.rename(terminal, name));
      this.#cast.rename(terminal, name);
    } catch {
      this.#screen.report('badClientName');
    }
  }

  /** An example needs plain clients: not subscribed, blocked, in a transaction or in another database. Data stays. */
  #prepareFor({ file, topic }: Example): void {
    for (const seat of this.frame().seats.slice(0, FIRST_CLIENTS)) {
      if (statusOf(seat) !== 'idle' || seat.client?.db) this.carryOut({ type: 'reconnect', terminal: seat.terminal });
    }
    if (file) this.#files.provide(file);
    this.#recap.turnTo(topic);
  }
}
