// One lab's steps on a server: how far they have been played, and what of the server that lab shows.

import type { Cues, Instance, LabOutput, ScriptFile } from '../engine/load';
import type { Intent } from '../session/intent';
import { Documents } from '../session/documents';
import type { Frame, Seat } from '../session/frame';
import type { Time } from '../session/time';
import { call, DEFAULT_CLIENT, terminalOf } from './call';
import { type Cue, cuesOf, goesByItself, isAside, isPressed } from './cues';
import { OwnLog } from './own-log';
import type { ResplayEvents } from './public';
import type { Room } from './room';

/** Long enough to read the caption. */
const BEAT_MILLIS = 1500;

export interface Audience {
  changed(): void;
  reset(): void;
  tell<Name extends keyof ResplayEvents>(name: Name, detail: ResplayEvents[Name]['detail']): void;
}

export interface Staging {
  /** The transcript. */
  text: string;
  clients: string[];
  /** The set-up still goes by itself, but the terminals and the timeline show it. */
  showsSetup: boolean;
  /** The transcript is a shared link's, whose waits are only the time that its author took. */
  isRecording: boolean;
}

export class Player {
  readonly room: Room;
  readonly cues: Cue[];
  readonly clients: string[];
  readonly log = new OwnLog();
  /** For each cue that was given, the timeline's length before it, and for an aside its place in the first log. */
  readonly given: { steps: number; serial: number }[] = [];
  /** Where the reader's own typing begins in the first client's log, if that came after the last step. */
  typedFrom: number | undefined;
  isPlaying = false;
  /** The reader cannot play the steps yet. */
  isHeld = false;
  /** Why a step could not be played. */
  fault: string | undefined;
  /** It covers the window, so it also lists and plays the steps of the joined labs above it. */
  isLarge = false;
  readonly #text: string;
  readonly #showsSetup: boolean;
  readonly #audience: Audience;
  #reader: { engine: Instance; cues: Cues };
  /** For each position, how many steps the reader has pressed to get there. */
  readonly #played = [0];
  #hasBegun = false;
  #beat: ReturnType<typeof setTimeout> | undefined;

  constructor(room: Room, cues: Cues, { text, clients, showsSetup, isRecording }: Staging, audience: Audience) {
    this.room = room;
    this.cues = cuesOf(cues.all(), isRecording);
    for (const cue of this.cues) this.#played.push((this.#played.at(-1) ?? 0) + Number(isPressed(cue)));
    this.clients = clients;
    this.#text = text;
    this.#showsSetup = showsSetup;
    this.#audience = audience;
    this.#reader = { engine: room.session.engine, cues };
  }

  /** How many cues had been given at the time that is shown. */
  get position(): number {
    const { isPast, step } = this.room.frame.time;
    return isPast ? this.#positionAt(step) : this.given.length;
  }

