// What lately happened, folded from the engine's events. How things stand now is the snapshot's to say.
// It is part of the `ViewState`, which rewinding copies: no `#private` fields here, and events are frozen.

import type { EngineEvent } from '../../engine/load';
import { HandoverRecap } from './handovers';
import { KeyRecap } from './keys';
import { MessageRecap } from './messages';
import { ScriptRecap } from './scripts';
import { TransactionRecap } from './transactions';

export const VIEW_IDS = ['pubsub', 'lines', 'transactions', 'scripts', 'keys', 'race', 'disk', 'servers'] as const;
export type ViewId = (typeof VIEW_IDS)[number];

/** From its name in the option `views`. */
export const viewIdOf = (view: string): ViewId => (view === 'queues' ? 'lines' : view) as ViewId;

/** One command can cause many events. The weightiest gets the caption, and brings up its view. */
const NEWS: Partial<Record<EngineEvent['type'], [weight: number, view?: ViewId]>> = {
  keyChanged: [1, 'keys'],
  databaseReplaced: [1, 'keys'],
  saved: [1, 'disk'],
  snapshotLoaded: [2, 'keys'],
  unsubscribed: [2, 'pubsub'],
  subscribed: [2, 'pubsub'],
  watched: [2, 'transactions'],
  unwatched: [2],
  transactionStarted: [2, 'transactions'],
  queued: [2, 'transactions'],
  queueRefused: [2, 'transactions'],
  scriptLoaded: [2, 'scripts'],
  scriptsFlushed: [2, 'scripts'],
  libraryLoaded: [2, 'scripts'],
  scriptStarted: [2, 'scripts'],
  scriptEnded: [2, 'scripts'],
  disconnected: [3],
  blocked: [3, 'lines'],
  gaveUpWaiting: [3, 'lines'],
  published: [3, 'pubsub'],
  transactionEnded: [3, 'transactions'],
  served: [4, 'lines'],
  waitFailed: [4, 'lines'],
  watchBroken: [4, 'transactions'],
  refusedBusy: [5, 'scripts'],
  scriptOverBudget: [6, 'scripts'],
  killRefused: [6, 'scripts'],
  scriptParked: [6, 'scripts'],
  restarted: [6, 'disk'],
};

export class Recap {
  readonly keys = new KeyRecap();
  readonly messages = new MessageRecap();
  readonly transactions = new TransactionRecap();
  readonly scripts = new ScriptRecap();
  readonly handovers = new HandoverRecap();
  headline: EngineEvent | undefined;
  /**
   * A new object only when the stage should turn, so that a flood does not undo the reader's own choice.
   * `orElse` is a view that shows the same news well enough.
   */
  spotlight: { view: ViewId; step: number; orElse?: ViewId } | undefined;
  private step = 0;
  private weight = 0;
  private isRepeated = false;

  /** A step is a command or a deadline, with all that follows from it. A repeated one never turns the stage. */
  beginStep(isRepeated = false): void {
    this.isRepeated = isRepeated;
    this.step++;
    this.weight = 0;
  }

  /** Turns to that view, with nothing said yet. */
  turnTo(view: ViewId): void {
    this.headline = undefined;
    this.spotlight = { view, step: this.step };
  }

  take(event: EngineEvent): void {
    this.keys.take(event, this.step);
    this.messages.take(event);
    this.transactions.take(event);
    this.scripts.take(event, this.isRepeated);
    this.handovers.take(event, this.step);
    this.weigh(event);
  }

  private weigh(event: EngineEvent): void {
    const news = NEWS[event.type];
    if (!news) return;
    const [weight, view] = news;
    // While the server was BUSY the caption said so, and must now say that it is over.
    const endsBusy = event.type === 'scriptEnded' && this.scripts.run?.wasOverBudget;
    const isRoutine = weight === 1 && this.scripts.isRunning;
    const isUnasked = (event.type === 'keyChanged' || event.type === 'saved') && event.by == null;
    const isInNoView = 'awaited' in event && event.awaited === 'replicas';
    // A keyspace notification that nobody hears would otherwise bury the command that caused it.
    const isUnheardNotification = event.type === 'published' && event.by == null && event.deliveries.length === 0;
    // FLUSHALL saves by the way.
    const isSideEffect = event.type === 'saved' && this.weight > 0 && this.headline?.type === 'databaseReplaced';
    if ((weight < this.weight && !endsBusy) || isRoutine || isUnheardNotification || isSideEffect) return;
    this.weight = Math.max(weight, this.weight);
    this.headline = event;
    if (
      view &&
      !this.isRepeated &&
      !isUnasked &&
      !isInNoView &&
      (view !== this.spotlight?.view || this.step !== this.spotlight.step)
    ) {
      this.spotlight = { view, step: this.step };
    }
  }
}
