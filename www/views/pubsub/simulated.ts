// The controls of simulated clients: a terminal that repeats a line, and one that reads its messages slowly.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { ReaderSnapshot, RepeatSnapshot, TerminalId } from '../../engine/load';
import type { Intent } from '../../session/intent';
import { nameOf } from '../parts/marks';
import { type TerminalState, statusOf } from '../../session/frame';
import { shapes } from '../parts/theme';
import { onEnter } from '../parts/view';
import { choice, freeTerminal, terminalChoice } from '../stage/choice';
import { Panel } from '../stage/panel';

const RATES = [1 / 60, 1 / 30, 1 / 10, 1 / 5, 1 / 2, 1, 2, 5, 10, 20, 50, 100, 1000];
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
        ${this.frame.terminals.map((terminal) => [
          terminal.repeat ? this.#renderSender(terminal, terminal.repeat) : nothing,
          terminal.reader ? this.#renderReader(terminal, terminal.reader) : nothing,
        ])}
      </ul>
      ${this.#renderNewSender()} ${this.#renderNewReader()}`;
  }

  #renderSender(terminal: TerminalState, { line, perSecond, rounds }: RepeatSnapshot): TemplateResult {
    const paced = (perSecond: number): Intent => ({ type: 'repeat', terminal: terminal.id, line, perSecond });
    return html`<li>
      ${this.#renderActive('sends', terminal, perSecond, paced)}
      <p class="row note">
        <code class="clipped" title=${line}>${line}</code><span class="count">× ${this.text.number(rounds)}</span>
      </p>
    </li>`;
  }

  #renderReader(
    terminal: TerminalState,
    { perSecond, backlog, backlogBytes, limitBytes }: ReaderSnapshot,
  ): TemplateResult {
    const words = this.text.simulated;
    const paced = (perSecond: number): Intent => ({ type: 'readSlowly', terminal: terminal.id, perSecond });
    return html`<li>
      ${this.#renderActive('reads', terminal, perSecond, paced)}
      <p class="backlog note">
        ${statusOf(terminal) === 'subscribed' || backlog > 0 ? words.backlog(backlog, backlogBytes, limitBytes) : words.notSubscribed}
      </p>
      <div class="meter" aria-hidden="true"><div .style=${`scale:${backlogBytes / limitBytes} 1`}></div></div>
    </li>`;
  }

  #renderActive(role: Role, { label }: TerminalState, rate: number, paced: (rate: number) => Intent): TemplateResult {
    const words = this.text.simulated;
    return html`<div class="row">
      <span class="clipped">${nameOf(label)} ${words[role].verb}</span>
      ${this.#renderRates(words[role].rateOf(label.name), rate, (chosen) => this.raise(paced(chosen)))}
      <button aria-label=${words[role].stop(label.name)} @click=${() => this.#stop(paced(0))}>${words.stop}</button>
    </div>`;
  }

  /** The button goes with its row, so the focus needs somewhere to stay. */
  #stop(intent: Intent): void {
    if (this.renderRoot.querySelector(':focus-visible'))
      this.renderRoot.querySelector<HTMLElement>('[role=group] select')?.focus();
    this.raise(intent);
  }

  #renderRates(label: string, rate: number, choose: (rate: number) => void): TemplateResult {
    const words = this.text.simulated;
    const rates = [...new Set([...RATES, rate])].sort((a, b) => a - b);
    const options = rates.map((value): [number, string] => [
      value,
      value < 1 ? words.every(1 / value) : words.perSecond(value),
    ]);
    return choice(label, options, rate, choose);
  }

  #renderNewSender(): TemplateResult {
    const words = this.text.simulated;
    const terminal = freeTerminal(this.frame.terminals, this.sender);
    const start = () => {
      const { line, rates } = this;
      if (terminal && line.trim()) this.raise({ type: 'repeat', terminal: terminal.id, line, perSecond: rates.sends });
    };
    const field = html`<input
      spellcheck="false"
      autocapitalize="off"
      autocorrect="off"
      aria-label=${words.line}
      .value=${this.line}
      @input=${({ target }: { target: HTMLInputElement }) => (this.line = target.value)}
      @keydown=${onEnter(start)}
    />`;
    return this.#renderNew('sends', terminal, (id) => (this.sender = id), start, field);
  }

  #renderNewReader(): TemplateResult {
    const { terminals } = this.frame;
    const terminal =
      terminals.find(({ id }) => id === this.reader) ??
      terminals.find((it) => statusOf(it) === 'subscribed') ??
      terminals[0];
    const start = () =>
      terminal && this.raise({ type: 'readSlowly', terminal: terminal.id, perSecond: this.rates.reads });
    return this.#renderNew('reads', terminal, (id) => (this.reader = id), start);
  }

  #renderNew(
    role: Role,
    terminal: TerminalState | undefined,
    choose: (terminal: TerminalId) => void,
    start: () => void,
    field?: TemplateResult,
  ): TemplateResult {
    const words = this.text.simulated;
    return html`<div role="group" aria-labelledby=${role}>
      <b id=${role}>${words[role].title}</b> ${field}
      <div class="row">
        ${terminalChoice(words.client, this.frame.terminals, terminal, choose)}
        ${this.#renderRates(words.rate, this.rates[role], (rate) => (this.rates = { ...this.rates, [role]: rate }))}
        <button aria-label=${words[role].start} ?disabled=${!terminal} @click=${start}>${words.start}</button>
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
        padding-left: var(--s1);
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
