// One client: its name and state, its log and its prompt.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { colourOf, iconButton, iconToggle } from '../parts/marks';
import { nameField } from '../parts/name-field';
import { awaitsReply, type TerminalState, type Status, statusOf } from '../../session/frame';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import type { Completer } from './completer';
import './log';
import type { Log } from './log';
import './prompt';
import type { Prompt } from './prompt';

@customElement('resplay-terminal')
export class Terminal extends View {
  @given terminal!: TerminalState;
  @given completer!: Completer;
  @given isRemovable = true;
  @given isRenamable = true;
  /** Whether it fills the window. Absent where it cannot. */
  @given fills: boolean | undefined;
  @state() private isRenaming = false;
  @query('resplay-prompt') private prompt!: Prompt;
  @query('resplay-log') private log!: Log;

  override focus(): void {
    this.prompt.focus();
  }

  get #isInterruptible(): boolean {
    return awaitsReply(this.terminal) || statusOf(this.terminal) === 'subscribed' || this.terminal.pendingLines > 0;
  }

  #interrupt(): void {
    this.raise({ type: 'interrupt', terminal: this.terminal.id });
  }

  #pressControlC(): void {
    this.prompt.clear();
    this.#interrupt();
  }

  #onKey(event: KeyboardEvent): void {
    if (this.terminal.isProgram || !this.prompt.isInterruption(event)) return;
    event.preventDefault();
    this.#pressControlC();
  }

  /** A click that selected nothing means "I want to type here". A tap is left alone: it would raise a keyboard. */
  #onLogClick(event: PointerEvent): void {
    if (event.pointerType !== 'touch' && !getSelection()?.toString()) this.focus();
  }

  override render(): TemplateResult {
    const { id: terminal, label, entries } = this.terminal;
    const words = this.text.terminal;
    const status = statusOf(this.terminal);
    const interrupt = () => {
      this.#interrupt();
      this.focus();
    };
    return html`<section class="card ${colourOf(label)} ${status}" aria-label=${label.name}>
      ${this.#renderHeading(status)}
      <resplay-log
        .text=${this.text}
        .entries=${entries}
        .terminal=${terminal}
        .query=${this.completer.query}
        .label=${words.output(label.name)}
        @click=${this.#onLogClick}
        @keydown=${this.#onKey}
      ></resplay-log>
      <div
        class="foot"
        ?hidden=${this.terminal.isProgram}
        @keydown=${this.#onKey}
        @intent=${() => this.log.scrollToEnd()}
      >
        <resplay-prompt
          .text=${this.text}
          .terminal=${terminal}
          .port=${this.terminal.port}
          .typed=${this.terminal.typed}
          .completer=${this.completer}
          .label=${words.input(label.name)}
          .placeholder=${words.placeholder[status]}
        ></resplay-prompt>
        ${this.#isInterruptible ? html`<button title=${words.interrupt} @click=${interrupt}>Ctrl-C</button>` : nothing}
        ${this.#renderKeys()}
      </div>
    </section>`;
  }

  /** The keys that a phone's keyboard lacks. The prompt keeps the focus, or the keyboard would go. */
  #renderKeys(): TemplateResult {
    const words = this.text.terminal;
    return html`<div class="keys" @mousedown=${(event: Event) => event.preventDefault()}>
      <button tabindex="-1" @click=${() => this.prompt.completeWord()}>Tab</button>
      <button tabindex="-1" aria-label=${words.previous} @click=${() => this.prompt.recall(-1)}>↑</button>
      <button tabindex="-1" aria-label=${words.next} @click=${() => this.prompt.recall(1)}>↓</button>
      <button tabindex="-1" @click=${this.#pressControlC}>Ctrl-C</button>
    </div>`;
  }

  #renderHeading(status: Status): TemplateResult {
    const { id: terminal, label, isProgram } = this.terminal;
    const words = this.text.terminal;
    const renamed = (name: string | undefined, byKey: boolean) => {
      this.isRenaming = false;
      if (name) this.raise({ type: 'rename', terminal, name });
      if (byKey) this.focus();
    };
    const toggle = status === 'disconnected' ? 'reconnect' : 'disconnect';
    return html`<div class="heading">
      ${
        this.isRenaming
          ? nameField(words.rename(label.name), label.name, renamed)
          : html`<h2 class="name clipped" part="name">${label.name}</h2>`
      }
      <span class="chips" part="chips"
        >${this.#chips(status).map((chip) => html`<span class="chip">${chip}</span>`)}</span
      >
      ${this.isRenamable ? iconButton('pencil', words.rename(label.name), () => (this.isRenaming = true)) : nothing}
      ${isProgram && toggle === 'reconnect' ? nothing : iconButton('power', words[toggle](label.name), () => this.raise({ type: toggle, terminal }))}
      ${this.fills === undefined ? nothing : iconToggle('fill', this.text.panes.fillTerminal(label.name), this.fills, () => this.tell('fill'))}
      ${
        this.isRemovable
          ? iconButton('cross', words.remove(label.name), () => this.raise({ type: 'remove', terminal }))
          : nothing
      }
    </div>`;
  }

  #chips(status: Status): string[] {
    const { client, pendingLines } = this.terminal;
    const words = this.text.terminal;
    const counts: Partial<Record<Status, number>> = {
      subscribed: client?.subscriptionCount,
      watching: client?.watches.length,
      queueing: client?.activity.type === 'queueing' ? client.activity.length : 0,
    };
    return [
      status === 'idle' ? '' : [words.status[status], counts[status]].filter(Boolean).join(' · '),
      client?.db ? `db ${client.db}` : '',
      pendingLines > 0 ? words.pending(pendingLines) : '',
    ].filter(Boolean);
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: block;
        min-width: 0;
        min-height: 0;
      }
      section {
        display: grid;
        grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
        height: 100%;
        overflow: hidden;
        box-shadow: inset 0 3px var(--who);
      }
      section:has(.foot:focus-within) {
        border-color: var(--who);
      }
      .foot:focus-within {
        border-top-color: var(--who);
        background: color-mix(in srgb, var(--who) 5%, var(--card));
      }
      section.disconnected {
        box-shadow: inset 0 3px var(--wire);
      }
      .heading {
        position: relative;
        display: flex;
        align-items: center;
        justify-content: end;
        height: 34px;
        padding: 3px var(--s1) 0 var(--s3);
      }
      h2 {
        flex: none;
        max-width: 40%;
        font-size: 15px;
      }
      input {
        z-index: 2;
        min-width: 0;
        padding: 2px var(--s2);
      }
      .chips {
        display: flex;
        flex: 1;
        flex-wrap: wrap;
        gap: 2px var(--s1);
        min-width: 0;
        margin-left: var(--s2);
      }
      .chip {
        max-width: 100%;
        overflow: hidden;
        text-overflow: ellipsis;
        white-space: nowrap;
        background: var(--card);
      }
      .foot {
        position: relative;
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        border-top: 1px solid var(--line);
      }
      resplay-log {
        content-visibility: auto;
      }
      resplay-prompt {
        flex: 1 1 40%;
      }
      .foot button {
        flex: none;
        margin-right: var(--s2);
        padding: 3px var(--s2);
        font-size: 12px;
      }
      .keys {
        display: none;
      }
      @media (pointer: coarse) {
        .foot:has(resplay-prompt:focus-within) .keys {
          display: flex;
          flex-basis: 100%;
          gap: var(--s1);
          padding: 0 var(--s1) var(--s1);
        }
        .foot:has(resplay-prompt:focus-within) > button {
          display: none;
        }
        .keys button {
          flex: 1;
          height: 32px;
          margin: 0;
          font-size: 14px;
          touch-action: manipulation;
        }
      }
    `,
  ];
}
