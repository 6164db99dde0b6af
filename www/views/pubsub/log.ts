// The message log, newest first. Choosing a message opens its explanation.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { icon } from '../parts/marks';
import type { LoggedMessage } from '../../session/recap/messages';
import { shapes } from '../parts/theme';
import { Panel } from '../stage/panel';
import './explanation';

const MOST_ROWS = 30;

@customElement('resplay-message-log')
export class MessageLog extends Panel {
  @state() private filter = '';
  /** Clearing only hides messages, up to this number. */
  @state() private cleared = 0;
  @state() private chosen: LoggedMessage | undefined;
  #found: LoggedMessage[] = [];
  #branch: number | undefined;

  /** Rows that keep moving could not be chosen. */
  get #isHeld(): boolean {
    const isFlowing = this.frame.server.script || this.frame.terminals.some((terminal) => terminal.repeat);
    return Boolean(isFlowing && this.shadowRoot?.querySelector('ol:hover, ol :focus-visible'));
  }

  override willUpdate(): void {
    const { items, total } = this.frame.recap.messages.log;
    const { branch } = this.frame.time;
    if (branch !== this.#branch) [this.cleared, this.chosen, this.#branch] = [0, undefined, branch];
    if (total < this.cleared) this.cleared = 0;
    if (total < (this.chosen?.number ?? 0)) this.chosen = undefined;
    if (this.#isHeld) return;
    const wanted = this.filter.trim().toLowerCase();
    const fits = ({ by, channel, message }: LoggedMessage) =>
      [channel, message, this.frame.clientLabels.of(by).name].some((text) => text.toLowerCase().includes(wanted));
    this.#found = items.filter((item) => item.number > this.cleared && (!wanted || fits(item))).reverse();
  }

  async #choose(message: LoggedMessage | undefined): Promise<void> {
    const target = message ? '.back' : `[value="${this.chosen?.number}"]`;
    this.chosen = message;
    await this.updateComplete;
    const root = this.renderRoot;
    (root.querySelector<HTMLElement>(target) ?? root.querySelector('input'))?.focus();
  }

  override render(): TemplateResult {
    const words = this.text.messages;
    const { total, omitted } = this.frame.recap.messages.log;
    if (this.chosen) {
      return html`<button class="back quiet" @click=${() => this.#choose(undefined)}>
          ${icon('back')}${words.back}
        </button>
        <resplay-explanation .text=${this.text} .frame=${this.frame} .message=${this.chosen}></resplay-explanation>`;
    }
    if (total === 0) return html`<p class="note">${words.none}</p>`;
    const rows = this.#found.slice(0, MOST_ROWS);
    const hidden = this.#found.length - rows.length;
    const forgotten = Math.max(omitted - this.cleared, 0);
    return html`<div class="bar">
        <input
          type="search"
          spellcheck="false"
          autocapitalize="off"
          autocorrect="off"
          aria-label=${words.filter}
          placeholder=${words.filter}
          .value=${this.filter}
          @input=${({ target }: { target: HTMLInputElement }) => (this.filter = target.value)}
        />
        <button @click=${() => (this.cleared = total)}>${words.clear}</button>
      </div>
      <ol>
        ${repeat(
          rows,
          (row) => row.number,
          (row) => this.#renderRow(row),
        )}
      </ol>
      ${rows.length === 0 ? html`<p class="note">${total > this.cleared ? words.noneFits : words.none}</p>` : nothing}
      ${hidden + forgotten > 0 ? html`<p class="note">${words.unlisted(hidden, forgotten)}</p>` : nothing}`;
  }

  #renderRow(row: LoggedMessage): TemplateResult {
    return html`<li>
      <button class="quiet" value=${row.number} title=${this.text.messages.why} @click=${() => this.#choose(row)}>
        <span class="from clipped">${this.nameOf(row.by)}</span>
        <span class="what clipped"
          ><code class="soft">${row.channel || '""'}</code> <code>${row.message || '""'}</code></span
        >
        <span class="note ${row.copies === 0 ? 'lost' : ''}">${this.text.messages.copies(row.copies)} ›</span>
      </button>
    </li>`;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: block;
      }
      p {
        padding: var(--s3) var(--s4);
      }
      .bar {
        position: sticky;
        top: 0;
        display: flex;
        gap: var(--s2);
        padding: var(--s2) var(--s3);
        background: var(--card);
      }
      input {
        flex: 1;
        min-width: 0;
      }
      li button {
        display: flex;
        align-items: baseline;
        gap: var(--s2);
        width: 100%;
        padding-inline: var(--s4) var(--s3);
        border-radius: 0;
        outline-offset: -2px;
        scroll-margin-top: 48px;
        text-align: left;
      }
      .from {
        flex: none;
        max-width: 25%;
      }
      .what {
        flex: 1;
      }
      li .note {
        flex: none;
      }
      .lost {
        color: var(--brand);
      }
      button.back {
        display: flex;
        align-items: center;
        gap: var(--s1);
        margin: var(--s1) var(--s1) 0;
        padding: 2px var(--s2);
        color: var(--soft);
        font-size: 13px;
      }
    `,
  ];
}
