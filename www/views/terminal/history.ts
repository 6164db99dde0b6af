// What was typed before, for the up and down arrows.

const REMEMBERED = 200;

export class History {
  #lines: readonly string[] = [];
  #isOwn = false;
  /** Equal to the number of lines while the draft is showing. */
  #position = 0;
  #draft = '';

  /** Until something is typed here, it has the lines of the work that was opened. */
  inherit(lines: readonly string[]): void {
    if (this.#isOwn || lines === this.#lines) return;
    this.#lines = lines;
    this.rewind();
  }

  add(line: string): void {
    this.#isOwn = true;
    if (line !== this.#lines.at(-1)) this.#lines = [...this.#lines, line].slice(-REMEMBERED);
    this.rewind();
  }

  rewind(): void {
    this.#position = this.#lines.length;
  }

  /** The line before (-1) or after (1) the one `showing`, if there is one. Half-typed text is kept. */
  step(direction: -1 | 1, showing: string): string | undefined {
    const position = this.#position + direction;
    if (position < 0 || position > this.#lines.length) return undefined;
    if (this.#position === this.#lines.length) this.#draft = showing;
    this.#position = position;
    return this.#lines[position] ?? this.#draft;
  }
}
