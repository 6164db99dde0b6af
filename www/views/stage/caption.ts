// Turns the event that matters most into the sentence under the stage.

import { html, type TemplateResult } from 'lit';
import type { ClientId } from '../../engine/load';
import { keyCaption } from '../keys/caption';
import { command, literal, nameOf } from '../parts/marks';
import { serversCaption } from '../servers/caption';
import type { EventOf } from '../../session/recap/event';
import type { HandoverRecap } from '../../session/recap/handovers';
import { lapseOf } from '../../session/recap/transactions';
import type { Frame } from '../../session/frame';
import type { Catalogue } from '../../text/english';

export function caption(text: Catalogue, frame: Frame): TemplateResult | string {
  const { network, serversRecap, port, recap } = frame;
  const say = text.servers.captions;
  if (serversRecap.news) return serversCaption(text.servers, serversRecap.news, frame);
  if (!network) return headline(text, frame);
  const event = recap.headline;
  if (!event) return network.onTheirWay.some(({ to }) => to === port) ? say.isBehind(port) : say.welcome;
  const isOnItsWay =
    event.type === 'keyChanged' && network.onTheirWay.some(({ from, by }) => from === port && by && by === event.by);
  return html`${say.on(port, headline(text, frame))} ${isOnItsWay ? say.onItsWay : ''}`;
}

function headline(text: Catalogue, frame: Frame): TemplateResult | string {
  const say = text.captions;
  const event = frame.recap.headline;
  const who = (client: ClientId | null) => nameOf(frame.clientLabels.of(client));
  const hasReplicas = frame.network?.servers.some(({ replication }) => replication.primary?.port === frame.port);
  switch (event?.type) {
    case 'subscribed':
      return say[event.to.kind === 'pattern' ? 'subscribedToPattern' : 'subscribed'](
        who(event.client),
        literal(event.to.name),
      );
    case 'unsubscribed':
      return say.unsubscribed(who(event.client), literal(event.from.name));
    case 'published': {
      const isBehind = (client: ClientId) =>
        frame.terminals.some((terminal) => terminal.client?.id === client && terminal.reader?.backlog);
      const late = event.deliveries.find(({ client }) => isBehind(client));
      const heard = hasReplicas ? { ...say, unheard: text.servers.captions.unheardHere } : say;
      const fate = late ? text.simulated.heardLate(who(late.client)) : reception(heard, event, who);
      return say.published(who(event.by), literal(event.channel), fate);
    }
    case 'keyChanged':
      return keyCaption(text.keys.captions, event, frame);
    case 'snapshotLoaded':
      return say.snapshotLoaded;
    case 'databaseReplaced':
      return say.databaseReplaced(who(event.by));
    case 'blocked':
      if (event.awaited === 'replicas' && hasReplicas) return text.servers.captions.waits(who(event.client));
      return say.blocked[event.awaited](who(event.client), literal(event.keys.join(' ')));
    case 'served':
      return handover(say.served, frame.recap.handovers, who);
    case 'waitFailed':
      return say.waitFailed(who(event.client), literal(event.key), literal(event.reply.text, 100));
    case 'gaveUpWaiting':
      return say[event.awaited === 'replicas' ? 'gaveUpOnReplicas' : 'gaveUpWaiting'](who(event.client));
    case 'watched':
      return say.watched(who(event.client), literal(event.key));
    case 'unwatched':
      return text.queue.unwatched(who(event.client));
    case 'watchBroken': {
      const lapse = lapseOf(event);
      if (lapse) return say.watchLapsed[lapse](who(event.client), literal(event.key));
      return say.watchBroken(who(event.client), literal(event.key), who(event.by), command(event.command));
    }
    case 'queued':
    case 'queueRefused':
      return say[event.type](who(event.client), command(event.command));
    case 'transactionEnded': {
      const { outcome } = event;
      if (outcome.type === 'executed') return say.executed(who(event.client), outcome.commands, outcome.errors);
      return say.notExecuted[outcome.type](who(event.client));
    }
    case 'scriptLoaded':
      return text.workbench.captions.scriptLoaded(who(event.client), literal(event.sha));
    case 'scriptsFlushed':
      return text.workbench.captions.scriptsFlushed(who(event.client));
    case 'libraryLoaded':
      return text.workbench.captions.libraryLoaded(who(event.client), literal(event.name));
    case 'scriptEnded': {
      const { outcome } = event;
      if (outcome.type === 'killed') return say.killed(who(event.client), who(outcome.by));
      const wasLate = outcome.type === 'returned' && frame.recap.scripts.run?.wasOverBudget;
      return say.scriptEnded[wasLate ? 'returnedLate' : outcome.type](who(event.client));
    }
    case 'refusedBusy':
      return say[frame.server.script?.phase === 'parked' ? 'refusedParked' : 'refusedBusy'](who(event.client));
    case 'disconnected':
    case 'transactionStarted':
    case 'scriptStarted':
    case 'scriptOverBudget':
    case 'scriptParked':
    case 'killRefused':
      return say[event.type](who(event.client));
    case 'saved':
      return text.disk.saved(who(event.by), event.keys);
    case 'restarted':
      if (event.by != null) return say.restarted(who(event.by), event.lostChanges);
      return `${text.disk.stopped[event.how]} ${text.disk.lost(event.lostChanges)}`;
    default:
      return say.welcome;
  }
}

function handover(
  say: Catalogue['captions']['served'],
  { first, hasOneSource, served: { total } }: HandoverRecap,
  who: (client: ClientId) => TemplateResult,
): TemplateResult | string {
  if (!first || !hasOneSource) return say.fromSeveral(total);
  const [key, client] = [literal(first.key), who(first.client)];
  const cause = first.by == null ? say.cameToHave(key) : say.added(who(first.by), key);
  if (total > 1) return say.inOrder(cause, total, client);
  return say[first.wasFirst ? 'first' : 'outOfTurn'](cause, client);
}

function reception(
  say: Catalogue['captions'],
  { deliveries }: EventOf<'published'>,
  who: (client: ClientId) => TemplateResult,
): TemplateResult | string {
  const copies = new Map<ClientId, number>();
  for (const { client } of deliveries) copies.set(client, (copies.get(client) ?? 0) + 1);
  const [first, second] = deliveries;
  if (!first) return say.unheard;
  const repeated = [...copies].find(([, count]) => count > 1);
  if (repeated) return say.heardRepeatedly(who(repeated[0]), repeated[1]);
  if (deliveries.length > 2) return say.heardByMany(deliveries.length);
  if (second) return say.heardByTwo(who(first.client), who(second.client));
  if (first.via.kind === 'pattern') return say.heardByPattern(who(first.client), literal(first.via.name));
  return say.heardByOne(who(first.client));
}
