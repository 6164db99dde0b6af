// The left column: a short example or a teacher's lecture to play or step through, and the list of the examples.

import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { type Example, EXAMPLES } from '../../session/examples';
import type { Outline } from '../../session/steps/lecture';
import type { LectureMove, LectureState } from '../../session/steps/lecture-player';
import { FIRST_NAMES } from '../../session/terminals';
import { icon } from '../parts/marks';
import { shapes } from '../parts/theme';
import { intentOf, newReplica } from '../servers/steps';
import { Panel } from '../stage/panel';
import '../steps/steps';
import type { Controls } from '../steps/steps';
import { wordsOf } from './words';

const FIRST_LABELS = FIRST_NAMES.map((name, colour) => ({ name, colour }));

@customElement('resplay-guide')
export class Guide extends Panel {
  /** There is none while the teacher's own lecture is chosen. */
  @state() private example: Example | undefined = EXAMPLES[0];
  #outline!: Outline;
  #work: object | undefined;

  /** What is chosen is the lecture of the open work, or else an example that has yet to begin. */
  get #lecture(): LectureState {
    const { lecture } = this.frame;
    if (lecture && lecture.example === this.example) return lecture;
    if (this.example && this.#outline?.example !== this.example) this.#outline = this.frame.outlineOf(this.example);
    return { ...this.#outline, position: 0, isPlaying: false, isFinished: false, fault: undefined };
  }

  override willUpdate(): void {
    const { work, lecture } = this.frame;
    if (work !== this.#work) this.example = lecture ? lecture.example : (this.example ?? EXAMPLES[0]);
    this.#work = work;
  }

  override updated(changed: PropertyValues): void {
    if (changed.has('example')) this.#revealChoice();
  }

  /** Only where the examples are a row that scrolls. */
  #revealChoice(): void {
    const row = this.renderRoot.querySelector('nav');
    const chosen = row?.querySelector<HTMLElement>('[aria-current=true]');
    if (row && chosen) row.scrollLeft = chosen.offsetLeft - (row.clientWidth - chosen.offsetWidth) / 2;
  }

  #choose(example: Example | undefined): void {
    if (this.frame.lecture?.isPlaying) this.#move('pause');
    this.example = example;
  }

  #move(move: LectureMove): void {
    this.raise({ type: 'lecture', move, example: this.example });
  }

  override render(): TemplateResult {
    const words = this.text.guide;
    const lecture = this.#lecture;
    const { title, intro, moral, task } = wordsOf(this.text, lecture);
    const own = this.frame.lecture?.example ? undefined : this.frame.lecture;
    const replica = newReplica(this.frame);
    return html`
      <article>
        <h2>${title}</h2>
        <p class="words" ?hidden=${!intro} .textContent=${intro}></p>
        ${this.#renderSteps(lecture)}
        ${lecture.fault ? html`<p role="alert" class="verdict bad">${this.text.error(lecture.fault)}</p>` : nothing}
        ${this.frame.lecture && this.frame.hasEarlierWork ? this.#renderWayBack() : nothing}
      </article>
      ${
        lecture.isFinished && moral
          ? html`<div class="after">
              <p class="words" .textContent=${moral}></p>
              ${task ? html`<p class="card task"><b>${words.yourTurn}</b>${task}</p>` : nothing}
            </div>`
          : nothing
      }
      <nav aria-label=${words.title}>
        <h2 class="note">${words.title}</h2>
        ${
          own
            ? html`<button class="quiet" aria-current=${!this.example} @click=${() => this.#choose(undefined)}>
                <span class="clipped">${wordsOf(this.text, own).title}</span>
              </button>`
            : nothing
        }
        ${EXAMPLES.map(
          (example, index) =>
            html`<button class="quiet" aria-current=${example === this.example} @click=${() => this.#choose(example)}>
              <span class="soft place">${index + 1}</span>${words.examples[example.id].title}
            </button>`,
        )}
        <button class="quiet" @click=${() => this.raise({ type: 'showRaces' })}>
          ${this.text.race.find}${icon('next')}
        </button>
        <button class="quiet" ?hidden=${!replica} @click=${() => replica && this.raise(intentOf(replica))}>
          ${this.text.servers.addReplica}${icon('next')}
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

  #renderSteps({ steps, position, isPlaying, isFinished }: LectureState): TemplateResult {
    const { text, frame, example } = this;
    const controls: Controls = {
      isPlaying,
      isFinished,
      setPlaying: (plays) => this.#move(plays ? 'play' : 'pause'),
      step: () => this.#move('next'),
      startOver: () => this.#move('again'),
      goOn: example && (() => this.#choose(EXAMPLES[EXAMPLES.indexOf(example) + 1] ?? EXAMPLES[0])),
    };
    const isOpen = frame.lecture && frame.lecture.example === example;
    const labels = isOpen ? frame.terminals.map(({ label }) => label) : FIRST_LABELS;
    const { present } = text.guide;
    return html`<resplay-steps
      prominent
      .text=${text}
      .query=${frame.query}
      .steps=${steps}
      .position=${position}
      .labels=${labels}
      .controls=${controls}
    >
      <button class="present" aria-label=${present} title=${present} @click=${() => this.#move('present')}>
        ${example ? icon('screen') : present}
      </button>
    </resplay-steps>`;
  }

  static override styles = [
    shapes,
    css`
      .place {
        min-width: 2ch;
        text-align: right;
      }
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
      article h2,
      .words {
        overflow-wrap: anywhere;
      }
      resplay-steps {
        --steps-height: max(240px, 50vh / var(--zoom));
      }
      .present {
        display: grid;
        flex: none;
        place-items: center;
        align-self: stretch;
        padding: var(--s2) 10px;
        font-size: 15px;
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
        grid-template-columns: minmax(0, 1fr);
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
        resplay-steps {
          --steps-height: 200px;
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
        article,
        resplay-steps {
          display: contents;
        }
        .present {
          padding-block: 6px;
        }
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
        resplay-steps {
          grid-area: 1 / 2 / 3;
        }
      }
    `,
  ];
}
