// A lecture on a projector: the picture, the terminals in use and the next step, over the whole page.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { TerminalState } from '../../session/frame';
import type { Problem } from '../../session/session';
import { lastClientIn, type LectureState } from '../../session/steps/lecture-player';
import { isPressed } from '../../session/steps/step-kinds';
import { wordsOf } from '../guide/words';
import { iconButton } from '../parts/marks';
import { shapes } from '../parts/theme';
import { given } from '../parts/view';
import '../saving/crash';
import { Panel } from '../stage/panel';
import { clipped, renderAction } from '../steps/action';
import '../terminal/announcer';
import type { Completer } from '../terminal/completer';
import { moveFor } from './clicker';
import './compact';

/** More would leave each too few lines. */
const MOST_TERMINALS = 3;

@customElement('resplay-presentation')
export class Presentation extends Panel {
  @given lecture!: LectureState;
  @given completer!: Completer;
  @given problem: Problem | undefined;
  @query('dialog') private dialog!: HTMLDialogElement;
  @query('.next') private nextStep!: HTMLElement;
  /** For each terminal's name, its latest entry and when that came. */
  readonly #news = new Map<string, { serial: number | undefined; at: number }>();
  /** The page is still hidden when the dialog closes, so the browser cannot give the focus back by itself. */
  #opener: Element | null = null;

  override connectedCallback(): void {
    super.connectedCallback();
    this.#opener = document.activeElement;
    while (this.#opener?.shadowRoot?.activeElement) this.#opener = this.#opener.shadowRoot.activeElement;
    // A clicker must work wherever the focus is, or if it has been lost.
    addEventListener('keydown', this.#onKey, { capture: true });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener('keydown', this.#onKey, { capture: true });
    if (this.#opener instanceof HTMLElement) this.#opener.focus();
  }

  override willUpdate(): void {
    for (const { label, entries } of this.frame.terminals) {
      const serial = entries.at(-1)?.serial;
      if (serial !== this.#news.get(label.name)?.serial)
        this.#news.set(label.name, { serial, at: this.lecture.position });
    }
  }

  override firstUpdated(): void {
    this.dialog.showModal();
    this.nextStep.focus();
  }

  readonly #onKey = (event: KeyboardEvent): void => {
    const move = moveFor(event);
    // A clicker's button for starting a slide show sends F5, and a reload would close the lecture.
    if (!move && event.key !== 'F5') return;
    event.preventDefault();
    event.stopPropagation();
    if (move) this.raise({ type: 'lecture', move });
  };

  /** A tab that kept the focus after a click would take the clicker's arrows. */
  #onStageClick(event: MouseEvent): void {
    const isTab = (part: EventTarget) => part instanceof Element && part.matches('[role=tab]');
    if (event.detail > 0 && event.composedPath().some(isTab)) this.nextStep.focus();
  }

  /** Those with something to show, and that of the next step. Of too many, those that have been quiet longest go. */
  #terminalsInUse(): TerminalState[] {
    const { steps, position } = this.lecture;
    const last = lastClientIn(this.lecture);
    const next = steps.find(({ kind }, index) => index >= position && kind === 'command')?.name;
    const rank = ({ label: { name } }: TerminalState) =>
      name === last ? steps.length + 1 : (this.#news.get(name)?.at ?? -1);
    const inUse = this.frame.terminals.filter(({ label, entries }) => entries.length > 0 || label.name === next);
    const shown = inUse.toSorted((a, b) => rank(b) - rank(a)).slice(0, MOST_TERMINALS);
    return inUse.filter((terminal) => shown.includes(terminal));
  }

  override render(): TemplateResult {
    const { text, frame, lecture } = this;
    const terminals = this.#terminalsInUse();
    const trouble = this.problem ? text.page[this.problem] : lecture.fault && text.error(lecture.fault);
    return html`<dialog aria-label=${wordsOf(text, lecture).title} @close=${() => this.tell('close')}>
      <div class="sheet">
        <div class="screen">
          <resplay-presented-stage
            brief
            .text=${text}
            .frame=${{ ...frame, isEmbedded: true }}
            @click=${this.#onStageClick}
          ></resplay-presented-stage>
          <div class="terminals" ?hidden=${terminals.length === 0}>
            ${repeat(
              terminals,
              ({ id }) => id,
              (terminal) =>
                html`<resplay-presented-terminal
                  ?crowded=${terminals.length > 2}
                  .text=${text}
                  .terminal=${terminal}
                  .completer=${this.completer}
                ></resplay-presented-terminal>`,
            )}
          </div>
          <div class="foot">
            <resplay-crash .text=${text} .crash=${frame.crash}></resplay-crash>
            ${trouble ? html`<p role="alert" class="verdict bad">${trouble}</p>` : nothing}
            <div class="bar">
              <div class="next" role="group" aria-label=${text.guide.nextStep} tabindex="0">${this.#renderNext()}</div>
              ${this.#renderControls()}
            </div>
          </div>
        </div>
        <resplay-announcer .text=${text} .terminals=${frame.terminals}></resplay-announcer>
      </div>
    </dialog>`;
  }

  #renderNext(): TemplateResult {
    const { text, frame, lecture } = this;
    const { title, intro, moral } = wordsOf(text, lecture);
    const step = lecture.steps.find((step, index) => index >= lecture.position && isPressed(step));
    if (!step) return html`<p class="words" .textContent=${moral || text.guide.theEnd}></p>`;
    const isFirst = step === lecture.steps.find(isPressed);
    const words = step.comment ? clipped(step.comment) : isFirst ? intro || title : '';
    const labels = frame.terminals.map(({ label }) => label);
    return html`<p class="words" .textContent=${words}></p>
      <p class="action">
        <span class="chip">${text.guide.nextStep}</span>${renderAction(text, step, labels, frame.query)}
      </p>`;
  }

  #renderControls(): TemplateResult {
    const words = this.text.guide;
    const { steps, position } = this.lecture;
    const [played, all] = [steps.slice(0, position), steps].map((some) => some.filter(isPressed).length);
    return html`<div class="controls">
      ${iconButton('back', words.stepBack, () => this.raise({ type: 'lecture', move: 'back' }))}
      <span class="progress soft">${played}/${all}</span>
      ${iconButton('play', words.stepOn, () => this.raise({ type: 'lecture', move: 'next' }))}
      ${iconButton('cross', words.stopPresenting, () => this.dialog.close())}
    </div>`;
  }

