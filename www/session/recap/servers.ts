// Which servers there are, and the latest thing that happened between them. Rewinding copies it.

import type { EngineEvent, NetworkChange, ReplicationChange, Stop, TerminalId } from '../../engine/load';

export type Port = number;

export const FIRST_PORT = 6379;
export const MOST_SERVERS = 7;

/** What the user did to a server or a link. */
export type ServerStep = NetworkChange | { type: 'stop'; port: Port; how: Stop };

export type ServerNews =
  { step: ServerStep } | { port: Port; change: ReplicationChange } | { port: Port; moved: TerminalId };

export class ServersRecap {
  readonly ports = new Set([FIRST_PORT]);
  /** The one that each replica follows, or followed until it went down. */
  readonly primaries = new Map<Port, Port>();
  /** It takes the place of any one server's headline. */
  news: ServerNews | undefined;
  /** No line has been sent since the last step, so what happens now is that step's doing. */
  isStepsTurn = false;

  get areSeveral(): boolean {
    return this.ports.size > 1;
  }

  takeStep(step: ServerStep): void {
    if (step.type === 'addServer') this.ports.add(step.port);
    if (step.type === 'removeServer') for (const known of [this.ports, this.primaries]) known.delete(step.port);
    this.news = { step };
    this.isStepsTurn = true;
  }

  /** `isHeadline` says that the event has become the headline of the server that is in use. */
  take(port: Port, event: EngineEvent, isHeadline: boolean): void {
    if (event.type !== 'replication') {
      const isExpiry = event.type === 'keyChanged' && event.by == null;
      const endsWait = event.type === 'gaveUpWaiting' && event.awaited === 'replicas' && this.areSeveral;
      if (isHeadline && !endsWait && (isExpiry || !this.isStepsTurn)) this.news = undefined;
      return;
    }
    const { change } = event;
    if (change.type === 'follows') this.primaries.set(port, change.port);
    if (change.type === 'promoted') this.primaries.delete(port);
    if (!this.isToldAlready(port, change)) this.news = { port, change };
  }

  /** A promotion, say, makes every replica lose its link and follow another, which would bury the promotion itself. */
  private isToldAlready(port: Port, { type }: ReplicationChange): boolean {
    const { news } = this;
    if (type === 'waitEnded') return !this.areSeveral;
    if (!news || 'moved' in news) return false;
    if ('change' in news) return type === 'linkLost' && ['follows', 'promoted'].includes(news.change.type);
    if (!this.isStepsTurn) return false;
    if (news.step.type === 'addServer') return news.step.port === port;
    return type !== 'fullSync' && !['cut', 'heal'].includes(news.step.type);
  }
}
