// Reads the engine's RESP2 and RESP3 into JavaScript values. The engine only ever hands over whole frames.

import type * as Public from './public';

export type Reply = Public.Reply<string | Uint8Array>;

export class ReplyError extends Error {
  override name = 'ReplyError';
}

/** Frames, and a way to read a part of them as text. */
export interface Frames {
  bytes: Uint8Array;
  text(start: number, end: number): string;
}

/** A `number` holds every integer of this many digits. */
const SAFE_DIGITS = 15;
const [CR, MINUS, ZERO, LETTER_O, LETTER_K] = [0x0d, 0x2d, 0x30, 0x4f, 0x4b];

// A value that starts with a byte order mark must keep it.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Several frames, as SUBSCRIBE gives for several channels, become an array, and none becomes null. */
export function decodeReply(source: Frames, start: number, end: number, asBytes: boolean): Reply {
  if (start === end) return null;
  const reader = new Reader(source, start, asBytes);
  const first = reader.value();
  if (reader.at === end) return first;
  const frames = [first];
  while (reader.at < end) frames.push(reader.value());
  return frames;
}

/** Only a script can put an array or a map where text belongs, and those have none. */
export function textOf(reply: Reply | undefined): string {
  if (reply instanceof Uint8Array) return decoder.decode(reply);
  return typeof reply === 'object' ? '' : String(reply);
}

/** An array or a map that is being read. */
interface Aggregate {
  items: Reply[];
  length: number;
  isMap: boolean;
  parent: Aggregate | undefined;
}

class Reader {
  private readonly bytes: Uint8Array;
  private open: Aggregate | undefined;

  constructor(
    private readonly source: Frames,
    public at: number,
    private readonly asBytes: boolean,
  ) {
    this.bytes = source.bytes;
  }

  /** Not recursive: a script's reply can nest deeper than JavaScript's stack allows. */
  value(): Reply {
    for (;;) {
      let value = this.element();
      for (; value !== undefined; value = this.complete(this.open)) {
        if (!this.open) return value;
        this.open.items.push(value);
      }
    }
  }

  /** Gives nothing for the start of an aggregate that has items. */
  private element(): Reply | undefined {
    const marker = String.fromCharCode(this.bytes[this.at]!);
    const start = this.at + 1;
    let end = start;
    while (this.bytes[end] !== CR) end++;
    this.at = end + 2;

    switch (marker) {
      case '$':
        return this.bulk(this.integer(start, end), 0);
      case '+':
        return this.isOk(start, end) ? 'OK' : this.text(start, end);
      case ':':
        return end - start <= SAFE_DIGITS ? this.integer(start, end) : narrow(BigInt(this.text(start, end)));
      case '*':
      case '~':
      case '>':
        return this.bytes[start] === MINUS ? null : this.begin(this.integer(start, end), false);
      case '-':
        return new ReplyError(this.text(start, end));
      case '_':
        return null;
      case '%':
        return this.begin(2 * this.integer(start, end), true);
      case ',':
        return Number(this.text(start, end).replace('inf', 'Infinity'));
      case '#':
        return this.text(start, end) === 't';
      case '=':
        return this.bulk(this.integer(start, end), 'txt:'.length);
      case '(':
        return bigNumber(this.text(start, end));
      default:
        throw new Error(`The engine sent the unknown RESP type "${marker}"`);
    }
  }

  private bulk(length: number, skipped: number): Reply {
    if (length < 0) return null;
    const start = this.at + skipped;
    const end = this.at + length;
    this.at = end + 2;
    return this.asBytes ? this.bytes.slice(start, end) : this.text(start, end);
  }

  private begin(length: number, isMap: boolean): Reply | undefined {
    this.open = { items: [], length, isMap, parent: this.open };
    return this.complete(this.open);
  }

  /** Closes the aggregate if it is full. An object's keys cannot be bytes, so in bytes a map comes as pairs. */
  private complete({ items, length, isMap, parent }: Aggregate): Reply | undefined {
    if (items.length < length) return undefined;
    this.open = parent;
    if (!isMap) return items;
    const pairs = Array.from({ length: items.length / 2 }, (_, pair) => items.slice(2 * pair, 2 * pair + 2));
    return this.asBytes ? pairs : Object.fromEntries(pairs.map(([key, value]) => [textOf(key), value!]));
  }

  private integer(start: number, end: number): number {
    if (this.bytes[start] === MINUS) return -this.integer(start + 1, end);
    let number = 0;
    for (let at = start; at < end; at++) number = number * 10 + this.bytes[at]! - ZERO;
    return number;
  }

  /** The commonest reply needs no decoder. */
  private isOk(start: number, end: number): boolean {
    return end - start === 2 && this.bytes[start] === LETTER_O && this.bytes[start + 1] === LETTER_K;
  }

  private text(start: number, end: number): string {
    return this.source.text(start, end);
  }
}

function narrow(integer: bigint): number | bigint {
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
}

/** A script can put any text in a big number, and Redis passes it on. */
function bigNumber(text: string): Reply {
  return /^-?\d+$/.test(text) ? narrow(BigInt(text)) : text;
}
