// The Pub/Sub picture: who listens to what, and each message on its way to each receiver.

import { css, html, nothing, svg, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { repeat } from 'lit/directives/repeat.js';
import type { PatternVerdict } from '../../engine/load';
import { colourOf, disc, emptyPanel } from '../parts/marks';
import type { EventOf } from '../../session/recap/event';
import { Size } from '../parts/size';
import { shapes } from '../parts/theme';
import { leftOut } from '../stage/crowd';
import { Panel, panelStyles } from '../stage/panel';
import {
  type ClientNode,
  idOf,
  type Layout,
  layOut,
  midway,
  NARROW,
  pathThrough,
  type Point,
  routesOf,
  type TopicNode,
} from './layout';

type Publication = EventOf<'published'>;

const FLIGHT_MILLIS = 1100;
const STAGGER_MILLIS = 160;
/** In a flood only a sample of the messages flies. Each copy in the air is painted anew in every frame. */
const MOST_IN_THE_AIR = 12;
const MOST_COPIES = 24;
/** The width of one unread message in a slow reader's pile. */
const PILE_STEP = 5;

/** One copy of a message, as far as it got. */
interface Trip {
  from: ClientNode | undefined;
  topic: TopicNode;
  to: ClientNode | undefined;
}

interface Flight {
  publication: Publication;
  delay: number;
  landsAt: number;
}

const copiesOf = ({ deliveries }: Publication): number => Math.max(deliveries.length, 1);

function tripsOf(layout: Layout, publication: Publication): Trip[] {
  const from = layout.publishers.find(({ client }) => client == publication.by);
  return routesOf(publication)
    .slice(0, MOST_COPIES)
    .flatMap((route, index) => {
      const topic = layout.topics.find((node) => idOf(node) === idOf(route));
      const to = layout.subscribers.find(({ client }) => client === publication.deliveries[index]?.client);
      return topic ? [{ from, topic, to }] : [];
    });
}

/** The shape of the picture to come. */
const SKETCH = html`<svg class="sketch" viewBox="0 0 280 92" aria-hidden="true">
  <path d="M36 46h64M180 46c32 0 32-27 64-27M180 46c32 0 32 27 64 27" />
  <circle cx="20" cy="46" r="16" />
  <rect x="100" y="32" width="80" height="28" rx="8" />
  <circle cx="260" cy="19" r="16" />
  <circle cx="260" cy="73" r="16" />
</svg>`;

// Styles are set as a property, because a strict CSP forbids the attribute.
const at = ({ x, y }: Point) => `left:${x}px;top:${y}px`;

@customElement('resplay-pubsub')
export class PubSub extends Panel {
  readonly #size = new Size(this);
  #flights: Flight[] = [];
  readonly #seen = new WeakSet<Publication>();

  override willUpdate(): void {
    const now = performance.now();
    this.#flights = this.#flights.filter(({ landsAt }) => landsAt > now);
    const fresh = this.frame.recap.messages.recent.items.filter((publication) => !this.#seen.has(publication));
    for (const [index, publication] of fresh.entries()) {
      this.#seen.add(publication);
      const delay = index * STAGGER_MILLIS;
      const copies = this.#flights.reduce((sum, flight) => sum + copiesOf(flight.publication), 0);
      if (copies === 0 || copies + copiesOf(publication) <= MOST_IN_THE_AIR)
        this.#flights.push({ publication, delay, landsAt: now + delay + FLIGHT_MILLIS });
    }
  }

  override render(): TemplateResult | typeof nothing {
    const { server, recap, clientLabels } = this.frame;
    const words = this.text.pubsub;
    const layout = layOut(server, recap.messages, this.#size.width, this.#size.height);
    if (layout.topics.length === 0) return emptyPanel(words.empty, SKETCH);
    if (this.#size.width === 0) return nothing;
    const last = recap.messages.recent.items.at(-1);
    const trips = last ? tripsOf(layout, last) : [];
    const verdicts = last?.patterns ? this.frame.query({ type: 'explainTrial', trial: last.trial, instead: null }) : [];
    const sizes = `height:${layout.height}px;--disc:${layout.discSize}px;--box-width:${layout.box.width}px;--box-height:${layout.box.height}px`;
    const heading = (column: keyof Layout['columns']) =>
      html`<h3 class="placed note" .style=${at({ x: layout.columns[column], y: 20 })}>${words.columns[column]}</h3>`;
    return html`<div class="picture ${colourOf(clientLabels.of(last?.by))}" .style=${sizes}>
        ${this.#renderWires(layout, trips)} ${heading('publishers')}
        ${layout.publishers.map((node) => this.#renderPublisher(node))} ${heading('topics')}
        ${layout.topics.map((topic) => this.#renderTopic(topic, last, trips, verdicts))} ${heading('subscribers')}
        ${layout.subscribers.map((node) => this.#renderSubscriber(node))}
        ${last ? keyed(last, this.#renderRestingCopies(layout, last, trips)) : nothing}
        ${repeat(
          this.#flights,
          (flight) => flight,
          (flight) => this.#renderFlight(layout, flight),
        )}
      </div>
      ${layout.hiddenTopics > 0 ? html`<p class="more note">${words.more(layout.topics.length)}</p>` : nothing}
      ${leftOut(this.text, layout.hiddenClients)}`;
  }

  #renderWires(layout: Layout, trips: Trip[]): TemplateResult {
    const standing = layout.topics.flatMap((topic) =>
      layout.subscribers
        .filter(({ client }) => client !== null && topic.listeners.includes(client))
        .map((to) => pathThrough(layout, undefined, topic, to)),
    );
    return html`<svg aria-hidden="true">
      <path d=${standing.join('')} />
      ${trips.map(({ from, topic, to }) => svg`<path class="lit" d=${pathThrough(layout, from, topic, to)} />`)}
    </svg>`;
  }

  #renderPublisher(node: ClientNode): TemplateResult {
    const { sent } = this.frame.recap.messages;
    return this.#renderClient(node, node.client === null ? '' : this.text.pubsub.sent(sent.get(node.client) ?? 0));
  }

  #renderSubscriber(node: ClientNode): TemplateResult {
    const words = this.text.simulated;
    const received = (node.client !== null && this.frame.recap.messages.received.get(node.client)) || 0;
    const unread = this.frame.terminals.find(({ client }) => client?.id === node.client)?.reader?.backlog;
    if (!unread) return this.#renderClient(node, this.text.pubsub.received(received));
    const pile = html`<span class="pile" .style=${`width:${unread * PILE_STEP}px`}></span>
      <b class="backlog chip bad">${words.unread(unread)}</b>`;
    return this.#renderClient(node, words.read(Math.max(received - unread, 0)), pile);
  }

  #renderClient(node: ClientNode, note: string, pile?: TemplateResult): TemplateResult {
    return html`<div class="placed client" .style=${at(node)}>
      ${disc(this.frame.clientLabels.of(node.client))}<span class="under note">${note}</span>${pile}
    </div>`;
  }

  #renderTopic(
    topic: TopicNode,
    last: Publication | undefined,
    trips: Trip[],
    verdicts: PatternVerdict[],
  ): TemplateResult {
    const words = this.text.pubsub;
    const isLit = trips.some((trip) => trip.topic === topic);
    const isUnheard = isLit && last?.deliveries.length === 0;
    const wildcards = (isLit && last?.deliveries.find(({ via }) => idOf(via) === idOf(topic))?.wildcards) || [];
    const matches = wildcards.slice(0, 6).map(({ token, matched }) => words.stoodFor(token, matched));
    const miss = topic.kind === 'pattern' && verdicts.find(({ pattern }) => pattern === topic.name)?.miss;
    const why = miss
      ? `✗ ${this.text.messages.misses[miss.reason](miss.patternLeft, miss.nameLeft)}`
      : matches.join(' · ');
    const note = isUnheard ? words.unheard : why || words.kinds[topic.kind];
    return html`<div class="placed topic ${topic.kind} ${isUnheard ? 'unheard' : ''}" .style=${at(topic)}>
      <div class="box ${isLit ? 'lit' : ''}" title=${topic.name}><code class="clipped">${topic.name}</code></div>
      <span class="under note clipped" title=${note}>${note}</span>
    </div>`;
  }

  /** The last message stays on each wire that carried it, unless a copy already covers that spot. */
  #renderRestingCopies(layout: Layout, { message }: Publication, trips: Trip[]): TemplateResult[] {
    const spots: Point[] = [];
    for (const { from, topic, to } of trips) {
      const spot = midway(layout, topic, to ?? from ?? topic);
      if (spots.every(({ y }) => Math.abs(y - spot.y) >= 26)) spots.push(spot);
    }
    return spots.map(
      (spot) => html`<bdi class="placed message resting clipped" .style=${at(spot)}>${message || '""'}</bdi>`,
    );
  }

  #renderFlight(layout: Layout, { publication, delay }: Flight): TemplateResult[] {
    const colour = colourOf(this.frame.clientLabels.of(publication.by));
    return tripsOf(layout, publication).map(({ from, topic, to }) => {
      const style = `offset-path:path("${pathThrough(layout, from, topic, to)}");animation-delay:${delay}ms`;
      return html`<bdi class="message flying clipped ${colour}" aria-hidden="true" .style=${style}
        >${publication.message || '""'}</bdi
      >`;
    });
  }

  static override styles = [
    shapes,
    panelStyles,
    css`
      .picture {
        position: relative;
        overflow: hidden;
      }
      .sketch {
        width: 240px;
        margin-bottom: var(--s2);
        fill: var(--page);
        stroke: var(--wire);
        stroke-width: 1.5;
      }
      .picture svg {
        position: absolute;
        width: 100%;
        height: 100%;
      }
      path {
        fill: none;
        stroke: var(--wire);
        stroke-width: 1.5;
      }
      path.lit {
        stroke: var(--who);
        stroke-width: 2.5;
      }
      .placed {
        position: absolute;
        translate: -50% -50%;
        white-space: nowrap;
      }
      h3 {
        font-weight: 400;
      }
      .under {
        position: absolute;
        top: 100%;
        left: 50%;
        max-width: 44cqw;
        margin-top: 2px;
        translate: -50%;
      }
      .box {
        width: var(--box-width);
        height: var(--box-height);
      }
      .pattern .box {
        border-style: dashed;
      }
      .unheard .box {
        border-style: dotted;
      }
      .unheard .under {
        color: var(--brand);
        font-weight: 600;
      }
      .backlog {
        position: absolute;
        bottom: calc(100% - 10px);
        left: 50%;
        translate: -50%;
        background: var(--card);
        font-weight: 600;
        font-variant-numeric: tabular-nums;
      }
      .pile {
        position: absolute;
        right: calc(100% + 4px);
        top: calc(50% - 11px);
        height: 22px;
        max-width: 12cqw;
        background: repeating-linear-gradient(to left, var(--brand) 0 3px, var(--card) 3px 5px);
      }
      .more {
        padding-bottom: var(--s2);
        text-align: center;
      }
      .message {
        max-width: 15cqw;
        padding: 2px 10px;
        border-radius: 99px;
        background: var(--who);
        color: var(--card);
        font-size: 14px;
        font-weight: 700;
      }
      .resting {
        animation: appear 200ms ${FLIGHT_MILLIS}ms backwards;
      }
      .flying {
        position: absolute;
        top: 0;
        left: 0;
        max-width: 24cqw;
        visibility: hidden;
        offset-rotate: 0deg;
        animation: travel ${FLIGHT_MILLIS}ms ease-in-out;
      }
      @keyframes appear {
        from {
          visibility: hidden;
          opacity: 0;
        }
      }
      @keyframes travel {
        from {
          visibility: visible;
          offset-distance: 0%;
          opacity: 0;
        }
        10%,
        88% {
          opacity: 1;
        }
        to {
          visibility: visible;
          offset-distance: 100%;
          opacity: 0;
        }
      }
      @container (width < ${NARROW}px) {
        .sketch {
          width: 132px;
          margin-bottom: 0;
        }
        .note {
          font-size: 12px;
        }
        .box > code {
          font-size: 12px;
        }
        .box {
          padding: 0 var(--s1);
        }
        .resting {
          padding: 1px 6px;
          font-size: 12px;
        }
      }
    `,
  ];
}
