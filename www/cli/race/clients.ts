// A race's clients. They answer the engine's question: what does this client do after these replies?

import type { ProcessSchedule, ProcessSearch } from '../../engine/load';
import { idleRound, leavesLoop } from './polling';
import { type Node, Program } from './program';
import type { Launch, Move } from './run';
import { bytesOf, encode, wireOf, type Words } from './wire';

/** A shorter pause is the machine's doing. */
const SHORTEST_SLEEP_MILLIS = 10;

export type Action = Move | { type: 'sleep'; millis: number } | { type: 'giveUp' };

export interface Answer {
  client: number;
  /** The one that it has just got. It is empty at its start and after a sleep. */
  reply: string;
  action: Action;
  path: Node[];
}

/** The answers so far were given on an assumption that has turned out false. */
export class StartOver extends Error {}

export class Clients {
  programs: Program[] = [];
  /** The first poll that was found to have no end. */
  endlessPoll: { name: string; words: Words } | undefined;
  /** Pauses are steps only once they are long enough to let a key expire, so that a slow machine changes no count. */
  countsPauses = false;
  #waitsForQuiet = false;
  #shortestDeadline = Infinity;
  /** For each program, the most that it has paused in one run. */
  readonly #pausedMillis = new Map<Program, number>();
  /** If these clients replay a schedule: the paths in it, whose pauses and polls they keep. */
  #model: Node[][] | undefined;

  constructor(
    readonly launch: Launch,
    readonly names: readonly string[],
  ) {
    this.#forget(launch.overlapping !== undefined);
  }

  /** The same clients with nothing remembered, so that each is a process that sees the others' true tokens. */
  live(paths: Node[][], waitsForQuiet: boolean): Clients {
    const clients = new Clients(this.launch, this.names);
    if (waitsForQuiet) clients.#forget(true);
    clients.#model = paths;
    clients.countsPauses = this.countsPauses;
    return clients;
  }

  /** Answers until `asker` needs no more. `only` is the client of a race that has just one. */
  async answer(asker: ProcessSearch | ProcessSchedule, only?: number): Promise<Answer[]> {
    const answers = [];
    for (let need; (need = asker.need());) {
      const [client, ...replies] = need;
      const answer = await this.#answerOf(only ?? client, replies.map(wireOf));
      this.#supply(asker, answer.action);
      answers.push(answer);
    }
    this.#shortestDeadline = Math.min(this.#shortestDeadline, asker.shortestDeadline() ?? Infinity);
    return answers;
  }

  /** Throws {@link StartOver} if the answers so far do not hold. */
  checkAssumptions(): void {
    if (this.launch.overlapping !== undefined && !this.#waitsForQuiet) {
      this.#forget(true);
      throw new StartOver();
    }
    const paused = [...this.#pausedMillis.values()].reduce((sum, millis) => sum + millis, 0);
    if (!this.countsPauses && paused >= this.#shortestDeadline) {
      this.countsPauses = true;
      throw new StartOver();
    }
  }

  killRuns(): void {
    for (const program of this.programs) program.killRuns();
  }

  #forget(waitsForQuiet: boolean): void {
    this.killRuns();
    this.#pausedMillis.clear();
    this.#waitsForQuiet = waitsForQuiet;
    this.programs = this.names.map((name) => new Program(this.launch, name, waitsForQuiet));
  }

  async #answerOf(client: number, history: string[]): Promise<Answer> {
    const [program, replies] = [this.programs[client]!, history.filter(Boolean)];
    const path = await program.pathTo(replies);
    const paused = path.reduce((sum, node) => sum + sleepBefore(node), 0);
    this.#pausedMillis.set(program, Math.max(paused, this.#pausedMillis.get(program) ?? 0));

    const [node, reply] = [path.at(-1)!, history.at(-1) ?? ''];
    const model = this.#model?.[client]?.[replies.length] ?? node;
    model.isEndless ??= await this.#isEndless(program, path, replies);
    const millis = this.countsPauses && reply && node.move.type === 'command' ? sleepBefore(model) : 0;
    const action: Action = model.isEndless ? { type: 'giveUp' } : millis ? { type: 'sleep', millis } : node.move;
    return { client, reply, action, path };
  }

  async #isEndless(program: Program, path: Node[], replies: string[]): Promise<boolean> {
    const { move } = path.at(-1)!;
    const round = idleRound(this.launch.engine, path, replies);
    if (!round || move.type !== 'command') return false;
    // After one endless poll there can be no proof, so the next is not worth the wait.
    if (!this.endlessPoll && (await leavesLoop(program, replies, round))) return false;
    this.endlessPoll ??= { name: program.name, words: move.words };
    return true;
  }

  #supply(asker: ProcessSearch | ProcessSchedule, action: Action): void {
    const { ProcessMove } = this.launch.engine;
    const none = new Uint8Array();
    switch (action.type) {
      case 'command':
        return asker.supply(
          ProcessMove.Command,
          action.slot,
          bytesOf([...action.prelude, action.words].map(encode).join('')),
        );
      case 'sleep':
        return asker.supply(ProcessMove.Sleep, action.millis, none);
      case 'exit':
        return asker.supply(action.failure ? ProcessMove.Fail : ProcessMove.Finish, 0, none);
      case 'giveUp':
        return asker.supply(ProcessMove.GiveUp, 0, none);
    }
  }
}

const sleepBefore = ({ pauseMillis }: Node) => (pauseMillis < SHORTEST_SLEEP_MILLIS ? 0 : Math.round(pauseMillis));
