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

export function textOf(reply: Reply | undefined): string {
  if (reply instanceof Uint8Array) return decoder.decode(reply);
  // eslint-disable-next-line @typescript-eslint/no-base-to-string -- only a script can make a key of a map
  return String(reply);
}

class Reader {
  constructor(
    private readonly bytes: Uint8Array,
    public at: number,
    private readonly asBytes: boolean,
  ) {}

  value(): Reply {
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
        return this.array(this.integer(start, end));
      case '-':
        return new ReplyError(this.text(start, end));
      case '_':
        return null;
      case '%':
        return this.map(this.integer(start, end));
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

  private array(length: number): Reply {
    if (length < 0) return null;
    const items = [];
    while (items.length < length) items.push(this.value());
    return items;
  }

  /** An object's keys cannot be bytes, so bytes come as pairs. */
  private map(size: number): Reply {
    const pairs: [Reply, Reply][] = [];
    while (pairs.length < size) pairs.push([this.value(), this.value()]);
    return this.asBytes ? pairs : Object.fromEntries(pairs.map(([key, value]) => [textOf(key), value]));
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
