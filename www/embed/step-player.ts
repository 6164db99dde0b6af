// One lab's steps on a server: how far they have been played, and what of the server that lab shows.

import type { EmbedSteps, Instance, LabOutput, ScriptFile } from '../engine/load';
import type { Intent } from '../session/intent';
import { Documents } from '../session/documents';
import type { Frame, TerminalState } from '../session/frame';
import type { Time } from '../session/time';
import { call, DEFAULT_CLIENT, terminalOf } from './call';
import { type EmbedStep, embedStepsOf, goesByItself, isNote, isPressed } from '../session/steps/step-kinds';
import { pressesAfter, StepSequence } from '../session/steps/step-sequence';
import { OwnLog } from './own-log';
import type { ResplayEvents } from './public';
import type { SharedSession } from './shared-session';

/** Long enough to read the caption. */
const STEP_MILLIS = 1500;

export interface PlayerHost {
  changed(): void;
  reset(): void;
  tell<Name extends keyof ResplayEvents>(name: Name, detail: ResplayEvents[Name]['detail']): void;
}

export interface PlayerOptions {
  /** The transcript. */
  text: string;
  clients: string[];
  /** The set-up still goes by itself, but the terminals show it. */
  showsSetup: boolean;
  /** The transcript is a shared link's, whose waits are only the time that its author took. */
  isRecording: boolean;
}

