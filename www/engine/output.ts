// A portion of the engine's output: whole frames of RESP, as bytes and as text.

import type { Engine } from './load';

// A value that starts with a byte order mark must keep it.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** It is read in the engine's own memory, and so lasts only until the method that gets it returns. */
export class Output {
  #text: string | undefined;
  #copy: Uint8Array | undefined;

  constructor(
    private readonly engine: Pick<Engine, 'textOffset'>,
    readonly bytes: Uint8Array,
  ) {}

  /** The same bytes, to keep. */
  get copy(): Uint8Array {
    return (this.#copy ??= this.bytes.slice());
  }

  /** In Chromium a call to the decoder takes as long as a GET, so one call serves the whole portion. */
  text(start: number, end: number): string {
    this.#text ??= decoder.decode(this.bytes);
    return this.#text.slice(this.engine.textOffset(start), this.engine.textOffset(end));
  }
}
