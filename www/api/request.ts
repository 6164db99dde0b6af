// Checks commands and writes them as RESP.

/** Up to this length, a loop copies text sooner than a call to the encoder does. */
const SHORT_TEXT = 128;
const KEPT_BYTES = 64 * 1024;
/** Room for a marker, any count, and the end of the line. */
const HEADER_BYTES = 20;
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

  #addText(text: string): void {
    if (text.length > SHORT_TEXT) return this.#addBytes(encoder.encode(text));
    const start = this.#length;
    this.#addHeader(BULK, text.length, text.length);
    if (this.#addAsciiLine(text)) return;
    this.#length = start;
    this.#addBytes(encoder.encode(text));
  }

  #addBytes(bytes: Uint8Array): void {
    this.#addHeader(BULK, bytes.length, bytes.length);
    this.#buffer.set(bytes, this.#length);
    this.#length += bytes.length;
    this.#addAsciiLine('');
  }

  /** Also makes room for a line of `following` bytes. */
  #addHeader(marker: number, count: number, following = 0): void {
    const needed = this.#length + HEADER_BYTES + following + 2;
    if (needed > this.#buffer.length) {
      const larger = new Uint8Array(Math.max(needed, 2 * this.#buffer.length));
      larger.set(this.bytes);
      this.#buffer = larger;
    }
    this.#buffer[this.#length++] = marker;
    if (count >= 10) return void this.#addAsciiLine(`${count}`);
    this.#buffer[this.#length++] = ZERO + count;
    this.#buffer[this.#length++] = CR;
    this.#buffer[this.#length++] = LF;
  }

  /** Returns whether the text was ASCII. */
  #addAsciiLine(text: string): boolean {
    const buffer = this.#buffer;
    let at = this.#length;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code > 0x7f) return false;
      buffer[at++] = code;
    }
    buffer[at++] = CR;
    buffer[at++] = LF;
    this.#length = at;
    return true;
  }
}

/** `instanceof` would refuse an array from another frame, or a Buffer under Jest. */
function isBytes(value: unknown): value is Uint8Array {
  return Object.prototype.toString.call(value) === '[object Uint8Array]';
}
