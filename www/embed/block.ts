// A one-client example as a code block: what was played, the steps that are left, and a prompt.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import { colourOf, icon, iconButton } from '../views/parts/marks';
import { awaitsReply, type TerminalState, statusOf } from '../session/frame';
import type { Entry } from '../session/scrollback';
import '../views/terminal/announcer';
import { Log } from '../views/terminal/log';
import '../views/terminal/prompt';
import type { Prompt } from '../views/terminal/prompt';
import { shapes } from '../views/parts/theme';
import { given, View } from '../views/parts/view';
import { type EmbedStep, isNote, isListed, isPressed } from '../session/steps/step-kinds';
import type { StepPlayer } from './step-player';
import { clipped, stepInColour, stepInWords } from '../views/steps/action';
import { MOST_LISTED } from '../views/steps/steps';

/** The block grows to this many lines, or to what its example needs, and then scrolls. */
const LINES = 24;
/** Its log grows with the page, so every entry is laid out. */
const MOST_ENTRIES = 2 * MOST_LISTED;

/** A log as tall as its text. */
@customElement('resplay-flowing-log')
export class FlowingLog extends Log {
  /** Holding entries back in a flood would make the block shrink and grow. */
  override willUpdate(): void {
    this.firstShown = -Infinity;
  }

  static override styles = [
    ...Log.styles,
    css`
      [role='log'] {
        height: auto;
        overflow: visible;
        contain: none;
      }
      .entries {
        padding-block: 0;
      }
      .input:not(:first-child) {
        margin-top: 0;
      }
      .aside {
        color: var(--soft);
      }
    `,
  ];
}

@customElement('resplay-block')
export class Block extends View {
  @given player!: StepPlayer;
  @given terminal!: TerminalState;
  @query('resplay-prompt') private prompt!: Prompt;
  @query('.scroller') private scroller!: HTMLElement;

