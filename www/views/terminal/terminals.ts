// Every client's terminal: side by side where there is room, and behind tabs where there is not.

import { css, html, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { TerminalId } from '../../engine/load';
import type { IntentEvent } from '../../session/intent';
import { colourOf, icon, nameOf } from '../parts/marks';
import type { TerminalState } from '../../session/frame';
import { MOST_CLIENTS } from '../../session/terminals';
import { tabs } from '../parts/tabs';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import './announcer';
import type { Completer } from './completer';
import './terminal';
import type { Terminal } from './terminal';

@customElement('resplay-terminals')
export class Terminals extends View {
  @given terminals: TerminalState[] = [];
  @given completer!: Completer;
  /** An example's steps name its clients, so these cannot be added, renamed or removed. */
  @given isFixed = false;
  /** The client whose terminal comes to the front when this changes, where they are tabs. */
  @given front: string | undefined;
  @state() private chosen: TerminalId | undefined;
  /** Set while a client is being added or removed, so that the keyboard's focus is not left behind. */
  #countBeforeChange: number | undefined;

  /** Brings a terminal to the front, where they are tabs. */
  show(place: number): void {
    this.chosen = this.terminals[place]?.id;
  }

  #onIntent({ intent }: IntentEvent): void {
    if (intent.type === 'remove') this.#countBeforeChange = this.terminals.length;
  }

  #add(): void {
    this.#countBeforeChange = this.terminals.length;
    this.raise({ type: 'addClient' });
  }

  override willUpdate(changed: PropertyValues): void {
    if (changed.has('front') && this.front)
      this.show(this.terminals.findIndex(({ label }) => label.name === this.front));
    if (this.#countBeforeChange === undefined || this.#countBeforeChange === this.terminals.length) return;
    this.#countBeforeChange = undefined;
    this.chosen = this.terminals.at(-1)?.id;
    void this.#focusChosen();
  }

  async #focusChosen(): Promise<void> {
    await this.updateComplete;
    const terminal = this.renderRoot.querySelector<Terminal>('.current');
    await terminal?.updateComplete;
    terminal?.focus();
    terminal?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }

  override render(): TemplateResult {
    const words = this.text.terminal;
    const current = (this.terminals.find((terminal) => terminal.id === this.chosen) ?? this.terminals[0])?.id;
    const all = this.terminals.map(({ id, label }) => ({
      id,
      label: nameOf(label),
      className: colourOf(label),
    }));
    const isFull = this.terminals.length >= MOST_CLIENTS;
    return html`
      ${tabs(words.clients, all, current, (id) => (this.chosen = id))}
      <div class="grid" @intent=${this.#onIntent}>
        ${repeat(
          this.terminals,
          (terminal) => terminal.id,
          (terminal) =>
            html`<resplay-terminal
              class=${terminal.id === current ? 'current' : ''}
              .text=${this.text}
              .terminal=${terminal}
              .completer=${this.completer}
              .isRemovable=${this.terminals.length > 1 && !this.isFixed}
              .isRenamable=${!this.isFixed}
            ></resplay-terminal>`,
        )}
      </div>
      <button
        class="add icon"
        aria-label=${words.add}
        title=${isFull ? words.full(MOST_CLIENTS) : words.add}
        ?disabled=${isFull}
        ?hidden=${this.isFixed}
        @click=${this.#add}
      >
        ${icon('plus')}
      </button>
      <resplay-announcer .text=${this.text} .terminals=${this.terminals}></resplay-announcer>
    `;
  }

  static override styles = [
    shapes,
    css`
      resplay-announcer {
        position: absolute;
      }
      :host {
        position: relative;
        display: grid;
        grid-template-columns: minmax(0, 1fr) auto;
        column-gap: var(--s2);
      }
      [role='tablist'] {
        display: none;
      }
      .grid {
        display: grid;
        grid: clamp(230px / var(--zoom), 36vh / var(--zoom), 420px) / auto-flow minmax(min(238px, 31%), 1fr);
        gap: var(--s3);
        overflow-x: auto;
      }
      button.add {
        width: 32px;
        height: auto;
        border: 1px dashed var(--wire);
        border-radius: 12px;
        background: none;
      }
      button.add:hover:enabled {
        background: var(--card);
        color: var(--ink);
      }
      @container lab (width < 760px) {
        :host {
          row-gap: var(--s1);
        }
        [role='tablist'] {
          display: flex;
        }
        .grid {
          grid-area: 2 / 1 / 3 / 3;
          grid: clamp(200px, 28vh, 280px) / minmax(0, 1fr);
        }
        resplay-terminal:not(.current) {
          display: none;
        }
        button.add {
          grid-area: 1 / 2;
          align-self: center;
          width: 44px;
          height: 36px;
        }
      }
    `,
  ];
}
