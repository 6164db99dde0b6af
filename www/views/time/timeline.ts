// The timeline in the footer: a slider over the steps, with undo and reset.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { live } from 'lit/directives/live.js';
import type { Intent } from '../../session/intent';
import { colourOf, type Icon, icon, nameOf } from '../parts/marks';
import { FIRST_PORT } from '../../session/recap/servers';
import type { Time } from '../../session/time';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import { wordStep } from '../servers/steps';
import './branches';
import { exactStopwatch } from './stopwatch';

/** A longer timeline shows this many of its steps, evenly spread. */
const MOST_MARKS = 120;
/** More dots than this would touch, and become ticks. */
const MOST_DOTS = 40;

const leftAt = (share: number): string => `left: ${100 * share}%`;

@customElement('resplay-timeline')
export class Timeline extends View {
  @given time!: Time;

  override render(): TemplateResult {
    const words = this.text.time;
    const { step, steps, firstStep, isReplaying, isFull, otherBranches } = this.time;
    const position = steps > 0 ? words.position(step, steps) : words.noSteps;
    return html`${isFull ? html`<p role="alert" class="full">${words.full(steps)}</p>` : nothing}
      <div class="bar">
        <div class="buttons">
          ${this.#renderMove('back', words.back, step - 1, step > (firstStep ?? 0))}
          ${this.#renderMove('play', words.forward, step + 1, step < steps)}
          ${this.#renderMove('last', words.toPresent, steps, step < steps)}
        </div>
        ${this.#renderSlider(position)}
        <span class="position soft">${position}</span>
        <span class="brief soft clipped" aria-hidden="true">${step}/${steps}</span>
        <div class="buttons">
          ${isReplaying ? this.#renderButton(words.stop, { type: 'stopReplaying' }, 'stop') : nothing}
          ${otherBranches?.canBringBack ? this.#renderBringBack() : nothing}
          ${otherBranches ? html`<resplay-branches .text=${this.text} .otherBranches=${otherBranches}></resplay-branches>` : nothing}
          ${firstStep === undefined ? this.#renderButton(words.undo, step > 0 ? { type: 'undo' } : undefined) : nothing}
          ${firstStep === undefined ? this.#renderButton(words.reset, steps > 0 ? { type: 'reset' } : undefined) : nothing}
        </div>
      </div>`;
  }

