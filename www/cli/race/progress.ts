// Shows how far a search has got, on standard error.

const MILLIS_ON_A_TERMINAL = 200;
/** A log keeps every line. */
const MILLIS_IN_A_LOG = 5000;
const CLEAR_LINE = '\r\x1b[K';

export class Progress {
  readonly #timer: NodeJS.Timeout;

  constructor(describe: () => string) {
    const { stderr } = process;
    const line = () => `${describe()}, ${Math.round(process.uptime())} s`;
    const show = () =>
      stderr.write(stderr.isTTY ? CLEAR_LINE + line().slice(0, (stderr.columns || 80) - 1) : `${line()}\n`);
    this.#timer = setInterval(show, stderr.isTTY ? MILLIS_ON_A_TERMINAL : MILLIS_IN_A_LOG);
  }

  /** Call it before printing anything else. */
  clear(): void {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.clear();
  }
}
