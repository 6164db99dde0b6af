// The JS API's whole surface. The build ships this file as the package's types.

/** Starts a server of its own, which shares nothing with any other. */
export function start(options?: StartOptions): Promise<Server>;

/** An error reply. Its message is Redis's text, such as `ERR syntax error`. */
export class ReplyError extends Error {}

export interface StartOptions {
  /** Decides every random choice, such as SPOP's. A whole number from 0; random by default. */
  seed?: number;
  /** Gives the server a manual clock, which starts at this Unix time in milliseconds and moves only by `advance`. */
  now?: number;
  /** The milliseconds of budget after which a script is stopped. 60,000 by default; `Infinity` for no ceiling. */
  scriptCeiling?: number;
}

export interface Server {
  /** Opens a connection. CLIENT LIST shows its name, if Redis allows that name. */
  connect(name?: string): Client;
  /** Moves the manual clock forward: keys expire and blocked calls time out. */
  advance(milliseconds: number): void;
  /** In Node only: lets any Redis client connect, on 127.0.0.1 and ::1. Resolves to the port; 0 picks a free one. */
  listen(port: number): Promise<number>;
  /** Closes every client and port, and stops all work. */
  close(): void;
}

/** Strings are sent as UTF-8, and numbers as their decimal text. */
export type Argument = string | number | bigint | Uint8Array;

/** An integer is a `bigint` only where a `number` cannot hold it. Booleans and objects come only after HELLO 3. */
export type Reply<Text = string> =
  Text | string | number | bigint | boolean | null | ReplyError | Reply<Text>[] | { [key: string]: Reply<Text> };

export interface Message<Text = string> {
  channel: Text;
  message: Text;
  /** The pattern that matched, for a delivery to PSUBSCRIBE. */
  pattern?: Text;
}

export interface Listeners<Text = string> {
  message: (message: Message<Text>) => void;
  /** Whatever else the server sends unasked, such as a line of MONITOR. */
  push: (push: Reply<Text>) => void;
  close: () => void;
}

export interface Commands<Text = string> {
  /** Sends one command. An error reply rejects with a `ReplyError`. */
  call(command: string, ...args: Argument[]): Promise<Reply<Text>>;
  /** Sends commands as one pipeline. An error reply is a `ReplyError` in its place. */
  batch(commands: readonly (readonly Argument[])[]): Promise<Reply<Text>[]>;
  on<Name extends keyof Listeners>(event: Name, listener: Listeners<Text>[Name]): this;
  off<Name extends keyof Listeners>(event: Name, listener: Listeners<Text>[Name]): this;
}

export interface Client extends Commands {
  /** The same connection, giving bulk strings as bytes. */
  readonly bytes: Commands<Uint8Array>;
  /** Disconnects. Calls that have had no reply reject. */
  close(): void;
}
