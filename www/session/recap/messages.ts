// The latest messages, and how many each client has sent and received.

import type { ClientId, EngineEvent } from '../../engine/load';
import { type EventOf, Tail } from './event';

const RECENT = 4;
const LOGGED = 500;
const LOGGED_DELIVERIES = 48;

export interface LoggedMessage extends EventOf<'published'> {
  /** Counts from 1. */
  number: number;
  /** How many deliveries there were. Only the first few are kept. */
  copies: number;
}

export class MessageRecap {
  /** Emptied when subscriptions change, because their paths may then no longer exist. */
  recent = new Tail<EventOf<'published'>>(RECENT);
  readonly log = new Tail<LoggedMessage>(LOGGED);
  readonly sent = new Map<ClientId, number>();
  readonly received = new Map<ClientId, number>();

  take(event: EngineEvent): void {
    switch (event.type) {
      case 'published':
        this.recent.add(event);
        this.log.add(logged(event, this.log.total + 1));
        if (event.by != null) count(this.sent, event.by);
        for (const { client } of event.deliveries) count(this.received, client);
        break;
      case 'disconnected':
        if ([this.sent.delete(event.client), this.received.delete(event.client)].includes(true)) this.forget();
        break;
      case 'restarted':
        this.sent.clear();
        this.received.clear();
        this.forget();
        break;
      case 'subscribed':
      case 'unsubscribed':
        this.forget();
    }
  }

  private forget(): void {
    this.recent = new Tail(RECENT);
  }
}

function logged(event: EventOf<'published'>, number: number): LoggedMessage {
  const { deliveries } = event;
  return Object.freeze({
    ...event,
    number,
    copies: deliveries.length,
    deliveries: deliveries.slice(0, LOGGED_DELIVERIES),
  });
}

function count(counts: Map<ClientId, number>, client: ClientId): void {
  counts.set(client, (counts.get(client) ?? 0) + 1);
}
