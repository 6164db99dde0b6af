// The Transactions view: for each client, what it watches, what it has queued, and how EXEC ended.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { ClientSnapshot, EngineEvent, TransactionOutcome } from '../../engine/load';
import { colourOf, command, emptyPanel, literal } from '../parts/marks';
import { isSameKey, lapseOf, type QueuedCommand, type TransactionRecord } from '../../session/recap/transactions';
import type { Recap } from '../../session/recap/recap';
import { bringIntoSight } from '../parts/sight';
import { shapes } from '../parts/theme';
import { fewOf, leftOut } from './crowd';
import { Panel, panelStyles } from './panel';
import { replyStyles, shortReply } from './reply';

/** The part of a card that an event changes. */
const PARTS: Partial<Record<EngineEvent['type'], string>> = {
  watched: '.watches',
  watchBroken: '.watches',
  transactionStarted: '.queue',
  queued: '.queue > :last-child',
  queueRefused: '.queue > :last-child',
  transactionEnded: '.ending',
};

@customElement('resplay-transactions')
export class Transactions extends Panel {
  #followed: Recap['spotlight'];

  override updated(): void {
    const { spotlight, headline } = this.frame.recap;
    if (spotlight === this.#followed) return;
    this.#followed = spotlight;
    const part = headline && PARTS[headline.type];
    if (!part || !('client' in headline)) return;
    // A client's latest card comes before its earlier one.
    const card = this.renderRoot.querySelector(`[data-client="${headline.client}"]`);
    bringIntoSight(card);
    // The card may be higher than its room.
    bringIntoSight(card?.querySelector(part));
  }

  override render(): TemplateResult {
    const { transactions, headline } = this.frame.recap;
    const { records, earlier } = transactions;
    const all = this.frame.server.clients.filter(({ id }) => records.has(id) || earlier.has(id));
    const acting = headline && 'client' in headline ? headline.client : undefined;
    const clients = fewOf(all, ({ id }) => (id === acting ? 2 : Number(!records.get(id)?.outcome)));
    const rows = [records, earlier].flatMap((group) =>
      clients.flatMap((client) => {
        const record = group.get(client.id);
        return record ? [this.#renderClient(client, record, group === earlier)] : [];
      }),
    );
    return rows.length > 0
      ? html`<div class="rows">${rows}${leftOut(this.text, all.length - clients.length)}</div>`
      : emptyPanel(this.text.transactions.empty);
  }

  #renderClient(client: ClientSnapshot, record: TransactionRecord, isEarlier: boolean): TemplateResult {
    const words = this.text.transactions;
    return html`<div class="row ${colourOf(this.frame.clientLabels.of(client.id))}" data-client=${client.id}>
      <h3 class="clipped">
        ${this.nameOf(client.id)} ${isEarlier ? html`<span class="note">${this.text.queue.before}</span>` : nothing}
      </h3>
      <div class="watches">
        <h4 class="note">${words.watched}</h4>
        ${this.#renderWatches(record)}
      </div>
      <div>
        <h4 class="note">${words.queue}</h4>
        ${this.#renderQueue(record)}
      </div>
      <div class="ending">
        <h4 class="note">${record.outcome ? words.ending : words.forecast}</h4>
        ${record.outcome ? this.#renderOutcome(record.outcome) : this.#renderForecast(client, record)}
      </div>
    </div>`;
  }

  #renderWatches({ watches, breaks }: TransactionRecord): TemplateResult {
    const words = this.text.transactions;
    if (watches.total === 0) return html`<p class="none note">${words.noWatch}</p>`;
    const broken = breaks.items.map(({ event }) => event);
    // Once a break is forgotten, no key is known to be unchanged.
    const candidates = breaks.omitted > 0 ? [] : watches.items;
    const intact = candidates.filter((watch) => !broken.some((event) => isSameKey(event, watch)));
    return html`<ul>
      ${broken.map((event) => {
        const lapse = lapseOf(event);
        const cause = lapse ? words.lapses[lapse] : words.brokenBy(this.nameOf(event.by), command(event.command));
        return html`<li class="verdict bad"><b>✗</b> ${literal(event.key)}<br />${cause}</li>`;
      })}
      ${intact.map(({ key }) => html`<li class="verdict good"><b>✓</b> ${literal(key)} ${words.unchanged}</li>`)}
      ${watches.total > broken.length + intact.length ? html`<li class="note">${words.moreWatches}</li>` : nothing}
    </ul>`;
  }

