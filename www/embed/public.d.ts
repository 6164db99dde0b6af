// The whole surface of `<resplay-lab>`. The build ships this file as the types of `resplay.js`.

/**
 * Each method first starts the lab, if it has not come into view yet. It rejects if the lab cannot start, and if the
 * lab is removed or reset meanwhile.
 */
export interface ResplayLab extends HTMLElement {
  /** The transcript, which is the element's own text until this is set. Setting it starts the lab over. */
  source: string;
  /**
   * Types one command, and resolves with its reply as redis-cli prints it, an error reply too. A new name gets a new
   * client. Without a name it is the lab's first.
   */
  run(command: string, client?: string): Promise<string>;
  /** Plays the next step, if there is one. */
  step(): Promise<void>;
  /** Plays all the steps that are left, at once. */
  play(): Promise<void>;
  /** Starts over on a new server, together with the labs that it is joined to. */
  reset(): Promise<void>;
  /** All that was done on the lab's server, hidden set-up included. */
  transcript(): Promise<string>;
}

/** They bubble. Hidden set-up causes none. */
export interface ResplayEvents {
  /** A client sent a command: a step's, the reader's or one from `run`. */
  'resplay-command': CustomEvent<{ client: string; text: string }>;
  /** A client got a reply, or with `isPush` something that it did not ask for, such as a message. */
  'resplay-reply': CustomEvent<{ client: string; text: string; isError: boolean; isPush: boolean }>;
  /** The lab started, a step ended, or steps were taken back. */
  'resplay-step': CustomEvent<{ played: number; total: number }>;
}

declare global {
  interface HTMLElementTagNameMap {
    'resplay-lab': ResplayLab;
  }
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- It merges into the browser's own interface.
  interface GlobalEventHandlersEventMap extends ResplayEvents {}
}
