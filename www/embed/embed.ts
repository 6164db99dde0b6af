// An embed's layout: a code block for one client, or else the steps, the picture and the terminals.

import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import type { IntentEvent } from '../session/intent';
import '../views/saving/crash';
import { icon, iconButton } from '../views/parts/marks';
import type { TerminalState } from '../session/frame';
import { Panel } from '../views/stage/panel';
import '../views/stage/stage';
import type { Stage } from '../views/stage/stage';
import { Terminals } from '../views/terminal/terminals';
import '../views/time/clock';
import '../views/time/timeline';
import { given } from '../views/parts/view';
import './block';
import { isPressed } from '../session/steps/step-kinds';
import { fullPageAddress } from './full-page';
import './large';
import type { LargeEmbed } from './large';
import { embedded } from './look';
import type { StepPlayer } from './step-player';
import { renderSteps } from './steps';
import { type Views, viewsOf } from './views';

/** A column of text is narrow, and an example about two clients needs both in sight. */
@customElement('resplay-embedded-terminals')
export class EmbeddedTerminals extends Terminals {
  static override styles = [
    ...Terminals.styles,
    css`
      :host {
        grid-template-columns: minmax(0, 1fr);
      }
      .grid {
        grid-template-rows: var(--terminal-height, 220px);
      }
      @container lab (width >= 520px) {
        [role='tablist'] {
          display: none;
        }
        .grid {
          grid-area: auto;
          grid: auto-flow var(--terminal-height, 220px) / repeat(auto-fit, minmax(200px, 1fr));
          gap: var(--s2);
        }
        resplay-terminal:not(.current) {
          display: block;
        }
      }
    `,
  ];
}

@customElement('resplay-embed')
export class Embed extends Panel {
  @given player!: StepPlayer;
  @given views: string | undefined;
  /** The host has put text into the slots. */
  @given hasLesson = false;
  /** A link holds steps and documents, and would leave a lesson's task and its check behind. */
  @given mayLink = true;
  /** It is all that an iframe holds, and shares that height out so that the replies stay in sight. */
  @given fillsWindow = false;
  /** Of this lab in the full page, if that is hosted somewhere. Otherwise a dialog shows the same layout. */
  @state() private address: string | undefined;
  @state() private isLarge = false;
  @query('dialog') private dialog!: HTMLDialogElement;
  @query('resplay-stage') private stage!: Stage | null;
  @query('resplay-large-embed') private large!: LargeEmbed | null;