  #interrupt(): void {
    this.raise({ type: 'interrupt', terminal: this.terminal.id });
    this.prompt.focus();
  }

  #onKey(event: KeyboardEvent): void {
    if (!this.prompt.isInterruption(event)) return;
    event.preventDefault();
    this.prompt.clear();
    this.#interrupt();
  }

  override render(): TemplateResult {
    const { player, terminal, text } = this;
    const { embedSteps, position, typedFrom } = player;
    const left = embedSteps.slice(position).filter(isListed);
    const entries = this.#entries();
    // What the reader has just typed stays next to the prompt.
    const split = left.length > 0 && typedFrom !== undefined ? typedFrom - 0.25 : Infinity;
    const typed = entries.filter(({ serial }) => serial >= split);
    const status = statusOf(terminal);
    const isInterruptible = awaitsReply(terminal) || status === 'subscribed' || terminal.pendingLines > 0;
    return html`<section class=${colourOf(terminal.label)} aria-label=${terminal.label.name} @keydown=${this.#onKey}>
      <div class="scroller" .style=${`max-height: ${20 * (LINES + this.#ownLines())}px`}>
        <div class="text" ?hidden=${entries.length + left.length === 0}>
          ${this.#renderLog(entries.slice(0, entries.length - typed.length))}
          <ol aria-label=${text.embed.steps} ?hidden=${left.length === 0}>
            ${left.slice(0, MOST_LISTED).map((embedStep) => this.#renderCue(embedStep))}
            ${left.length > MOST_LISTED ? html`<li class="soft">…</li>` : nothing}
          </ol>
          ${typed.length > 0 ? this.#renderLog(typed) : nothing}
        </div>
      </div>
      <div class="foot" @intent=${() => (this.scroller.scrollTop = 0)}>
        <resplay-prompt
          .text=${text}
          .terminal=${terminal.id}
          .port=${terminal.port}
          .completer=${player.shared.completer}
          .label=${text.terminal.input(terminal.label.name)}
          .placeholder=${text.terminal.placeholder[status]}
        ></resplay-prompt>
        <div class="buttons">
          ${isInterruptible ? html`<button title=${text.terminal.interrupt} @click=${this.#interrupt}>Ctrl-C</button>` : nothing}
          ${left.some(isPressed) ? this.#renderControls(left.filter(isPressed).length) : nothing}
          <slot></slot>
        </div>
      </div>
      <resplay-announcer .text=${text} .terminals=${[terminal]}></resplay-announcer>
    </section>`;
  }

  /** The buttons go with the last step, so the focus moves on to the prompt. A tap would raise a keyboard. */
  #renderControls(count: number): TemplateResult {
    const press = (steps: number) => (event?: PointerEvent) => {
      if (steps >= count && event?.pointerType !== 'touch') this.prompt.focus();
      this.player.press(steps);
    };
    return html`<button class="main" @click=${press(Infinity)}>${icon('play')}${this.text.embed.run}</button>
      ${count > 1 || this.player.position > 0 ? iconButton('last', this.text.guide.step, press(1)) : nothing}`;
  }

  #renderLog(entries: Entry[]): TemplateResult {
    const label = this.text.terminal.output(this.terminal.label.name);
    return html`<resplay-flowing-log
      ?hidden=${entries.length === 0}
      .text=${this.text}
      .entries=${entries}
      .terminal=${this.terminal.id}
      .query=${this.player.shared.completer.query}
      .label=${label}
    ></resplay-flowing-log>`;
  }

  #renderCue(embedStep: EmbedStep): TemplateResult {
    const words = stepInColour(this.text, embedStep, this.player.shared.completer.query);
    if (embedStep.kind === 'file') return html`<li>${words}</li>`;
    if (isNote(embedStep)) return html`<li class="soft">${this.#wordAside(embedStep)}</li>`;
    const output = embedStep.output ? html`<div class="soft">${clipped(embedStep.output)}</div>` : nothing;
    return html`<li><b class="soft">&gt; </b>${words}${output}</li>`;
  }

  #wordAside(embedStep: EmbedStep): string {
    return (embedStep.kind === 'wait' ? '# ' : '') + stepInWords(this.text, embedStep);
  }

  /** The terminal's own entries, and between them the steps that left no line there. */
  #entries(): Entry[] {
    const { embedSteps, given, position } = this.player;
    const own = this.terminal.entries.slice(-MOST_ENTRIES);
    const asides = given.slice(0, position).flatMap(({ serial }, index): Entry[] => {
      const embedStep = embedSteps[index] as EmbedStep;
      if (!isNote(embedStep) || (own.length === MOST_ENTRIES && serial < (own[0]?.serial ?? 0))) return [];
      const place = serial - 0.5 + index / (4 * embedSteps.length);
      const kind = embedStep.kind === 'file' ? 'lua' : 'aside';
      return [{ kind, text: this.#wordAside(embedStep), omitted: 0, serial: place, lines: 1, characters: 0 }];
    });
    return [...own, ...asides.slice(-MOST_LISTED)].sort((a, b) => a.serial - b.serial);
  }

  #ownLines(): number {
    const embedSteps = this.player.embedSteps.slice(0, MOST_LISTED).filter(isListed);
    const lines = embedSteps.reduce(
      (sum, { text, output }) => sum + clipped(`${text}\n${output}`).split('\n').length,
      0,
    );
    return Math.max(lines - LINES / 2, 0);
  }

  static override styles = [
    shapes,
    css`
      :host {
        position: relative;
        display: block;
      }
      /* A reversed column stays at its end by itself, until the reader scrolls away. */
      .scroller {
        display: flex;
        flex-direction: column-reverse;
        overflow: hidden auto;
        scrollbar-width: thin;
      }
      .text {
        flex: none;
        padding: 10px 0;
        border-bottom: 1px solid var(--line);
      }
      li {
        padding: 0 var(--s3);
        font: 13px/20px var(--mono);
        overflow-wrap: anywhere;
        white-space: pre-wrap;
      }
      .foot {
        position: relative;
        display: flex;
        align-items: center;
        border-radius: 0 0 9px 9px;
      }
      .foot:has(resplay-prompt:focus-within) {
        background: var(--card);
        box-shadow: inset 2px 0 var(--who);
      }
      resplay-prompt {
        flex: 1;
      }
      .buttons,
      .main {
        display: flex;
        flex: none;
        align-items: center;
        gap: 2px;
      }
      .buttons {
        padding-right: 6px;
      }
      .buttons > button:not(.icon) {
        margin-right: var(--s1);
        padding: 2px 10px;
        font-size: 13px;
      }
      .main svg.icon {
        width: 12px;
        margin-right: 2px;
        fill: currentColor;
      }
    `,
  ];
}
