// Every command with its reply, and every message, in the order that the server came to them.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { TrafficListing, TrafficRow } from '../../engine/load';
import { labelOf } from '../../session/watch/rows';
import { colourOf, icon, nameOf } from '../parts/marks';
import { shapes } from '../parts/theme';
import { exactStopwatch } from '../time/stopwatch';
import { WatchView } from './view';

const PAGE_ROWS = 60;
/** What fills the list. In a flood every row is new in each frame, and no more than these are drawn. */
const SCREENFUL_ROWS = 16;
/** Of a command or a reply. The terminals show more. */
const ROW_CHARACTERS = 240;
/** A lag of fewer commands is over before it could be read. */
const NOTICED_LAG = 20_000;

const FIELDS = ['client', 'command', 'name'] as const;

@customElement('resplay-traffic')
export class Traffic extends WatchView {
  @state() private filter = { client: '', command: '', name: '', showsRoutine: false };
  /** Rows that move cannot be read or clicked. This is the serial of the last one, while the list stands still. */
  @state() private last: number | undefined;
  /** The `last` of each later page that the reader has come through. */
  #laterPages: (number | undefined)[] = [];
  @query('.scroller') private scroller!: HTMLElement;
  #listing: TrafficListing = { rows: [], hasEarlier: false };
  #shownStep: number | undefined;
  #hasMoved = false;
  #steps = 0;

  override willUpdate(): void {
    const { pastStep, traffic } = this.state;
    this.#hasMoved = pastStep !== this.#shownStep;
    if (this.#hasMoved) this.#followTimeline(pastStep);
    this.#shownStep = pastStep;
    const steps = traffic?.status.steps ?? 0;
    const isFlood = this.last === undefined && steps - this.#steps > PAGE_ROWS;
    this.#steps = steps;
    const filter = { ...this.filter, last: this.last, count: isFlood ? SCREENFUL_ROWS : PAGE_ROWS };
    this.#listing = traffic?.ask({ type: 'list', filter }) ?? { rows: [], hasEarlier: false };
  }

  override updated(): void {
    if (!this.#hasMoved) return;
    const row = this.renderRoot.querySelector<HTMLElement>('[aria-current=true]');
    const [outer, inner] = [this.scroller.getBoundingClientRect(), row?.getBoundingClientRect()];
    if (this.state.pastStep === undefined) this.scroller.scrollTop = 0;
    // The list alone scrolls: on a phone the picture must stay in sight.
    else if (inner)
      this.scroller.scrollTop += Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.bottom, 0);
  }

  /** A step in the past is listed with some of those after it. */
  #followTimeline(step: number | undefined): void {
    const { rows } = this.#listing;
    const isListed = step !== undefined && rows.some((row) => row.step <= step) && rows.some((row) => row.step >= step);
    if (isListed) return this.#hold();
    const [ask, steps] = [this.state.traffic?.ask, this.state.traffic?.status.steps ?? 0];
    this.#laterPages = [];
    this.last = step === undefined ? undefined : ask?.({ type: 'step', step: Math.min(step + 3, steps) })?.serial;
  }