  /** Those whose steps it lists. */
  get listed(): Player[] {
    return this.isLarge ? [...this.#earlier, this] : [this];
  }

  get hasSteps(): boolean {
    return this.listed.some(({ cues }) => cues.some(isPressed));
  }

  /** In the present, even while the past is shown. */
  get hasStepsLeft(): boolean {
    return !this.#hasBegun || (!this.fault && this.#played[this.given.length] !== this.#played.at(-1));
  }

  get isFinished(): boolean {
    return this.listed.every(({ position, cues }) => position === cues.length);
  }

  get hasRace(): boolean {
    return this.cues.some(({ kind }) => kind === 'race');
  }

  get lastClient(): string | undefined {
    const played = this.listed.flatMap(({ cues, position }) => cues.slice(0, position));
    return played.findLast(({ kind }) => kind === 'command')?.name;
  }

  /** The server as this lab shows it: without the set-up, and with only that part of the terminals' output. */
  frame(log = this.log): Frame {
    const { frame, players, isTimeHeld } = this.room;
    const isHidden = ({ actor: { name } }: Seat) =>
      players.every(({ clients }) => !clients.includes(name)) && !this.room.speakerFor(name);
    const seats = frame.seats
      .filter((seat) => !isHidden(seat))
      .map((seat) => ({ ...seat, entries: log.of(seat.actor.name, seat.entries) }));
    return { ...frame, seats, isStaged: true, time: { ...this.#withoutSetUp(frame.time), isHeld: isTimeHeld } };
  }

  ownSeats({ seats }: Frame): Seat[] {
    const isOwn = ({ actor: { name } }: Seat) => this.clients.includes(name) || this.room.speakerFor(name) === this;
    return seats.filter(isOwn);
  }

  /** All that was done on the server, and then the steps that are left, up to this lab's last. */
  transcriptToEnd(): string | undefined {
    const { session } = this.room;
    const done = session.transcript();
    if (!done) return undefined;
    const left = [...this.#unfinished, this].filter(({ fault }) => !fault);
    const text = done + left.map((player) => player.#cues.textFrom(player.given.length)).join('');
    // A step that is left may give a file anew. What the reader made of it stays beside it, as it would here.
    const documents = new Documents(session.engine.documentsIn(text));
    const known = [...documents.files, ...this.#givenFiles].map(({ source }) => source);
    const replaced = session.work.documents.files.filter(({ source }) => !known.includes(source));
    for (const file of replaced) documents.addFile(file);
    return replaced.length > 0 ? session.engine.withDocuments(text, documents.written) : text;
  }

  changed(): void {
    this.#audience.changed();
  }

  hear(client: string, output: LabOutput): void {
    if (!this.#hasBegun) return;
    if (output.type === 'input' || output.type === 'repeated') {
      this.#audience.tell('resplay-command', { client, text: output.text });
    } else if (output.type === 'reply') {
      const { text, isError, isPush } = output;
      this.#audience.tell('resplay-reply', { client, text, isError, isPush });
    }
  }

  /** Gives the clients their terminals, and does the set-up unless an earlier lab has yet to be played. */
  begin(): Promise<void> {
    return this.room.inTurn(async () => {
      this.#forkHere();
      this.#claimTerminals(this.clients);
      // The set-up's clients connect first, and so get the ids that they have in a check.
      if (this.#unfinished.length === 0) await this.#advance(0);
      const latecomers = this.#cues.latecomers();
      await this.#connect(this.clients.filter((name) => !latecomers.includes(name)));
      if (this.room.players.length === 1 && !this.#showsSetup) this.room.floor = this.room.session.steps;
      this.#hasBegun = true;
      this.room.refresh();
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
    await this.#connect(added).catch(() => this.room.isClosed || this.room.report('badClientName'));
  }

  /** Plays so many steps, after all those of the earlier labs that it is joined to. */
  play(count: number): Promise<void> {
    return this.room.inTurn(async () => {
      this.#forkHere();
      this.room.lastUsed = this;
      for (const player of this.#unfinished) {
        if (this.isLarge && count === 1 && player.hasStepsLeft) return player.#advance(1);
        await player.#advance(Infinity);
      }
      await this.#advance(count);
    });
  }

  /** Plays step after step, with time to watch each. */
  setPlaying(isPlaying: boolean): void {
    clearTimeout(this.#beat);
    this.isPlaying = isPlaying;
    this.changed();
    if (!isPlaying) return;
    const goOn = () => {
      clearTimeout(this.#beat);
      if (this.isFinished || this.fault) this.setPlaying(false);
      else if (this.isPlaying) this.#beat = setTimeout(() => this.setPlaying(true), BEAT_MILLIS);
    };
    this.play(1).then(goOn, () => this.setPlaying(false));
  }

  /** For a button: a fault is shown in the lab, and a reset is none. */
  press(count: number): void {
    this.setPlaying(false);
    this.play(count).catch(() => undefined);
  }

  carryOut(intent: Intent): void {
    const { room } = this;
    if (intent.type === 'reset') return this.#audience.reset();
    if (room.problem === 'crashed') return;
    if (room.problem) room.report(undefined);
    if (intent.type === 'seek' || intent.type === 'undo') this.setPlaying(false);
    if (intent.type === 'seek')
      return room.session.carryOut({ ...intent, step: Math.max(intent.step, 0) + room.floor });
    if (intent.type === 'undo') this.#takeBack(room.session.frame().time.step - 1);
    else if ('terminal' in intent || intent.type === 'jump' || intent.type === 'addClient') this.#forkHere();
    if (intent.type !== 'submit') return room.session.carryOut(intent);
    const submit = () => {
      this.#noteTyping(room.frame.cast.at(intent.terminal).name);
      room.session.carryOut(intent);
    };
    // Otherwise it must not wait its turn: it may be the SCRIPT KILL that ends the step under way.
    if (this.#isReady) submit();
    else this.play(0).then(submit, () => undefined);
  }

  async run(command: string, client = this.clients[0] ?? DEFAULT_CLIENT): Promise<string> {
    if (this.room.session.engine.commandCount(command) !== 1) throw new TypeError('`run` takes exactly one command');
    if (!this.#isReady) await this.play(0);
    return call(this.room, client, command, () => {
      this.#forkHere();
      this.#noteTyping(client);
    });
  }

  get #earlier(): Player[] {
    return this.room.players.slice(0, this.room.players.indexOf(this));
  }

  get #unfinished(): Player[] {
    return this.#earlier.filter(({ given, cues, fault }) => given.length < cues.length && !fault);
  }

  /** Each as the steps of all the labs have last given it. */
  get #givenFiles(): ScriptFile[] {
    const files = this.room.players.flatMap((player) => player.#cues.filesBefore(player.given.length));
    return [...new Map(files.map((file) => [file.name, file])).values()];
  }

  /** The labs above it have been played, and its own set-up is done. */
  get #isReady(): boolean {
    const first = this.cues[0];
    return this.#unfinished.length === 0 && (this.given.length > 0 || !first || !goesByItself(first));
  }

  /** The engine is a new one after a crash. */
  get #cues(): Cues {
    const { engine } = this.room.session;
    if (this.#reader.engine !== engine) this.#reader = { engine, cues: new engine.Cues(this.#text) };
    return this.#reader.cues;
  }

  async #advance(count: number): Promise<void> {
    const { room, given } = this;
    const { runner } = room;
    let speaker: Player | undefined | null = null;
    try {
      if (count > 0) await room.until(() => !room.frame.ask((lab) => runner.isReadersScriptInTheWay(lab)));
      runner.isPlaying = true;
      for (let cue; (cue = this.cues[given.length]) && (count > 0 || goesByItself(cue));) {
        const [index, wanted] = [given.length, cue.kind === 'setup' && !this.#showsSetup ? undefined : this];
        const isSkipped = cue.kind === 'skipped';
        if (isPressed(cue)) count--;
        if (cue.kind === 'cut') count ||= 1;
        if (speaker !== wanted) this.#takeTerminals((speaker = wanted));
        await room.give((lab) => {
          given.push({ steps: lab.stepCount(), serial: isAside(cue) ? this.#nextSerial() : 0 });
          this.typedFrom = undefined;
          if (isSkipped) return;
          runner.begin(lab, { run: (present, fuel) => this.#cues.run(present, fuel) });
          this.#cues.give(lab, index);
        });
        await room.until(() => runner.isStepOver);
        if (given.length <= index) break;
        if (isPressed(cue)) this.#tellStep();
        if (!speaker && this.cues[index + 1]?.kind !== 'setup') this.#endSetUp();
      }
    } catch (error) {
      runner.abandon();
      if (!room.isClosed && error instanceof Error) this.fault = error.message;
      throw error;
    } finally {
      runner.isPlaying = false;
      room.refresh();
    }
  }

  /** A client that a lab above also has stays with that one, until this is used. */
  #claimTerminals(names: string[]): void {
    for (const name of names) {
      if (this.#earlier.some(({ clients }) => clients.includes(name))) this.log.mark(name, 0, false);
      else this.room.handTo(this, [name]);
    }
  }

  #connect(names: string[]): Promise<void> {
    return this.room.give((lab) => names.forEach((name) => terminalOf(lab, name)));
  }

  #takeTerminals(speaker: Player | undefined): void {
    const ofSetUp =
      speaker && !this.#showsSetup ? [] : this.cues.filter(({ kind }) => kind === 'setup').map(({ name }) => name);
    this.room.handTo(speaker, [...new Set([...this.clients, ...ofSetUp])]);
  }

  /** The caption would otherwise tell of its last command. */
  #endSetUp(): void {
    this.room.openAt(this.room.firstTopic);
    this.#takeTerminals(this);
  }

  #nextSerial(): number {
    const seat = this.room.session.frame().seats.find(({ actor }) => actor.name === this.clients[0]);
    return (seat?.entries.at(-1)?.serial ?? -1) + 1;
  }

  #noteTyping(client: string): void {
    this.room.lastUsed = this;
    this.room.handTo(this, [client]);
    this.typedFrom ??= this.#nextSerial();
  }

  /** An input in the past drops what came after it, steps included. */
  #forkHere(): void {
    const { isPast, step } = this.room.frame.time;
    if (isPast) this.#takeBack(step);
  }

  #takeBack(step: number): void {
    this.room.runner.abandon();
    for (const player of this.room.players) {
      player.given.length = player.#positionAt(step);
      player.#tellStep();
    }
    // Documents do not go back in time by themselves, and a step that is played again needs its own text.
    for (const file of this.#givenFiles) this.room.session.work.documents.receiveFile(file);
  }

  #positionAt(step: number): number {
    const index = this.given.findIndex(({ steps }, at) => steps >= step && !goesByItself(this.cues[at] as Cue));
    return index < 0 ? this.given.length : index;
  }

  #tellStep(): void {
    const [played = 0, total = 0] = [this.#played[this.given.length], this.#played.at(-1)];
    this.#audience.tell('resplay-step', { played, total });
  }

  #withoutSetUp(time: Time): Time {
    const { floor } = this.room;
    const [step, steps] = [time.step - floor, time.steps - floor];
    return {
      ...time,
      step,
      steps,
      // On another branch, other steps would have been played.
      aside: this.#showsSetup && !this.hasSteps ? time.aside : undefined,
      stepAt: (number) => time.stepAt(number && number + floor),
    };
  }
}
