// One connection to the engine: pairs replies with calls, and hands pushes to listeners.

import type { Host, Peer } from '../engine/host';
import type { Output } from '../engine/output';
import { deliverSoon, endDeliveries, type Listener, type Recipient } from './delivery';
import type * as Public from './public';
import { decodeReply, type Reply, ReplyError, textOf } from './reply';
import { checkCommands } from './request';

export type EventName = keyof Public.Listeners;

interface Call {
  asBytes: boolean;
  /** A batch gathers this many replies. A single call has none to gather. */
  count: number;
  gathered: Reply[] | undefined;
  resolve(reply: Reply): void;
  reject(error: Error): void;
  next: Call | undefined;
}

interface Listening extends Recipient {
  event: EventName;
  asBytes: boolean;
}

const MINUS = '-'.charCodeAt(0);

export class Connection implements Peer {
  readonly #host: Host;
  readonly #id: number;
  readonly #name: string | undefined;
  /** Calls that await replies, as a linked list: `shift` on a long array takes time in its length. */
  #oldest: Call | undefined;
  #newest: Call | undefined;
  #listening: Listening[] = [];
  /** An error that came unasked, as from a server that has no room for the connection. */
  #farewell: Reply | undefined;
  #closed: { cause: unknown } | undefined;

  constructor(host: Host, name: string | undefined) {
    this.#host = host;
    this.#name = name;
    this.#id = host.connect(this);
  }

  /** Sends all of the commands or, if one is malformed, none. */
  send(commands: readonly unknown[], asBytes: boolean, gathered?: Reply[]): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#closed) throw this.#closedError();
      if (commands.length === 0) return resolve([]);
      checkCommands(commands);
      const call = { asBytes, count: commands.length, gathered, resolve, reject, next: undefined };
      if (this.#oldest && this.#newest) this.#newest.next = call;
      else this.#oldest = call;
      this.#newest = call;
      this.#host.send(this.#id, commands);
    });
  }

  listen(event: EventName, asBytes: boolean, listener: Listener): void {
    this.#listening.push({ event, asBytes, listener, isStopped: false });
    this.#host.wake(this.#id);
  }

  stopListening(event: EventName, asBytes: boolean, listener: Listener): void {
    for (const other of this.#listening) {
      other.isStopped = other.event === event && other.asBytes === asBytes && other.listener === listener;
    }
    this.#listening = this.#listening.filter(({ isStopped }) => !isStopped);
    this.#host.wake(this.#id);
  }

  close(): void {
    this.onClosed();
    this.#host.disconnect(this.#id);
  }

  onReply(output: Output, start: number, end: number): void {
    const call = this.#oldest;
    if (!call) return;
    const reply = decodeReply(output, start, end, call.asBytes);
    if (call.gathered && call.gathered.push(reply) < call.count) return;
    this.#oldest = call.next;
    endDeliveries();
    if (call.gathered) call.resolve(call.gathered);
    else if (reply instanceof ReplyError) call.reject(reply);
    else call.resolve(reply);
  }

  onPush(output: Output, start: number, end: number, notes: { text?: unknown }): void {
    if (this.#closed) return;
    this.#farewell = output.bytes[start] === MINUS ? decodeReply(output, start, end, false) : undefined;
    for (const listening of this.#listening) {
      const { event, asBytes } = listening;
      if (event === 'close') continue;
      // Listeners can share a message's strings, but not bytes or arrays, which one of them might change.
      const known = asBytes ? undefined : (notes.text as Reply | undefined);
      const push = known ?? decodeReply(output, start, end, asBytes);
      const message = messageIn(push);
      if (message && !asBytes) notes.text = push;
      if (event !== (message ? 'message' : 'push')) continue;
      deliverSoon(listening, message ?? push);
    }
  }

  onClosed(cause?: unknown): void {
    if (this.#closed) return;
    this.#closed = { cause };
    endDeliveries();
    for (; this.#oldest; this.#oldest = this.#oldest.next) this.#oldest.reject(this.#closedError());
    for (const { event, listener } of this.#listening) if (event === 'close') queueMicrotask(listener);
  }

  isWaiting(): boolean {
    if (this.#closed) return false;
    return this.#oldest !== undefined || this.#listening.some(({ event }) => event !== 'close');
  }

  #closedError(): Error {
    const closed = this.#name ? `Connection "${this.#name}" is closed` : 'Connection is closed';
    if (this.#farewell instanceof ReplyError) return new Error(`${closed}: ${this.#farewell.message}`);
    const cause = this.#closed?.cause;
    return cause ? new Error(`${closed}, because the engine crashed`, { cause }) : new Error(closed);
  }
}

function messageIn(push: Reply): Public.Message<Reply> | undefined {
  if (!Array.isArray(push)) return undefined;
  switch (textOf(push[0])) {
    case 'message':
    case 'smessage':
      return { channel: push[1]!, message: push[2]! };
    case 'pmessage':
      return { channel: push[2]!, message: push[3]!, pattern: push[1]! };
    default:
      return undefined;
  }
}
