// `resplay check`: plays the transcripts in some files, and reports or corrects the output that does not hold.

import { statSync } from 'node:fs';
import { type Check, instantiate, type Instance, type Problem, type Verdict } from '../../engine/load';
import { isRefusal } from '../../engine/refusal';
import type { Address } from './connection';
import { Document, filesUnder, isMarkdown } from './document';
import type { Line } from './fences';
import { LineError } from './line-error';
import { Redis } from './redis';
import { playOnRedis } from './remote';

export interface CheckOptions {
  isUpdate: boolean;
  against: Address | undefined;
  mayFlush: boolean;
}

const REASONS: Record<string, string> = { ENOENT: 'there is no such file', EACCES: 'permission denied' };
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Returns whether all is well. */
export async function check(paths: string[], { isUpdate, against, mayFlush }: CheckOptions): Promise<boolean> {
  const engine = await instantiate();
  const redis = against && (await Redis.open(against, mayFlush, engine.readReplies));
  const run = new Run(engine, redis, isUpdate);
  try {
    for (const path of paths) await run.checkPath(path);
  } finally {
    redis?.close();
  }
  console.log(run.summary());
  return run.problems === 0;
}

class Run {
  problems = 0;
  #files = 0;
  #commands = 0;
  #races = 0;
  #outputs = 0;

  constructor(
    private engine: Instance,
    private readonly redis: Redis | undefined,
    private readonly isUpdate: boolean,
  ) {}

  summary(): string {
    const races = this.#races > 0 ? ` and ${counted(this.#races, 'race')}` : '';
    const done = `${counted(this.#commands, 'command')}${races} in ${counted(this.#files, 'file')}`;
    const where = this.redis ? ` on Redis ${this.redis.version}` : '';
    if (this.problems > 0) return `Ran ${done}${where}: ${counted(this.problems, 'problem')}.`;
    if (this.isUpdate) return `Ran ${done}${where}: the output is up to date.`;
    if (this.#outputs === 0) return `Ran ${done}${where}, with no expected output. --update writes it in.`;
    return `Ran ${done}${where}: ${counted(this.#outputs, 'expected output')}, and no difference.`;
  }

  async checkPath(path: string): Promise<void> {
    const [steps, problems] = [this.#commands + this.#races, this.problems];
    await this.#reporting(path, async () => {
      for (const file of statSync(path).isDirectory() ? filesUnder(path) : [path]) {
        await this.#reporting(file, () => this.#checkFile(file));
      }
    });
    if (this.#commands + this.#races > steps || this.problems > problems) return;
    const where = isMarkdown(path) ? 'in a block fenced as `redis`' : 'as in `ann> PING`';
    this.#report(path, `there is no command here: a command follows a prompt, ${where}`);
  }

  async #checkFile(path: string): Promise<void> {
    const document = new Document(path, this.engine.mostTranscriptBytes());
    if (document.blocks.length > 0) this.#files++;
    for (const { at, cause, isMeant } of document.skipped) {
      const [where, message] = [`${path}:${at + 1}`, `this block is not run, since ${cause}`];
      if (isMeant) console.log(`${where}: ${message}`);
      else this.#report(where, message);
    }
    for (const blocks of await this.#joined(path, document.blocks)) {
      const lines = blocks.flat();
      const verdict = await this.#reporting(path, () => this.#play(blocks), lines);
      if (!verdict) continue;
      this.#commands += verdict.commands;
      this.#outputs += verdict.outputs;
      this.#races += verdict.races.length;
      for (const race of verdict.races) console.log(`${place(path, race, lines)}: ${race.message}`);
      if (this.isUpdate) document.edit(lines, verdict.edits.lines);
      for (const problem of this.isUpdate ? verdict.edits.left : verdict.differences) {
        this.#report(place(path, problem, lines), problem.message);
      }
    }
    if (document.save()) console.log(`Updated ${path}`);
  }

  /** The blocks that can be read, in groups that each share a server. */
  async #joined(path: string, blocks: Line[][]): Promise<Iterable<Line[][]>> {
    const groups = new Map<string | Line[], Line[][]>();
    for (const block of blocks) {
      const check = await this.#reporting(path, () => this.#read(block), block);
      if (!check) continue;
      const name = check.join() ?? block;
      check.free();
      if (!groups.get(name)?.push(block)) groups.set(name, [block]);
    }
    return groups.values();
  }

  #read(block: Line[]): Check {
    return new this.engine.Check(block.map(({ text }) => `${text}\n`).join(''));
  }

  async #play([first = [], ...others]: Line[][]): Promise<Verdict> {
    const check = this.#read(first);
    for (const block of others) check.append(this.#read(block));
    try {
      return this.redis ? await playOnRedis(check, this.redis) : check.onResplay();
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      this.engine = await instantiate();
      throw new LineError(`the engine crashed (${error.message}), which is a bug in Resplay`);
    }
  }

  /** A problem with one file or block does not stop the others. */
  async #reporting<T>(path: string, work: () => T | Promise<T>, lines?: Line[]): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      const { line = 1, message = '', code, syscall } = error as Partial<Problem & NodeJS.ErrnoException>;
      if (isRefusal(error)) this.#report(place(path, { line, message }, lines), message);
      else if (syscall) this.#report(path, REASONS[code ?? ''] ?? message);
      else throw error;
      return undefined;
    }
  }

  #report(where: string, message: string): void {
    this.problems++;
    console.error(`${where}: ${message}`);
  }
}

/** As `file:line`, which editors can follow. */
function place(path: string, { line }: Problem, lines?: Line[]): string {
  return `${path}:${(lines?.[line - 1]?.at ?? line - 1) + 1}`;
}
