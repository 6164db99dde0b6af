// Where the Pub/Sub picture's parts go: publishers left, channels and patterns between, subscribers right.

import type { ClientId, Snapshot, Subscription } from '../../engine/load';
import type { EventOf } from '../../session/recap/event';
import type { MessageRecap } from '../../session/recap/messages';
import { fewOf } from '../stage/crowd';

type Publication = EventOf<'published'>;

const MOST_TOPICS = 12;
const HEADING = 32;
export const NARROW = 560;
/** Heights of a row. In one that is less than roomy, the nodes shrink. */
const TOPIC_ROW = { least: 60, roomy: 72, most: 96 };
const CLIENT_ROW = { least: 68, roomy: 84, most: 124 };
/** A node's note hangs under it, so the node sits this far above the middle of its row. */
const LIFT = 10;

export interface Point {
  x: number;
  y: number;
}

export interface ClientNode extends Point {
  /** The server publishes keyspace notifications, and is no client. */
  client: ClientId | null;
}

export interface TopicNode extends Point, Subscription {
  listeners: ClientId[];
}

export interface Layout {
  height: number;
  columns: Record<'publishers' | 'topics' | 'subscribers', number>;
  discSize: number;
  box: { width: number; height: number };
  publishers: ClientNode[];
  topics: TopicNode[];
  subscribers: ClientNode[];
  hiddenTopics: number;
  hiddenClients: number;
}

export const idOf = ({ kind, name }: Subscription): string => `${kind} ${name}`;

/** The subscriptions that a message went through, or else the channel on which nobody heard it. */
export function routesOf({ channel, deliveries }: Publication): Subscription[] {
  return deliveries.length > 0 ? deliveries.map(({ via }) => via) : [{ kind: 'channel', name: channel }];
}

function gatherTopics(server: Snapshot, routes: Subscription[]): Omit<TopicNode, keyof Point>[] {
  const topics = new Map<string, Omit<TopicNode, keyof Point>>();
  const topic = (subscription: Subscription) => {
    const found = topics.get(idOf(subscription)) ?? { ...subscription, listeners: [] };
    topics.set(idOf(subscription), found);
    return found;
  };
  for (const { id, subscriptions } of server.clients) {
    for (const subscription of subscriptions) topic(subscription).listeners.push(id);
  }
  routes.forEach(topic);
  return [...topics.values()];
}

export function layOut(server: Snapshot, messages: MessageRecap, width: number, room: number): Layout {
  const last = messages.recent.items.at(-1);
  const routes = last ? routesOf(last) : [];
  const topics = gatherTopics(server, routes);
  const hiddenTopics = Math.max(topics.length - MOST_TOPICS, 0);
  if (HEADING + topics.length * TOPIC_ROW.least > room) {
    // The picture will scroll, and the lit path must be in the part that shows.
    const lit = new Set(routes.map(idOf));
    topics.sort((a, b) => Number(lit.has(idOf(b))) - Number(lit.has(idOf(a))));
  }
  topics.length -= hiddenTopics;

  const isNarrow = width < NARROW;
  const margin = isNarrow ? 44 : Math.max(width * 0.12, (width - 900) / 2);
  // On a phone the right-hand wires need the room more, since the messages rest on them.
  const columns = { publishers: margin, topics: width * (isNarrow ? 0.44 : 0.5), subscribers: width - margin };
  const placedTopics = spread(topics, columns.topics, TOPIC_ROW, room);

  const senders: { client: ClientId | null }[] = server.clients
    .filter(({ id }) => messages.sent.has(id))
    .map(({ id }) => ({ client: id }));
  // It is the server itself, or a program that has left since.
  if (last && !senders.some(({ client }) => client === last.by)) senders.push({ client: last.by });
  // Subscribers stand in the order of their first topics, so that few wires cross.
  const listeners = new Set([
    ...topics.flatMap((topic) => topic.listeners),
    ...server.clients.filter((client) => client.subscriptionCount > 0).map(({ id }) => id),
  ]);
  const lately = ({ client }: { client: ClientId | null }) =>
    messages.recent.items.findLastIndex(({ by }) => by === client);
  const publishers = spread(fewOf(senders, lately), columns.publishers, CLIENT_ROW, room);
  const receivers = new Set(last?.deliveries.map(({ client }) => client));
  const subscribers = spread(
    fewOf([...listeners], (client) => Number(receivers.has(client))).map((client) => ({ client })),
    columns.subscribers,
    CLIENT_ROW,
    room,
  );

  const clientRows = Math.max(publishers.length, subscribers.length);
  return {
    height: Math.max(room, HEADING + topics.length * TOPIC_ROW.least, HEADING + clientRows * CLIENT_ROW.least),
    columns,
    discSize: isNarrow || HEADING + clientRows * CLIENT_ROW.roomy > room ? 44 : 56,
    box: { width: Math.min(width * 0.32, 208), height: HEADING + topics.length * TOPIC_ROW.roomy > room ? 34 : 42 },
    publishers,
    topics: placedTopics,
    subscribers,
    hiddenTopics,
    hiddenClients: senders.length - publishers.length + listeners.size - subscribers.length,
  };
}

/** Centres a column in the room that there is, or lets it run on below. */
function spread<Item>(items: Item[], x: number, row: typeof TOPIC_ROW, room: number): (Item & Point)[] {
  const step = Math.min(Math.max((room - HEADING) / items.length, row.least), row.most);
  const top = HEADING + Math.max(room - HEADING - step * items.length, 0) / 2;
  return items.map((item, index) => ({ ...item, x, y: Math.round(top + step * (index + 0.5) - LIFT) }));
}

/** An SVG curve that leaves `from` and reaches `to` level, without its opening move. */
function curve(from: Point, to: Point): string {
  const middle = (from.x + to.x) / 2;
  return `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
}

/** The SVG path from a publisher into a topic, from a topic out to a subscriber, or through all three. */
export function pathThrough(layout: Layout, from: Point | undefined, topic: Point, to: Point | undefined): string {
  const shifted = ({ x, y }: Point, by: number) => ({ x: x + by / 2, y });
  const [left, right] = [shifted(topic, -layout.box.width), shifted(topic, layout.box.width)];
  const inward = from
    ? `M${from.x} ${from.y}h${layout.discSize / 2}${curve(shifted(from, layout.discSize), left)}`
    : '';
  const outward = to ? `H${right.x}${curve(right, shifted(to, -layout.discSize))}H${to.x}` : `H${topic.x}`;
  return (inward || `M${topic.x} ${topic.y}`) + outward;
}

/** The middle of the wire between a topic and a client, on whichever side. */
export function midway(layout: Layout, topic: Point, client: Point): Point {
  const side = Math.sign(client.x - topic.x);
  const x = (topic.x + client.x) / 2 + (side * (layout.box.width - layout.discSize)) / 4;
  return { x, y: (topic.y + client.y) / 2 };
}