  #onIntent(event: IntentEvent): void {
    event.stopPropagation();
    this.player.carryOut(event.intent);
    if (event.intent.type === 'openScript') void this.#showEditor();
  }

  async #showEditor(): Promise<void> {
    if (!this.stage) await this.#enlarge();
    await (this.stage ?? this.large)?.showEditor();
  }

  override willUpdate(changed: PropertyValues): void {
    this.player.isLarge = this.isLarge;
    if (changed.has('player')) void this.#updateAddress();
  }

  /** It holds all that the reader has done, so it is made anew just before it can be used. */
  async #updateAddress(): Promise<void> {
    this.address = this.mayLink ? await fullPageAddress(this.player) : undefined;
  }

  async #openFullPage(event?: Event): Promise<void> {
    event?.preventDefault();
    await this.#updateAddress();
    if (this.address) return void open(this.address, '_blank', 'noopener');
    await this.#enlarge();
  }

  async #enlarge(): Promise<void> {
    this.isLarge = true;
    await this.updateComplete;
    this.dialog.showModal();
  }

  /** A debugger that nobody can see would keep the clock paused. */
  #shrink(): void {
    this.isLarge = false;
    if (!this.stage && this.frame.debugging) this.player.carryOut({ type: 'stopDebugging' });
  }

  /** A reader who waits for a key to expire or a script to end must be told why it does not. */
  get #isTimeMissed(): boolean {
    const { frame, player } = this;
    if (!frame.time.isHeld || player.shared.lastUsed !== player) return false;
    return frame.server.script != null || frame.time.hasDeadline;
  }

  /** reveal.js centred the slide while this was a few lines of text, and measures it again only at a resize. */
  override firstUpdated(): void {
    if (this.hasAttribute('on-slide')) requestAnimationFrame(() => dispatchEvent(new Event('resize')));
  }

  override render(): TemplateResult {
    const { text, frame, player } = this;
    const terminals = player.ownTerminals(frame);
    const views = viewsOf(this.views ?? (terminals.length === 0 ? 'race' : undefined));
    const [terminal] = terminals;
    const hasOneClient = terminals.length === 1 && player.clients.length <= 1;
    const isBlock = terminal && hasOneClient && (views.viewIds ? views.viewIds.length === 0 : !player.hasRace);
    const problem = player.shared.problem ? text.page[player.shared.problem] : player.fault && text.error(player.fault);
    const foot = html`
      ${views.hasClock || frame.time.isPaused || this.#isTimeMissed ? html`<resplay-clock .text=${text} .time=${frame.time}></resplay-clock>` : nothing}
      ${views.hasTimeline ? html`<resplay-timeline .text=${text} .time=${frame.time}></resplay-timeline>` : nothing}
      ${frame.crash ? html`<resplay-crash .text=${text} .crash=${frame.crash}></resplay-crash>` : nothing}
      ${problem ? html`<p role="alert" class="verdict bad">${problem}</p>` : nothing}
    `;
    return html`<div class="lab ${this.fillsWindow ? 'fitted' : ''}" @intent=${this.#onIntent}>
        ${isBlock ? this.#renderBlock(terminal, foot) : this.#renderPanes(terminals, views, foot)}
      </div>
      <dialog aria-label="Resplay" @close=${this.#shrink}>${this.isLarge ? this.#renderLarge() : nothing}</dialog>`;
  }

  #renderBlock(terminal: TerminalState, foot: TemplateResult): TemplateResult {
    return html`${this.#renderSlot('intro')}
      <div class="frame block">
        <resplay-block .text=${this.text} .player=${this.player} .terminal=${terminal}
          >${this.#renderTools()}</resplay-block
        >
        ${foot}
      </div>
      ${this.#renderSlot('outro')}`;
  }

  /** The host's text can be in one place only, and goes along into the full page's layout. */
  #renderSlot(name: string): TemplateResult | typeof nothing {
    return this.isLarge ? nothing : html`<slot name=${name}></slot>`;
  }

  #renderPanes(terminals: TerminalState[], { viewIds }: Views, foot: TemplateResult): TemplateResult {
    const { text, frame, player } = this;
    const showsFiles = viewIds !== undefined && !viewIds.includes('scripts');
    return html`<div class="frame panes ${player.embedSteps.some(isPressed) || this.hasLesson ? 'beside' : ''}">
      <div class="lesson">
        ${this.#renderSlot('intro')}
        ${renderSteps(text, frame, player, { showsFiles, tools: html`<div class="tools">${this.#renderTools()}</div>` })}
        ${this.#renderSlot('outro')}
      </div>
      <div class="work">
        ${viewIds?.length === 0 ? nothing : html`<resplay-stage brief ?fitted=${this.fillsWindow} .text=${text} .frame=${frame} .viewIds=${viewIds}></resplay-stage>`}
        <resplay-embedded-terminals
          ?hidden=${terminals.length === 0}
          .text=${text}
          .terminals=${terminals}
          .completer=${player.shared.completer}
          .isFixed=${true}
          .front=${player.lastClient}
        ></resplay-embedded-terminals>
        ${foot}
      </div>
    </div>`;
  }

  #renderTools(): TemplateResult {
    const { embed, time } = this.text;
    return html`${iconButton('again', time.reset, () => this.player.carryOut({ type: 'reset' }))}
    ${
      this.address
        ? html`<a
            href=${this.address}
            target="_blank"
            @pointerenter=${this.#updateAddress}
            @focus=${this.#updateAddress}
            @click=${this.#openFullPage}
            aria-label=${embed.fullPage}
            title=${embed.fullPage}
            >${icon('expand')}</a
          >`
        : iconButton('expand', embed.fullPage, () => void this.#openFullPage())
    }`;
  }

  #renderLarge(): TemplateResult {
    const { player } = this;
    const frame = player.frame(player.shared.log);
    const choices = { language: this.lang, scheme: this.className, isLarge: false };
    return html`<resplay-large-embed .player=${player} .frame=${frame} .choices=${choices}>
      <button slot="nav" autofocus @click=${() => this.dialog.close()}>${this.text.embed.back}</button>
      <slot name="intro" slot="intro"></slot>
      <slot name="outro" slot="outro"></slot>
    </resplay-large-embed>`;
  }

  static override styles = [
    embedded,
    css`
      .lab {
        height: 100%;
        container: lab / inline-size;
      }
      /* A slide is laid out small and then scaled to the screen, with text several times the size of ours. */
      :host([on-slide]) .block {
        zoom: 1.5;
      }
      .block > :is(resplay-clock, resplay-timeline) {
        display: block;
        padding: var(--s1) var(--s2) var(--s1) var(--s3);
        border-top: 1px solid var(--line);
      }
      .panes,
      .lesson,
      .work {
        display: flex;
        flex-direction: column;
        gap: var(--s2);
        min-width: 0;
      }
      .panes {
        height: 100%;
        padding: var(--s2);
        overflow-y: auto;
      }
      .lesson,
      .work > * {
        flex: none;
      }
      .work,
      .work > resplay-stage {
        flex: 1 0 auto;
      }
      resplay-stage {
        display: grid;
        min-height: 340px;
      }
      resplay-stage[view='servers'] {
        min-height: 400px;
      }
      resplay-stage[crowded],
      resplay-stage[tall] {
        min-height: 560px;
      }
      .fitted {
        --steps-height: clamp(88px, 100vh - 580px, 220px);
        --terminal-height: clamp(140px, 25vh, 220px);
      }
      .fitted resplay-stage:not([tall]) {
        flex-basis: 0;
        grid-template-rows: minmax(0, 1fr);
        min-height: 200px;
        contain: size;
      }
      /* A race has no steps, so the two buttons go beside its tab. */
      .panes:not(.beside):has(resplay-embedded-terminals[hidden]) .lesson {
        position: relative;
        top: var(--s4);
        right: var(--s2);
        z-index: 1;
        align-self: end;
        height: 0;
        margin-top: calc(-1 * var(--s2));
      }
      .tools {
        display: flex;
        margin-left: auto;
      }
      a {
        display: grid;
        place-items: center;
        width: 28px;
        height: 28px;
        color: var(--soft);
      }
      dialog {
        width: 100%;
        max-width: none;
        height: 100%;
        max-height: none;
        padding: 0;
        border: 0;
        overscroll-behavior: contain;
      }
      resplay-large-embed {
        height: 100%;
      }
      @container lab (width < 760px) {
        resplay-stage {
          min-height: 0;
        }
      }
      @container lab (width < 520px) {
        .fitted .panes {
          --steps-height: 88px;
          --terminal-height: clamp(130px, 22vh, 220px);
        }
      }
      @container lab (width >= 900px) {
        .fitted .beside .lesson {
          --steps-height: calc(100vh - 70px);
        }
        .beside {
          flex-direction: row;
          gap: var(--s3);
          padding: var(--s3);
        }
        .beside .lesson {
          --steps-height: 520px;
          width: 290px;
        }
        .beside .work {
          flex: 1 1 0;
        }
      }
    `,
  ];
}