  /** A button that has nothing to do keeps the focus, which `disabled` would throw away. */
  #renderButton(label: string, intent: Intent | undefined, kind = ''): TemplateResult {
    const press = () => intent && this.raise(intent);
    return html`<button class=${kind} aria-disabled=${!intent} @click=${press}>${label}</button>`;
  }

  #renderBringBack(): TemplateResult {
    const words = this.text.time;
    const press = () => this.raise({ type: 'bringBack' });
    return html`<button class="bring-back" title=${words.aboutBringBack} @click=${press}>${words.bringBack}</button>`;
  }

  #renderMove(picture: Icon, label: string, step: number, isPossible: boolean): TemplateResult {
    const press = () => isPossible && this.raise({ type: 'seek', step });
    return html`<button class="icon" aria-label=${label} title=${label} aria-disabled=${!isPossible} @click=${press}>
      ${icon(picture)}
    </button>`;
  }

  #renderSlider(position: string): TemplateResult {
    const words = this.text.time;
    const { step, steps, firstStep = 0, branch, isPast } = this.time;
    const seek = ({ target }: { target: HTMLInputElement }) => this.raise({ type: 'seek', step: target.valueAsNumber });
    const { label, action } = this.#describe(step);
    return html`<div class="slider">
      <p class="note">
        <span class="action clipped">${label ? nameOf(label) : nothing} ${action}</span>
        ${isPast ? html`<b class="past clipped">${words.past}</b>` : nothing}
      </p>
      <div class="track ${steps - firstStep > MOST_DOTS ? 'dense' : ''}">
        <div class="rail" aria-hidden="true">
          ${guard([branch, firstStep, steps], () => this.#renderMarks())}
          <i class="future" .style=${this.#placeOf(step)}></i>
          <i class="thumb ${label ? colourOf(label) : 'colour-none'}" .style=${this.#placeOf(step)}></i>
        </div>
        <input
          type="range"
          min=${firstStep}
          max=${steps}
          .value=${live(String(step))}
          aria-label=${words.timeline}
          aria-valuetext=${[position, label?.name, action].filter(Boolean).join(', ')}
          @input=${seek}
        />
      </div>
    </div>`;
  }

  #renderMarks(): TemplateResult[] {
    const { steps, firstStep = 0 } = this.time;
    const count = Math.min(steps - firstStep, MOST_MARKS);
    return Array.from({ length: count }, (_, index) => {
      const step = firstStep + Math.round(((index + 1) * (steps - firstStep)) / count);
      const label = this.time.stepAt(step)?.label;
      return html`<i class="mark ${label ? colourOf(label) : 'jump'}" .style=${leftAt((index + 1) / count)}></i>`;
    });
  }

  #placeOf(step: number): string {
    const { steps, firstStep = 0 } = this.time;
    return leftAt(Math.max(step - firstStep, 0) / Math.max(steps - firstStep, 1));
  }

  #describe(number: number) {
    const words = this.text.time;
    const { step, label } = this.time.stepAt(number) ?? {};
    switch (step?.type) {
      case undefined:
        return { label, action: this.time.steps > 0 ? words.start : words.empty };
      case 'line':
        return { label, action: step.text };
      case 'load':
        return { label, action: words.loaded(step.file) };
      case 'jump':
        return { label, action: words.jumped(exactStopwatch(step.millis)) };
      case 'network':
        return { label, action: wordStep(this.text.servers, step.change) };
      case 'stop':
        return { label, action: wordStep(this.text.servers, { ...step, port: step.server ?? FIRST_PORT }) };
      case 'change':
        return { label, action: words.changes[step.change] };
    }
  }

  static override styles = [
    shapes,
    css`
      .bar,
      .buttons {
        display: flex;
        align-items: center;
        gap: var(--s2);
        white-space: nowrap;
      }
      .bar {
        gap: 0 var(--s4);
      }
      .full {
        padding-top: var(--s1);
        color: var(--brand);
      }
      button.icon {
        width: 32px;
        height: 31px;
        color: inherit;
      }
      button svg.icon {
        fill: currentColor;
      }
      button[aria-disabled='true'] {
        color: var(--wire);
        cursor: default;
      }
      /* Most replays are over before it shows. */
      .stop {
        overflow: hidden;
        animation: unseen 0.3s step-end;
      }
      @keyframes unseen {
        from {
          position: absolute;
          visibility: hidden;
        }
      }
      .position {
        min-width: 7.5em;
        font-variant-numeric: tabular-nums;
        text-align: right;
      }
      .brief {
        display: none;
      }
      .slider {
        padding-bottom: var(--s1);
        flex: 1;
        min-width: 0;
      }
      .note {
        display: flex;
        justify-content: space-between;
        gap: var(--s4);
        padding: var(--s1) 2px 0;
      }
      .past {
        flex: none;
        max-width: 75%;
        color: var(--ink);
        font-weight: 600;
      }
      .track {
        position: relative;
        height: 26px;
      }
      /* The real slider lies unseen over the picture. Its thumb is as wide as the rail's two margins. */
      input {
        position: absolute;
        inset: 0;
        width: 100%;
        height: 100%;
        padding: 0;
        border: 0;
        opacity: 0;
        cursor: pointer;
        appearance: none;
      }
      input::-webkit-slider-thumb {
        width: 20px;
        height: 26px;
        appearance: none;
      }
      input::-moz-range-thumb {
        width: 20px;
        border: 0;
      }
      .rail {
        position: absolute;
        inset: 10px 10px auto;
        height: 3px;
        border-radius: 2px;
        background: var(--line);
      }
      .rail i {
        position: absolute;
        top: 50%;
        translate: -50% -50%;
      }
      .mark {
        width: 10px;
        height: 10px;
        border-radius: 50%;
        background: var(--who, var(--soft));
      }
      .mark.jump {
        width: 8px;
        height: 8px;
        border-radius: 0;
        rotate: 45deg;
      }
      .dense .mark {
        width: 3px;
        height: 10px;
        border-radius: 1px;
        rotate: none;
      }
      .rail .future {
        right: -6px;
        height: 14px;
        background: var(--card);
        opacity: 0.6;
        translate: 0 -50%;
      }
      .thumb {
        width: 20px;
        height: 20px;
        padding: 3px;
        border: 2px solid var(--who);
        border-radius: 50%;
        background:
          linear-gradient(var(--who), var(--who)) content-box,
          var(--card);
      }
      .track:has(:focus-visible) .thumb {
        outline: 2px solid var(--ink);
        outline-offset: 1px;
      }
      @container lab (width < 760px) {
        .bar {
          flex-wrap: wrap;
          gap: 0 var(--s2);
          padding-bottom: var(--s2);
        }
        .buttons {
          gap: var(--s1);
        }
        .buttons:last-child {
          margin-left: auto;
        }
        button {
          padding-inline: var(--s2);
        }
        .slider {
          flex-basis: 100%;
          order: -1;
        }
        /* There is room for one of the two, and the list does all that the shortcut does. */
        .bring-back:has(+ resplay-branches:not([hidden])),
        .position {
          display: none;
        }
        .brief {
          display: block;
          flex: 1 1 0;
          font-size: 0.87em;
        }
        .past {
          max-width: 100%;
        }
        .action:has(+ .past) {
          display: none;
        }
      }
    `,
  ];
}
