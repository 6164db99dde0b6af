// Reads the engine's RESP2 and RESP3 into JavaScript values. The engine only ever hands over whole frames.

import type * as Public from './public';

export type Reply = Public.Reply<string | Uint8Array>;

export class ReplyError extends Error {
  override name = 'ReplyError';
}

/** Up to this length, a loop builds a string sooner than a call to the decoder does. */
const SHORT_TEXT = 12;
/** A `number` holds every integer of this many digits. */
const SAFE_DIGITS = 15;
const [CR, MINUS, ZERO] = [0x0d, 0x2d, 0x30];

// A value that starts with a byte order mark must keep it.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Several frames, as SUBSCRIBE gives for several channels, become an array, and none becomes null. */
export function decodeReply(bytes: Uint8Array, start: number, end: number, asBytes: boolean): Reply {
  if (start === end) return null;
  const reader = new Reader(bytes, start, asBytes);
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
class Aggregate {
  readonly items: Reply[] = [];

  constructor(
    readonly length: number,
    readonly isMap: boolean,
  ) {}
}

class Reader {
  constructor(
    private readonly bytes: Uint8Array,
    public at: number,
    private readonly asBytes: boolean,
  ) {}

  /** Not recursive: a script's reply can nest deeper than JavaScript's stack allows. */
  value(): Reply {
    const open: Aggregate[] = [];
    for (;;) {
      let next = this.element();
      while (!(next instanceof Aggregate) || next.items.length === next.length) {
        const value = next instanceof Aggregate ? this.complete(next) : next;
        const parent = open.pop();
        if (!parent) return value;
        parent.items.push(value);
        next = parent;
      }
      open.push(next);
    }
  }

  private element(): Reply | Aggregate {
    const marker = String.fromCharCode(this.bytes[this.at]!);
    const start = this.at + 1;
    let end = start;
    while (this.bytes[end] !== CR) end++;
    this.at = end + 2;

    switch (marker) {
      case '$':
        return this.bulk(this.integer(start, end), 0);
      case '+':
        return this.text(start, end);
      case ':':
        return end - start <= SAFE_DIGITS ? this.integer(start, end) : narrow(BigInt(this.text(start, end)));
      case '*':
      case '~':
      case '>':
        return this.bytes[start] === MINUS ? null : new Aggregate(this.integer(start, end), false);
      case '-':
        return new ReplyError(this.text(start, end));
      case '_':
        return null;
      case '%':
        return new Aggregate(2 * this.integer(start, end), true);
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

  /** An object's keys cannot be bytes, so in bytes a map comes as pairs. */
  private complete({ items, isMap }: Aggregate): Reply {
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

  private text(start: number, end: number): string {
    if (end - start <= SHORT_TEXT) {
      let text = '';
      let at = start;
      while (at < end && this.bytes[at]! < 0x80) text += String.fromCharCode(this.bytes[at++]!);
      if (at === end) return text;
    }
    return decoder.decode(this.bytes.subarray(start, end));
  }
}

function narrow(integer: bigint): number | bigint {
  return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
}

/** A script can put any text in a big number, and Redis passes it on. */
function bigNumber(text: string): Reply {
  return /^-?\d+$/.test(text) ? narrow(BigInt(text)) : text;
}
