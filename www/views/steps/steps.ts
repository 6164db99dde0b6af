// The list of a transcript's steps, with the two buttons that play them: in the guide, and in an embed.

import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import type { ClientLabel } from '../../session/client-labels';
import type { Ask } from '../../session/frame';
import { type EmbedStep, isListed, isPressed } from '../../session/steps/step-kinds';
import { type Icon, icon } from '../parts/marks';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import { clipped, renderAction } from './action';

/** A longer transcript shows this many of its steps, around the next one. */
export const MOST_LISTED = 200;

export interface Controls {
  isPlaying: boolean;
  isFinished: boolean;
  isDisabled?: boolean;
  setPlaying: (isPlaying: boolean) => void;
  step: () => void;
  startOver: () => void;
  /** If there is something to go on to, the main button leads there at the end. */
  goOn?: () => void;
}

/** By its second click, a double click would find another action on the button: Pause in place of Play. */
const onSingleClick = (act: () => void) => (event: MouseEvent) => event.detail > 1 || act();

@customElement('resplay-steps')
export class Steps extends View {
  @given steps: readonly EmbedStep[] = [];
  /** How many of them have been given. */
  @given position = 0;
  @given labels: readonly ClientLabel[] = [];
  @given query!: Ask;
  @given controls!: Controls;
  /** They are left out where the Scripts view has them. */
  @given showsFiles = false;
  /** The buttons are the main thing on the page. */
  @property({ type: Boolean }) prominent = false;

  override updated(changed: PropertyValues): void {
    if (!changed.has('position')) return;
    const list = this.renderRoot.querySelector('ol');
    const next = list?.querySelector<HTMLElement>('[aria-current]');
    // `scrollIntoView` would move the host's page too.
    if (list && next) list.scrollTop = next.offsetTop - Math.max(list.clientHeight - next.offsetHeight, 0) / 2;
    else if (list && this.steps.some(isPressed)) list.scrollTop = list.scrollHeight;
  }

  override render(): TemplateResult {
    const { steps, position } = this;
    const from = Math.max(Math.min(position - MOST_LISTED / 2, steps.length - MOST_LISTED), 0);
    const listed = steps
      .slice(from, from + MOST_LISTED)
      .map((step, offset) => ({ step, index: from + offset }))
      .filter(({ step }) => isListed(step) && (step.kind !== 'file' || this.showsFiles));
    const next = listed.find(({ step, index }) => index >= position && isPressed(step))?.index;
    return html`<div class="controls">${steps.some(isPressed) ? this.#renderControls() : nothing}<slot></slot></div>
      <ol class="card" tabindex="0" aria-label=${this.text.embed.steps} ?hidden=${listed.length === 0}>
        ${listed.map(({ step, index }) => this.#renderStep(step, index < position, index === next))}
      </ol>`;
  }

  /** Always the same two buttons, so that the keyboard's focus stays where it is. */
  #renderControls(): TemplateResult {
    const words = this.text.guide;
    const { isFinished, isDisabled, step, startOver, goOn } = this.controls;
    const [mark, label, press] = this.#mainAction();
    const offersAgain = isFinished && goOn;
    return html`<button
        class="toggle ${isFinished && !goOn ? '' : 'main'}"
        ?disabled=${isDisabled}
        @click=${onSingleClick(press)}
      >
        ${icon(mark)}${label}
      </button>
      <button
        ?disabled=${isDisabled}
        aria-disabled=${isFinished && !goOn}
        @click=${offersAgain ? onSingleClick(startOver) : step}
      >
        ${offersAgain ? words.again : words.step}
      </button>`;
  }

  #mainAction(): [Icon, string, () => void] {
    const { guide, embed } = this.text;
    const { isFinished, isPlaying, setPlaying, startOver, goOn } = this.controls;
    if (isFinished) return goOn ? ['next', guide.next, goOn] : ['again', embed.startOver, startOver];
    return isPlaying ? ['pause', guide.pause, () => setPlaying(false)] : ['play', guide.play, () => setPlaying(true)];
  }

  #renderStep(step: EmbedStep, isDone: boolean, isNext: boolean): TemplateResult {
    return html`<li aria-current=${isNext ? 'step' : nothing}>
      ${step.comment ? html`<p class="comment" .textContent=${clipped(step.comment)}></p>` : nothing}
      <span class="mark">${isNext ? icon('play') : isDone && isPressed(step) ? icon('check') : nothing}</span>
      ${renderAction(this.text, step, this.labels, this.query)}
    </li>`;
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
      .controls,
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
      :host([prominent]) {
        gap: var(--s3);
      }
      :host([prominent]) .controls {
        flex-wrap: wrap;
      }
      :host([prominent]) button {
        padding: var(--s2) 10px;
        font-size: 15px;
      }
      :host([prominent]) .toggle {
        flex: 1;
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
        /* Before Chrome 117, each row has columns of its own. */
        grid-template-columns: auto fit-content(30%) minmax(0, 1fr);
        grid-template-columns: subgrid;
        gap: 0 var(--s2);
        padding: 3px var(--s2);
        font-size: 14px;
        line-height: 20px;
      }
      :host([prominent]) li {
        padding-block: 6px;
      }
      .comment {
        grid-column: 1 / -1;
        margin-bottom: var(--s1);
        overflow-wrap: anywhere;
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
      /* On a phone the guide puts the list below the picture. */
      @container lab (width < 600px) {
        :host([prominent]) button {
          padding-block: 6px;
        }
        :host([prominent]) ol {
          flex: none;
          order: 1;
        }
      }
    `,
  ];
}
