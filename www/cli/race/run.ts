// One run of the user's program behind its gate, moved on one step at a time.

import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Instance } from '../../engine/load';
import { Child } from './child';
import { type Connection, Gate } from './gate';
import { Pool, type Route } from './pool';
import { STATUS, Stop } from './stop';
import { bulk, bytesOf, startsWith, type Words } from './wire';

/** What a program does next. */
export type Move = Command | { type: 'exit'; failure: string | undefined; lastWords: string };
export type Command = { type: 'command'; words: Words } & Route;

/** How to start the program, and what all its runs have in common. */
export interface Launch {
  engine: Instance;
  command: readonly string[];
  timeoutSeconds: number;
  /** How many runs there have been. */
  runs: number;
  /** A client that has had commands under way on two connections at once. */
  overlapping?: string;
}

/** The program has neither sent a command nor exited in time. */
export class Silence extends Stop {}

const MOST_RUNS = 5000;
/** Libraries give up on a reply after two seconds or more. */
const LONGEST_WAIT_FOR_REPLY = 1000;
/** A run that has been quiet for this long is taken to have sent all that it will without a reply. */
const QUIET_MILLIS = 20;
/** Threads mostly start together, and each has yet to connect. */
const FIRST_QUIET_MILLIS = 100;
/** A process's exit can be reported just before its last connection or output. */
const LAST_WORDS_MILLIS = 3;
const NO_SCRIPT = '-NOSCRIPT No matching script. Please use EVAL.\r\n';
/** Each changes what a connection is sent other than by one reply, or ends another's connection. */
const UNSUPPORTED = 'SUBSCRIBE,PSUBSCRIBE,SSUBSCRIBE,MONITOR,SHUTDOWN,CLIENT TRACKING,CLIENT REPLY,CLIENT KILL';

export class Run {
  /** How long it took to make its last move. */
  pauseMillis = 0;
  isKilled = false;
  readonly #gate: Gate;
  readonly #pool = new Pool();
  /** The SHAs of the scripts that it has given the server. */
  readonly #scripts = new Set<string>();
  #child: Child | undefined;
  #pending: Connection | undefined;
  #changedAt = 0;
  #movedAt = 0;
  #wake = () => {};

  /** A run that `waitsForQuiet` is slower, and shows whether the program sends on two connections at once. */
  constructor(
    private readonly launch: Launch,
    private readonly name: string,
    private readonly waitsForQuiet: boolean,
  ) {
    this.#gate = new Gate(new launch.engine.Handshakes(Date.now()), () => this.#noteChange());
  }

  async start(): Promise<void> {
    if (++this.launch.runs > MOST_RUNS) throw new Stop(STATUS.noProof, `the program has been run ${MOST_RUNS} times`);
    const port = await this.#gate.open();
    if (this.isKilled) return this.#gate.close();
    const variables = {
      REDIS_URL: `redis://127.0.0.1:${port}`,
      REDIS_HOST: '127.0.0.1',
      REDIS_PORT: `${port}`,
      RESPLAY_CLIENT: this.name,
    };
    this.#child = new Child(this.launch.command, variables, () => this.#noteChange());
  }

  get hasConnected(): boolean {
    return this.#gate.connections.length > 0;
  }

  /** Whether it still waits for the reply to its last move, and has no reason to think that Redis is down. */
  get canGoOn(): boolean {
    const isPatient = performance.now() - this.#movedAt < LONGEST_WAIT_FOR_REPLY;
    return !this.isKilled && isPatient && this.#pending?.socket.writable === true;
  }

