// `resplay check`: plays the transcripts in some files, and reports or corrects the output that does not hold.

import { statSync } from 'node:fs';
import { type Check, instantiate, type Instance, type Outline, type Problem, type Verdict } from '../../engine/load';
import { isRefusal } from '../../engine/refusal';
import type { Address } from './connection';
import { Document, filesUnder, isMarkdown } from './document';
import type { Block, Line } from './fences';
import { LineError } from './line-error';
import { Redis } from './redis';
import { playOnRedis } from './remote';

export interface CheckOptions {
  isUpdate: boolean;
  /** Whether blocks of other languages count too, and go on from one another. */
  readsNotes: boolean;
  against: Address | undefined;
  mayFlush: boolean;
}

/** A block that could be read. */
interface Session extends Outline {
  check: Check;
  lines: Line[];
}

const REASONS: Record<string, string> = { ENOENT: 'there is no such file', EACCES: 'permission denied' };
const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Returns whether all is well. */
export async function check(paths: string[], options: CheckOptions): Promise<boolean> {
  const { against, mayFlush } = options;
  const engine = await instantiate();
  const redis = against && (await Redis.open(against, mayFlush, engine.readReplies));
  const run = new Run(engine, redis, options);
  try {
    for (const path of paths) await run.checkPath(path);
  } finally {
    redis?.close();
  }
  console.log(run.summary());
  console.log(run.tally());
  return run.problems === 0;
}

class Run {
  problems = 0;
  #files = 0;
  #commands = 0;
  #races = 0;
  #outputs = 0;
  readonly #blocks = { passed: 0, failed: 0, unstated: 0, skipped: 0 };

  constructor(
    private engine: Instance,
    private readonly redis: Redis | undefined,
    private readonly options: CheckOptions,
  ) {}

  summary(): string {
    const races = this.#races > 0 ? ` and ${counted(this.#races, 'race')}` : '';
    const done = `${counted(this.#commands, 'command')}${races} in ${counted(this.#files, 'file')}`;
    const where = this.redis ? ` on Redis ${this.redis.version}` : '';
    if (this.problems > 0) return `Ran ${done}${where}: ${counted(this.problems, 'problem')}.`;
    if (this.options.isUpdate) return `Ran ${done}${where}: the output is up to date.`;
    if (this.#outputs === 0) return `Ran ${done}${where}, with no expected output. --update writes it in.`;
    return `Ran ${done}${where}: ${counted(this.#outputs, 'expected output')}, and no difference.`;
  }

  tally(): string {
    const { passed, failed, unstated, skipped } = this.#blocks;
    return `Blocks: ${passed} passed, ${failed} failed, ${unstated} stated no output, ${skipped} skipped.`;
  }

  async checkPath(path: string): Promise<void> {
    const found = () => this.#commands + this.#races + this.problems + this.#blocks.skipped;
    const before = found();
    await this.#reporting(path, async () => {
      for (const file of statSync(path).isDirectory() ? filesUnder(path) : [path]) {
        await this.#reporting(file, () => this.#checkFile(file));
      }
    });
    if (found() > before) return;
    const fenced = this.options.readsNotes
      ? 'in a fenced block'
      : 'in a block fenced as `redis`. --notes takes others too';
    const where = isMarkdown(path) ? fenced : 'as in `ann> PING`';
    this.#report(path, `there is no command here: a command follows a prompt, ${where}`);
  }

  async #checkFile(path: string): Promise<void> {
    const document = new Document(path, this.engine.mostTranscriptBytes());
    for (const { at, cause, isMeant } of document.skipped) {
      const [where, message] = [`${path}:${at + 1}`, `this block is not run, since ${cause}`];
      this.#blocks[isMeant ? 'skipped' : 'failed']++;
      if (isMeant) console.log(`${where}: ${message}`);
      else this.#report(where, message);
    }
    try {
      for (const group of await this.#joined(path, document.blocks)) await this.#checkGroup(path, document, group);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      this.engine = await instantiate();
      throw new LineError(`the engine crashed (${error.message}), which is a bug in Resplay`);
    }
    if (document.save()) console.log(`Updated ${path}`);
  }

  /** The blocks that can be read, in groups that each share a server. */
  async #joined(path: string, blocks: Block[]): Promise<Iterable<Session[]>> {
    const { Check } = this.engine;
    const texts = blocks.map((block) => ({ ...block, text: block.lines.map(({ text }) => `${text}\n`).join('') }));
    const notes = this.options.readsNotes && isMarkdown(path) ? Check.ofNotes(texts) : undefined;
    const groups = new Map<string | Check, Session[]>();
    let hasSession = false;
    for (const [index, { language, text, lines }] of texts.entries()) {
      const note = notes?.[index];
      if (!note && language !== 'redis') continue;
      hasSession = true;
      const read = () => (note instanceof Error ? Promise.reject(note) : (note ?? new Check(text)));
      const check = await this.#reporting(path, read, lines);
      if (!check) {
        this.#blocks.failed++;
        continue;
      }
      if (!this.redis) check.skipIfLacking();
      const session = { ...check.outline(), check, lines };
      if (!groups.get(session.join ?? check)?.push(session)) groups.set(session.join ?? check, [session]);
    }
    if (hasSession) this.#files++;
    return groups.values();
  }

  async #checkGroup(path: string, document: Document, group: Session[]): Promise<void> {
    const { isUpdate } = this.options;
    const lines = group.flatMap((session) => session.lines);
    const verdict = group.every(({ skipped }) => skipped)
      ? undefined
      : await this.#reporting(path, () => this.#play(group), lines);
    const problems = (isUpdate ? verdict?.edits.left : verdict?.differences) ?? [];
    const failing = new Set(problems.map(({ line }) => lines[line - 1]));
    for (const { skipped, doubts, statesOutput, lines: own } of group) {
      if (skipped) console.log(`${place(path, skipped, own)}: this block is skipped: ${skipped.message}`);
      else for (const doubt of doubts) console.log(`${place(path, doubt, own)}: ${doubt.message}`);
      const hasFailed = !verdict || own.some((line) => failing.has(line));
      this.#blocks[skipped ? 'skipped' : hasFailed ? 'failed' : statesOutput || isUpdate ? 'passed' : 'unstated']++;
    }
    if (!verdict) return;
    this.#commands += verdict.commands;
    this.#outputs += verdict.outputs;
    this.#races += verdict.races.length;
    for (const race of verdict.races) console.log(`${place(path, race, lines)}: ${race.message}`);
    if (isUpdate) document.edit(lines, verdict.edits.lines);
    for (const problem of problems) this.#report(place(path, problem, lines), problem.message);
  }

  #play(group: Session[]): Verdict | Promise<Verdict> {
    const whole = group.map(({ check }) => check).reduce((first, next) => (first.append(next), first));
    return this.redis ? playOnRedis(whole, this.redis) : whole.onResplay();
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
