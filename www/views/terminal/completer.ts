// Completion and the syntax hint for a half-typed line, from the engine's command table.

import type { Ask } from '../../session/frame';
import { remainingSyntax } from './syntax';

const WORD = /(?:"(?:\\.|[^"\\])*"?|'(?:\\'|[^'])*'?|[^\s"'])+/gs;

export interface Advice {
  /** Shown in grey after the typed text. */
  hint: string;
  /** Words that the last one could become. Tab takes the first. */
  completions: string[];
}

export const NO_ADVICE: Advice = { hint: '', completions: [] };

export class Completer {
  readonly #syntax: Map<string, string>;
  readonly #names: string[];
  /** Whether every quote in the text is closed. */
  readonly isComplete: (text: string) => boolean;
  /** For what else a terminal asks about its lines. */
  readonly query: Ask;

  constructor(query: Ask) {
    this.query = query;
    // Names are in capitals, and a subcommand's has two words.
    const commands = query({ type: 'commandTable' });
    this.#syntax = new Map(commands.map(({ name, syntax }) => [name, syntax]));
    this.#names = [...new Set(commands.flatMap(({ name }) => [name, name.replace(/ .*/, '')]))].sort();
    this.isComplete = (text) => query({ type: 'isComplete', text });
  }

  advise(line: string): Advice {
    if (line.includes('\n')) return NO_ADVICE;
    const words = line.match(WORD) ?? [];
    const [first, second] = words.map((word) => word.toUpperCase());
    if (first === undefined) return NO_ADVICE;
    const isMidWord = !/\s$/.test(line);
    const subcommands = this.#startingWith(`${first} `);
    const nameLength = subcommands.length > 0 && second !== undefined ? 2 : 1;
    const name = nameLength === 2 ? `${first} ${second}` : first;

    if (isMidWord && words.length === nameLength && !this.#names.includes(name)) {
      const typed = words.at(-1) ?? '';
      const isLowerCase = typed === typed.toLowerCase();
      const completions = this.#startingWith(name).map((word) => (isLowerCase ? word.toLowerCase() : word));
      return { hint: completions[0]?.slice(typed.length) ?? '', completions };
    }
    const rest =
      subcommands.length > 0 && second === undefined
        ? subcommands.join(' | ')
        : remainingSyntax(this.#syntax.get(name) ?? '', words.slice(nameLength));
    return { hint: rest && isMidWord ? ` ${rest}` : rest, completions: [] };
  }

  /** The last word of each name that starts so and has no further word. */
  #startingWith(prefix: string): string[] {
    return this.#names
      .filter((name) => name.startsWith(prefix) && !name.includes(' ', prefix.length))
      .map((name) => name.slice(name.indexOf(' ') + 1));
  }
}
