// The full page's layout, which the playground and a large embed each fill in.

import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';
import type { Frame } from '../session/frame';
import type { Intent, IntentEvent } from '../session/intent';
import type { Problem } from '../session/session';
import type { Catalogue } from '../text/english';
import { type Language, LANGUAGES, preferredLanguage } from '../text/languages';
import {
  type ArrangeEvent,
  type Arrangement,
  type Host,
  recallArrangement,
  rememberArrangement,
} from './panes/arrangement';
import { ScreenKeyboard } from './panes/keyboard';
import { type Panes, paneStyles, renderPanes } from './panes/panes';
import './saving/crash';
import { focusedField } from './parts/focus';
import { icon, iconButton, iconToggle } from './parts/marks';
import { bringIntoSight } from './parts/sight';
import { shapes, tokens } from './parts/theme';
import { given } from './parts/view';
import './settings/menu';
import { type Choices, Settings } from './settings/settings';
import './stage/stage';
import type { Stage } from './stage/stage';
import './terminal/terminals';
import './time/clock';
import './time/timeline';

/** What a host puts into the layout. */
export interface Contents {
  frame?: Frame;
  problem?: Problem;
  tagline?: string;
  /** In the header, before the settings. */
  buttons?: TemplateResult;
  /** The stage and the terminals must be given the layout's `arrangement`. */
  panes?: Panes;
  /** In place of the panes. */
  main?: TemplateResult;
  /** Above the timeline. */
  notice?: TemplateResult;
  /** A dialog over the whole page. */
  overlay?: TemplateResult;
}

export abstract class PageLayout extends LitElement {
  /** An embed's own, in place of those that the browser remembers. */
  @given choices: Choices | undefined;
  /** It counts until the visitor chooses one. */
  @given firstLanguage: Language | undefined;
  @state() protected arrangement: Arrangement = {};
  /** On a phone the clock has a row of its own, which is there only when it is wanted. */
  @state() private isClockOpen = false;
  @query('resplay-stage') protected stage!: Stage | null;
  /** Each kind of host has an arrangement of its own. */
  protected abstract readonly host: Host;
  readonly #keyboard = new ScreenKeyboard(this);
  #wasKeyboardUp = false;
  #settings!: Settings;
  #toldLanguage: Language | undefined;

  protected abstract contents(text: Catalogue, language: Language): Contents;
  protected abstract carryOut(intent: Intent): void;
  protected abstract dismissProblem(): void;

  protected textIn(language: Language): Catalogue {
    return LANGUAGES[language].text;
  }

