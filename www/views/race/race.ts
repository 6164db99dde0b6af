// The Races view: a race's programs on one side, and on the other how many schedules go wrong, and one of them.

import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import type { Race, RaceTrace } from '../../engine/load';
import type { Findings } from '../../session/jobs/race-search';
import { icon } from '../parts/marks';
import { Panel } from '../stage/panel';
import { shapes } from '../parts/theme';
import { labelsOf } from './clients';
import { count, countStyles } from './count';
import { changed } from './drafts';
import { exampleOf, type RaceName, RACES } from './examples';
import { gallery, galleryStyles } from './gallery';
import './lanes';
import type { Lanes } from './lanes';
import './programs';
import './replay';

/** A pause in typing. Half a line of Lua is not worth an error. */
const SETTLING_MILLIS = 500;

@customElement('resplay-race')
export class RaceView extends Panel {
  /** Ahead of the frame while the reader types. */
  @state() private race: Race | undefined;
  @state() private isChoosing = false;
  /** The schedule so far, while the reader plays the scheduler. */
  @state() private played: number[] | undefined;
  /** The transcript of a schedule that is open over an embed. */
  @state() private replayed: string | undefined;
  @query('resplay-lanes') private lanes!: Lanes | null;
  #traced: { race: Race; steps: string; trace: RaceTrace | null } | undefined;
  #hasPicked = false;
  /** The race that was chosen comes with the next frame. */
  #hasChosen = false;
  #framed: Race | undefined;
  #settling: ReturnType<typeof setTimeout> | undefined;

  override willUpdate(properties: PropertyValues): void {
    if (this.#hasChosen && properties.has('frame')) {
      this.#hasChosen = false;
      void this.#showGallery(false);
    }
    const { race } = this.frame;
    if (race !== this.#framed && race !== this.race) {
      this.race = race;
      this.#explore();
    }
    this.#framed = race;
  }

  #explore(): void {
    clearTimeout(this.#settling);
    this.played = undefined;
    this.raise({ type: 'searchRace', race: this.race });
  }

  #trace(race: Race, schedule: number[]): RaceTrace | null {
    const steps = schedule.join();
    if (this.#traced?.race !== race || this.#traced.steps !== steps)
      this.#traced = { race, steps, trace: this.frame.query({ type: 'raceTrace', race, schedule }) };
    return this.#traced.trace;
  }

  #edit(race: Race, isTyped: boolean): void {
    this.race = race;
    this.raise({ type: 'editRace', race });
    clearTimeout(this.#settling);
    if (isTyped) this.#settling = setTimeout(() => this.#explore(), SETTLING_MILLIS);
    else this.#explore();
  }