  #renderQueue({ queue, breaks, outcome }: TransactionRecord): TemplateResult {
    const words = this.text.transactions;
    if (!queue) return html`<p class="none note">${words.beforeMulti}</p>`;
    const isDropped = outcome !== undefined && outcome.type !== 'executed';
    const moment = (place: number | undefined) => {
      const keys = breaks.items.filter(({ after }) => after === place).map(({ event }) => event.key);
      const say = this.text.queue[place === undefined ? 'brokeEarlier' : 'brokeHere'];
      return keys.length > 0 ? html`<li class="moment">${say(literal(keys.join(' ')))}</li>` : nothing;
    };
    return html`<ol class="queue ${isDropped ? 'dropped' : ''}">
      ${moment(undefined)}
      ${queue.omitted > 0 ? html`<li class="note">${this.text.earlier(queue.omitted)}</li>` : nothing}
      ${moment(queue.omitted)} ${queue.total === 0 ? html`<li class="none note">${words.emptyQueue}</li>` : nothing}
      ${queue.items.map((queued, index) => {
        const place = queue.omitted + index + 1;
        return [this.#renderQueued(queued, place, isDropped), moment(place)];
      })}
    </ol>`;
  }

  #renderQueued(
    { command: words, isRefused, reply }: QueuedCommand,
    place: number,
    isDropped: boolean,
  ): TemplateResult {
    return html`<li>
      <span class="note">${place}</span><span class="command">${command(words)}</span>
      ${isRefused ? html`<span class="fate chip bad">${this.text.transactions.refusedCommand}</span>` : nothing}
      ${reply ? shortReply(reply) : html`<span class="fate note">${isDropped ? this.text.queue.notRun : 'QUEUED'}</span>`}
    </li>`;
  }

  #renderForecast({ activity }: ClientSnapshot, { breaks, queue }: TransactionRecord): TemplateResult {
    const words = this.text.transactions;
    if (activity.type === 'running' && queue) return html`<p class="verdict">${words.running}</p>`;
    if (activity.type === 'queueing' && activity.doomed) return html`<p class="verdict bad">${words.willAbort}</p>`;
    if (breaks.total > 0) return html`<p class="verdict bad">${words.willBeNil}</p>`;
    if (activity.type !== 'queueing') return html`<p class="verdict">${words.needsMulti}</p>`;
    if (activity.isExecRefused) return html`<p class="verdict bad">${words.willBeRefused}</p>`;
    return html`<p class="verdict">${words.willRun}</p>`;
  }

  #renderOutcome(outcome: TransactionOutcome): TemplateResult {
    const words = this.text.transactions;
    const [title, detail] =
      outcome.type === 'executed' ? words.executed(outcome.commands, outcome.errors) : words[outcome.type];
    const tone =
      outcome.type === 'discarded' ? '' : outcome.type === 'executed' && outcome.errors === 0 ? 'good' : 'bad';
    return html`<p class="verdict ${tone}"><b>${title}</b><br />${detail}</p>`;
  }

  static override styles = [
    shapes,
    replyStyles,
    panelStyles,
    css`
      .rows {
        display: grid;
        gap: var(--s2);
        max-width: 1100px;
        margin: auto;
        padding: var(--s3) 20px;
      }
      .row {
        display: grid;
        grid-template-columns: 72px minmax(0, 3fr) minmax(0, 6fr) minmax(0, 3fr);
        gap: var(--s1) var(--s4);
        padding: var(--s2) var(--s4) var(--s3);
        border: 1px solid var(--line);
        border-radius: 12px;
        box-shadow: inset 3px 0 var(--who);
      }
      .watches,
      .ending {
        align-self: start;
      }
      h3 {
        font-size: 18px;
      }
      h3 .note {
        display: block;
        font-weight: 400;
        white-space: normal;
      }
      h4 {
        margin-bottom: var(--s1);
        font-weight: 400;
      }
      code {
        font-size: 14px;
      }
      ul,
      ol {
        display: grid;
        gap: var(--s1);
      }
      .none,
      .queue li {
        padding: var(--s2) var(--s3);
        border: 1px solid var(--line);
        border-radius: 8px;
      }
      .none {
        border-style: dashed;
      }
      .queue li {
        display: flex;
        flex-wrap: wrap;
        align-items: baseline;
        gap: 0 var(--s2);
        padding-block: 3px;
      }
      .command {
        max-width: calc(100% - 4ch);
      }
      .queue .fate {
        margin-left: auto;
      }
      .queue .moment {
        display: block;
        padding-block: 0;
        border: 0;
        color: var(--brand);
        font-size: 13px;
      }
      .moment::before {
        content: '▸ ' / '';
      }
      .dropped .command code {
        color: var(--soft);
        text-decoration: line-through;
      }
      @container (width < 900px) {
        .row {
          grid-template-columns: minmax(0, 3fr) minmax(0, 6fr) minmax(0, 3fr);
        }
        h3 {
          grid-column: 1 / -1;
        }
        h3 .note {
          display: inline;
        }
      }
      @container (width < 700px) {
        .rows {
          padding: var(--s2);
        }
        .row {
          grid-template-columns: minmax(0, 1fr);
        }
      }
    `,
  ];
}
