// A terminal's past: commands, replies in redis-cli's format, and the page's own notices.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { keyed } from 'lit/directives/keyed.js';
import { repeat } from 'lit/directives/repeat.js';
import type { TerminalId } from '../../engine/load';
import type { Ask } from '../../session/frame';
import type { Entry } from '../../session/scrollback';
import { wordNotice } from '../../text/notices';
import { commandsWithLua, lua } from '../parts/lua';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import { openingButtons } from '../scripts/open';
import { explain } from './explain';

/** What redis-cli adds to a value: its place in an array, and its type. */
const FRAMING = /^( *(?:\d+[)#~] +)+(?:\(integer\) )?|\(integer\) )/m;
/** Greying costs two nodes a line, which only a reply of a readable length is worth. */
const MOST_GREYED_LINES = 100;

/** What fills the pane. More than this in one frame is a flood, or a seek. */
const SCREENFUL = { lines: 24, entries: 8 };
const CALM_MILLIS = 1000;
/** How many entries are drawn at rest, and how many more each time that the reader scrolls to the first of them. */
const STRETCH = 100;

@customElement('resplay-log')
export class Log extends View {
  @given entries: readonly Entry[] = [];
  @given label = '';
  @given terminal!: TerminalId;
  @given query!: Ask;
  @query('[role=log]') private scroller!: HTMLElement;

  /** Earlier entries are not drawn: putting a whole scrollback in, or taking it out, costs many frames. */
  @state() protected firstShown = 0;
  #lastSerial = -1;
  #isScrolledBack = false;
  /** Counts the times that no entry stayed. One box is much quicker to drop than each thing in it. */
  #sheet = 0;
  #calm: ReturnType<typeof setTimeout> | undefined;

  override willUpdate(): void {
    const serial = this.entries.at(-1)?.serial ?? this.#lastSerial;
    const advance = serial - this.#lastSerial;
    this.#lastSerial = serial;
    const screenful = screenfulOf(this.entries);
    if (Math.abs(advance) > screenful) {
      this.firstShown = serial - screenful + 1;
      this.#sheet++;
      clearTimeout(this.#calm);
      this.#calm = setTimeout(() => this.#showFrom(this.#lastSerial - STRETCH), CALM_MILLIS);
    } else if (advance < 0) {
      this.#showFrom(this.firstShown + advance);
    } else if (advance > 0 && !this.#isScrolledBack) {
      this.firstShown = Math.max(this.firstShown, serial - STRETCH);
    }
  }

  scrollToEnd(): void {
    this.scroller.scrollTop = 0;
  }

  #showFrom(serial: number): void {
    this.firstShown = Math.min(this.firstShown, serial);
  }

  #onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    this.#isScrolledBack = scrollTop < -1;
    const isNearTop = this.#isScrolledBack && scrollHeight + scrollTop < 2 * clientHeight;
    if (isNearTop && this.firstShown > (this.entries[0]?.serial ?? Infinity)) this.firstShown -= STRETCH;
  }

  override render(): TemplateResult {
    const entries = repeat(
      this.entries.filter((entry) => entry.serial >= this.firstShown),
      (entry) => entry.serial,
      (entry) => guard([this.text, this.terminal, entry], () => this.#renderEntry(entry)),
    );
    return html`<div role="log" aria-live="off" aria-label=${this.label} tabindex="0" @scroll=${this.#onScroll}>
      ${keyed(this.#sheet, html`<div class="entries">${entries}</div>`)}
    </div>`;
  }

  #renderEntry(entry: Entry): TemplateResult {
    if (entry.kind === 'notice') return html`<p class="notice">${wordNotice(this.text.notices, entry.notice)}</p>`;
    if (entry.kind === 'cause') return html`<p class="cause">${explain(this.text, entry.cause)}</p>`;
    const cut = entry.omitted > 0 ? html`<p class="notice">${this.text.terminal.omitted(entry.omitted)}</p>` : nothing;
    return html`<pre class=${entry.kind}>${this.#renderText(entry)}</pre>
      ${cut}`;
  }

  #renderText({ kind, text, lines, omitted, port, scriptStep: step }: Extract<Entry, { text: string }>): unknown {
    if (kind === 'lua') return lua(text);
    if (kind === 'input') {
      const opens = step !== undefined || (omitted === 0 && this.query({ type: 'callsScript', line: text }));
      const origin = { type: 'line', line: text } as const;
      const buttons = opens
        ? openingButtons(this.text, origin, this.terminal, (intent) => this.raise({ ...intent, step }))
        : nothing;
      return [html`<b>${port}&gt; </b>`, commandsWithLua(this.query, text), buttons];
    }
    if (lines > MOST_GREYED_LINES) return text;
    return text.split(FRAMING).map((part, index) => (index % 2 ? html`<span class="soft">${part}</span>` : part));
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: block;
        min-height: 0;
      }
      /* A reversed column stays at its end by itself, until the reader scrolls away. */
      [role='log'] {
        display: flex;
        flex-direction: column-reverse;
        height: 100%;
        overflow: hidden auto;
        outline-offset: -2px;
        scrollbar-width: thin;
        contain: strict;
      }
      .entries {
        flex: 1 0 auto;
        padding: 0 var(--s3) var(--s2);
      }
      pre {
        font: 13px/20px var(--mono);
        overflow-wrap: anywhere;
        white-space: pre-wrap;
      }
      b {
        color: var(--who);
      }
      .input:not(:first-child) {
        margin-top: var(--s1);
      }
      .input {
        display: flow-root;
      }
      .openers {
        display: flex;
        float: right;
        margin: -2px -4px -2px var(--s1);
      }
      .openers button.icon {
        width: 24px;
        height: 24px;
      }
      .push {
        margin: var(--s1) 0;
        padding-left: var(--s2);
        border-left: 2px solid var(--who);
      }
      .error {
        color: var(--brand);
      }
      .cause {
        padding-left: var(--s2);
        border-left: 2px solid var(--line);
      }
      .cause code {
        font-size: 12px;
      }
      .cause,
      .notice {
        margin: 2px 0;
        color: var(--soft);
        font-size: 13px;
        overflow-wrap: anywhere;
      }
    `,
  ];
}

/** How many of the last entries fill the pane. */
function screenfulOf(entries: readonly Entry[]): number {
  let [count, lines] = [0, 0];
  while (lines < SCREENFUL.lines) lines += entries.at(-++count)?.lines ?? 1;
  return Math.max(count, SCREENFUL.entries);
}
