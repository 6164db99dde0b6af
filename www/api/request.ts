// Checks commands and writes them as RESP.

const KEPT_BYTES = 64 * 1024;
/** Room for a marker, any count, and the ends of two lines. */
const HEADER_BYTES = 20;
/** The most that one UTF-16 code unit takes in UTF-8. */
const BYTES_PER_UNIT = 3;
const [ARRAY, BULK, CR, LF, ZERO] = [0x2a, 0x24, 0x0d, 0x0a, 0x30];

const encoder = new TextEncoder();
const kept = new Uint8Array(KEPT_BYTES);

/** The result may share its memory with the next call's. */
export function encodeCommands(commands: readonly unknown[]): Uint8Array {
  const request = new Request();
  for (const command of commands) request.addCommand(command);
  return request.bytes;
}

/** Names a wrong value in an error message. */
export function describe(value: unknown): string {
  if (Array.isArray(value)) return value.length > 0 ? 'an array' : 'an empty array';
  if (value === undefined || value === null || typeof value === 'number') return String(value);
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
}

class Request {
  #buffer = kept;
  #length = 0;

  get bytes(): Uint8Array {
    return this.#buffer.subarray(0, this.#length);
  }

  addCommand(command: unknown): void {
    if (!Array.isArray(command) || command.length === 0) {
      throw new TypeError(`A command must be an array such as ['GET', 'key'], not ${describe(command)}`);
    }
    this.#reserve(0);
    this.#addHeader(ARRAY, command.length);
    for (let index = 0; index < command.length; index++) {
      const word: unknown = command[index];
      if (typeof word === 'string') this.#addText(word);
      else if (typeof word === 'bigint' || (typeof word === 'number' && !Number.isNaN(word))) this.#addText(`${word}`);
      else if (isBytes(word)) this.#addBytes(word);
      else {
        const place = index === 0 ? "A command's name" : `Argument ${index} of ${String(command[0])}`;
        throw new TypeError(`${place} must be a string, number, bigint or Uint8Array, not ${describe(word)}`);
      }
    }
  }

  /** The header holds the length in bytes, so the text is encoded further on, and then moved up to it. */
  #addText(text: string): void {
    this.#reserve(BYTES_PER_UNIT * text.length);
    const start = this.#length + HEADER_BYTES;
    const { written } = encoder.encodeInto(text, this.#buffer.subarray(start));
    this.#addHeader(BULK, written);
    this.#buffer.copyWithin(this.#length, start, start + written);
    this.#endLine(written);
  }

  #addBytes(bytes: Uint8Array): void {
    this.#reserve(bytes.length);
    this.#addHeader(BULK, bytes.length);
    this.#buffer.set(bytes, this.#length);
    this.#endLine(bytes.length);
  }

  /** Makes room for a header and a line of `bytes`. */
  #reserve(bytes: number): void {
    const needed = this.#length + HEADER_BYTES + bytes;
    if (needed <= this.#buffer.length) return;
    const larger = new Uint8Array(Math.max(needed, 2 * this.#buffer.length));
    larger.set(this.bytes);
    this.#buffer = larger;
  }

  #addHeader(marker: number, count: number): void {
    this.#buffer[this.#length++] = marker;
    this.#addDigits(count);
    this.#endLine(0);
  }

  #addDigits(count: number): void {
    if (count >= 10) this.#addDigits(Math.floor(count / 10));
    this.#buffer[this.#length++] = ZERO + (count % 10);
  }

  /** Steps over the `written` bytes first. */
  #endLine(written: number): void {
    this.#length += written;
    this.#buffer[this.#length++] = CR;
    this.#buffer[this.#length++] = LF;
  }
}

/** `instanceof` would refuse an array from another frame, or a Buffer under Jest. */
function isBytes(value: unknown): value is Uint8Array {
  return Object.prototype.toString.call(value) === '[object Uint8Array]';
}
