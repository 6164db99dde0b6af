// The clock in the header: the time since the lab began, and buttons to pause it and to jump ahead.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { Time } from '../../session/time';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import { stopwatch } from './stopwatch';

const JUMPS = [
  ['second', 1000],
  ['minute', 60_000],
  ['hour', 3_600_000],
] as const;

/** Once the lab has been idle for this long, the clock leaves out its seconds, and the page wakes once a minute. */
const DOZE_MILLIS = 60_000;

@customElement('resplay-clock')
export class ClockView extends View {
  @given time!: Time;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** No frames come from an idle lab, so this counts on from the last one. */
  #reading(): { millis: number; unit: number } {
    const { elapsedMillis, readAt } = this.time;
    const idleMillis = readAt === undefined ? 0 : Math.max(Date.now() - readAt, 0);
    return { millis: elapsedMillis + idleMillis, unit: idleMillis < DOZE_MILLIS ? 1000 : 60_000 };
  }

  protected override updated(): void {
    clearTimeout(this.#timer);
    if (this.time.readAt === undefined || document.hidden || !this.isConnected) return;
    const { millis, unit } = this.#reading();
    this.#timer = setTimeout(() => this.requestUpdate(), unit - (millis % unit));
  }

  override render(): TemplateResult {
    const words = this.text.time;
    const { catchUpMillis, isPaused, isHeld, isPast } = this.time;
    const { millis, unit } = this.#reading();
    const shown = unit > 1000 ? stopwatch(millis).replace(/..$/, '––') : stopwatch(millis);
    // Running tenths would have an idle page draw ten times a second.
    const tenths = isPaused || isHeld || isPast ? `.${Math.floor(millis / 100) % 10}` : '';
    return html`<div role="group" aria-label=${words.clock}>
      ${catchUpMillis > 0 ? html`<span class="note clipped">${words.catchingUp(stopwatch(catchUpMillis))}</span>` : nothing}
      <span class="reading">
        <span role="timer" class=${tenths ? '' : 'soft'}>${shown}${tenths}</span>
        ${isHeld ? html`<span class="held soft">${this.text.embed.timeIsHeld}</span>` : nothing}
      </span>
      ${isHeld ? nothing : this.#renderToggle()}
      ${JUMPS.map(
        ([name, millis]) =>
          html`<button @click=${() => this.raise({ type: 'jump', millis })}>${words.jumps[name]}</button>`,
      )}
    </div>`;
  }

  #renderToggle(): TemplateResult {
    const { isPaused } = this.time;
    const toggle = () => this.raise({ type: isPaused ? 'resume' : 'pause' });
    return html`<button class="toggle ${isPaused ? 'main' : ''}" @click=${toggle}>
      ${isPaused ? this.text.time.resume : this.text.time.pause}
    </button>`;
  }

  static override styles = [
    shapes,
    css`
      div {
        display: flex;
        align-items: center;
        justify-content: end;
        gap: var(--s2);
        white-space: nowrap;
      }
      [role='timer'] {
        font-family: var(--mono);
        font-size: 0.87em;
      }
      .toggle {
        min-width: 5.9em;
      }
      .reading {
        display: flex;
        flex-wrap: wrap;
        align-items: baseline;
        column-gap: var(--s2);
        line-height: 1.25;
      }
      .held {
        font-size: 12px;
        white-space: normal;
      }
      @container lab (width < 760px) {
        div {
          gap: var(--s1);
        }
        .reading {
          margin-right: auto;
        }
        button {
          padding-inline: var(--s2);
        }
        .toggle {
          min-width: 0;
        }
        .note {
          display: none;
        }
      }
    `,
  ];
}
