// One client's program, as a tree of what it does next after each reply.
//
// A process cannot be cloned or taken back. But one that acts on its replies alone need run only once for each
// sequence of them, however many schedules share that sequence. Every later run is held to what the tree says.

import { describeCommand } from './lanes';
import { type Launch, type Move, neverConnected, Run } from './run';
import { STATUS, Stop } from './stop';
import { Tokens } from './tokens';
import type { Words } from './wire';

export interface Node {
  move: Move;
  /** How long the program took between a reply and this command. */
  pauseMillis: number;
  leadsTo: Map<string, Node>;
  /** Whether it polls here without end. Absent until somebody has asked. */
  isEndless?: boolean;
}

interface Walk {
  run: Run;
  tokens: Tokens;
  /** Those that the run has been given. It waits at `node`. */
  replies: string[];
  node: Node;
}

export class Program {
  /** See {@link Tokens}. */
  withChangingNumber: Words | undefined;
  hasTokens = false;
  #root: Node | undefined;
  /** The latest run, which the search is likely to want one step further. */
  #waiting: Walk | undefined;
  readonly #runs = new Set<Run>();

  constructor(
    private readonly launch: Launch,
    readonly name: string,
    private readonly waitsForQuiet: boolean,
  ) {}

  /** Its move before each of these replies, and then the one after them. */
  async pathTo(replies: readonly string[]): Promise<Node[]> {
    const known = this.#knownPath(replies);
    if (known.length > replies.length) return known;
    let walk = this.#waiting;
    if (!walk?.run.canGoOn || walk.replies.some((reply, at) => reply !== replies[at])) {
      if (walk) this.#end(walk.run);
      walk = await this.#start(this.waitsForQuiet);
    }
    this.#waiting = walk;
    await this.#follow(walk, replies);
    return this.pathTo(replies);
  }

  /** Each sequence of replies that the tree has, and that no other continues. */
  leaves(node = this.#root, replies: string[] = []): string[][] {
    const below = [...(node?.leadsTo ?? [])].flatMap(([reply, next]) => this.leaves(next, [...replies, reply]));
    return below.length > 0 ? below : [replies];
  }

  /** Runs it once more with these replies, and fails unless it does the same. */
  async repeat(replies: readonly string[]): Promise<void> {
    const walk = await this.#start(true);
    await this.#follow(walk, replies);
    this.#end(walk.run);
  }

  killRuns(): void {
    for (const run of this.#runs) this.#end(run);
  }

  #knownPath(replies: readonly string[]): Node[] {
    const path = [];
    for (let node = this.#root; node; node = node.leadsTo.get(replies[path.length - 1]!)) path.push(node);
    return path;
  }

  async #start(waitsForQuiet: boolean): Promise<Walk> {
    const [run, tokens] = [new Run(this.launch, this.name, waitsForQuiet), new Tokens()];
    this.#runs.add(run);
    await run.start();
    const node = await this.#observe(run, tokens, this.#root);
    if (node.move.type === 'exit') {
      const { failure = 'exited', lastWords } = node.move;
      const cause = run.hasConnected ? `${this.name} connected, but sent no command.` : neverConnected(this.name);
      throw new Stop(STATUS.unfit, `${cause} It ${failure}${lastWords ? ':' : '.'}${lastWords}`);
    }
    this.#root ??= { ...node, pauseMillis: 0 };
    return { run, tokens, replies: [], node: this.#root };
  }

  /** It stops early if the run has been spent on finding out that an EVALSHA has no fallback. */
  async #follow(walk: Walk, replies: readonly string[]): Promise<void> {
    for (const reply of replies.slice(walk.replies.length)) {
      if (walk.run.isKilled) return;
      walk.run.reply(walk.tokens.asOwn(reply));
      walk.replies.push(reply);
      const node = await this.#observe(walk.run, walk.tokens, walk.node.leadsTo.get(reply));
      walk.node.leadsTo.set(reply, node);
      walk.node = node;
    }
  }

  async #observe(run: Run, tokens: Tokens, known: Node | undefined): Promise<Node> {
    const own = await run.next(known?.move);
    if (!known) {
      const move = own.type === 'command' ? { ...own, words: tokens.asKnown(own.words) } : own;
      return { move, pauseMillis: own.type === 'command' ? run.pauseMillis : 0, leadsTo: new Map() };
    }
    if (!isSame(known.move, own, tokens)) {
      throw new Stop(
        STATUS.noProof,
        `${this.name} does not repeat itself. After the same replies,\n` +
          `  one run ${describe(known.move)}\n  another ${describe(own)}\n` +
          'What it sends must depend on its replies and RESPLAY_CLIENT alone, apart from long random tokens. ' +
          'Chance, the time, files and threads are the usual causes.' +
          (own.type === 'exit' && own.failure ? own.lastWords : ''),
      );
    }
    this.withChangingNumber ??= tokens.withChangingNumber;
    this.hasTokens ||= tokens.count > 0;
    return known;
  }

  #end(run: Run): void {
    run.kill();
    this.#runs.delete(run);
  }
}

function isSame(known: Move, own: Move, tokens: Tokens): boolean {
  if (known.type === 'exit') return own.type === 'exit' && !known.failure === !own.failure;
  if (own.type === 'exit') return false;
  return known.slot === own.slot && known.prelude.join() === own.prelude.join() && tokens.match(known.words, own.words);
}

const describe = (move: Move) =>
  move.type === 'exit' ? (move.failure ?? 'exited with status 0') : `sent ${describeCommand(move.words)}`;
