// Runs one bare engine, and routes what it says to its connections. The JS API and `resplay serve` stand on this.

import { type Engine, type HostFacts, type Instance, instantiate, type OutputKind } from './load';
import { Slices, type Work } from './slices';

export interface HostOptions {
  seed?: number;
  manualTime?: number;
  scriptCeiling?: number;
  /** Called after each slice, when all its output has been handed out. */
  onFlushed?: () => void;
  onShutdown?: () => void;
  /** The engine trapped. Every connection has been closed. */
  onCrash?: (error: unknown) => void;
}

/**
 * The other end of a connection. `memory` is the engine's own: its bytes last only until the next call to the
 * host, and these methods must not make one.
 */
export interface Peer {
  onReply(memory: Uint8Array, start: number, end: number): void;
  /** Peers that get the same short push in a row get the same `notes`, so that only the first need read it. */
  onPush(memory: Uint8Array, start: number, end: number, notes: { text?: unknown }): void;
  onClosed(cause?: unknown): void;
  /** Whether Node should stay alive for what this connection may yet hear. */
  isWaiting(): boolean;
}

interface Push {
  start: number;
  end: number;
  text: unknown;
}

/** Comparing a longer push takes more time than reading it again. */
const SHORT_PUSH_BYTES = 256;
/** The kind, the client and the length, as `Engine.collectOutput` lays them. */
const HEADER_BYTES = 12;
/** Fed in parts, a huge request meets the engine's limit before it can exhaust the engine's memory. */
const PART_BYTES = 2 ** 24;

export class Host implements Work {
  readonly #instance: Instance;
  readonly #engine: Engine;
  readonly #options: HostOptions;
  readonly #slices = new Slices(this);
  readonly #peers = new Map<number, Peer>();
  /** The clients that have sent or started to listen since they were last seen not to wait. */
  readonly #mayBeWaiting = new Set<number>();
  #memory = new Uint8Array();
  #words = new DataView(this.#memory.buffer);
  #isWorking = false;
  #isClosed = false;

  static async start(options: HostOptions): Promise<Host> {
    return new Host(await instantiate(), options);
  }

  private constructor(instance: Instance, options: HostOptions) {
    this.#instance = instance;
    this.#engine = new instance.Engine(options.seed, options.manualTime, options.scriptCeiling);
    this.#options = options;
  }

  /** Whether input would have to wait its turn, behind other input or a script that is within its budget. */
  get isBehind(): boolean {
    return this.#isWorking && (this.#engine.snapshot().script?.phase ?? 'underBudget') === 'underBudget';
  }

  /** Tells INFO about the real machine. Until then it describes a simulated one. */
  describe(facts: HostFacts): void {
    if (!this.#isClosed) this.#engine.describeHost(facts);
  }

  /** `address` is the far end of the peer's socket, if it has one. */
  connect(peer: Peer, address?: string): number {
    this.#checkOpen();
    const client = address === undefined ? this.#engine.connect() : this.#engine.connectFrom(address);
    this.#peers.set(client, peer);
    return client;
  }

  send(client: number, bytes: Uint8Array): void {
    if (this.#isClosed) return;
    for (; bytes.length > PART_BYTES; bytes = bytes.subarray(PART_BYTES)) {
      this.#engine.receive(client, bytes.subarray(0, PART_BYTES));
    }
    this.#engine.receive(client, bytes);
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

  advance(millis: number): void {
    this.#checkOpen();
    this.#engine.advance(millis);
    this.#slices.wake();
  }

  /** Call when a peer starts or stops waiting without having sent anything. */
  wake(client: number): void {
    this.#mayBeWaiting.add(client);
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
    try {
      this.#isWorking = this.#engine.run(fuel);
    } catch (error) {
      this.close(error);
      this.#options.onCrash?.(error);
    }
    return this.#isWorking;
  }

  flush(): void {
    if (this.#isClosed) return;
    const size = this.#engine.collectOutput();
    if (size > 0) this.#route(this.#engine.outputAddress(), size);
    this.#options.onFlushed?.();
  }

  idleFor(): number | undefined {
    return this.#engine.idleFor();
  }

  keepsDeadline(): boolean {
    return this.#engine.keepsDeadline();
  }

  isAwaited(): boolean {
    for (const client of this.#mayBeWaiting) {
      if (this.#peers.get(client)?.isWaiting()) return true;
      this.#mayBeWaiting.delete(client);
    }
    return false;
  }

  #route(address: number, size: number): void {
    const { OutputKind, memory } = this.#instance;
    // When wasm memory grows, the views of it become empty.
    if (this.#memory.length === 0) {
      this.#memory = new Uint8Array(memory.buffer);
      this.#words = new DataView(memory.buffer);
    }
    let push: Push | undefined;
    for (let at = address; at < address + size;) {
      const kind: OutputKind = this.#words.getUint32(at, true);
      const client = this.#words.getUint32(at + 4, true);
      const start = at + HEADER_BYTES;
      at = start + this.#words.getUint32(at + 8, true);
      const peer = this.#peers.get(client);
      if (kind === OutputKind.Reply) peer?.onReply(this.#memory, start, at);
      else if (kind === OutputKind.Push) {
        if (!push || !isRepeated(this.#memory, push, start, at)) push = { start, end: at, text: undefined };
        peer?.onPush(this.#memory, start, at, push);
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

function isRepeated(memory: Uint8Array, earlier: Push, start: number, end: number): boolean {
  if (end - start > SHORT_PUSH_BYTES || end - start !== earlier.end - earlier.start) return false;
  for (let at = start, other = earlier.start; at < end; at++, other++) if (memory[at] !== memory[other]) return false;
  return true;
}
