// The controls of simulated clients: a terminal that repeats a line, and one that reads its messages slowly.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { ReaderSnapshot, RepeatSnapshot, TerminalId } from '../../engine/load';
import type { Intent } from '../../session/intent';
import { nameOf } from '../parts/marks';
import { type Seat, statusOf } from '../../session/frame';
import { shapes } from '../parts/theme';
import { onEnter } from '../parts/view';
import { choice, freeSeat, seatChoice } from '../stage/choice';
import { Panel } from '../stage/panel';

const RATES = [1, 2, 5, 10, 20, 50, 100, 1000];
const FIRST_RATES = { sends: 5, reads: 1 };

type Role = keyof typeof FIRST_RATES;

@customElement('resplay-simulated')
export class Simulated extends Panel {
  @state() private line = 'PUBLISH news tick-{n}';
  @state() private sender: TerminalId | undefined;
  @state() private reader: TerminalId | undefined;
  @state() private rates = FIRST_RATES;

  override render(): TemplateResult {
    return html`<ul>
        ${this.frame.seats.map((seat) => [
          seat.repeat ? this.#renderSender(seat, seat.repeat) : nothing,
          seat.reader ? this.#renderReader(seat, seat.reader) : nothing,
        ])}
      </ul>
      ${this.#renderNewSender()} ${this.#renderNewReader()}`;
  }

  #renderSender(seat: Seat, { line, perSecond, rounds }: RepeatSnapshot): TemplateResult {
    const paced = (perSecond: number): Intent => ({ type: 'repeat', terminal: seat.terminal, line, perSecond });
    return html`<li>
      ${this.#renderActive('sends', seat, perSecond, paced)}
      <p class="row note">
        <code class="clipped" title=${line}>${line}</code><span class="count">× ${this.text.number(rounds)}</span>
      </p>
    </li>`;
  }

  #renderReader(seat: Seat, { perSecond, backlog, backlogBytes, limitBytes }: ReaderSnapshot): TemplateResult {
    const words = this.text.simulated;
    const paced = (perSecond: number): Intent => ({ type: 'readSlowly', terminal: seat.terminal, perSecond });
    return html`<li>
      ${this.#renderActive('reads', seat, perSecond, paced)}
      <p class="backlog note">
        ${statusOf(seat) === 'subscribed' || backlog > 0 ? words.backlog(backlog, backlogBytes, limitBytes) : words.notSubscribed}
      </p>
      <div class="meter" aria-hidden="true"><div .style=${`scale:${backlogBytes / limitBytes} 1`}></div></div>
    </li>`;
  }

  #renderActive(role: Role, { actor }: Seat, rate: number, paced: (rate: number) => Intent): TemplateResult {
    const words = this.text.simulated;
    return html`<div class="row">
      <span class="clipped">${nameOf(actor)} ${words[role].verb}</span>
      ${this.#renderRates(words[role].rateOf(actor.name), rate, (chosen) => this.raise(paced(chosen)))}
      <button aria-label=${words[role].stop(actor.name)} @click=${() => this.#stop(paced(0))}>${words.stop}</button>
    </div>`;
  }

  /** The button goes with its row, so the focus needs somewhere to stay. */
  #stop(intent: Intent): void {
    if (this.renderRoot.querySelector(':focus-visible'))
      this.renderRoot.querySelector<HTMLElement>('[role=group] select')?.focus();
    this.raise(intent);
  }

  #renderRates(label: string, rate: number, choose: (rate: number) => void): TemplateResult {
    const rates = [...new Set([...RATES, rate])].sort((a, b) => a - b);
    const options = rates.map((value): [number, string] => [value, this.text.simulated.perSecond(value)]);
    return choice(label, options, rate, choose);
  }

  #renderNewSender(): TemplateResult {
    const words = this.text.simulated;
    const seat = freeSeat(this.frame.seats, this.sender);
    const start = () => {
      const { line, rates } = this;
      if (seat && line.trim()) this.raise({ type: 'repeat', terminal: seat.terminal, line, perSecond: rates.sends });
    };
    const field = html`<input
      spellcheck="false"
      autocapitalize="off"
      aria-label=${words.line}
      .value=${this.line}
      @input=${({ target }: { target: HTMLInputElement }) => (this.line = target.value)}
      @keydown=${onEnter(start)}
    />`;
    return this.#renderNew('sends', seat, (terminal) => (this.sender = terminal), start, field);
  }

  #renderNewReader(): TemplateResult {
    const { seats } = this.frame;
    const seat =
      seats.find(({ terminal }) => terminal === this.reader) ??
      seats.find((it) => statusOf(it) === 'subscribed') ??
      seats[0];
    const start = () =>
      seat && this.raise({ type: 'readSlowly', terminal: seat.terminal, perSecond: this.rates.reads });
    return this.#renderNew('reads', seat, (terminal) => (this.reader = terminal), start);
  }

  #renderNew(
    role: Role,
    seat: Seat | undefined,
    choose: (terminal: TerminalId) => void,
    start: () => void,
    field?: TemplateResult,
  ): TemplateResult {
    const words = this.text.simulated;
    return html`<div role="group" aria-labelledby=${role}>
      <b id=${role}>${words[role].title}</b> ${field}
      <div class="row">
        ${seatChoice(words.client, this.frame.seats, seat, choose)}
        ${this.#renderRates(words.rate, this.rates[role], (rate) => (this.rates = { ...this.rates, [role]: rate }))}
        <button aria-label=${words[role].start} ?disabled=${!seat} @click=${start}>${words.start}</button>
      </div>
      <p class="note">${words[role].about}</p>
    </div>`;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: block;
        font-size: 14px;
        font-variant-numeric: tabular-nums;
      }
      li,
      [role='group'] {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: var(--s1);
        padding: var(--s2) var(--s3) var(--s2) var(--s4);
      }
      li,
      ul + [role='group'] {
        border-bottom: 1px solid var(--line);
      }
      .row {
        display: flex;
        align-items: center;
        gap: var(--s2);
      }
      .row > :first-child {
        flex: 1;
        min-width: 0;
      }
      .count,
      button {
        flex: none;
      }
      select {
        padding-inline: var(--s1);
      }
      input {
        padding-inline: var(--s2);
        font: 13px/21px var(--mono);
      }
      .meter {
        height: 6px;
        overflow: hidden;
        border-radius: 3px;
        background: var(--line);
      }
      .meter div {
        height: 100%;
        background: var(--brand);
        transform-origin: left;
      }
    `,
  ];
}
