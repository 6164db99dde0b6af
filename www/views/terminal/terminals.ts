// Every client's terminal: side by side where there is room, and behind tabs where there is not.

import { css, type CSSResult, html, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { TerminalId } from '../../engine/load';
import type { IntentEvent } from '../../session/intent';
import { ArrangeEvent, type Arrangement } from '../panes/arrangement';
import { colourOf, icon, nameOf } from '../parts/marks';
import { type TerminalState, typedIn } from '../../session/frame';
import { MOST_CLIENTS } from '../../session/terminals';
import { tabs } from '../parts/tabs';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import './announcer';
import type { Completer } from './completer';
import './terminal';
import type { Terminal } from './terminal';

/** One terminal shows, and the tabs lie over its heading in place of its name. */
const tabsInHeading = (when: CSSResult) => css`
  :host(${when}) {
    grid-template-columns: minmax(0, max-content) auto minmax(124px, 1fr);
    row-gap: 0;
  }
  :host(${when}) .grid {
    grid-area: 1 / 1 / 2 / 4;
    grid: minmax(0, 1fr) / minmax(0, 1fr);
  }
  :host(${when}) resplay-terminal:not(.current) {
    display: none;
  }
  :host(${when}) ::part(name) {
    display: none;
  }
  :host(${when}) ::part(chips) {
    position: absolute;
    top: 100%;
    right: var(--s3);
    z-index: 1;
  }
  :host(${when}) :is([role='tablist'], button.add) {
    z-index: 1;
    grid-area: 1 / 1;
    align-self: start;
    height: 31px;
    margin: 4px 0 0 var(--s1);
    background: var(--card);
  }
  :host(${when}) [role='tablist'] {
    display: flex;
    border-radius: 8px 0 0;
  }
  :host(${when}) [role='tab'] {
    padding: 0 var(--s2);
  }
  :host(${when}) button.add {
    grid-area: 1 / 2;
    width: 28px;
    margin-left: 0;
    border: 0;
  }
`;

@customElement('resplay-terminals')
export class Terminals extends View {
  @given terminals: TerminalState[] = [];
  @given completer!: Completer;
  /** An example's steps name its clients, so these cannot be added, renamed or removed. */
  @given isFixed = false;
  /** The client whose terminal comes to the front when this changes, where they are tabs. */
  @given front: string | undefined;
  /** Only the full page's layout has one, and then sets the height. */
  @given arrangement: Arrangement | undefined;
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

  #choose(terminal: TerminalId | undefined, filling = this.arrangement?.filling): void {
    this.chosen = terminal;
    const client = this.terminals.find(({ id }) => id === terminal)?.label.name;
    if (filling === 'terminals') this.dispatchEvent(new ArrangeEvent({ filling, client }));
  }

  #toggleFilling(terminal: TerminalId): void {
    if (this.arrangement?.filling) this.dispatchEvent(new ArrangeEvent({ filling: undefined, client: undefined }));
    else this.#choose(terminal, 'terminals');
  }

  override willUpdate(changed: PropertyValues): void {
    const { arrangement } = this;
    this.toggleAttribute('arranged', arrangement !== undefined);
    this.toggleAttribute('filling', arrangement?.filling === 'terminals');
    this.chosen ??= this.terminals.find(({ label }) => label.name === arrangement?.client)?.id;
    if (changed.has('front') && this.front)
      this.show(this.terminals.findIndex(({ label }) => label.name === this.front));
    if (this.#countBeforeChange === undefined || this.#countBeforeChange === this.terminals.length) return;
    this.#countBeforeChange = undefined;
    this.chosen = typedIn(this.terminals).at(-1)?.id;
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
    const typed = typedIn(this.terminals);
    const isFull = typed.length >= MOST_CLIENTS;
    // While a terminal fills the window, its cross would be taken for the way out.
    const fills = this.arrangement && this.arrangement.filling === 'terminals';
    return html`
      ${tabs(words.clients, all, current, (id) => this.#choose(id))}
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
              .isRemovable=${typed.length > 1 && !terminal.isProgram && !this.isFixed && !fills}
              .isRenamable=${!terminal.isProgram && !this.isFixed}
              .fills=${fills}
              @fill=${() => this.#toggleFilling(terminal.id)}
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
      <resplay-announcer .text=${this.text} .terminals=${typed}></resplay-announcer>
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
        margin-left: var(--s2);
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
      :host([arranged]) {
        grid-template-rows: minmax(0, 1fr);
      }
      :host([arranged]) .grid {
        grid-template-rows: minmax(0, 1fr);
        scrollbar-width: thin;
      }
      ${tabsInHeading(css`[filling]`)}
      @container lab (width < 760px) {
        ${tabsInHeading(css`[arranged]`)}
      }
    `,
  ];
}
