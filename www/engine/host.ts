// Runs one engine, and routes what it says to its connections. The JS API, `resplay serve` and `resplay watch` stand on this.

import { type Engine, type HostFacts, type Instance, instantiate, type OutputKind, type WatchLeader } from './load';
import { Output } from './output';
import { Slices, type Work } from './slices';

export type Command = readonly (string | number | bigint | Uint8Array)[];

export type AnyHost = Host<Engine | WatchLeader>;

export interface HostOptions {
  seed?: number;
  manualTime?: number;
  scriptCeiling?: number;
  /** Nothing is drawn on this thread. */
  hasThreadToItself?: boolean;
  onShutdown?: () => void;
  /** The engine trapped. Every connection has been closed. */
  onCrash?: (error: unknown) => void;
}

/** The other end of a connection. These methods must not call the host. */
export interface Peer {
  onReply(output: Output, start: number, end: number): void;
  /** Peers that get the same short push in a row get the same `notes`, so that only the first need read it. */
  onPush(output: Output, start: number, end: number, notes: { text?: unknown }): void;
  onClosed(cause?: unknown): void;
  /** Whether Node should stay alive for what this connection may yet hear. */
  isWaiting(): boolean;
}

/** The kind, the client, the start and the end. */
const NUMBERS_IN_RECORD = 4;
/** Fed in parts, a huge request meets the engine's limit before it can exhaust the engine's memory. */
const PART_BYTES = 2 ** 16;
/** A longer word goes as bytes, which can be fed in parts. */
const LONGEST_TEXT = 1024;
const [ARRAY, BULK] = ['*'.charCodeAt(0), '$'.charCodeAt(0)];

const encoder = new TextEncoder();
const LINE_END = encoder.encode('\r\n');

export class Host<Served extends Engine | WatchLeader = Engine> implements Work {
  readonly #instance: Instance;
  readonly #engine: Served;
  readonly #options: HostOptions;
  readonly #slices = new Slices(this);
  readonly #peers = new Map<number, Peer>();
  /** The clients that have sent or started to listen since they were last seen not to wait. */
  readonly #mayBeWaiting = new Set<number>();
  #memory = new Uint8Array();
  #numbers = new Uint32Array();
  readonly #flushListeners: (() => void)[] = [];
  #isWorking = false;
  #isClosed = false;

  static async start(options: HostOptions): Promise<Host> {
    const instance = await instantiate();
    return new Host(instance, new instance.Engine(options.seed, options.manualTime, options.scriptCeiling), options);
  }

  constructor(instance: Instance, engine: Served, options: HostOptions) {
    this.#instance = instance;
    this.#engine = engine;
    this.#options = options;
  }

  /** Whether input would have to wait its turn, behind other input or a script that is within its budget. */
  get isBehind(): boolean {
    return this.#isWorking && !this.#engine.isOverBudget();
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** The listener is called after each slice, when all its output has been handed out. */
  onFlushed(listener: () => void): void {
    this.#flushListeners.push(listener);
  }

  /** Tells INFO about the real machine. Until then it describes a simulated one. */
  describe(facts: HostFacts): void {
    if (!this.#isClosed) this.#engine.describeHost(facts);
  }

  connect(this: Host, peer: Peer): number {
    this.#checkOpen();
    const client = this.#engine.connect();
    this.#peers.set(client, peer);
    return client;
  }

  /** `address` is the far end of the peer's socket. */
  accept(peer: Peer, address: string): number {
    const client = this.#engine.connectFrom(address);
    this.#peers.set(client, peer);
    return client;
  }

  /** Takes RESP, split anywhere. It runs at the next `wake`. */
  receive(client: number, bytes: Uint8Array): void {
    this.#useEngine(() => this.#receiveInParts(client, bytes));
  }

  send(this: Host, client: number, commands: readonly Command[]): void {
    this.#useEngine(() => {
      for (const command of commands) {
        this.#engine.addHeader(ARRAY, command.length);
        for (const word of command) this.#addWord(client, typeof word === 'object' ? word : `${word}`);
      }
      this.#engine.receiveRequest(client);
    });
    this.wake(client);
  }

