// The full page's layout, which the playground and a large embed each fill in.

import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import type { Frame } from '../session/frame';
import type { Intent, IntentEvent } from '../session/intent';
import type { Problem } from '../session/session';
import type { Catalogue } from '../text/english';
import { type Language, LANGUAGES, preferredLanguage } from '../text/languages';
import './saving/crash';
import { icon, iconButton } from './parts/marks';
import { shapes, tokens } from './parts/theme';
import { given } from './parts/view';
import './settings/menu';
import { type Choices, Settings } from './settings/settings';
import './stage/stage';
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
  main?: TemplateResult;
}

export abstract class PageLayout extends LitElement {
  /** An embed's own, in place of those that the browser remembers. */
  @given choices: Choices | undefined;
  /** It counts until the visitor chooses one. */
  @given firstLanguage: Language | undefined;
  #settings!: Settings;
  #toldLanguage: Language | undefined;

  protected abstract contents(text: Catalogue): Contents;
  protected abstract carryOut(intent: Intent): void;
  protected abstract dismissProblem(): void;

  get #language(): Language {
    return this.#settings.choices.language ?? this.firstLanguage ?? preferredLanguage(navigator.languages);
  }

  protected override willUpdate(): void {
    if (!this.hasUpdated) this.#settings = new Settings(this, this.choices);
  }

  protected override updated(): void {
    const detail = this.#language;
    if (detail === this.#toldLanguage || this.choices) return;
    this.#toldLanguage = detail;
    this.dispatchEvent(new CustomEvent('resplay-language', { detail, bubbles: true, composed: true }));
  }

  #onIntent(event: IntentEvent): void {
    event.stopPropagation();
    this.carryOut(event.intent);
  }

  protected override render(): TemplateResult {
    const language = this.#language;
    const { text } = LANGUAGES[language];
    const { frame, problem, tagline, buttons, main } = this.contents(text);
    return html`<div class="page" lang=${language} @intent=${this.#onIntent}>
      <div class="sheet">
        <header>
          <h1>${icon('play')}Resplay</h1>
          <slot name="nav"></slot>
          <span class="tagline soft clipped">${tagline}</span>
          ${frame ? html`<resplay-clock .text=${text} .time=${frame.time}></resplay-clock>` : nothing} ${buttons}
          <resplay-settings .text=${text} .settings=${this.#settings}></resplay-settings>
        </header>
        <main>${main}</main>
      </div>
      <footer>
        <resplay-crash .text=${text} .crash=${frame?.crash}></resplay-crash>
        ${frame ? html`<resplay-timeline .text=${text} .time=${frame.time}></resplay-timeline>` : nothing}
      </footer>
      <div role="alert">${problem && this.#renderProblem(text, problem)}</div>
    </div>`;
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
    css`
      :host {
        display: block;
      }
      /* WebKit does not find a container whose name is declared on :host. */
      .page {
        container: lab / inline-size;
        display: grid;
        grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
        height: 100%;
        background: var(--page);
      }
      .sheet {
        display: grid;
        grid-template: minmax(52px, auto) minmax(0, 1fr) / minmax(0, 1fr);
      }
      header {
        display: flex;
        align-items: center;
        gap: var(--s4);
        padding: 0 20px;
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
      footer {
        padding: 0 20px;
        border-top: 1px solid var(--line);
        background: var(--card);
      }
      main {
        display: grid;
        grid-template: minmax(0, 1fr) / 324px minmax(0, 1fr);
      }
      main > .empty {
        grid-column: 1 / -1;
      }
      .lesson {
        --steps-height: none;
        display: flex;
        flex-direction: column;
        gap: var(--s3);
      }
      resplay-guide,
      .lesson {
        padding: var(--s5) var(--s2) var(--s4) 20px;
        overflow-y: auto;
        scrollbar-width: thin;
      }
      .work {
        display: grid;
        grid-template: minmax(calc(320px / var(--zoom)), 1fr) max-content / minmax(0, 1fr);
        gap: var(--s3);
        padding: var(--s4) 20px var(--s4) var(--s2);
        overflow-y: auto;
      }
      .work:has([tall]) {
        grid-template-rows: max-content max-content;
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
      @container lab (width < 1000px) {
        header,
        footer {
          padding: 0 var(--s3);
        }
        header {
          flex-wrap: wrap;
          gap: var(--s1) var(--s2);
          padding-block: var(--s2);
        }
        .tagline {
          display: none;
        }
        h1 {
          margin-right: auto;
        }
        resplay-clock {
          flex-basis: 100%;
          order: 1;
        }
        main {
          display: flex;
          flex-direction: column;
          gap: var(--s3);
          padding: var(--s3);
          overflow-y: auto;
        }
        /* What follows the steps goes below the terminals, where it cannot push the stage away. */
        .lesson {
          display: contents;
        }
        [name='outro'] {
          display: block;
          order: 1;
        }
        .work {
          grid-template-rows: minmax(400px, auto) auto;
          flex: none;
          padding: 0;
          overflow: visible;
        }
      }
      @container lab (width < 760px) {
        /* The header scrolls away, to leave its room to the picture. */
        .sheet {
          display: block;
          overflow-y: auto;
        }
        /* When the picture grows, the prompt in use stays where it is. */
        .sheet:has(resplay-terminals:focus-within) :is(header, resplay-guide, .lesson > *, resplay-stage) {
          overflow-anchor: none;
        }
        main {
          overflow-y: visible;
        }
        .work {
          gap: var(--s1);
        }
      }
    `,
  ];
}
