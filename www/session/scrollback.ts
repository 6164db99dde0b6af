// What a terminal has shown, capped so that neither a flood nor one huge reply can swamp the page.

import type { Notice } from '../engine/load';
import type { Cause } from './recap/causes';

const KEPT = { lines: 1200, characters: 120_000 };
/** The lab cuts replies too, but escaped bytes and typed text can still come longer. */
const PER_ENTRY = { lines: 2100, characters: 110_000 };
/** The last command, its reply and the cause of that stay, however long they are. */
const ALWAYS_KEPT = 3;

const REMEMBERED_LINES = 200;

export type TextKind = 'input' | 'reply' | 'push' | 'error' | 'aside' | 'lua';

/**
 * `omitted` counts the characters that were cut from the end. `scriptStep` is for a script in a watched server's traffic.
 * `port` is for the prompt of a line that was typed while there were several servers.
 */
type Content =
  | { kind: TextKind; text: string; omitted: number; scriptStep?: number; port?: number }
  | { kind: 'notice'; notice: Notice }
  | { kind: 'cause'; cause: Cause };

export type Entry = Content & { serial: number; lines: number; characters: number };

export class Scrollback {
  /** For the arrow keys. Clearing the screen leaves them. */
  typed: readonly string[] = [];
  private kept: Entry[] = [];
  private copy: readonly Entry[] | undefined;
  private size = { lines: 0, characters: 0 };
  private serial = 0;

  /** The same array until something changes. */
  get entries(): readonly Entry[] {
    return (this.copy ??= Object.freeze([...this.kept]));
  }

  addText(kind: TextKind, whole: string, port?: number): void {
    const lines = whole.slice(0, PER_ENTRY.characters).split('\n', PER_ENTRY.lines);
    const text = lines.join('\n');
    this.add({ kind, text, omitted: whole.length - text.length, port }, lines.length, text.length);
  }

  remember(line: string): void {
    if (line !== this.typed.at(-1)) this.typed = Object.freeze([...this.typed.slice(1 - REMEMBERED_LINES), line]);
  }

  addNotice(notice: Notice): void {
    this.add({ kind: 'notice', notice }, 1, 0);
  }

  addCause(cause: Cause): void {
    this.add({ kind: 'cause', cause }, 1, 0);
  }

  clear(): void {
    this.kept = [];
    this.copy = undefined;
    this.size = { lines: 0, characters: 0 };
  }

  private add(content: Content, lines: number, characters: number): void {
    this.kept.push(Object.freeze({ ...content, serial: this.serial++, lines, characters }));
    this.copy = undefined;
    this.size.lines += lines;
    this.size.characters += characters;
    while (this.kept.length > ALWAYS_KEPT && (this.size.lines > KEPT.lines || this.size.characters > KEPT.characters)) {
      const oldest = this.kept.shift() as Entry;
      this.size.lines -= oldest.lines;
      this.size.characters -= oldest.characters;
    }
  }
}