export class StepPlayer {
  readonly shared: SharedSession;
  readonly embedSteps: EmbedStep[];
  readonly clients: string[];
  readonly log = new OwnLog();
  /** Where the reader's own typing begins in the first client's log, if that came after the last step. */
  typedFrom: number | undefined;
  isPlaying = false;
  /** The reader cannot play the steps yet. */
  isHeld = false;
  /** Why a step could not be played. */
  fault: string | undefined;
  /** It covers the window, so it also lists and plays the steps of the joined labs above it. */
  isLarge = false;
  /** Each note among the steps has its place in the first log. */
  readonly #sequence: StepSequence<{ serial: number }>;
  readonly #text: string;
  readonly #showsSetup: boolean;
  readonly #isRecording: boolean;
  readonly #host: PlayerHost;
  #reader: { engine: Instance; embedSteps: EmbedSteps };
  /** For each position, how many steps the reader has pressed to get there. */
  readonly #played = [0];
  #hasBegun = false;
  #stepTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    shared: SharedSession,
    embedSteps: EmbedSteps,
    { text, clients, showsSetup, isRecording }: PlayerOptions,
    host: PlayerHost,
  ) {
    this.shared = shared;
    this.embedSteps = embedStepsOf(embedSteps.all(), isRecording);
    for (const embedStep of this.embedSteps)
      this.#played.push((this.#played.at(-1) ?? 0) + Number(isPressed(embedStep)));
    this.#sequence = new StepSequence(this.embedSteps, () => this.#embedSteps);
    this.clients = clients;
    this.#text = text;
    this.#showsSetup = showsSetup;
    this.#isRecording = isRecording;
    this.#host = host;
    this.#reader = { engine: shared.session.engine, embedSteps };
  }

  get given(): { steps: number; serial: number }[] {
    return this.#sequence.given;
  }

  /** How many steps had been given at the time that is shown. */
  get position(): number {
    const { isPast, step } = this.shared.frame.time;
    return isPast ? this.#sequence.positionAt(step) : this.given.length;
  }

  /** Those whose steps it lists. */
  get listed(): StepPlayer[] {
    return this.isLarge ? [...this.#earlier, this] : [this];
  }

  get hasSteps(): boolean {
    return this.listed.some(({ embedSteps }) => embedSteps.some(isPressed));
  }

  /** In the present, even while the past is shown. */
  get hasStepsLeft(): boolean {
    return !this.#hasBegun || (!this.fault && this.#played[this.given.length] !== this.#played.at(-1));
  }

  get isFinished(): boolean {
    return this.listed.every(({ position, embedSteps }) => position === embedSteps.length);
  }

  get hasRace(): boolean {
    return this.embedSteps.some(({ kind }) => kind === 'race');
  }

  get lastClient(): string | undefined {
    const played = this.listed.flatMap(({ embedSteps, position }) => embedSteps.slice(0, position));
    return played.findLast(({ kind }) => kind === 'command')?.name;
  }

  /** The server as this lab shows it: without the set-up, and with only that part of the terminals' output. */
  frame(log = this.log): Frame {
    const { frame, players, isTimeHeld } = this.shared;
    const isHidden = ({ label: { name } }: TerminalState) =>
      players.every(({ clients }) => !clients.includes(name)) && !this.shared.ownerOf(name);
    const terminals = frame.terminals
      .filter((terminal) => !isHidden(terminal))
      .map((terminal) => ({ ...terminal, entries: log.of(terminal.label.name, terminal.entries) }));
    return { ...frame, terminals, isEmbedded: true, time: { ...this.#withoutSetUp(frame.time), isHeld: isTimeHeld } };
  }

  ownTerminals({ terminals }: Frame): TerminalState[] {
    const isOwn = ({ label: { name } }: TerminalState) =>
      this.clients.includes(name) || this.shared.ownerOf(name) === this;
    return terminals.filter(isOwn);
  }

  /** All that was done on the server, and then the steps that are left, up to this lab's last. */
  transcriptToEnd(): string | undefined {
    const { session } = this.shared;
    const done = session.transcript();
    if (!done) return undefined;
    const left = [...this.#unfinished, this].filter(({ fault }) => !fault);
    const text = done + left.map((player) => player.#embedSteps.textFrom(player.given.length)).join('');
    // A step that is left may give a file anew. What the reader made of it stays beside it, as it would here.
    const documents = new Documents(session.engine.documentsIn(text));
    const known = [...documents.files, ...this.#givenFiles].map(({ source }) => source);
    const replaced = session.work.documents.files.filter(({ source }) => !known.includes(source));
    for (const file of replaced) documents.addFile(file);
    return replaced.length > 0 ? session.engine.withDocuments(text, documents.written) : text;
  }

  changed(): void {
    this.#host.changed();
  }

  takeOutput(client: string, output: LabOutput): void {
    if (!this.#hasBegun) return;
    if (output.type === 'input' || output.type === 'repeated') {
      this.#host.tell('resplay-command', { client, text: output.text });
    } else if (output.type === 'reply') {
      const { text, isError, isPush } = output;
      this.#host.tell('resplay-reply', { client, text, isError, isPush });
    }
  }

  /** Gives the clients their terminals, and does the set-up unless an earlier lab has yet to be played. */
  begin(): Promise<void> {
    return this.shared.inTurn(async () => {
      this.#forkHere();
      this.#claimTerminals(this.clients);
      // The set-up's clients connect first, and so get the ids that they have in a check.
      if (this.#unfinished.length === 0) await this.#advance(0);
      const latecomers = this.#embedSteps.latecomers();
      await this.#connect(this.clients.filter((name) => !latecomers.includes(name)));
      if (this.shared.players.length === 1) this.shared.setupSteps.endAt(this.shared.session.frame().time);
      this.#hasBegun = true;
      this.shared.refresh();
      this.#tellStep();
    });
  }

  /** For names that the host adds later. */
  async addClients(names: string[]): Promise<void> {
    const added = [...new Set(names)].filter((name) => !this.clients.includes(name));
    if (added.length === 0) return;
    this.clients.push(...added);
    this.#forkHere();
    this.#claimTerminals(added);
    await this.#connect(added).catch(() => this.shared.isClosed || this.shared.report('badClientName'));
  }

  /** Plays so many steps, after all those of the earlier labs that it is joined to. */
  play(count: number): Promise<void> {
    return this.shared.inTurn(async () => {
      this.#forkHere();
      this.shared.lastUsed = this;
      for (const player of this.#unfinished) {
        if (this.isLarge && count === 1 && player.hasStepsLeft) return player.#advance(1);
        await player.#advance(Infinity);
      }
      await this.#advance(count);
    });
  }

  /** Plays step after step, with time to watch each. */
  setPlaying(isPlaying: boolean): void {
    clearTimeout(this.#stepTimer);
    this.isPlaying = isPlaying;
    this.changed();
    if (!isPlaying) return;
    const goOn = () => {
      clearTimeout(this.#stepTimer);
      if (this.isFinished || this.fault) this.setPlaying(false);
      else if (this.isPlaying) this.#stepTimer = setTimeout(() => this.setPlaying(true), STEP_MILLIS);
    };
    this.play(1).then(goOn, () => this.setPlaying(false));
  }

  /** For a button: a fault is shown in the lab, and a reset is none. */
  press(count: number): void {
    this.setPlaying(false);
    this.play(count).catch(() => undefined);
  }

  carryOut(intent: Intent): void {
    const { shared } = this;
    if (intent.type === 'reset') return this.#host.reset();
    if (shared.problem === 'crashed') return;
    if (shared.problem) shared.report(undefined);
    if (intent.type === 'seek' || intent.type === 'undo') this.setPlaying(false);
    if (intent.type === 'seek')
      return shared.session.carryOut({ ...intent, step: Math.max(intent.step, 0) + shared.setupSteps.count });
    if (intent.type === 'undo' && shared.session.frame().time.step <= shared.setupSteps.count) return;
    if (intent.type === 'undo') this.#takeBack(shared.session.frame().time.step - 1);
    else if ('terminal' in intent || ['jump', 'addClient', 'network', 'stop'].includes(intent.type)) this.#forkHere();
    if (intent.type !== 'submit') return shared.session.carryOut(intent);
    const submit = () => {
      this.#noteTyping(shared.frame.clientLabels.at(intent.terminal).name);
      shared.session.carryOut(intent);
    };
    // Otherwise it must not wait its turn: it may be the SCRIPT KILL that ends the step under way.
    if (this.#isReady) submit();
    else this.play(0).then(submit, () => undefined);
  }

  async run(command: string, client = this.clients[0] ?? DEFAULT_CLIENT): Promise<string> {
    if (this.shared.session.query({ type: 'commandCount', text: command }) !== 1)
      throw new TypeError('`run` takes exactly one command');
    if (!this.#isReady) await this.play(0);
    return call(this.shared, client, command, () => {
      this.#forkHere();
      this.#noteTyping(client);
    });
  }

  get #earlier(): StepPlayer[] {
    return this.shared.players.slice(0, this.shared.players.indexOf(this));
  }

  get #unfinished(): StepPlayer[] {
    return this.#earlier.filter(({ given, embedSteps, fault }) => given.length < embedSteps.length && !fault);
  }

  /** Each as the steps of all the labs have last given it. */
  get #givenFiles(): ScriptFile[] {
    const files = this.shared.players.flatMap((player) => player.#embedSteps.filesBefore(player.given.length));
    return [...new Map(files.map((file) => [file.name, file])).values()];
  }

  /** The labs above it have been played, and its own set-up is done. */
  get #isReady(): boolean {
    const first = this.embedSteps[0];
    return this.#unfinished.length === 0 && (this.given.length > 0 || !first || !goesByItself(first));
  }

  /** The engine is a new one after a crash. */
  get #embedSteps(): EmbedSteps {
    const { engine } = this.shared.session;
    if (this.#reader.engine !== engine)
      this.#reader = { engine, embedSteps: new engine.EmbedSteps(this.#text, this.#isRecording) };
    return this.#reader.embedSteps;
  }

  async #advance(count: number): Promise<void> {
    const { shared, given } = this;
    const { runner } = shared;
    let owner: StepPlayer | undefined | null = null;
    try {
      if (count > 0) await shared.until(() => !runner.isReadersScriptInTheWay(shared.session));
      runner.isPlaying = true;
      for (let embedStep; (embedStep = this.#sequence.due(count));) {
        const [index, wanted] = [given.length, embedStep.kind === 'setup' && !this.#showsSetup ? undefined : this];
        count = pressesAfter(embedStep, count);
        if (owner !== wanted) this.#takeTerminals((owner = wanted));
        await shared.give((lab) => {
          this.typedFrom = undefined;
          this.#sequence.give(lab, runner, { serial: isNote(embedStep) ? this.#nextSerial() : 0 });
        });
        await shared.until(() => runner.isStepOver);
        if (given.length <= index) break;
        if (isPressed(embedStep)) this.#tellStep();
        if (!owner && this.embedSteps[index + 1]?.kind !== 'setup') this.#endSetUp();
      }
    } catch (error) {
      runner.abandon();
      if (!shared.isClosed && error instanceof Error) this.fault = error.message;
      throw error;
    } finally {
      runner.isPlaying = false;
      shared.refresh();
    }
  }

  /** A client that a lab above also has stays with that one, until this is used. */
  #claimTerminals(names: string[]): void {
    for (const name of names) {
      if (this.#earlier.some(({ clients }) => clients.includes(name))) this.log.mark(name, 0, false);
      else this.shared.handTo(this, [name]);
    }
  }

  #connect(names: string[]): Promise<void> {
    return this.shared.give((lab) => names.forEach((name) => terminalOf(lab, name)));
  }

  #takeTerminals(owner: StepPlayer | undefined): void {
    const ofSetUp =
      owner && !this.#showsSetup ? [] : this.embedSteps.filter(({ kind }) => kind === 'setup').map(({ name }) => name);
    this.shared.handTo(owner, [...new Set([...this.clients, ...ofSetUp])]);
  }

  /** The caption would otherwise tell of its last command. */
  #endSetUp(): void {
    this.shared.openAt(this.shared.firstView);
    this.#takeTerminals(this);
  }

  #nextSerial(): number {
    const terminal = this.shared.session.frame().terminals.find(({ label }) => label.name === this.clients[0]);
    return (terminal?.entries.at(-1)?.serial ?? -1) + 1;
  }

  #noteTyping(client: string): void {
    this.shared.lastUsed = this;
    this.shared.handTo(this, [client]);
    this.typedFrom ??= this.#nextSerial();
  }

  /** An input in the past drops what came after it, steps included. */
  #forkHere(): void {
    const { isPast, step } = this.shared.frame.time;
    if (isPast) this.#takeBack(step);
  }

  #takeBack(step: number): void {
    this.shared.runner.abandon();
    for (const player of this.shared.players) {
      player.given.length = player.#sequence.positionAt(step);
      player.#tellStep();
    }
    // Documents do not go back in time by themselves, and a step that is played again needs its own text.
    for (const file of this.#givenFiles) this.shared.session.work.documents.receiveFile(file);
  }

  #tellStep(): void {
    const [played = 0, total = 0] = [this.#played[this.given.length], this.#played.at(-1)];
    this.#host.tell('resplay-step', { played, total });
  }

  #withoutSetUp(time: Time): Time {
    const setupSteps = this.shared.setupSteps.count;
    const [step, steps] = [time.step - setupSteps, time.steps - setupSteps];
    return {
      ...time,
      step,
      steps,
      // On another branch, other steps would have been played.
      otherBranches: this.#showsSetup && !this.hasSteps ? time.otherBranches : undefined,
      stepAt: (number) => time.stepAt(number && number + setupSteps),
    };
  }
}
