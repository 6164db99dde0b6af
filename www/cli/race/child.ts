// One copy of the user's program as a process, with whatever it starts in turn.

import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { stripVTControlCharacters } from 'node:util';

const KEPT_BYTES = 4000;
const SHOWN_LINES = 12;

const alive = new Set<Child>();

/** Ctrl-C does not reach the children, since each leads a process group of its own. */
export function killChildrenAtExit(): void {
  process.on('exit', () => alive.forEach((child) => child.kill()));
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
}

export class Child {
  /** Once it has ended. A `failure` reads on from the client's name: "exited with status 1". */
  end: { failure: string | undefined } | undefined;
  startError: NodeJS.ErrnoException | undefined;
  readonly #process;
  #printed = Buffer.alloc(0);

  constructor([program = '', ...args]: readonly string[], variables: Record<string, string>, onChange: () => void) {
    const env = { ...process.env, ...variables };
    this.#process = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    alive.add(this);
    this.#process.on('error', (error) => {
      this.startError = error;
      onChange();
    });
    this.#process.on('exit', (status, signal) => {
      const failure = signal ? `was ended by ${signal}` : `exited with status ${status}`;
      this.end = { failure: status === 0 ? undefined : failure };
      onChange();
    });
    for (const stream of [this.#process.stdout, this.#process.stderr]) {
      stream?.on('data', (bytes: Buffer) => {
        this.#printed = Buffer.concat([this.#printed, bytes]).subarray(-KEPT_BYTES);
      });
    }
  }

  /** The last lines that it printed, indented, each after a line break. */
  get lastWords(): string {
    const lines = stripVTControlCharacters(this.#printed.toString()).split(/[\r\n]+/);
    const shown = lines.filter((line) => line.trim()).slice(-SHOWN_LINES);
    return shown.map((line) => `\n    ${line.replace(/\p{Cc}/gu, ' ')}`).join('');
  }

  kill(): void {
    const { pid, stdout, stderr } = this.#process;
    if (!alive.delete(this) || pid === undefined) return;
    try {
      process.kill(-pid, 'SIGKILL');
    } catch (error) {
      // The group is empty. macOS says EPERM if only zombies are left in it.
      if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
    stdout?.destroy();
    stderr?.destroy();
  }
}
