// Lets one run of a program stand in for another whose random tokens were different.
//
// The search knows the tokens of the run that first sent them. A later run is paired with it token by token, and its
// commands and replies are translated. That is sound while a program only stores its tokens and compares them.

import { changeStrings, startsWith, type Words } from './wire';

/** Splits a word such as JSON into the parts that may each hold one token, and what stands between them. */
const SEPARATORS = /([^\w+/=.-]+)/;
const ALPHANUMERIC = /[a-z\d]/i;
const NUMBER = /^[\d.]+$/;
const DAY_MILLIS = 86_400_000;

type Pair = [known: string, own: string];

export class Tokens {
  /** A command in which a long number changed, such as the time. Servers and programs calculate with those. */
  withChangingNumber: Words | undefined;
  readonly #toKnown = new Map<string, string>();
  readonly #toOwn = new Map<string, string>();

  get count(): number {
    return this.#toOwn.size;
  }

  /** A command of this run, as the search knows it. */
  asKnown(words: Words): Words {
    return words.map((word) => translate(word, this.#toKnown));
  }

  /** A reply of the search, as this run expects it. */
  asOwn(reply: string): string {
    return this.count === 0 ? reply : changeStrings(reply, (text) => translate(text, this.#toOwn));
  }

  /** Returns whether the two commands differ in tokens alone, and pairs those. */
  match(known: Words, own: Words): boolean {
    const matchWord = (word: string, at: number) => {
      for (const pair of differences(word, translate(own[at]!, this.#toKnown))) {
        const isLock = at === 2 && takesLock(known) && !isTime(word);
        if (!isLock && pair.every((text) => NUMBER.test(text) && text.length >= 8)) this.withChangingNumber ??= own;
        else if (!(isLock ? pair.every(couldOwnLock) : looksRandom(pair))) return false;
        if (this.#toOwn.has(pair[0])) continue;
        this.#toOwn.set(...pair);
        this.#toKnown.set(pair[1], pair[0]);
      }
      return translate(own[at]!, this.#toKnown) === word;
    };
    return known.length === own.length && known[0] === own[0] && known.every(matchWord);
  }
}

const takesLock = (words: Words) =>
  startsWith(words, 'SETNX') || (startsWith(words, 'SET') && words.slice(3).some((word) => /^nx$/i.test(word)));

/** In seconds or milliseconds, which two clients can share, and which may say when a lock is stale. */
const isTime = (word: string) => [1, 1000].some((unit) => Math.abs(Number(word) * unit - Date.now()) < DAY_MILLIS);

/** As short as a process id. */
const couldOwnLock = (text: string) => text.length >= (/\d/.test(text) ? 3 : 8);

/** Not `deposits` against `transfer`, nor `sku10001` against `sku10002`: a choice among few is no token. */
function looksRandom([known, own]: Pair): boolean {
  const isLong = (text: string) => text.length >= (/^[A-Z]?[a-z _-]*$|^[A-Z _-]*$/.test(text) ? 16 : 8);
  return isLong(known) && isLong(own) && known.split('').filter((letter, at) => letter !== own[at]).length >= 4;
}

function differences(known: string, own: string): Pair[] {
  if (known === own) return [];
  const [knownParts, ownParts] = [known.split(SEPARATORS), own.split(SEPARATORS)];
  const hasSameShape =
    knownParts.length === ownParts.length && knownParts.every((part, at) => at % 2 === 0 || part === ownParts[at]);
  if (!hasSameShape) return [middles(known, own)];
  return knownParts.flatMap((part, at) => (part === ownParts[at] ? [] : [middles(part, ownParts[at]!)]));
}

/** Leaves out what the two start and end with alike, such as `order-`, but cuts no run of letters and digits. */
function middles(known: string, own: string): Pair {
  if (NUMBER.test(known) && NUMBER.test(own)) return [known, own];
  const shorter = Math.min(known.length, own.length);
  let [start, end] = [0, 0];
  for (let at = 0; at < shorter && known[at] === own[at]; at++) {
    if (!ALPHANUMERIC.test(known[at]!)) start = at + 1;
  }
  for (let back = 1; back <= shorter - start && known.at(-back) === own.at(-back); back++) {
    if (!ALPHANUMERIC.test(known.at(-back)!)) end = back;
  }
  return [known.slice(start, known.length - end), own.slice(start, own.length - end)];
}

function translate(text: string, tokens: Map<string, string>): string {
  for (const [from, to] of tokens) {
    text = text.replaceAll(from, (_, at: number, whole: string) => {
      const neighbours = whole.charAt(at - 1) + whole.charAt(at + from.length);
      return ALPHANUMERIC.test(neighbours) ? from : to;
    });
  }
  return text;
}
