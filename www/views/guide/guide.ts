// The left column: a short example to play or step through, and the list of the others.

import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { ExampleStep } from '../../engine/load';
import { icon, nameOf } from '../parts/marks';
import { awaitsReply, type Frame } from '../../session/frame';
import { placeOf } from '../../session/terminals';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import { type Example, EXAMPLES } from '../../session/examples';

/** Long enough to read the caption. The first example is quicker, so that a first click soon shows a message. */
const STEP_MILLIS = { first: 700, usual: 1800 };

@customElement('resplay-guide')
export class Guide extends View {
  @given frame!: Frame;
  @state() private example: Example = EXAMPLES[0];
  @state() private done = 0;
  @state() private isPlaying = false;
  #steps: ExampleStep[] = [];
  #work: Frame['work'] | undefined;
  #stepTimer: ReturnType<typeof setTimeout> | undefined;

  get #isFinished(): boolean {
    return this.done === this.#steps.length;
  }

  /** A step waits until its client has the reply to what it sent before. */
  get #isHeldUp(): boolean {
    const step = this.#steps[this.done];
    const terminal = step && this.frame.terminals[placeOf(step)];
    return this.done > 0 && terminal !== undefined && awaitsReply(terminal);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#pause();
  }

  /** An example's steps belong to its own work, so it starts over when other work is opened. */
  override willUpdate(changed: PropertyValues): void {
    if (changed.has('example'))
      this.#steps = this.frame.query({ type: 'exampleSteps', transcript: this.example.transcript });
    const { work } = this.frame;
    if (work !== this.#work && work.example !== this.example) this.leaveOff(true);
    this.#work = work;
  }

  override updated(changed: PropertyValues): void {
    if (changed.get('example')) this.#revealChoice();
    if (!this.isPlaying || this.#isHeldUp) {
      this.#cancelTimer();
    } else {
      this.#stepTimer ??= setTimeout(() => this.#step(), STEP_MILLIS[this.example === EXAMPLES[0] ? 'first' : 'usual']);
    }
  }

  /** Its next step would otherwise fork the past that the reader has just gone to. */
  leaveOff(startsOver: boolean): void {
    this.#pause();
    if (startsOver) this.done = 0;
  }

  /** Only where the examples are a row that scrolls. */
  #revealChoice(): void {
    const row = this.renderRoot.querySelector('nav');
    const chosen = row?.querySelector<HTMLElement>('[aria-current=true]');
    if (row && chosen) row.scrollLeft = chosen.offsetLeft - (row.clientWidth - chosen.offsetWidth) / 2;
  }

  #cancelTimer(): void {
    clearTimeout(this.#stepTimer);
    this.#stepTimer = undefined;
  }

  #choose(example: Example): void {
    this.#pause();
    this.example = example;
    this.done = 0;
  }

  #play(): void {
    this.isPlaying = true;
    if (!this.#isHeldUp) this.#step();
  }

  #pause(): void {
    this.#cancelTimer();
    this.isPlaying = false;
  }

  #step(): void {
    this.#cancelTimer();
    if (this.#isFinished) this.done = 0;
    const step = this.#steps[this.done] as ExampleStep;
    this.raise({ type: 'playExample', example: this.example, step, isFirst: this.done++ === 0 });
    if (this.#isFinished) this.isPlaying = false;
  }

  override render(): TemplateResult {
    const words = this.text.guide;
    const { title, intro, moral, task } = words.examples[this.example.id];
    return html`
      <article>
        <h2>${title}</h2>
        <p>${intro}</p>
        ${this.#renderControls()}
        <ol class="card">
          ${this.#steps.map((step, index) => this.#renderStep(step, index))}
        </ol>
        ${this.frame.work.example && this.frame.hasEarlierWork ? this.#renderWayBack() : nothing}
      </article>
      ${
        this.#isFinished
          ? html`<div class="after">
              <p>${moral}</p>
              <p class="card task"><b>${words.yourTurn}</b>${task}</p>
            </div>`
          : nothing
      }
      <nav aria-label=${words.title}>
        <h2 class="note">${words.title}</h2>
        ${EXAMPLES.map(
          (example, index) =>
            html`<button class="quiet" aria-current=${example === this.example} @click=${() => this.#choose(example)}>
              <span class="soft">${index + 1}</span>${words.examples[example.id].title}
            </button>`,
        )}
        <button class="quiet" @click=${() => this.raise({ type: 'showRaces' })}>
          ${this.text.race.find}${icon('next')}
        </button>
      </nav>
    `;
  }

  #renderWayBack(): TemplateResult {
    return html`<p class="way-back note">
      ${this.text.guide.apart}
      <button @click=${() => this.raise({ type: 'backToWork' })}>${this.text.keep.backToOwn}</button>
    </p>`;
  }

  /** Always the same two buttons, so that the keyboard's focus stays where it is. */
  #renderControls(): TemplateResult {
    const words = this.text.guide;
    const next = EXAMPLES[EXAMPLES.indexOf(this.example) + 1] ?? EXAMPLES[0];
    const stepByHand = () => {
      this.#pause();
      this.#step();
    };
    const [mark, label, press] = this.#isFinished
      ? (['next', words.next, () => this.#choose(next)] as const)
      : this.isPlaying
        ? (['pause', words.pause, () => this.#pause()] as const)
        : (['play', words.play, () => this.#play()] as const);
    return html`<div class="controls">
      <button class="main" @click=${press}>${icon(mark)}${label}</button>
      <button @click=${this.#isFinished ? () => this.#play() : stepByHand}>
        ${this.#isFinished ? words.again : words.step}
      </button>
    </div>`;
  }

  #renderStep(step: ExampleStep, index: number): TemplateResult {
    const [{ client, line, perSecond }, place] = [step, placeOf(step)];
    const label = (this.done > 0 && this.frame.terminals[place]?.label) || { name: client, colour: place };
    const mark = index < this.done ? icon('check') : index === this.done ? icon('play') : nothing;
    const pace = perSecond ? this.text.simulated[line ? 'sends' : 'reads'].step(perSecond) : '';
    const action = pace
      ? html`<div><code>${line}</code> <span class="note">${pace}</span></div>`
      : html`<code>${line}</code>`;
    return html`<li aria-current=${index === this.done ? 'step' : nothing}>
      <span>${mark}</span><span class="clipped">${nameOf(label)}</span>${action}
    </li>`;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: flex;
        flex-direction: column;
        gap: var(--s3);
      }
      article,
      .after {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: var(--s3);
      }
      article h2 {
        font-size: 24px;
        line-height: 1.2;
      }
      .controls {
        display: flex;
        gap: var(--s2);
      }
      .controls button {
        padding-block: var(--s2);
        font-size: 15px;
      }
      .main {
        display: flex;
        flex: 1;
        align-items: center;
        justify-content: center;
        gap: var(--s2);
      }
      svg.play {
        fill: currentColor;
      }
      li {
        display: grid;
        grid-template-columns: 16px 34px minmax(0, 1fr);
        gap: var(--s1);
        padding: 7px var(--s2);
        font-size: 14px;
      }
      li + li {
        border-top: 1px solid var(--line);
      }
      li svg.icon {
        width: 13px;
        vertical-align: -3px;
      }
      li .check {
        color: var(--soft);
      }
      .way-back {
        display: flex;
        align-items: center;
        justify-content: space-between;
        gap: var(--s2);
      }
      .way-back button {
        flex: none;
        color: var(--ink);
      }
      .task {
        padding: var(--s3) var(--s4);
        font-size: 14px;
      }
      .task code {
        display: inline-block;
      }
      .task b {
        display: block;
      }
      nav {
        display: grid;
        margin-top: auto;
        padding-top: var(--s3);
      }
      nav h2 {
        padding: 0 var(--s2) var(--s1);
        font-weight: 400;
      }
      nav button {
        display: flex;
        align-items: center;
        gap: var(--s2);
        padding: 3px var(--s2);
        text-align: start;
      }
      nav button.quiet:is(:hover, [aria-current='true']) {
        border-color: var(--line);
        background: var(--card);
      }
      nav button[aria-current='true'] {
        font-weight: 600;
      }
      @container lab (width < 1000px) {
        /* The ending goes below the terminals, where it cannot push the stage away in mid-flight. */
        :host {
          display: contents;
        }
        .after {
          order: 1;
        }
        nav {
          display: flex;
          flex: none;
          order: -1;
          margin: 0;
          padding: 0;
          overflow-x: auto;
          scrollbar-width: none;
        }
        nav h2 {
          display: none;
        }
        nav button {
          flex: none;
          padding: 6px var(--s3);
          outline-offset: -2px;
        }
        article {
          position: relative;
        }
        article h2 {
          position: absolute;
          clip-path: inset(50%);
        }
      }
      /* On a phone the steps go there too, so that the picture is on the first screen. */
      @container lab (width < 600px) {
        article {
          display: contents;
        }
        .controls button {
          padding-block: 6px;
        }
        ol,
        .way-back {
          order: 1;
        }
      }
      @container lab (600px <= width < 1000px) {
        nav {
          flex-wrap: wrap;
        }
        article {
          grid-template: auto 1fr / 1fr 1fr;
          align-items: start;
        }
        ol {
          grid-area: 1 / 2 / 3;
        }
      }
    `,
  ];
}