  /** `known` is what an earlier run did at this point. */
  async next(known: Move | undefined): Promise<Move> {
    const connection = await this.#nextSender();
    const words = connection?.commands[0];
    if (!connection || !words) {
      this.kill();
      return { type: 'exit', failure: this.#child?.end?.failure, lastWords: this.#child?.lastWords ?? '' };
    }
    const refused = UNSUPPORTED.split(',').find((command) => startsWith(words, ...command.split(' ')));
    if (refused) throw new Stop(STATUS.unfit, `${this.name} sent ${refused}, which does not work in a race`);

    const isStep = connection.isInMulti || (known?.type === 'command' && isEvalsha(known.words));
    const isNewScript = isEvalsha(words) && !this.#scripts.has(words[1]?.toLowerCase() ?? '');
    const step = (isNewScript && !isStep && (await this.#fallBack(connection, words))) || { connection, words };
    const source = isEval(step.words) ? step.words[1] : loadedSource(step.words);
    if (source !== undefined) this.#scripts.add(shaOf(source));
    this.#pending = step.connection;
    this.#movedAt = performance.now();
    return { type: 'command', words: step.words, ...this.#pool.route(step.connection, step.words) };
  }

  reply(wire: string): void {
    this.#pending?.reply(wire);
  }

  kill(): void {
    this.isKilled = true;
    this.#child?.kill();
    this.#gate.close();
  }

  /**
   * Tells the program that the server lacks its script. If it then sends the source, the whole exchange is one step,
   * an EVAL, whoever came first. If not, the EVALSHA is a step as it is, and this run is of no more use.
   */
  async #fallBack(first: Connection, [name = '', sha = '', ...rest]: Words) {
    const { pauseMillis } = this;
    const after = async (connection: Connection, reply: string) => {
      connection.reply(reply);
      const next = await this.#nextSender().catch((error) =>
        error instanceof Silence ? undefined : Promise.reject(error as Error),
      );
      this.pauseMillis = pauseMillis;
      return next && { connection: next, words: next.commands[0]! };
    };
    const isScript = (source: string | undefined) => source !== undefined && shaOf(source) === sha.toLowerCase();
    const second = await after(first, NO_SCRIPT);
    if (second && isEval(second.words) && isScript(second.words[1])) return second;
    const source = second && loadedSource(second.words);
    if (second && isScript(source)) {
      const third = await after(second.connection, bulk(sha));
      if (third?.words.join() === [name, sha, ...rest].join()) {
        return { connection: third.connection, words: [name.replace(/sha/i, ''), source!, ...rest] };
      }
    }
    this.kill();
  }

  /** The connection whose command is the next step. There is none once the program is over. */
  async #nextSender(): Promise<Connection | undefined> {
    const [gate, startedAt] = [this.#gate, performance.now()];
    const isOver = () => this.#child?.end && gate.connections.every(({ socket }) => socket.destroyed);
    for (;;) {
      this.#throwIfUnfit();
      if (gate.waiting.length > 0) break;
      if (isOver()) {
        await sleep(LAST_WORDS_MILLIS);
        if (isOver() && gate.waiting.length === 0) return void this.#throwIfUnfit();
      } else await this.#change(startedAt + this.launch.timeoutSeconds * 1000);
    }
    this.pauseMillis = performance.now() - startedAt;
    if (!this.waitsForQuiet) return gate.waiting[0];
    await sleep(this.#pending ? QUIET_MILLIS : FIRST_QUIET_MILLIS);
    for (let tries = 0; tries < 10 && performance.now() - this.#changedAt < QUIET_MILLIS; tries++) {
      await sleep(QUIET_MILLIS);
    }
    // Which of several came first is chance, so they take their turns by their text.
    const textOf = ({ commands, socket }: Connection) => (socket.destroyed ? '' : commands[0]!.join(' '));
    return gate.waiting.reduce((first, other) => (textOf(other) < textOf(first) ? other : first));
  }

  #throwIfUnfit(): void {
    const error = this.#child?.startError;
    const cause = error?.code === 'ENOENT' ? 'there is no such program' : error?.message;
    if (cause) throw new Stop(STATUS.unfit, `cannot start ${this.launch.command[0]}: ${cause}`);
    if (this.#gate.complaint) throw new Stop(STATUS.unfit, `${this.name} ${this.#gate.complaint}`);
  }

  #change(deadline: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(this.#silence()), deadline - performance.now());
      this.#wake = () => resolve(clearTimeout(timer));
    });
  }

  #silence(): Silence {
    const span = `${this.launch.timeoutSeconds} s`;
    const message = this.hasConnected
      ? `${this.name} never ends: it has neither sent a command nor exited for ${span}. ` +
        'A program must close its connections and exit. If it is only slow, raise --timeout.'
      : `${neverConnected(this.name)} It was stopped after ${span}; if it is only slow, raise --timeout.`;
    return new Silence(this.hasConnected ? STATUS.noProof : STATUS.unfit, message + (this.#child?.lastWords ?? ''));
  }

  #noteChange(): void {
    this.#changedAt = performance.now();
    if (this.#gate.waiting.filter(({ socket }) => socket.writable).length > 1) this.launch.overlapping ??= this.name;
    this.#wake();
  }
}

export const neverConnected = (name: string): string =>
  `${name} never connected to the race's server. If its address is hard-wired, ` +
  'make it read REDIS_URL, or REDIS_HOST and REDIS_PORT.';

const isEval = (words: Words) => /^eval(_ro)?$/i.test(words[0] ?? '');
const isEvalsha = (words: Words) => /^evalsha(_ro)?$/i.test(words[0] ?? '');
const loadedSource = (words: Words) => (startsWith(words, 'SCRIPT', 'LOAD') ? words[2] : undefined);
const shaOf = (source: string) => createHash('sha1').update(bytesOf(source)).digest('hex');