  #hold(): void {
    this.last ??= this.#listing.rows.at(-1)?.serial;
  }

  #follow(): void {
    this.#laterPages = [];
    this.last = undefined;
    this.scroller.scrollTop = 0;
  }

  #showEarlier(): void {
    this.#hold();
    this.#laterPages.push(this.last);
    this.last = (this.#listing.rows[0]?.serial ?? 1) - 1;
    this.scroller.scrollTop = 0;
  }

  #showLater(): void {
    this.last = this.#laterPages.pop();
    this.scroller.scrollTop = -this.scroller.scrollHeight;
  }

  #setFilter(change: Partial<Traffic['filter']>): void {
    this.filter = { ...this.filter, ...change };
    this.#follow();
  }

  override render(): TemplateResult {
    const words = this.words.traffic;
    const { rows, hasEarlier } = this.#listing;
    const showRoutine = ({ target }: { target: HTMLInputElement }) => this.#setFilter({ showsRoutine: target.checked });
    return html`<section class="card" aria-labelledby="title">
      <div class="head">
        <div class="spread">
          <h2 id="title">${words.title}</h2>
          <label class="note"><input type="checkbox" @change=${showRoutine} /> ${words.routine}</label>
        </div>
        <div class="fields" role="search" aria-label=${words.filter}>
          ${FIELDS.map((field) => this.#renderField(field))}
        </div>
      </div>
      <div
        class="scroller"
        role="group"
        tabindex="0"
        aria-labelledby="title"
        @scroll=${() => this.scroller.scrollTop < -8 && this.#hold()}
      >
        <div class="rows">
          ${hasEarlier ? html`<button class="page" @click=${this.#showEarlier}>${words.earlier}</button>` : nothing}
          ${rows.length === 0 ? this.#renderEmpty() : nothing}
          <ol @pointerdown=${({ pointerType }: PointerEvent) => pointerType === 'mouse' && this.#hold()}>
            ${repeat(
              rows,
              ({ serial }) => serial,
              (row) => this.#renderGuardedRow(row),
            )}
          </ol>
          ${this.#laterPages.length > 0 ? html`<button class="page" @click=${this.#showLater}>${words.later}</button>` : nothing}
        </div>
      </div>
      ${this.#renderFoot()}
    </section>`;
  }

  #renderField(field: (typeof FIELDS)[number]): TemplateResult {
    const label = this.words.traffic.fields[field];
    return html`<input
      type="search"
      aria-label=${label}
      placeholder=${label}
      autocapitalize="off"
      autocorrect="off"
      spellcheck="false"
      @input=${({ target }: { target: HTMLInputElement }) => this.#setFilter({ [field]: target.value })}
    />`;
  }

  #renderEmpty(): TemplateResult {
    const { words } = this;
    const isFiltered = FIELDS.some((field) => this.filter[field].trim());
    const port = this.state.traffic?.status.port;
    if (isFiltered || this.last !== undefined) return html`<p class="none soft">${words.traffic.noMatch}</p>`;
    return html`<p class="none soft">${port && words.traffic.empty(html`<code>127.0.0.1:${port}</code>`)}</p>`;
  }

  #renderFoot(): TemplateResult {
    const words = this.words.traffic;
    const { firstStep = 0, firstMillis = 0, commandsBehind = 0 } = this.state.traffic?.status ?? {};
    const isLagging = commandsBehind > NOTICED_LAG && this.state.pastStep === undefined;
    const isFollowing = this.last === undefined;
    // It is always there, or the rows would move under a pointer that has just stopped them.
    return html`<div class="foot spread note">
      <span
        >${firstStep > 0 ? words.begins(firstStep + 1, exactStopwatch(firstMillis)) : nothing}
        ${isLagging ? words.behind : nothing}</span
      >
      <button
        class=${isFollowing ? 'quiet' : ''}
        aria-pressed=${isFollowing}
        @click=${isFollowing ? this.#hold : this.#follow}
      >
        ${words.latest}
      </button>
    </div>`;
  }

  #renderGuardedRow(row: TrafficRow): unknown {
    const { what, step, isStep } = row;
    const { pastStep } = this.state;
    const standing =
      pastStep === undefined ? '' : step > pastStep ? 'later' : isStep && step === pastStep ? 'current' : '';
    return guard([this.words, standing, what.type === 'command' && what.reply], () => this.#renderRow(row, standing));
  }

  #renderRow({ what, who, step, isStep, millis }: TrafficRow, standing: string): TemplateResult {
    const words = this.words.traffic;
    const callsScript = what.type === 'command' && what.callsScript;
    const origin = { type: 'line', line: '' } as const;
    const press = () =>
      callsScript ? this.raise({ type: 'openScript', origin, debugAs: 0, step }) : this.watch.showStep(step);
    return html`<li class="${who ? colourOf(labelOf(who)) : 'colour-none'} ${standing}">
      <button
        class="quiet ${what.type}"
        aria-current=${standing === 'current'}
        title=${callsScript ? words.debug : words.goTo}
        @click=${press}
      >
        <span class="who clipped">${who ? nameOf(labelOf(who)) : nothing}</span>
        <span class="when note">${isStep ? html`#${step} · ` : nothing}${exactStopwatch(millis)}</span>
        ${this.#renderWhat(what)}
      </button>
    </li>`;
  }

  #renderWhat(what: TrafficRow['what']): TemplateResult {
    const { time } = this.text;
    const line = (kind: string, text: string) =>
      html`<code class=${kind}>${text.slice(0, ROW_CHARACTERS).replace(/\n\s*/g, ' ')}</code>`;
    switch (what.type) {
      case 'closed':
        return html`<span class="line note">${time.changes.disconnected}</span>`;
      case 'jump':
        return html`<span class="line note">${time.jumped(exactStopwatch(what.millis))}</span>`;
      case 'push':
        return html`<span class="line">${line(what.isError ? 'reply error' : 'reply', what.text)}</span>`;
      case 'command':
        return html`<span class="line">${what.callsScript ? icon('bug') : nothing}${line('sent', what.text)}</span>
          <span class="line">
            ${what.reply === null ? html`<span class="note">${this.words.traffic.waiting}</span>` : line(what.isError ? 'reply error' : 'reply', what.reply)}
          </span>`;
    }
  }

  static override styles = [
    shapes,
    css`
      section {
        display: grid;
        grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
        height: 100%;
        overflow: hidden;
      }
      .head {
        padding: var(--s2) var(--s3);
        border-bottom: 1px solid var(--line);
      }
      h2 {
        font-size: 15px;
        white-space: nowrap;
      }
      label {
        display: flex;
        align-items: center;
        gap: var(--s1);
        min-height: 24px;
      }
      .fields {
        display: grid;
        grid-template-columns: 3fr 4fr 5fr;
        gap: var(--s1);
        margin-top: var(--s1);
      }
      .fields input {
        width: 100%;
        min-width: 0;
        padding-inline: var(--s2);
        font-size: 13px;
      }
      /* A reversed column stays at its end by itself, until the reader scrolls away. */
      .scroller {
        display: flex;
        flex-direction: column-reverse;
        overflow: hidden auto;
        outline-offset: -2px;
        scrollbar-width: thin;
        contain: strict;
      }
      .rows {
        flex: 1 0 auto;
      }
      .page {
        display: block;
        margin: var(--s2) auto;
        font-size: 13px;
      }
      .none {
        padding: var(--s4) var(--s3);
        font-size: 14px;
      }
      .none code {
        color: var(--ink);
        white-space: nowrap;
      }
      li + li {
        border-top: 1px solid var(--line);
      }
      li button.quiet {
        display: grid;
        grid-template-columns: minmax(0, 1fr) auto;
        align-items: baseline;
        column-gap: var(--s2);
        width: 100%;
        padding: var(--s1) var(--s3);
        border: 0;
        border-radius: 0;
        font-size: 13px;
        line-height: 18px;
        text-align: start;
        outline-offset: -2px;
      }
      li button[aria-current='true'] {
        background: var(--page);
        box-shadow: inset 3px 0 var(--who);
      }
      .later :is(.name, code) {
        color: var(--soft);
      }
      .when {
        font-size: 12px;
        font-variant-numeric: tabular-nums;
      }
      .line {
        display: flex;
        grid-column: 1 / -1;
        align-items: center;
        gap: var(--s1);
        min-width: 0;
      }
      .line svg {
        flex: none;
      }
      .line code {
        overflow: hidden;
        line-height: 18px;
        text-overflow: ellipsis;
        white-space: pre;
      }
      [aria-current='true'] .line code {
        white-space: pre-wrap;
      }
      .reply {
        color: var(--soft);
      }
      .push .reply {
        padding-left: var(--s2);
        border-left: 2px solid var(--who);
        color: inherit;
      }
      .line .error {
        color: var(--brand);
      }
      .foot {
        padding: var(--s1) var(--s3);
        border-top: 1px solid var(--line);
      }
      .foot button[aria-pressed='true'] {
        background: var(--page);
        color: var(--soft);
      }
      .foot button {
        flex: none;
        padding: 2px var(--s2);
        color: var(--ink);
        font-size: 13px;
      }
    `,
  ];
}