  get #language(): Language {
    return this.#settings.choices.language ?? this.firstLanguage ?? preferredLanguage(navigator.languages);
  }

  protected override willUpdate(): void {
    if (this.hasUpdated) return;
    this.#settings = new Settings(this, this.choices);
    if (!this.choices) this.arrangement = recallArrangement(this.host);
  }

  protected override updated(): void {
    this.#followKeyboard();
    this.#tellLanguage();
  }

  /** What the keyboard leaves of the window goes to the field in use, or to the picture above a prompt. */
  #followKeyboard(): void {
    const { up } = this.#keyboard;
    if (up && !this.#wasKeyboardUp) {
      if (up.isForPrompt) this.stage?.bringIntoSight();
      else bringIntoSight(focusedField(this.renderRoot as ShadowRoot));
    }
    this.#wasKeyboardUp = up !== undefined;
  }

  #tellLanguage(): void {
    const detail = this.#language;
    if (detail === this.#toldLanguage || this.choices) return;
    this.#toldLanguage = detail;
    this.dispatchEvent(new CustomEvent('resplay-language', { detail, bubbles: true, composed: true }));
  }

  async showEditor(): Promise<void> {
    if (this.arrangement.filling !== 'stage') this.#arrange({ filling: undefined });
    await this.updateComplete;
    await this.stage?.showEditor();
  }

  #onIntent(event: IntentEvent): void {
    event.stopPropagation();
    this.carryOut(event.intent);
    if (event.intent.type === 'openScript') void this.showEditor();
    if (event.intent.type === 'submit' && event.target !== this.stage) this.stage?.bringIntoSight();
  }

  #onArrange(event: ArrangeEvent): void {
    event.stopPropagation();
    this.#arrange(event.change);
  }

  #arrange(change: Arrangement): void {
    this.arrangement = { ...this.arrangement, ...change };
    if (!this.choices) rememberArrangement(this.host, this.arrangement);
  }

  protected override render(): TemplateResult {
    const language = this.#language;
    const text = this.textIn(language);
    const contents = this.contents(text, language);
    const { frame, problem, panes, main, notice, overlay } = contents;
    const { up } = this.#keyboard;
    return html`<div
      class="page ${up ? `typing ${up.isForPrompt ? 'at-prompt' : 'elsewhere'}` : ''}"
      lang=${language}
      .style=${up ? `padding-block: calc(${up.above}px / var(--zoom)) calc(${up.below}px / var(--zoom))` : ''}
      @intent=${this.#onIntent}
      @arrange=${this.#onArrange}
    >
      <div class="sheet">
        ${this.#renderHeader(text, contents)}
        ${frame && panes ? renderPanes(text, frame, panes, this.arrangement) : html`<main>${main}</main>`}
        <footer>
          ${notice}
          <resplay-crash .text=${text} .crash=${frame?.crash}></resplay-crash>
          ${frame ? html`<resplay-timeline .text=${text} .time=${frame.time}></resplay-timeline>` : nothing}
        </footer>
      </div>
      <div role="alert">${problem && this.#renderProblem(text, problem)}</div>
      ${overlay}
    </div>`;
  }

  #renderHeader(text: Catalogue, { frame, tagline, buttons }: Contents): TemplateResult {
    const { isGuideFolded, filling } = this.arrangement;
    const isFolded = Boolean(isGuideFolded || filling);
    const fold = () => this.#arrange({ isGuideFolded: !isFolded, filling: undefined });
    // A clock that the user paused must not be forgotten.
    const showsClock = this.isClockOpen || Boolean(frame?.time.isPaused && !frame.time.isHeld && !frame.debugging);
    return html`<header class=${showsClock ? 'with-clock' : ''}>
      ${iconToggle('sidebar', text.panes.foldGuide, isFolded, fold)}
      <h1>${icon('play')}<span>Resplay</span></h1>
      <slot name="nav"></slot>
      <span class="tagline soft clipped">${tagline}</span>
      ${iconToggle('clock', text.panes.showClock, showsClock, () => (this.isClockOpen = !showsClock))}
      ${frame ? html`<resplay-clock .text=${text} .time=${frame.time}></resplay-clock>` : nothing} ${buttons}
      <resplay-settings .text=${text} .settings=${this.#settings}></resplay-settings>
    </header>`;
  }

  #renderProblem(text: Catalogue, problem: Problem): TemplateResult {
    return html`<p class="card">
      ${text.page[problem]}
      ${problem === 'crashed' ? nothing : iconButton('cross', text.page.dismiss, () => this.dismissProblem())}
    </p>`;
  }

  static override styles = [
    tokens,
    shapes,
    paneStyles,
    css`
      :host {
        display: block;
      }
      /* WebKit does not find a container whose name is declared on :host. */
      .page {
        container: lab / inline-size;
        height: 100%;
        overflow: hidden auto;
        background: var(--page);
      }
      .page:has(> resplay-presentation) > .sheet {
        visibility: hidden;
      }
      /* In a window too low for the panes, such as a phone on its side, the whole page scrolls. */
      .sheet {
        display: grid;
        grid-template: 'header' auto 'main' minmax(0, 1fr) 'footer' auto / minmax(0, 1fr);
        height: 100%;
        min-height: 480px;
      }
      header {
        display: flex;
        align-items: center;
        gap: var(--s3);
        min-height: 48px;
        padding: 0 var(--s4) 0 10px;
        border-bottom: 1px solid var(--line);
        background: var(--card);
      }
      h1 {
        display: flex;
        align-items: center;
        gap: var(--s1);
        font-size: 18px;
      }
      h1 svg.icon {
        width: 20px;
        height: 20px;
        color: var(--brand);
        fill: currentColor;
      }
      .tagline {
        flex: 1;
      }
      button.clock {
        display: none;
      }
      main {
        grid-area: main;
      }
      footer {
        grid-area: footer;
        padding: 0 var(--s4);
        border-top: 1px solid var(--line);
        background: var(--card);
      }
      .typing .sheet {
        min-height: 0;
      }
      /* The header is shrunk and not removed, because its notices and dialogs must still show. */
      .typing header {
        height: 0;
        min-height: 0;
        padding-block: 0;
        overflow: hidden;
        border: 0;
      }
      .typing resplay-timeline,
      .elsewhere .panes > :is(resplay-splitter, resplay-terminals) {
        display: none;
      }
      .elsewhere .panes {
        grid-template-rows: minmax(0, 1fr) 0 0;
      }
      /* A size that was set for the whole window does not suit what the keyboard leaves of it. */
      .at-prompt .panes {
        --terminals: clamp(112px, 60%, 200px) !important;
      }
      [role='alert'] {
        position: fixed;
        top: 60px;
        left: 50%;
        z-index: 1;
        width: max-content;
        max-width: 92%;
        translate: -50%;
      }
      [role='alert'] p {
        display: flex;
        align-items: center;
        gap: var(--s2);
        padding: var(--s2) var(--s4);
        border-color: var(--brand);
        box-shadow: 0 4px 16px #0003;
      }
      @container lab (width < 1300px) {
        .tagline {
          visibility: hidden;
        }
      }
      @container lab (width < 1150px) {
        header {
          gap: var(--s2);
        }
      }
      @container lab (width < 1000px) {
        header {
          flex-wrap: wrap;
          gap: var(--s1) var(--s2);
          min-height: 44px;
          padding: var(--s1) var(--s2);
        }
        footer {
          padding: 0 var(--s2);
        }
        .tagline,
        header:not(.with-clock) resplay-clock {
          display: none;
        }
        /* Where the name has no room, it wraps out of sight and leaves the mark. */
        h1 {
          flex: 1 1 0;
          flex-wrap: wrap;
          min-width: 20px;
          height: 28px;
          overflow: hidden;
          line-height: 28px;
        }
        h1 svg.icon {
          flex: none;
          height: 28px;
        }
        button.clock {
          display: grid;
        }
        resplay-clock {
          flex-basis: 100%;
          order: 1;
        }
      }
      @container lab (width < 480px) {
        header {
          gap: var(--s1) 0;
          padding-left: var(--s1);
        }
        resplay-settings,
        resplay-keep {
          margin-left: var(--s1);
        }
        resplay-keep {
          gap: var(--s1);
        }
        resplay-clock {
          padding-left: var(--s1);
        }
      }
    `,
  ];
}
