// The list of an example's steps, with the buttons that play them.

import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { icon, nameOf } from '../views/parts/marks';
import { Panel } from '../views/stage/panel';
import type { Catalogue } from '../text/english';
import { shapes } from '../views/parts/theme';
import { given } from '../views/parts/view';
import { type EmbedStep, isListed, isPressed, leaverIn } from './step-kinds';
import type { StepPlayer } from './step-player';

/** A longer example shows this many of its steps, around the next one. */
export const MOST_LISTED = 200;
const MOST_CHARACTERS = 5000;

export const clipped = (text: string): string =>
  text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;

/** A step in words, or as it is typed. */
export function stepInWords({ embed }: Catalogue, { kind, name, text }: EmbedStep): string {
  return clipped(kind === 'wait' ? embed.wait(text) : kind === 'file' ? `-- ${name}\n${text.trimEnd()}` : text);
}

@customElement('resplay-steps')
export class Steps extends Panel {
  @given player!: StepPlayer;
  /** They are left out where the Scripts view has them. */
  @given showsFiles = false;
  #revealed = 0;

  get #position(): number {
    let sum = 0;
    for (const { position, embedSteps } of this.player.listed) {
      sum += position;
      if (position < embedSteps.length) break;
    }
    return sum;
  }

  override updated(changed: PropertyValues): void {
    const position = this.#position;
    if (position === this.#revealed && !changed.has('player')) return;
    this.#revealed = position;
    const list = this.renderRoot.querySelector('ol');
    const next = list?.querySelector<HTMLElement>('[aria-current]');
    // `scrollIntoView` would move the host's page too.
    if (list && next) list.scrollTop = next.offsetTop - list.clientHeight / 2;
  }

  override render(): TemplateResult {
    const [embedSteps, position] = [this.player.listed.flatMap((player) => player.embedSteps), this.#position];
    const from = Math.max(Math.min(position - MOST_LISTED / 2, embedSteps.length - MOST_LISTED), 0);
    const listed = embedSteps
      .slice(from, from + MOST_LISTED)
      .map((embedStep, offset) => ({ embedStep, index: from + offset }))
      .filter(({ embedStep }) => isListed(embedStep) && (embedStep.kind !== 'file' || this.showsFiles));
    const next = listed.find(({ embedStep, index }) => index >= position && isPressed(embedStep))?.index;
    return html`<div class="bar">${embedSteps.some(isPressed) ? this.#renderControls() : nothing}<slot></slot></div>
      <ol class="card" tabindex="0" aria-label=${this.text.embed.steps} ?hidden=${listed.length === 0}>
        ${listed.map(({ embedStep, index }) => this.#renderStep(embedStep, index < position, index === next))}
      </ol>`;
  }

  /** Always the same two buttons, so that the keyboard's focus stays where it is. */
  #renderControls(): TemplateResult {
    const { player } = this;
    const words = this.text.guide;
    const { isFinished, isPlaying, isHeld } = player;
    const toggle = () => (isFinished ? this.raise({ type: 'reset' }) : player.setPlaying(!isPlaying));
    return html`<button class="toggle ${isFinished ? '' : 'main'}" ?disabled=${isHeld} @click=${toggle}>
        ${icon(isFinished ? 'again' : isPlaying ? 'pause' : 'play')}
        ${isFinished ? this.text.embed.startOver : isPlaying ? words.pause : words.play}
      </button>
      <button ?disabled=${isHeld} aria-disabled=${isFinished} @click=${() => player.press(1)}>${words.step}</button>`;
  }

  #renderStep(embedStep: EmbedStep, isDone: boolean, isNext: boolean): TemplateResult {
    return html`<li aria-current=${isNext ? 'step' : nothing}>
      <span class="mark">${isNext ? icon('play') : isDone && isPressed(embedStep) ? icon('check') : nothing}</span>
      ${this.#renderAction(embedStep)}
    </li>`;
  }

  #renderAction(embedStep: EmbedStep): TemplateResult {
    const words = stepInWords(this.text, embedStep);
    const leaver = leaverIn(embedStep);
    if (leaver) return html`${this.#renderName(leaver)} <span>${this.text.time.changes.disconnected}</span>`;
    if (embedStep.kind === 'command') return html`${this.#renderName(embedStep.name)} <code>${words}</code>`;
    return embedStep.kind === 'wait'
      ? html`<span class="aside">${words}</span>`
      : html`<code class="aside">${words}</code>`;
  }

  #renderName(name: string): TemplateResult {
    const label = this.frame.terminals.find((terminal) => terminal.label.name === name)?.label ?? { name };
    return html`<span class="clipped">${nameOf(label)}</span>`;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: flex;
        flex-direction: column;
        gap: var(--s2);
        min-width: 0;
      }
      .bar,
      .toggle {
        display: flex;
        align-items: center;
        gap: var(--s2);
      }
      button {
        white-space: nowrap;
      }
      .toggle {
        justify-content: center;
        min-width: 6em;
      }
      .main:disabled {
        border-color: var(--wire);
        background: var(--wire);
      }
      [aria-disabled='true'] {
        color: var(--wire);
        cursor: default;
      }
      svg.play {
        fill: currentColor;
      }
      ol {
        position: relative;
        display: grid;
        grid-template-columns: auto fit-content(30%) minmax(0, 1fr);
        max-height: var(--steps-height, 220px);
        padding: var(--s1) 0;
        overflow-y: auto;
        scrollbar-width: thin;
      }
      li {
        display: grid;
        grid-column: 1 / -1;
        grid-template-columns: subgrid;
        gap: var(--s2);
        padding: 3px var(--s2);
        font-size: 14px;
        line-height: 20px;
      }
      li[aria-current] {
        background: var(--page);
      }
      .mark {
        width: 13px;
      }
      .mark svg.icon {
        width: 13px;
        vertical-align: -3px;
      }
      .check,
      .aside {
        color: var(--soft);
      }
      code {
        white-space: pre-wrap;
      }
      .aside {
        grid-column: 2 / -1;
      }
    `,
  ];
}
