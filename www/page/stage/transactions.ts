// The Transactions view: for each client, what it watches, what it has queued, and how EXEC ended.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { ClientSnapshot, TransactionOutcome } from '../../engine/load';
import { colourOf, command, emptyPanel, literal } from '../marks';
import { isSameKey, type TransactionRecord } from '../recap/transactions';
import { shapes } from '../theme';
import { Panel } from './panel';

const MOST_WATCHES = 12;

@customElement('resplay-transactions')
export class Transactions extends Panel {
  override render(): TemplateResult {
    const rows = this.frame.server.clients.flatMap((client) => {
      const record = this.frame.recap.transactions.records.get(client.id);
      const isLive = client.watches.length > 0 || client.activity.type === 'queueing' || Boolean(record?.queue.total);
      return record && (isLive || record.outcome) ? [this.#renderClient(client, record)] : [];
    });
    return rows.length > 0 ? html`<div class="rows">${rows}</div>` : emptyPanel(this.text.transactions.empty);
  }

  #renderClient(client: ClientSnapshot, record: TransactionRecord): TemplateResult {
    const words = this.text.transactions;
    return html`<div class="row ${colourOf(this.frame.cast.of(client.id))}">
      <h3 class="clipped">${this.nameOf(client.id)}</h3>
      <div>
        <h4 class="note">${words.watched}</h4>
        ${this.#renderWatches(client, record)}
      </div>
      <div>
        <h4 class="note">${words.queue}</h4>
        ${this.#renderQueue(client, record)}
      </div>
      <div>
        <h4 class="note">${record.outcome ? words.ending : words.forecast}</h4>
        ${record.outcome ? this.#renderOutcome(record.outcome) : this.#renderForecast(client)}
      </div>
    </div>`;
  }

  #renderWatches({ watches }: ClientSnapshot, { breaks, outcome }: TransactionRecord): TemplateResult {
    const words = this.text.transactions;
    const intact = watches.filter((watch) => !watch.broken && !breaks.some((event) => isSameKey(event, watch)));
    if (breaks.length + intact.length === 0)
      return html`<p class="none note">${outcome ? words.noneBroken : words.noWatch}</p>`;
    return html`<ul>
      ${breaks.map(
        ({ key, by, command: cause }) =>
          html`<li class="verdict bad">
            <b>✗</b>
            ${literal(key)}<br />${cause.length > 0 ? words.brokenBy(this.nameOf(by), command(cause)) : words.expired}
          </li>`,
      )}
      ${intact.slice(0, MOST_WATCHES).map(({ key }) => html`<li class="verdict good"><b>✓</b> ${literal(key)}<br />${words.unchanged}</li>`)}
      ${intact.length > MOST_WATCHES ? html`<li class="note">${words.moreWatches}</li>` : nothing}
    </ul>`;
  }

  #renderQueue({ activity }: ClientSnapshot, { queue, outcome }: TransactionRecord): TemplateResult {
    const words = this.text.transactions;
    if (queue.total === 0) {
      return html`<p class="none note">
        ${outcome || activity.type === 'queueing' ? words.emptyQueue : words.beforeMulti}
      </p>`;
    }
    return html`<ol class="queue ${outcome && outcome.type !== 'executed' ? 'dropped' : ''}">
      ${queue.omitted > 0 ? html`<li class="note">${this.text.earlier(queue.omitted)}</li>` : nothing}
      ${queue.items.map(
        (event, index) =>
          html`<li>
            <span class="note">${queue.omitted + index + 1}</span>${command(event.command)}
            ${event.type === 'queueRefused' ? html`<span class="chip bad">${words.refused}</span>` : nothing}
          </li>`,
      )}
    </ol>`;
  }

  #renderForecast({ activity, watches }: ClientSnapshot): TemplateResult {
    const words = this.text.transactions;
    if (activity.type === 'running') return html`<p class="verdict">${words.running}</p>`;
    if (activity.type === 'queueing' && activity.doomed) return html`<p class="verdict bad">${words.willAbort}</p>`;
    if (watches.some((watch) => watch.broken)) return html`<p class="verdict bad">${words.willBeNil}</p>`;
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
    css`
      :host {
        display: block;
        height: 100%;
        container-type: inline-size;
      }
      .rows {
        display: grid;
        gap: var(--s3);
        max-width: 1100px;
        margin: auto;
        padding: var(--s4) 20px;
      }
      .row {
        display: grid;
        grid-template-columns: minmax(0, 4fr) minmax(0, 5fr) minmax(0, 4fr);
        gap: var(--s1) var(--s4);
        padding: var(--s2) var(--s4) var(--s4);
        border: 1px solid var(--line);
        border-radius: 12px;
        box-shadow: inset 3px 0 var(--who);
      }
      h3 {
        grid-column: 1 / -1;
        font-size: 18px;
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
        align-items: baseline;
        gap: var(--s2);
        padding-block: 6px;
      }
      .queue .chip {
        flex: none;
        margin-left: auto;
      }
      .dropped code {
        color: var(--soft);
        text-decoration: line-through;
      }
      @container (width < 560px) {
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