  static override styles = [
    shapes,
    css`
      dialog {
        --scale: 1;
        width: 100%;
        max-width: none;
        height: 100%;
        max-height: none;
        padding: 0;
        border: 0;
        background: var(--page);
        color: var(--ink);
        /* In place of the page's large type, and not on top of it. */
        zoom: calc(var(--scale) / var(--zoom));
      }
      /* Each leaves about 800 by 440 of the layout's own pixels. */
      @media (width >= 1000px) and (height >= 540px) {
        dialog {
          --scale: 1.25;
        }
      }
      @media (width >= 1240px) and (height >= 680px) {
        dialog {
          --scale: 1.55;
        }
      }
      @media (width >= 1520px) and (height >= 840px) {
        dialog {
          --scale: 1.9;
        }
      }
      @media (width >= 1840px) and (height >= 1010px) {
        dialog {
          --scale: 2.3;
        }
      }
      .sheet {
        height: 100%;
        container: lab / inline-size;
      }
      .screen {
        display: grid;
        grid-template: minmax(0, 1fr) auto / minmax(0, 1fr) auto;
        row-gap: var(--s2);
        height: 100%;
        padding: var(--s2);
      }
      .terminals {
        display: grid;
        grid: auto-flow minmax(0, 1fr) / 36cqw;
        gap: var(--s1);
        margin-left: var(--s2);
      }
      resplay-announcer {
        position: absolute;
      }
      .foot {
        grid-column: 1 / -1;
      }
      .bar {
        display: flex;
        align-items: end;
        gap: var(--s3);
      }
      .next {
        display: grid;
        flex: 1;
        align-content: space-between;
        min-width: 0;
        min-height: 54px;
        max-height: 128px;
        padding: 0 var(--s1);
        overflow-y: auto;
        outline: 0;
        font-size: 18px;
        line-height: 1.35;
        scrollbar-width: thin;
      }
      .words {
        overflow-wrap: anywhere;
      }
      .action {
        display: flex;
        align-items: baseline;
        gap: var(--s2);
      }
      .action > :is(.chip, .clipped) {
        flex: none;
      }
      .action code {
        font-size: inherit;
        font-weight: 600;
        white-space: pre-wrap;
      }
      .next:focus-visible .chip {
        --tone: var(--ink);
      }
      .controls {
        display: flex;
        align-items: center;
      }
      .progress {
        font-variant-numeric: tabular-nums;
      }
      @container lab (width < 760px) {
        .screen {
          grid-template: auto minmax(200px, 1fr) auto / minmax(0, 1fr);
        }
        .terminals {
          grid-template-columns: minmax(0, 1fr);
          margin: 0;
        }
        .bar {
          flex-direction: column;
          align-items: stretch;
          gap: 0;
        }
        .next {
          flex: none;
          font-size: 15px;
        }
        .controls {
          justify-content: space-between;
        }
        button.icon {
          width: 44px;
          height: 44px;
        }
      }
    `,
  ];
}
