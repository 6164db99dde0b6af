// One message: who got it, and how each pattern lined up against its channel.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { Delivery, PatternVerdict } from '../../engine/load';
import { literal } from '../parts/marks';
import type { LoggedMessage } from '../../session/recap/messages';
import { shapes } from '../parts/theme';
import { given } from '../parts/view';
import { Panel } from '../stage/panel';

/** The engine explains patterns of up to 256 bytes, and a character of a field has three at most. */
const LONGEST_ATTEMPT = 85;

@customElement('resplay-explanation')
export class Explanation extends Panel {
  @given message!: LoggedMessage;
  @state() private attempt = '';

  #verdicts(instead: string | null = null): PatternVerdict[] {
    return this.frame.query({ type: 'explainTrial', trial: this.message.trial, instead });
  }

  override render(): TemplateResult {
    const words = this.text.messages;
    const { by, channel, message, deliveries, copies, patterns, trial } = this.message;
    const direct = deliveries.filter(({ via }) => via.kind !== 'pattern');
    const verdicts = this.#verdicts();
    return html`<p>${words.heading(this.nameOf(by), literal(channel, 80), literal(message, 200), copies)}</p>
      <ul>
        <li>
          ${this.#renderHead(direct.length > 0, html`${words.exactName}`, direct)}
          ${direct.length === 0 ? html`<p class="note">${words.noExactName}</p>` : nothing}
        </li>
        ${verdicts.map((verdict) => this.#renderVerdict(verdict, deliveries))}
        ${patterns > verdicts.length ? html`<li class="note">${words.unexplained(patterns - verdicts.length)}</li>` : nothing}
      </ul>
      ${trial ? this.#renderAttempt() : nothing}`;
  }

  #renderAttempt(): TemplateResult {
    const label = this.text.messages.attempt;
    return html`<input
        spellcheck="false"
        autocapitalize="off"
        autocorrect="off"
        maxlength=${LONGEST_ATTEMPT}
        aria-label=${label}
        placeholder=${label}
        @input=${({ target }: { target: HTMLInputElement }) => (this.attempt = target.value)}
      />
      <ul class="attempt" aria-live="polite">
        ${this.attempt ? this.#verdicts(this.attempt).map((verdict) => this.#renderVerdict(verdict, [])) : nothing}
      </ul>`;
  }

  #renderHead(isMatch: boolean, title: TemplateResult, reached: Delivery[]): TemplateResult {
    const label = this.text.messages[isMatch ? 'matched' : 'missed'];
    return html`<p>
      <b class="mark ${isMatch ? 'good' : 'bad'}" role="img" aria-label=${label}>${isMatch ? '✓' : '✗'}</b> ${title}
      ${reached.length > 0 ? '→' : ''} ${reached.map(({ client }) => html`${this.nameOf(client)} `)}
    </p>`;
  }

  #renderVerdict({ pattern, parts, miss, splitCharacter }: PatternVerdict, deliveries: Delivery[]): TemplateResult {
    const words = this.text.messages;
    const reached = deliveries.filter(({ via }) => via.kind === 'pattern' && via.name === pattern);
    const pair = (kind: string, token: string, taken: string) =>
      html`<span class="pair ${kind}"><code>${token}</code> <code>${taken}</code></span>`;
    const said = miss
      ? [words.misses[miss.reason](miss.patternLeft, miss.nameLeft)]
      : parts.filter((part) => part.isWildcard).map(({ token, matched }) => this.text.pubsub.stoodFor(token, matched));
    return html`<li>
      ${this.#renderHead(!miss, literal(pattern, 80), reached)}
      <div class="pairs" aria-hidden="true">
        <span class="pair note"><span>${words.rows.pattern}</span><span>${words.rows.name}</span></span>
        ${parts.map(({ token, matched, isWildcard }) => pair(isWildcard ? 'wild' : 'plain', token, matched))}
        ${miss ? pair('bad', miss.patternLeft, miss.nameLeft) : nothing}
      </div>
      <p class="note">
        ${said.join(' · ')}
        ${splitCharacter ? words.oneByte(splitCharacter, new TextEncoder().encode(splitCharacter).length) : nothing}
      </p>
    </li>`;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: block;
        padding: 0 var(--s4) var(--s3);
        font-size: 14px;
        overflow-wrap: anywhere;
      }
      li {
        margin-top: 6px;
        padding-top: 6px;
        border-top: 1px solid var(--line);
      }
      .attempt li {
        border: 0;
      }
      .mark {
        color: var(--tone);
      }
      .pairs {
        display: flex;
        flex-wrap: wrap;
        gap: 2px;
        margin: 2px 0;
      }
      .pair {
        display: grid;
        grid-template-rows: repeat(2, minmax(20px, auto));
        min-width: 18px;
        padding: 0 var(--s1);
        border: 1px solid transparent;
        border-radius: 6px;
      }
      .pair code {
        white-space: pre-wrap;
      }
      .pair.note {
        padding-left: 0;
        font-size: 12px;
        line-height: 20px;
      }
      .plain {
        background: var(--page);
      }
      .pair.wild {
        border: 1px dashed var(--good);
      }
      .pair.bad {
        border-color: var(--brand);
        color: var(--brand);
      }
      input {
        width: 100%;
        margin-top: var(--s3);
      }
    `,
  ];
}