  #pick(name: RaceName): void {
    this.#hasPicked = true;
    const [, , claim] = this.text.race.examples[name];
    const transcript = RACES[name].replace(/^@condition .*/m, `@condition ${claim}`);
    this.raise({ type: 'showExampleRace', transcript });
    this.#hasChosen = true;
  }

  /** It can be searched as it is, so that the first thing shown is no error. */
  #add(): void {
    const programs = [{ clients: ['ann', 'bob'], source: '' }];
    this.#goBackTo({ setup: '', programs, claim: '', condition: 'return true', isEval: false });
  }

  #goBackTo(race: Race): void {
    this.raise({ type: 'openRace', race });
    this.#hasChosen = true;
  }

  #delete(race: Race): void {
    if (confirm(this.text.race.confirmDelete(race.claim || this.text.race.own)))
      this.raise({ type: 'deleteRace', race });
  }

  /** The button that was pressed goes with the rest, so the focus needs a new place. */
  async #showGallery(isShown: boolean): Promise<void> {
    this.isChoosing = isShown;
    await this.updateComplete;
    this.renderRoot.querySelector('button')?.focus();
  }

  async #play(schedule: number[] | undefined): Promise<void> {
    this.played = schedule;
    await this.updateComplete;
    await this.lanes?.updateComplete;
    if (schedule) this.lanes?.focus();
  }

  #open(transcript: string): void {
    if (this.frame.isEmbedded) this.replayed = transcript;
    else this.raise({ type: 'openSchedule', transcript });
  }

  override render(): TemplateResult {
    const { race } = this;
    const { ownRaces, isEmbedded, findings } = this.frame;
    const words = this.text.race;
    if (!race || this.isChoosing) {
      return gallery(words, ownRaces, {
        pick: (name) => this.#pick(name),
        add: () => this.#add(),
        open: (own) => this.#goBackTo(own),
        delete: (own) => this.#delete(own),
      });
    }
    const example = exampleOf(race);
    const isOnlyRace = isEmbedded && !this.#hasPicked && ownRaces.every((own) => own === this.frame.race);
    return html`<div class="explorer">
      <div class="code">
        <div class="bar">
          <h3>${example ? words.examples[example][0] : words.own}</h3>
          <button ?hidden=${isOnlyRace} @click=${() => this.#showGallery(true)}>${words.allExamples}</button>
          <button ?hidden=${isOnlyRace} @click=${this.#add}>${words.add}</button>
        </div>
        <resplay-programs
          .text=${this.text}
          .query=${this.frame.query}
          .race=${race}
          .fault=${findings?.fault}
          @edit=${({ detail }: CustomEvent<Race>) => this.#edit(detail, true)}
        ></resplay-programs>
      </div>
      <div class="result">
        ${this.#renderSwitch(race)}
        ${findings && [count(this.text, findings, (intent) => this.raise(intent)), this.#renderSchedule(findings)]}
      </div>
      ${this.replayed && this.#renderReplay(this.replayed)}
    </div>`;
  }

  #renderReplay(transcript: string): TemplateResult {
    const close = () => (this.replayed = undefined);
    return html`<resplay-replay .text=${this.text} .transcript=${transcript} @close=${close}></resplay-replay>`;
  }

  #renderSwitch(race: Race): TemplateResult {
    const words = this.text.race;
    const flip = () => this.#edit(changed(race, { isEval: !race.isEval }), false);
    return html`<button class="switch" role="switch" aria-checked=${race.isEval} @click=${flip}>
      <i></i><b>${words.asEval}</b><span class="note">${race.isEval ? words.evalOn : words.evalOff}</span>
    </button>`;
  }

  #renderSchedule({ race, shortestBad, mostMixedGood, tally, fault, phase }: Findings): TemplateResult | undefined {
    const [words, { played }] = [this.text.race, this];
    // A good schedule is shown only once no bad one is left to be found.
    const schedule = shortestBad ?? (phase === 'searching' ? null : mostMixedGood);
    const trace = this.#trace(race, played ?? schedule ?? []);
    if (!trace) return undefined;
    const isBad = tally.broken + tally.hung > 0;
    const found = fault ? 'faulty' : !isBad ? 'good' : tally.isComplete && phase === 'over' ? 'shortest' : 'bad';
    const open = () => this.#open(trace.transcript);
    return html`<div class="bar schedule">
        <h3>${words.schedules[played || !schedule ? 'played' : found]}</h3>
        ${
          played?.length
            ? html`<button @click=${() => this.#play(played.slice(0, -1))}>${words.stepBack}</button>`
            : nothing
        }
        <button @click=${() => this.#play(played ? undefined : [])}>${played ? words.stopPlaying : words.play}</button>
        <button ?disabled=${trace.turns.length === 0} @click=${open}>${words.open} ${icon('next')}</button>
      </div>
      <resplay-lanes
        .text=${this.text}
        .trace=${trace}
        .labels=${labelsOf(race)}
        .claim=${race.claim}
        .hasServers=${Boolean(race.servers)}
        @choose=${({ detail }: CustomEvent<number[]>) => (this.played = detail)}
      ></resplay-lanes>`;
  }

  static override styles = [
    shapes,
    galleryStyles,
    countStyles,
    css`
      :host {
        display: block;
        height: 100%;
        container-type: inline-size;
      }
      .explorer {
        display: grid;
        grid-template-columns: minmax(300px, 2fr) minmax(0, 3fr);
        min-height: 100%;
      }
      .code,
      .result {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        grid-auto-rows: max-content;
        gap: var(--s3);
        padding: var(--s3) var(--s4);
      }
      .result {
        border-left: 1px solid var(--line);
      }
      .bar {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: var(--s1) var(--s2);
      }
      .bar h3 {
        flex: 1 1 auto;
        font-size: 15px;
      }
      .code h3 {
        font-size: 18px;
      }
      .bar svg {
        vertical-align: -3px;
      }
      .schedule {
        padding-top: var(--s3);
        border-top: 1px solid var(--line);
      }
      .switch {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: 0 var(--s2);
        padding: 6px var(--s3);
        background: var(--page);
        text-align: start;
      }
      .switch i {
        width: 34px;
        height: 20px;
        padding: 2px;
        border-radius: 99px;
        background: var(--soft);
      }
      .switch i::before {
        content: '';
        display: block;
        width: 16px;
        height: 16px;
        border-radius: 50%;
        background: var(--card);
        transition: translate 0.15s;
      }
      [aria-checked='true'] i {
        background: var(--good);
      }
      [aria-checked='true'] i::before {
        translate: 14px;
      }
      @container (width < 800px) {
        .explorer {
          display: block;
        }
        .code,
        .result {
          padding-inline: var(--s3);
        }
        .result {
          border-top: 1px solid var(--line);
          border-left: 0;
        }
      }
    `,
  ];
}
