// Saves a moment after a change, and at once when the page is hidden or left.

/** Long enough to take in the changes that follow. */
const SAVE_MILLIS = 300;

export class Autosave {
  readonly #save: () => void;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** It watches the page until `signal`. */
  constructor(save: () => void, signal: AbortSignal) {
    this.#save = save;
    addEventListener('pagehide', () => this.now(), { signal });
    document.addEventListener('visibilitychange', () => document.hidden && this.now(), { signal });
  }

  soon(): void {
    this.#timer ??= setTimeout(() => this.now(), SAVE_MILLIS);
  }

  now(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#save();
  }
}
