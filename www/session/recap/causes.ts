// Works out from the engine's events why a reply is an error or a nil. It is part of the `Story`, which rewinding copies.

import type { ClientId, EngineEvent } from '../../engine/load';
import { type Lookalike, lookalikeIn } from '../lookalikes';
import type { Actor, Cast } from '../cast';
import type { EventOf } from './event';
import { type Fate, fateOf } from './keys';
import { type Lapse, lapseOf } from './transactions';

/** How many keys that are gone can still say how they went. */
const REMEMBERED_KEYS = 200;

type Hindrance = EventOf<'hindered'>['cause'];

export type Cause =
  | Exclude<Hindrance, { type: 'noKey' }>
  | { type: 'subscribed' | 'noScript' | 'refusedInQueue' | 'timedOut' | 'noReplicas' | 'stopped' }
  | { type: 'busy' | 'parked' | 'unkillable' | 'killed' | 'unblocked'; who: Actor }
  | { type: 'watchBroken'; who: Actor; key: string; command: string[] }
  | { type: 'watchLapsed'; key: string; lapse: Lapse }
  | { type: 'aborted'; command: string[] }
  | { type: 'partlyFailed'; errors: number }
  | { type: 'gone'; who: Actor; key: string; fate: Fate }
  | { type: 'renamed'; who: Actor; key: string }
  | { type: 'elsewhere'; key: string; db: number; here: number }
  | { type: 'lookalike'; found: Lookalike };

export class Causes {
  private readonly cast: Cast;
  /** For the reply that each client waits for. */
  private readonly coming = new Map<Actor, Cause>();
  private readonly typed = new Map<Actor, Lookalike | undefined>();
  private readonly breaks = new Map<Actor, EventOf<'watchBroken'>>();
  private readonly refusals = new Map<Actor, string[]>();
  private readonly removals = new Map<string, EventOf<'keyChanged'>>();
  private scriptOwner: ClientId | undefined;
  private isScriptParked = false;

  constructor(cast: Cast) {
    this.cast = cast;
  }

  beginLine(actor: Actor, text: string): void {
    this.coming.delete(actor);
    this.typed.set(actor, lookalikeIn(text));
  }

  take(event: EngineEvent): void {
    this.remember(event);
    const cause = this.causeIn(event);
    if (cause && 'client' in event) this.coming.set(this.cast.of(event.client), cause);
  }

  /** The cause of the reply that has just come, if one is known. */
  explain(actor: Actor, isError: boolean): Cause | undefined {
    const [coming, found] = [this.coming.get(actor), this.typed.get(actor)];
    this.coming.delete(actor);
    this.typed.delete(actor);
    return found && (found.isSuspect || (isError && !coming)) ? { type: 'lookalike', found } : coming;
  }

  private remember(event: EngineEvent): void {
    switch (event.type) {
      case 'watchBroken':
        return void this.breaks.set(this.cast.of(event.client), event);
      case 'transactionStarted':
        return void this.refusals.delete(this.cast.of(event.client));
      case 'queueRefused':
        return void this.refusals.set(this.cast.of(event.client), event.command);
      case 'scriptStarted':
        this.isScriptParked = false;
        return void (this.scriptOwner = event.client);
      case 'scriptParked':
        return void (this.isScriptParked = true);
      case 'scriptEnded':
        // The script may have caught that error, and gone on to end in another way.
        if (event.reply.isError && event.reply.text.includes('WRONGTYPE')) return;
        return void this.coming.delete(this.cast.of(event.client));
      // The terminal's next reply comes on another connection.
      case 'disconnected':
        return void this.coming.delete(this.cast.of(event.client));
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
    const actor = this.cast.of(client);
    const [broken, refused] = [this.breaks.get(actor), this.refusals.get(actor)];
    if (outcome.type === 'watchBroken' && broken) {
      const [{ key, command, by }, lapse] = [broken, lapseOf(broken)];
      return lapse ? { type: 'watchLapsed', key, lapse } : { type: 'watchBroken', who: this.who(by), key, command };
    }
    if (outcome.type === 'aborted' && refused) return { type: 'aborted', command: refused };
    if (outcome.type === 'executed' && outcome.errors > 0) return { type: 'partlyFailed', errors: outcome.errors };
    return undefined;
  }

  /** A copy, since a cause ends up in a frozen entry. */
  private who(client: ClientId | null | undefined): Actor {
    return { ...this.cast.of(client) };
  }
}

const placeOf = ({ db, key }: { db: number; key: string }): string => `${db} ${key}`;
