// The Queues view: blocked clients in line on their key, and who was served by the last push.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { repeat } from 'lit/directives/repeat.js';
import type { ClientId, WaitingLine } from '../../engine/load';
import { colourOf, disc, emptyPanel } from '../parts/marks';
import type { EventOf } from '../../session/recap/event';
import { isSameKey } from '../../session/recap/transactions';
import { shapes } from '../parts/theme';
import { fewOf } from './crowd';
import { Panel, panelStyles } from './panel';

const MOST_LINES = 12;

@customElement('resplay-lines')
export class Lines extends Panel {
  override render(): TemplateResult {
    const { server, recap } = this.frame;
    const served = recap.handovers.served.items;
    const emptied = served
      .filter((event, index) => served.findIndex((other) => isSameKey(other, event)) === index)
      .filter((event) => !server.waitingLines.some((line) => isSameKey(line, event)))
      .map(({ db, key }) => ({ db, key, clients: [] }));
    const lines = [...emptied, ...server.waitingLines];
    if (lines.length === 0) return emptyPanel(this.text.lines.empty);
    return html`<div class="lines">
      ${lines.slice(0, MOST_LINES).map((line) =>
        this.#renderLine(
          line,
          served.filter((event) => isSameKey(event, line)),
        ),
      )}
      ${lines.length > MOST_LINES ? html`<p class="note">${this.text.lines.more(MOST_LINES)}</p>` : nothing}
    </div>`;
  }

  #renderLine({ db, key, clients }: WaitingLine, served: EventOf<'served'>[]): TemplateResult {
    const words = this.text.lines;
    const push = served.find(({ by }) => by != null);
    const pusher = this.frame.clientLabels.of(push?.by);
    const wire = keyed(push, html`<div class="wire"></div>`);
    return html`<div class="line ${push ? `pushed ${colourOf(pusher)}` : ''}">
      <div class="source">
        ${
          push
            ? html`<div class="node">${disc(pusher)}<span class="note">${words.pushed}</span></div>
                ${wire}`
            : nothing
        }
      </div>
      <div class="node key">
        <div class="box ${push ? 'lit' : ''}" title=${key}><code class="clipped">${key}</code></div>
        <span class="note"
          >${clients.length > 0 ? words.waiting(clients.length) : words.nobodyLeft}${db ? ` · db ${db}` : ''}</span
        >
      </div>
      <div class="queue">
        ${wire}
        <ol>
          ${served.map(
            ({ client }) =>
              html`<li class="node served">
                ${disc(this.frame.clientLabels.of(client))}<b class="note">✓ ${words.served}</b>
              </li>`,
          )}
          ${repeat(
            fewOf(clients),
            (client) => client,
            (client, index) => this.#renderWaiter(client, index),
          )}
        </ol>
      </div>
    </div>`;
  }

  #renderWaiter(client: ClientId, index: number): TemplateResult {
    const words = this.text.lines;
    const activity = this.frame.server.clients.find(({ id }) => id === client)?.activity;
    const millis = activity?.type === 'blocked' ? activity.millisLeft : undefined;
    return html`<li class="node waiter">
      ${disc(this.frame.clientLabels.of(client))}<b class="note">${words.place(index + 1)}</b>
      <span class="note">${millis == null ? words.noTimeout : words.secondsLeft(Math.ceil(millis / 1000))}</span>
    </li>`;
  }

  static override styles = [
    shapes,
    panelStyles,
    css`
      .lines {
        --disc: 56px;
        display: grid;
        align-content: center;
        gap: var(--s4);
        min-height: 100%;
        padding: var(--s4);
        text-align: center;
      }
      .line {
        display: grid;
        grid-template-columns: minmax(0, 3fr) min(24cqw, 208px) minmax(0, 5fr);
        min-height: 104px;
      }
      .source,
      .queue,
      ol {
        display: flex;
        align-items: start;
      }
      .source {
        justify-content: end;
      }
      ol {
        flex-wrap: wrap;
        gap: var(--s2) var(--s5);
      }
      .node {
        display: flex;
        flex-direction: column;
        align-items: center;
        width: var(--disc);
        white-space: nowrap;
      }
      .node > :first-child {
        flex: none;
        margin-bottom: var(--s1);
      }
      .key {
        width: auto;
      }
      .key .box {
        width: 100%;
        margin-top: calc(var(--disc) / 2 - 20px);
      }
      .wire {
        position: relative;
        flex: 0 1 14cqw;
        min-width: 16px;
        margin-top: calc(var(--disc) / 2 - 1px);
        border-top: 2px dashed var(--wire);
      }
      .queue .wire {
        flex-shrink: 0;
      }
      .pushed .wire {
        border-top: 2.5px solid var(--who);
      }
      .pushed .wire::after {
        content: '';
        position: absolute;
        top: -9px;
        width: 16px;
        height: 16px;
        border-radius: 4px;
        background: var(--who);
        visibility: hidden;
        translate: -50%;
        animation: carry 450ms linear;
      }
      .pushed .queue .wire::after {
        animation-delay: 550ms;
      }
      .waiter b {
        color: var(--ink);
      }
      .waiter .disc {
        animation: join 300ms ease-out;
      }
      .served b {
        color: var(--good);
      }
      .served .disc {
        outline: 2px solid var(--good);
        outline-offset: 2px;
      }
      @keyframes carry {
        from {
          left: 0;
          visibility: visible;
        }
        to {
          left: 100%;
          visibility: visible;
        }
      }
      @keyframes join {
        from {
          translate: 24px;
        }
      }
      @container (width < 560px) {
        .lines {
          --disc: 44px;
          padding-inline: var(--s2);
        }
        .line {
          grid-template-columns: 68px 26cqw minmax(0, 1fr);
        }
        .queue .wire {
          flex-basis: 20px;
        }
        .note {
          font-size: 12px;
        }
      }
    `,
  ];
}