  /** What the client has already sent still runs, unless it blocks. */
  disconnect(client: number): void {
    if (this.#isClosed) return;
    this.#engine.disconnect(client);
    this.#slices.wake();
  }

  /** For a client that has missed some of its output. What it has already sent does not run. */
  drop(client: number): void {
    if (this.#isClosed) return;
    this.#engine.dropForLostOutput(client);
    this.#slices.wake();
  }

  advance(this: Host, millis: number): void {
    this.#checkOpen();
    this.#engine.advance(millis);
    this.#slices.wake();
  }

  /** Runs what has been received. Name the `client` that may have started or stopped waiting. */
  wake(client?: number): void {
    if (client !== undefined) this.#mayBeWaiting.add(client);
    if (!this.#isClosed) this.#slices.wake();
  }

  close(cause?: unknown): void {
    this.#isClosed = true;
    this.#isWorking = false;
    this.#slices.stop();
    for (const peer of this.#peers.values()) peer.onClosed(cause);
    this.#peers.clear();
  }

  run(fuel: number): boolean {
    this.#useEngine(() => (this.#isWorking = this.#engine.run(fuel)));
    return this.#isWorking;
  }

  flush(): void {
    this.#useEngine(() => {
      for (let records; (records = this.#engine.collectOutput()) > 0;) this.#route(records);
      for (const listener of this.#flushListeners) listener();
    });
  }

  wantsLongSlices(): boolean {
    return this.#options.hasThreadToItself ?? false;
  }

  idleFor(): number | undefined {
    return this.#isClosed ? undefined : this.#engine.idleFor();
  }

  keepsDeadline(): boolean {
    return !this.#isClosed && 'keepsDeadline' in this.#engine && this.#engine.keepsDeadline();
  }

  isAwaited(): boolean {
    for (const client of this.#mayBeWaiting) {
      if (this.#peers.get(client)?.isWaiting()) return true;
      this.#mayBeWaiting.delete(client);
    }
    return false;
  }

  /** For what only this kind of engine can do. It gives nothing once the engine has trapped or is closed. */
  use<Result>(work: (engine: Served) => Result): Result | undefined {
    let result: Result | undefined;
    this.#useEngine(() => (result = work(this.#engine)));
    return result;
  }

  /** An engine that has trapped is left half way through a call, and must never be called again. */
  #useEngine(action: () => void): void {
    if (this.#isClosed) return;
    try {
      action();
    } catch (error) {
      this.close(error);
      this.#options.onCrash?.(error);
    }
  }

  #receiveInParts(client: number, bytes: Uint8Array): void {
    for (; bytes.length > PART_BYTES; bytes = bytes.subarray(PART_BYTES)) {
      this.#engine.receive(client, bytes.subarray(0, PART_BYTES));
    }
    this.#engine.receive(client, bytes);
  }

  #addWord(this: Host, client: number, word: string | Uint8Array): void {
    if (typeof word === 'string' && word.length <= LONGEST_TEXT) return this.#engine.addWord(client, word);
    const bytes = typeof word === 'string' ? encoder.encode(word) : word;
    this.#engine.addHeader(BULK, bytes.length);
    this.#engine.receiveRequest(client);
    this.#receiveInParts(client, bytes);
    this.#engine.receive(client, LINE_END);
  }

  #route(records: number): void {
    const { OutputKind, memory } = this.#instance;
    // When wasm memory grows, the views of it become empty.
    if (this.#memory.length === 0) {
      this.#memory = new Uint8Array(memory.buffer);
      this.#numbers = new Uint32Array(memory.buffer);
    }
    const engine = this.#engine;
    const numbers = this.#numbers;
    const address = engine.bytesAddress();
    const output = new Output(engine, this.#memory.subarray(address, address + engine.bytesLength()));
    let push: { start: number; text: unknown } | undefined;
    for (let at = engine.recordsAddress() / numbers.BYTES_PER_ELEMENT; records-- > 0; at += NUMBERS_IN_RECORD) {
      const kind: OutputKind = numbers[at]!;
      const client = numbers[at + 1]!;
      const start = numbers[at + 2]!;
      const end = numbers[at + 3]!;
      const peer = this.#peers.get(client);
      if (kind === OutputKind.Reply) peer?.onReply(output, start, end);
      else if (kind === OutputKind.Push) {
        if (push?.start !== start) push = { start, text: undefined };
        peer?.onPush(output, start, end, push);
      } else if (kind === OutputKind.Shutdown) this.#options.onShutdown?.();
      else this.#forget(client);
    }
  }

  #forget(client: number): void {
    const peer = this.#peers.get(client);
    this.#peers.delete(client);
    this.#mayBeWaiting.delete(client);
    peer?.onClosed();
  }

  #checkOpen(): void {
    if (this.#isClosed) throw new Error('The server is closed');
  }
}
