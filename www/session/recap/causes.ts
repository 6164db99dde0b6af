// Works out from the engine's events why a reply is an error or a nil. It is part of the `ViewState`, which rewinding copies.

import type { ClientId, EngineEvent, TerminalId } from '../../engine/load';
import { type Lookalike, lookalikeIn } from '../lookalikes';
import type { ClientLabel, ClientLabels } from '../client-labels';
import type { EventOf } from './event';
import { type Fate, fateOf } from './keys';
import { type Lapse, lapseOf } from './transactions';

/** How many keys that are gone can still say how they went. */
const REMEMBERED_KEYS = 200;

type Hindrance = EventOf<'hindered'>['cause'];

export type Cause =
  | Exclude<Hindrance, { type: 'noKey' }>
  | { type: 'subscribed' | 'noScript' | 'refusedInQueue' | 'timedOut' | 'noReplicas' | 'stopped' }
  | { type: 'tooFewAcknowledged' }
  | { type: 'busy' | 'parked' | 'unkillable' | 'killed' | 'unblocked'; who: ClientLabel }
  | { type: 'watchBroken'; who: ClientLabel; key: string; command: string[] }
  | { type: 'watchLapsed'; key: string; lapse: Lapse }
  | { type: 'aborted'; command: string[] }
  | { type: 'partlyFailed'; errors: number }
  | { type: 'gone'; who: ClientLabel; key: string; fate: Fate }
  | { type: 'renamed'; who: ClientLabel; key: string }
  | { type: 'elsewhere'; key: string; db: number; here: number }
  | { type: 'lookalike'; found: Lookalike };

export class Causes {
  private readonly clientLabels: ClientLabels;
  /** For the reply that each client waits for. */
  private readonly coming = new Map<TerminalId | undefined, Cause>();
  private readonly typed = new Map<TerminalId | undefined, Lookalike | undefined>();
  private readonly breaks = new Map<TerminalId | undefined, EventOf<'watchBroken'>>();
  private readonly refusals = new Map<TerminalId | undefined, string[]>();
  private readonly removals = new Map<string, EventOf<'keyChanged'>>();
  private scriptOwner: ClientId | undefined;
  private isScriptParked = false;

  constructor(clientLabels: ClientLabels) {
    this.clientLabels = clientLabels;
  }

  beginLine(terminal: TerminalId, text: string): void {
    this.coming.delete(terminal);
    this.typed.set(terminal, lookalikeIn(text));
  }

  take(event: EngineEvent): void {
    this.remember(event);
    const cause = this.causeIn(event);
    if (cause && 'client' in event) this.coming.set(this.clientLabels.terminalOf(event.client), cause);
  }

  /** The cause of the reply that has just come, if one is known. */
  explain(terminal: TerminalId, isError: boolean): Cause | undefined {
    const [coming, found] = [this.coming.get(terminal), this.typed.get(terminal)];
    this.coming.delete(terminal);
    this.typed.delete(terminal);
    return found && (found.isSuspect || (isError && !coming)) ? { type: 'lookalike', found } : coming;
  }

  private remember(event: EngineEvent): void {
    switch (event.type) {
      case 'watchBroken':
        return void this.breaks.set(this.clientLabels.terminalOf(event.client), event);
      case 'transactionStarted':
        return void this.refusals.delete(this.clientLabels.terminalOf(event.client));
      case 'queueRefused':
        return void this.refusals.set(this.clientLabels.terminalOf(event.client), event.command);
      case 'scriptStarted':
        this.isScriptParked = false;
        return void (this.scriptOwner = event.client);
      case 'scriptParked':
        return void (this.isScriptParked = true);
      case 'scriptEnded':
        // The script may have caught that error, and gone on to end in another way.
        if (event.reply.isError && event.reply.text.includes('WRONGTYPE')) return;
        return void this.coming.delete(this.clientLabels.terminalOf(event.client));
      // The terminal's next reply comes on another connection.
      case 'disconnected':
        return void this.coming.delete(this.clientLabels.terminalOf(event.client));
      case 'databaseReplaced':
      case 'restarted':
        return this.removals.clear();
      case 'keyChanged':
        if (event.effect !== 'removed') return;
        this.removals.delete(placeOf(event));
        this.removals.set(placeOf(event), event);
        if (this.removals.size > REMEMBERED_KEYS) this.removals.delete(this.removals.keys().next().value as string);
    }
  }

  private causeIn(event: EngineEvent): Cause | undefined {
    switch (event.type) {
      case 'hindered':
        return event.cause.type === 'noKey' ? this.whyMissing(event.cause) : event.cause;
      case 'refusedSubscribed':
        return { type: 'subscribed' };
      case 'scriptNotCached':
        return { type: 'noScript' };
      case 'queueRefused':
        return { type: 'refusedInQueue' };
      case 'refusedBusy':
        return { type: this.isScriptParked ? 'parked' : 'busy', who: this.who(this.scriptOwner) };
      case 'killRefused':
        return { type: 'unkillable', who: this.who(this.scriptOwner) };
      case 'gaveUpWaiting':
        if (event.by != null) return { type: 'unblocked', who: this.who(event.by) };
        return { type: event.awaited === 'replicas' ? 'noReplicas' : 'timedOut' };
      case 'scriptEnded':
        if (event.outcome.type === 'killed') return { type: 'killed', who: this.who(event.outcome.by) };
        return event.outcome.type === 'stopped' ? { type: 'stopped' } : undefined;
      case 'transactionEnded':
        return this.whyEnded(event);
      default:
        return undefined;
    }
  }

  /** A key that never was needs no explaining. */
  private whyMissing(missing: Extract<Hindrance, { type: 'noKey' }>): Cause | undefined {
    const { key, db, elsewhere } = missing;
    const removal = this.removals.get(placeOf(missing));
    if (removal?.change === 'rename_from') return { type: 'renamed', who: this.who(removal.by), key };
    const hasMoved = removal?.change === 'move_from';
    if (removal && !hasMoved) return { type: 'gone', who: this.who(removal.by), key, fate: fateOf(removal) };
    return elsewhere == null ? undefined : { type: 'elsewhere', key, db: elsewhere, here: db };
  }

  private whyEnded({ client, outcome }: EventOf<'transactionEnded'>): Cause | undefined {
    const terminal = this.clientLabels.terminalOf(client);
    const [broken, refused] = [this.breaks.get(terminal), this.refusals.get(terminal)];
    if (outcome.type === 'watchBroken' && broken) {
      const [{ key, command, by }, lapse] = [broken, lapseOf(broken)];
      return lapse ? { type: 'watchLapsed', key, lapse } : { type: 'watchBroken', who: this.who(by), key, command };
    }
    if (outcome.type === 'aborted' && refused) return { type: 'aborted', command: refused };
    if (outcome.type === 'executed' && outcome.errors > 0) return { type: 'partlyFailed', errors: outcome.errors };
    return undefined;
  }

  /** A copy, since a cause ends up in a frozen entry. */
  private who(client: ClientId | null | undefined): ClientLabel {
    return { ...this.clientLabels.of(client) };
  }
}

const placeOf = ({ db, key }: { db: number; key: string }): string => `${db} ${key}`;
