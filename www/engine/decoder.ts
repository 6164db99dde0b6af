// How the engine's strings become JavaScript's.

const LONGEST_SHORT_TEXT = 1024;

/**
 * Chromium keeps a weak handle for each string that a `TextDecoder` makes. A busy script's events bring so many
 * that clearing them would stop the page, so short ones are made here. Rust's strings are always valid UTF-8.
 */
export class EngineTextDecoder extends TextDecoder {
  override decode(bytes: Uint8Array = new Uint8Array()): string {
    if (bytes.length > LONGEST_SHORT_TEXT) return super.decode(bytes);
    const oneByteEach = Reflect.apply(String.fromCharCode, undefined, bytes) as string;
    return /[\x80-\xff]/.test(oneByteEach) ? decodeURIComponent(escape(oneByteEach)) : oneByteEach;
  }
}
