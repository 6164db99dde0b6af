// One lesson beside its lab, a page at a time.

import { css, html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import type { LabElement } from '../embed/lab';
import type { Beginning, LessonLab, Outcome } from '../embed/lesson-lab';
import { Autosave } from '../session/saving/autosave';
import { shapes } from '../views/parts/theme';
import { given } from '../views/parts/view';
import { Answer } from './answer';
import './application';
import './exercise';
import './hand-in';
import { builtIn } from '../lesson/built-in';
import { type Lesson, type Page, passageOf, textIn, VIEWS } from '../lesson/lesson';
import type { Passage, Text } from '../lesson/text';
import { Progress } from './progress';
import { prose, proseStyles } from './prose';
import { HOMEWORK } from '../text/homework/languages';
import { type Language, LANGUAGES } from '../text/languages';

/** It lasts until the page is left or started over. */
interface Visit {
  /** Ends the check that is under way. */
  checking?: AbortController;
  lab?: LessonLab;
  answer?: Answer;
  /** The revision of the work that was last checked. */
  checked?: number;
}

@customElement('resplay-pages')
export class Pages extends LitElement {
  /** Set once, as is `progress`. */
  @given lesson!: Lesson;
  @given progress = new Progress({ isStored: false });
  @given language: Language = 'en';
  /** The layout of the full page, and not that of an embed. */
  @given isFullPage = false;
  /** What stands in place of Next on the last page. */
  @given wayOn: TemplateResult | undefined;
  /** The lesson's name in the progress, if that is not its own. */
  @given keptAs: string | undefined;
  /** Whether the exercise offers to hand the progress in. */
  @given mayHandIn = false;
  /** For a teacher who opens an answer, and wants to see why it failed. */
  @given checksAtOnce = false;
  @state() private isHandingIn = false;
  @state() private place = 0;
  @state() private source = '';
  /** The lab of the page before is still shown. */
  @state() private isStarting = true;
  @state() private guess: number | undefined;
  @state() private isPlayed = false;
  @state() private outcome: Outcome | Error | 'checking' | undefined;
  /** The work has changed since that outcome. */
  @state() private isOutdated = false;
  @state() private shareChecked = 0;
  @query('resplay-lab') private lab!: LabElement;
  @query('.words-end') private wordsEnd!: HTMLElement;
  #visit: Visit | undefined;
  #connected: { over: AbortController; autosave: Autosave } | undefined;

  get #page(): Page {
    return this.lesson.pages[this.place] as Page;
  }

  get #name(): string {
    return this.keptAs ?? this.lesson.name;
  }

  get #hasPassed(): boolean {
    return this.progress.of(this.#name).isPassed === true;
  }

  get #isBesidePicture(): boolean {
    return this.wordsEnd.clientWidth < this.clientWidth / 2;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const over = new AbortController();
    this.#connected = { over, autosave: new Autosave(() => this.keepWork(), over.signal) };
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.keepWork();
    this.#connected?.over.abort();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has('lesson')) return;
    const place = this.lesson.pages.findIndex(({ name }) => name === this.progress.of(this.#name).page);
    this.place = Math.max(place, 0);
    void this.#begin();
  }

  keepWork(): void {
    if (!this.#visit?.answer?.keep()) return;
    this.requestUpdate();
    this.#tell('resplay-answer');
  }

  #tell(type: 'resplay-answer' | 'resplay-passed'): void {
    this.dispatchEvent(new CustomEvent(type, { detail: { lesson: this.lesson.name }, bubbles: true, composed: true }));
  }

  /** Call when answers have been added to the progress. */
  takeInAnswers(): void {
    if (this.#page.kind === 'exercise') void this.#begin();
  }

  /** Each page starts from the lesson's own steps, so nothing that a learner tried can make its words untrue. */
  async #begin(beginning: Beginning = 'resume'): Promise<void> {
    const { kind, name, source, view } = this.#page;
    this.#visit?.checking?.abort();
    const visit: Visit = (this.#visit = {});
    const before = this.source;
    this.source = source;
    [this.guess, this.isPlayed, this.outcome, this.isStarting] = [undefined, false, undefined, true];
    this.progress.note(this.#name, { page: name });
    await Promise.all([this.updateComplete, customElements.whenDefined('resplay-lab')]);
    if (this.source === before) this.lab.source = before;
    // The lab itself says why it cannot start.
    const lab = await this.lab.forLesson().catch(() => undefined);
    if (visit !== this.#visit) return;
    visit.lab = lab;
    if (lab && kind === 'exercise') await this.#beginAnswer(visit, lab, beginning);
    if (visit !== this.#visit) return;
    this.isStarting = false;
    // A part's words are about the newest file, and the editor would show the oldest.
    lab?.show(view, kind === 'part');
    if (this.checksAtOnce && beginning === 'resume') await this.#check();
  }

  #beginAnswer(visit: Visit, lab: LessonLab, beginning: Beginning): Promise<void> {
    visit.answer = new Answer(lab, this.progress, this.#name);
    lab.on('leaving', () => visit === this.#visit && this.keepWork());
    lab.on('changed', () => {
      if (visit !== this.#visit) return;
      this.isOutdated = lab.revision !== visit.checked;
      this.#connected?.autosave.soon();
    });
    return visit.answer.begin(beginning, this.source, builtIn(this.lesson.name)?.exercise !== this.lesson.exercise);
  }

  async #turnTo(place: number): Promise<void> {
    this.keepWork();
    this.place = place;
    void this.#begin();
    await this.updateComplete;
    this.renderRoot.querySelector('h2')?.focus();
  }

  #startOver(): void {
    this.keepWork();
    void this.#begin('startOver');
  }

  async #check(): Promise<void> {
    const [visit, exercise] = [this.#visit, this.lesson.exercise];
    if (!visit?.lab || !exercise) return;
    visit.checking?.abort();
    const checking = (visit.checking = new AbortController());
    this.shareChecked = 0;
    [this.outcome, this.isOutdated, visit.checked] = ['checking', false, visit.lab.revision];
    const checked = { ...visit.lab.work(), branches: undefined };
    const outcome = await visit.lab
      .grade(exercise.text, checking.signal, (share) => (this.shareChecked = share))
      .catch((error: Error) => error);
    if (visit !== this.#visit || checking !== visit.checking) return;
    this.outcome = outcome;
    this.keepWork();
    if (outcome !== 'passed') return;
    this.progress.note(this.#name, { isPassed: true, passed: checked });
    this.#tell('resplay-answer');
    this.#tell('resplay-passed');
    // It tells nothing but the lesson's name, so any page that frames this one may hear it.
    if (parent !== window) parent.postMessage({ type: 'resplay-passed', lesson: this.lesson.name }, '*');
  }

  #onStep({ detail }: CustomEvent<{ played: number; total: number }>): void {
    this.isPlayed = detail.played === detail.total;
    // In one column the picture is under the steps, and the words above them would keep it off the screen.
    // From inside a frame, this would scroll the host's page too.
    const mayScroll = this.isFullPage && parent === window;
    if (detail.played === 1 && mayScroll && !this.#isBesidePicture) this.wordsEnd.scrollIntoView();
    // The lab's own Reset knows nothing of the answer.
    if (this.#visit?.lab?.isClosed && this.#page.kind === 'exercise') void this.#begin('reset');
  }

  protected override render(): TemplateResult {
    const [tag, text] = textIn(this.lesson, this.language);
    const { kind, name } = this.#page;
    const passage = passageOf(text, name) as Passage;
    const isHeld = kind === 'part' && passage.prediction !== undefined && this.guess === undefined;
    const isNamed = (view: string) => this.lesson.pages.some((page) => page.view === view);
    const views = VIEWS.filter((view) => !['disk', 'servers'].includes(view) || isNamed(view));
    return html`<resplay-lab
      ?page=${this.isFullPage}
      lang=${this.language}
      views="${views.join(' ')} clock timeline"
      aria-busy=${this.isStarting}
      .showsSetup=${true}
      .source=${this.source}
      .isHeld=${isHeld || this.isStarting}
      @resplay-step=${this.#onStep}
    >
      <slot name="nav" slot="nav"></slot>
      <div slot="intro" class="stack" lang=${tag}>
        <div>
          <h2 tabindex="-1">${prose(text.title)}</h2>
          ${this.#renderTrail()}
        </div>
        ${kind === 'exercise' ? this.#renderExercise(text) : this.#prose(passage.before)}
        ${kind === 'part' ? this.#renderPrediction(passage) : nothing}
        ${
          kind === 'application'
            ? html`<resplay-application .words=${this.#words} .programs=${this.lesson.programs}></resplay-application>`
            : nothing
        }
        <div class="words-end"></div>
      </div>
      <div slot="outro" class="stack" lang=${tag}>
        <div class="after stack" aria-live="polite">
          ${kind !== 'exercise' && this.isPlayed && !isHeld ? this.#renderAfter(passage) : nothing}
        </div>
        ${this.#renderTurns(kind === 'exercise' ? this.#hasPassed : this.isPlayed)}
      </div>
    </resplay-lab>`;
  }

  #prose(tokens: Passage['before']): unknown {
    return prose(tokens, this.#page.clients);
  }

  get #words() {
    return LANGUAGES[this.language].text.course;
  }

  #renderTrail(): TemplateResult | typeof nothing {
    const { pages } = this.lesson;
    if (pages.length === 1) return nothing;
    const words = this.#words;
    return html`<div class="trail" role="group" aria-label=${words.parts}>
      ${pages.map(({ kind }, place) => {
        const label = kind === 'exercise' ? words.yourTurn : words.part(place + 1, pages.length);
        return html`<button
          class=${place <= this.place ? 'reached' : ''}
          aria-label=${label}
          title=${label}
          aria-current=${place === this.place ? 'step' : nothing}
          @click=${() => this.#turnTo(place)}
        ></button>`;
      })}
    </div>`;
  }

  #renderExercise(text: Text): TemplateResult {
    const [words, { progress }] = [HOMEWORK[this.language], this];
    const toggle = () => {
      this.keepWork();
      this.isHandingIn = !this.isHandingIn;
    };
    const offer = html`<button slot="action" aria-expanded=${this.isHandingIn} @click=${toggle}>
      ${words.handIn}
    </button>`;
    const form = html`<resplay-hand-in
      .language=${this.language}
      .progress=${progress}
      .count=${progress.answered}
      .catchUp=${() => this.keepWork()}
    ></resplay-hand-in>`;
    return html`<resplay-exercise
      .catalogue=${LANGUAGES[this.language].text}
      .text=${text}
      .clients=${this.#page.clients}
      .sections=${this.lesson.exercise}
      .query=${this.#visit?.lab?.query}
      .outcome=${this.outcome}
      .shareChecked=${this.shareChecked}
      .hasPassed=${this.#hasPassed}
      .isOutdated=${this.isOutdated}
      .warning=${progress.isSaving ? '' : this.mayHandIn ? words.notKept : this.#words.notSaving}
      @check=${this.#check}
      @cancel=${() => this.#visit?.checking?.abort()}
      @start-over=${this.#startOver}
      >${this.mayHandIn ? offer : nothing}${this.isHandingIn ? form : nothing}</resplay-exercise
    >`;
  }

  #renderPrediction({ prediction }: Passage): TemplateResult | typeof nothing {
    if (!prediction) return nothing;
    const isRevealed = this.isPlayed && this.guess !== undefined;
    const toneOf = (place: number) => (place === prediction.answer ? 'good' : place === this.guess ? 'bad' : '');
    const choice = (tokens: Passage['before'], place: number) =>
      html`<label class="card ${isRevealed ? toneOf(place) : ''}">
        <input
          type="radio"
          name="guess"
          .checked=${place === this.guess}
          ?disabled=${isRevealed}
          @change=${() => (this.guess = place)}
        />
        <span>${prose(tokens)}</span>
      </label>`;
    return html`<fieldset>
      <legend class="note">${this.#words.predict}</legend>
      ${prediction.choices.map(choice)}
    </fieldset>`;
  }

  #renderAfter({ prediction, after }: Passage): TemplateResult {
    if (!prediction) return html`${this.#prose(after)}`;
    const isRight = prediction.answer === this.guess;
    return html`<p class="verdict ${isRight ? 'good' : 'bad'}">
        <b>${isRight ? this.#words.guessedRight : this.#words.guessedWrong}</b>
        ${isRight ? nothing : prose(prediction.choices[prediction.answer])}
      </p>
      ${this.#prose(after)}`;
  }

  #renderTurns(isDone: boolean): TemplateResult {
    const { place } = this;
    const words = this.#words;
    const next = html`<button class=${isDone ? 'main' : ''} @click=${() => this.#turnTo(place + 1)}>
      ${words.next}
    </button>`;
    return html`<div class="row turns">
      <button class="quiet" ?hidden=${place === 0} @click=${() => this.#turnTo(place - 1)}>${words.back}</button>
      ${place < this.lesson.pages.length - 1 ? next : isDone ? this.wayOn : nothing}
    </div>`;
  }

  protected override updated(changed: PropertyValues): void {
    const hasNews = changed.get('isPlayed') === false && this.#page.kind === 'part' && this.isFullPage;
    // Only beside the picture: in one column, this would scroll the picture away just as it moves.
    const after = this.renderRoot.querySelector('.after:has(*) + .turns');
    if (hasNews && this.#isBesidePicture) after?.scrollIntoView({ block: 'nearest' });
  }

  static override styles = [
    shapes,
    proseStyles,
    css`
      :host {
        display: block;
      }
      resplay-lab {
        height: 100%;
      }
      h2 {
        font-size: 24px;
        line-height: 1.2;
      }
      h2 code {
        font-size: 0.9em;
      }
      h2:focus-visible {
        outline: none;
      }
      [slot='intro'] {
        position: relative;
      }
      .words-end {
        position: absolute;
        inset: 100% 0 auto;
      }
      .trail {
        display: flex;
        gap: var(--s1);
        margin-block: var(--s1) calc(-1 * var(--s2));
      }
      .trail button {
        flex: 1;
        height: 24px;
        padding: 10px 0;
        border: 0;
        border-radius: 0;
        background: var(--line) content-box;
      }
      .trail button:hover {
        padding: var(--s2) 0;
      }
      .trail .reached {
        background-color: var(--wire);
      }
      .trail [aria-current] {
        padding: 9px 0;
        background-color: var(--brand);
      }
      fieldset {
        display: grid;
        gap: var(--s1);
        padding: 0;
        border: 0;
      }
      legend {
        padding: 0 0 var(--s1);
      }
      label.card {
        display: flex;
        align-items: baseline;
        gap: var(--s2);
        padding: 6px var(--s3);
        border-color: var(--tone, var(--line));
        border-radius: 8px;
        font-size: 14px;
      }
      label:has(:enabled) {
        cursor: pointer;
      }
      label.card:has(:checked:enabled) {
        border-color: var(--ink);
      }
      input {
        accent-color: var(--ink);
        translate: 0 2px;
      }
      .after:not(:has(*)) {
        position: absolute;
      }
      .turns > :last-child:not(.quiet) {
        margin-inline-start: auto;
      }
    `,
  ];
}
