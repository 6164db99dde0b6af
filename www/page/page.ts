// The full page: the playground, or an example in the same layout.
// It lays the views out, feeds them frames and passes their intents on.

import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { instantiate } from '../engine/load';
import type { Player } from './embed/player';
import './embed/steps';
import { viewsOf } from './embed/views';
import './guide/guide';
import type { Guide } from './guide/guide';
import type { IntentEvent } from './intent';
import './keep/crash';
import './keep/keep';
import { Keeper } from './keep/keeper';
import { emptyPanel, icon, iconButton } from './marks';
import type { Frame } from './session/frame';
import { type Problem, Session } from './session/session';
import './settings/menu';
import { type Choices, Settings } from './settings/settings';
import './stage/stage';
import type { Stage } from './stage/stage';
import { Assistant } from './terminal/assistant';
import './terminal/terminals';
import type { Terminals } from './terminal/terminals';
import type { Catalogue } from './text/english';
import { type Language, LANGUAGES, preferredLanguage } from './text/languages';
import { shapes, tokens } from './theme';
import './time/clock';
import './time/timeline';
import { given } from './view';

/** A transcript that is played in place of the playground. Its player has the session, and nothing is saved. */
export interface Staged {
  player: Player;
  frame: Frame;
  views?: string;
  /** It counts until the visitor chooses one. */
  language?: Language;
}

@customElement('resplay-page')
export class Page extends LitElement {
  @given staged: Staged | undefined;
  /** An embed's own, in place of those that the browser remembers. */
  @given choices: Choices | undefined;
  @state() private frame: Frame | undefined;
  @state() private problem: Problem | undefined;
  @state() private lacksWasm = false;
  @query('resplay-guide') private guide!: Guide;
  @query('resplay-stage') private stage!: Stage;
  @query('resplay-terminals') private terminals!: Terminals;
  #settings!: Settings;
  #toldLanguage: Language | undefined;
  #session: Session | undefined;
  #assistant: Assistant | undefined;
  #keeper: Keeper | undefined;

  get #language(): Language {
    return this.#settings.choices.language ?? this.staged?.language ?? preferredLanguage(navigator.languages);
  }

  protected override willUpdate(): void {
    if (!this.hasUpdated) this.#settings = new Settings(this, this.choices);
    if (!this.hasUpdated && !this.staged) void this.#start();
    if (this.staged) [this.frame, this.problem] = [this.staged.frame, this.staged.player.room.problem];
  }

  protected override updated(): void {
    const detail = this.#language;
    if (detail === this.#toldLanguage || this.choices) return;
    this.#toldLanguage = detail;
    this.dispatchEvent(new CustomEvent('resplay-language', { detail, bubbles: true, composed: true }));
  }

  /** Moving an element removes it and puts it back within one task. */
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    setTimeout(() => this.isConnected || this.#close());
  }

  #close(): void {
    this.#keeper?.stop();
    this.#session?.close();
  }

  #dismiss(): void {
    this.problem = undefined;
    this.staged?.player.room.report(undefined);
  }

  async #start(): Promise<void> {
    const engine = await instantiate().catch((error: unknown) => console.error(error));
    this.lacksWasm = !engine;
    if (!engine || !this.isConnected) return;
    const session = (this.#session = new Session(engine, {
      draw: (frame) => (this.frame = frame),
      report: (problem) => (this.problem = problem),
    }));
    this.#assistant = new Assistant(engine.commandTable(), (text) => session.engine.isComplete(text));
    this.#keeper = new Keeper(session);
    await this.#keeper.start();
    this.frame = session.frame();
  }

  #onIntent(event: IntentEvent): void {
    event.stopPropagation();
    if (this.staged) return this.staged.player.carryOut(event.intent);
    if (this.problem === 'crashed') return;
    const { intent } = event;
    this.problem = undefined;
    this.#session?.carryOut(intent);
    if (intent.type === 'showRaces' || (intent.type === 'playExample' && intent.step === 0))
      this.stage.scrollIntoView({ block: 'nearest' });
    if (intent.type === 'playExample') this.terminals.show(intent.example.steps[intent.step]?.[0] ?? 0);
    if (intent.type === 'runFile') this.terminals.show(intent.seat);
    if (intent.type === 'seek' || intent.type === 'undo') this.guide.leaveOff(false);
    if (['reset', 'bringBack', 'openBranch', 'openSchedule'].includes(intent.type)) this.guide.leaveOff(true);
  }

  protected override render(): TemplateResult {
    const language = this.#language;
    const { text } = LANGUAGES[language];
    return html`<div class="page" lang=${language} @intent=${this.#onIntent}>
      <div class="sheet">
        <header>
          <h1>${icon('play')}Resplay</h1>
          <slot name="nav"></slot>
          <span class="tagline soft clipped">${this.staged ? nothing : text.page.tagline}</span>
          ${this.frame ? html`<resplay-clock .text=${text} .time=${this.frame.time}></resplay-clock>` : nothing}
          ${this.#keeper ? html`<resplay-keep .text=${text} .keeper=${this.#keeper}></resplay-keep>` : nothing}
          <resplay-settings .text=${text} .settings=${this.#settings}></resplay-settings>
        </header>
        <main>
          ${this.frame ? this.#renderPanes(text, this.frame) : this.lacksWasm ? emptyPanel(text.page.noWasm) : nothing}
        </main>
      </div>
      <footer>
        <resplay-crash .text=${text} .crash=${this.frame?.crash}></resplay-crash>
        ${this.frame ? html`<resplay-timeline .text=${text} .time=${this.frame.time}></resplay-timeline>` : nothing}
      </footer>
      <div role="alert">
        ${
          this.problem
            ? html`<p class="card">
                ${text.page[this.problem]}
                ${this.problem === 'crashed' ? nothing : iconButton('cross', text.page.dismiss, () => this.#dismiss())}
              </p>`
            : nothing
        }
      </div>
    </div>`;
  }

  #renderPanes(text: Catalogue, frame: Frame): TemplateResult {
    const { staged } = this;
    const { topics } = viewsOf(staged?.views);
    return html`
      ${staged ? this.#renderLesson(text, staged) : html`<resplay-guide .text=${text} .frame=${frame}></resplay-guide>`}
      <div class="work">
        <resplay-stage .text=${text} .frame=${frame} .topics=${topics?.length ? topics : undefined}></resplay-stage>
        <resplay-terminals
          .text=${text}
          .seats=${frame.seats}
          .assistant=${staged?.player.room.assistant ?? this.#assistant}
          .isFixed=${Boolean(staged)}
          .front=${staged?.player.lastClient}
        ></resplay-terminals>
      </div>
    `;
  }

  #renderLesson(text: Catalogue, { player, frame }: Staged): TemplateResult {
    return html`<div class="lesson">
      <slot name="intro"></slot>
      ${player.hasSteps ? html`<resplay-steps .text=${text} .frame=${frame} .player=${player}></resplay-steps>` : nothing}
      ${player.fault ? html`<p role="alert" class="verdict bad">${player.fault}</p>` : nothing}
      <slot name="outro"></slot>
    </div>`;
  }

  static override styles = [
    tokens,
    shapes,
    css`
      :host {
        display: block;
        container: lab / inline-size;
      }
      .page {
        display: grid;
        grid-template: minmax(52px, auto) minmax(0, 1fr) auto / minmax(0, 1fr);
        height: 100%;
        background: var(--page);
      }
      .sheet {
        display: contents;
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
        .page {
          grid-template-rows: minmax(0, 1fr) auto;
        }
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
