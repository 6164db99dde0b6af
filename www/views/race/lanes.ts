// One schedule as swim lanes: a column for each client, time going down, and each server's data after each step.
// `choose` is raised with the schedule that the reader wants in its place.

import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { KeySnapshot, RaceAct, RaceServerData, RaceStanding, RaceTrace, RaceTurn } from '../../engine/load';
import { picture, pictureStyles } from '../keys/pictures';
import { colourOf, command, icon, literal, nameOf } from '../parts/marks';
import type { ClientLabel } from '../../session/client-labels';
import { Size } from '../parts/size';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import { portOf } from './servers';

/** Those that a step changed come first. */
const LONGEST_NAME = 100;
const SHOWN_KEYS = 4;
/** Such as a script's source, which would bury the arguments after it. */
const LONGEST_WORD = 40;
/** The least that a lane needs, and that the numbers and the data need. */
const [LANE_PIXELS, DATA_PIXELS, DATABASE_PIXELS, SERVER_PIXELS] = [115, 180, 40, 100];

@customElement('resplay-lanes')
export class Lanes extends View {
  @given trace!: RaceTrace;
  @given labels: ClientLabel[] = [];
  @given claim = '';
  /** Whether the race states its servers, so that they need names. */
  @given hasServers = false;
  readonly #size = new Size(this);
  #hadFocus = false;

  override willUpdate(): void {
    this.#hadFocus = this.matches(':focus-within');
  }

  /** The button that was pressed may be gone, or below the fold. */
  override updated(changed: PropertyValues): void {
    if (!changed.has('trace') || !this.#hadFocus) return;
    if (!this.shadowRoot?.activeElement?.matches('.choices button')) this.focus();
    this.renderRoot.querySelector('.choices, .ending')?.scrollIntoView({ block: 'nearest' });
  }

  override focus(): void {
    this.renderRoot.querySelector<HTMLElement>('.choices button, .ending')?.focus();
  }

  get #hasDatabase(): boolean {
    const { rows, turns } = this.trace;
    return rows.length > 0 || turns.some(({ act }) => act.type === 'database');
  }

  #choose(steps: number, ...next: number[]): void {
    this.tell('choose', [...this.trace.turns.slice(0, steps).map(({ mover }) => mover), ...next]);
  }

  override render(): TemplateResult {
    const { servers, rows, turns, ending, fault } = this.trace;
    const isOver = ending ?? fault;
    const hasDatabase = this.#hasDatabase;
    const stores = servers.length + Number(hasDatabase);
    const morePixels = this.hasServers ? SERVER_PIXELS * (stores - 1) : hasDatabase ? DATABASE_PIXELS : 0;
    const pixels = LANE_PIXELS * this.labels.length + DATA_PIXELS + morePixels;
    const layout = (this.#size.width || Infinity) >= pixels ? 'wide' : 'narrow';
    return html`<div
      class="${layout} ${this.hasServers ? 'servers' : hasDatabase ? 'two-stores' : ''}"
      .style=${`--lanes: ${this.labels.length}; --stores: ${stores}`}
    >
      <div class="row heads">
        <span></span>
        ${this.labels.map((label) => html`<div class="lane ${colourOf(label)}"><b class="clipped">${label.name}</b></div>`)}
        <div class="stores">
          ${servers.map((server, place) => this.#renderServer(server, place))} ${this.#renderDatabase(rows)}
        </div>
      </div>
      <ol>
        ${turns.map((turn, index) => this.#renderTurn(turn, index))}
      </ol>
      ${isOver ? this.#renderEnding() : this.#renderChoices()}
    </div>`;
  }

  #renderTurn(turn: RaceTurn, index: number): TemplateResult | undefined {
    if (turn.act.type === 'end') return undefined;
    const label = this.text.race.chooseAgain(index + 1);
    const before = (this.trace.turns[index - 1] ?? this.trace).servers;
    const isClient = turn.mover < this.labels.length;
    return html`<li class="row">
      <button class="quiet number" aria-label=${label} title=${label} @click=${() => this.#choose(index)}>
        ${index + 1}
      </button>
      ${isClient ? nothing : html`<div class="across"><p class="event ${turn.act.type}">${this.#renderAct(turn.act)}</p></div>`}
      ${this.labels.map((who, client) => this.#renderLane(who, this.#renderPart(turn, who, client)))}
      <div class="stores colour-${isClient ? turn.mover : 'none'}">
        ${turn.servers.map((server, place) => this.#renderServer(server, place, before[place]))}
        ${this.#renderDatabase(turn.rows, turn.act)}
      </div>
    </li>`;
  }

  #renderLane(label: ClientLabel, content: TemplateResult | undefined): TemplateResult {
    return html`<div class="lane ${colourOf(label)} ${content ? '' : 'idle'}" .style=${`--lane: ${label.colour}`}>
      ${content}
    </div>`;
  }

  /** What one client did in this step, or had done to it. */
  #renderPart(turn: RaceTurn, label: ClientLabel, client: number): TemplateResult | undefined {
    const words = this.text.race;
    const answer = turn.answers.find((answer) => answer.client === client);
    const [isMover, isGone] = [turn.mover === client, turn.gone.includes(client)];
    const result = turn.results.find((result) => result.client === client);
    if (!isMover && !answer && !isGone) return undefined;
    const isBlocked = isMover && !answer && turn.act.type === 'command' && !this.trace.fault;
    return html`<div class="move ${turn.act.type}">
      ${nameOf(label)} ${isMover ? this.#renderAct(turn.act) : answer && html`<span>${words.woken}</span>`}
      ${isMover ? turn.calls.map((call) => html`<span class="call">${command(call)}</span>`) : nothing}
      ${answer ? html`<code class="reply">${answer.text}</code>` : nothing}
      ${isBlocked ? html`<span class="chip">${words.standings.blocked}</span>` : nothing}
      ${result ? html`<span class="chip result">${words.servers.returns(literal(result.text))}</span>` : nothing}
      ${isGone ? html`<span class="chip bad">${words.standings.gone}</span>` : nothing}
    </div>`;
  }

  #renderAct(act: RaceAct): TemplateResult {
    const words = this.text.race;
    const shortened = (words: string[]) => command(words.map((word) => (word.length > LONGEST_WORD ? '…' : word)));
    switch (act.type) {
      case 'command':
        return html`${this.hasServers ? html`<span class="note">${words.servers.to(act.port)}</span>` : nothing}
        ${shortened(act.words)}`;
      case 'database':
        return shortened(act.words);
      case 'sleep':
        return html`<span>${words.sleeps(act.millis)}</span>`;
      case 'timeout':
        return html`<span>${words.timesOut}</span>`;
      case 'end':
        return html`<b>${words.servers.end}</b>`;
      case 'deliver':
        return html`<b>${words.servers.deliver(act.port)}</b> ${act.commands.map(shortened)}`;
      default:
        return html`<b>${words.servers[act.type](act.port)}</b>`;
    }
  }

  /** With nothing `before`, it is the column's head. */
  #renderServer(
    { role, keys, written, waiting }: RaceServerData,
    place: number,
    before?: RaceServerData,
  ): TemplateResult {
    const words = this.text.race;
    const data = role === 'down' ? nothing : this.#renderData(keys, before?.keys ?? keys, written);
    if (!this.hasServers) {
      const head = this.#hasDatabase ? html`<b>Redis</b>` : html`<span class="note">${words.dataAtStart}</span>`;
      return html`<div class="data">${before ? nothing : head} ${data}</div>`;
    }
    const hasNewRole = role !== before?.role;
    const isSame =
      !hasNewRole && written.length === 0 && keys.length === before.keys.length && waiting === before.waiting;
    return html`<div class="data ${role} ${isSame ? 'same' : ''}">
      <b class=${before ? 'again' : ''}>${portOf(place)}</b>
      ${hasNewRole && role !== 'alone' ? html`<span class="chip ${role === 'down' ? 'bad' : ''}">${words.servers.roles[role]}</span>` : nothing}
      ${data} ${waiting > 0 ? html`<span class="note behind">${words.servers.behind(waiting)}</span>` : nothing}
    </div>`;
  }

  #renderData(keys: KeySnapshot[], before: KeySnapshot[], written: number[]): TemplateResult {
    const words = this.text.race;
    const isNew = (key: KeySnapshot) => written.includes(keys.indexOf(key));
    const gone = before.filter((old) => !keys.some(({ name }) => name === old.name)).slice(0, SHOWN_KEYS);
    const chosen = [...keys.filter(isNew), ...keys.filter((key) => !isNew(key))].slice(0, SHOWN_KEYS);
    const renderKey = (key: KeySnapshot) =>
      html`<div class="key ${isNew(key) ? 'changed' : ''}">
        ${literal(key.name, LONGEST_NAME)} ${picture(this.text.keys, key.picture, undefined)}
        ${key.millisLeft == null ? nothing : html`<span class="note">${words.timeLeft(key.millisLeft)}</span>`}
      </div>`;
    return html`${keys.filter((key) => chosen.includes(key)).map(renderKey)}
    ${gone.map(({ name }) => html`<div class="key changed"><del>${literal(name, LONGEST_NAME)}</del> ${words.keyGone}</div>`)}
    ${keys.length > chosen.length ? html`<span class="note">${words.moreKeys}</span>` : nothing}
    ${keys.length + gone.length === 0 ? html`<span class="note">${words.noKeys}</span>` : nothing}`;
  }

  /** The row that the step reads or writes comes first. With no step, it is the lane's head. */
  #renderDatabase(rows: RaceTrace['rows'], act?: RaceAct): TemplateResult | undefined {
    if (!this.#hasDatabase) return undefined;
    const words = this.text.race;
    const [call, used] = act?.type === 'database' ? act.words : [];
    const chosen = [...rows.filter(([key]) => key === used), ...rows.filter(([key]) => key !== used)];
    const renderRow = ([key, value]: [string, string]) =>
      html`<div class="key ${key !== used ? '' : call === 'db.get' ? 'read' : 'changed'}">
        ${literal(key, LONGEST_NAME)} <b>${literal(value, LONGEST_WORD)}</b>
      </div>`;
    const deleted = call === 'db.del' ? used : undefined;
    return html`<div class="data database">
      <b class=${act ? 'again' : ''}>${words.database}</b>
      ${rows.filter((row) => chosen.indexOf(row) < SHOWN_KEYS).map(renderRow)}
      ${deleted == null ? nothing : html`<div class="key changed"><del>${literal(deleted, LONGEST_NAME)}</del> ${words.keyGone}</div>`}
      ${rows.length > SHOWN_KEYS ? html`<span class="note">${words.moreKeys}</span>` : nothing}
      ${rows.length === 0 && deleted == null ? html`<span class="note">${words.noKeys}</span>` : nothing}
    </div>`;
  }

  #renderChoices(): TemplateResult {
    const { standings, events, turns } = this.trace;
    const choice = (label: ClientLabel, client: number, standing: RaceStanding | undefined) =>
      standing?.type === 'ready'
        ? html`<button class="move ${standing.act.type}" @click=${() => this.#choose(turns.length, client)}>
            ${nameOf(label)} ${this.#renderAct(standing.act)}
          </button>`
        : standing && html`<span class="chip">${nameOf(label)} ${this.text.race.standings[standing.type]}</span>`;
    return html`<div class="row choices" role="group" aria-label=${this.text.race.whoNext}>
      <span></span>
      ${this.labels.map((label, client) => this.#renderLane(label, choice(label, client, standings[client])))}
      ${
        events.length > 0
          ? html`<div class="across">
              ${events.map(([mover, act]) => html`<button class="event ${act.type}" @click=${() => this.#choose(turns.length, mover)}>${this.#renderAct(act)}</button>`)}
            </div>`
          : nothing
      }
      <div class="stores">
        <div class="data"><b>${this.text.race.whoNext}</b></div>
      </div>
    </div>`;
  }

  #renderEnding(): TemplateResult {
    const { ending, fault } = this.trace;
    const tone = ending === 'holds' ? 'good' : ending === 'unfinished' ? '' : 'bad';
    const detail =
      (fault && this.text.error(fault.message)) ??
      (ending === 'holds' || ending === 'broken' ? this.claim || this.text.race.unworded : '');
    return html`<p class="ending verdict ${tone}" tabindex="-1">
      <b>${tone ? icon(tone === 'good' ? 'check' : 'cross') : nothing} ${this.text.race.endings[ending ?? 'failed']}</b>
      ${detail}
    </p>`;
  }

  static override styles = [
    shapes,
    pictureStyles,
    css`
      :host {
        display: block;
      }
      .row {
        display: grid;
        grid-template-columns: 26px repeat(var(--lanes), minmax(0, 1fr)) max(150px, 26%);
      }
      .wide.two-stores .row {
        grid-template-columns: 26px repeat(var(--lanes), minmax(0, 1fr)) max(210px, 38%);
      }
      .wide.servers .row {
        grid-template-columns: 26px repeat(var(--lanes), minmax(0, 1fr)) min(
            var(--stores) * 130px,
            50% + var(--stores) * 10px - 60px
          );
      }
      .wide .row:has(.across) > .stores {
        grid-area: 1 / -2 / span 2;
      }
      .row:has(.across) > :first-child {
        grid-row: span 2;
      }
      /* What happens to a server lies across the clients' lanes. */
      .across {
        display: flex;
        flex-wrap: wrap;
        place-content: center;
        grid-column: 2 / -2;
        gap: var(--s1);
        padding: 3px var(--s1);
      }
      .wide .across {
        background: linear-gradient(90deg, transparent calc(50% - 1px), var(--line) 0 calc(50% + 1px), transparent 0)
          0 / calc(100% / var(--lanes));
      }
      .event {
        display: flex;
        flex-wrap: wrap;
        justify-content: center;
        gap: 0 var(--s2);
        padding: 3px var(--s2);
        border: 1.5px solid var(--tone, var(--wire));
        border-radius: 8px;
        background: color-mix(in srgb, var(--tone, var(--wire)) 10%, var(--card));
        font-size: 13px;
      }
      p.event {
        flex: 1;
      }
      button.event:not(:hover) {
        border-style: dashed;
        background: var(--card);
      }
      .event b {
        color: var(--tone, var(--ink));
      }
      .crash,
      .restart {
        --tone: var(--brand);
      }
      .promote {
        --tone: var(--colour-3);
      }
      .servers .data + .data {
        margin-left: 2px;
      }
      .data.down {
        background: color-mix(in srgb, var(--brand) 10%, var(--card));
      }
      .behind {
        font-style: italic;
      }
      .chip.result {
        color: var(--ink);
        background: var(--card);
      }
      .wide li:has(.across) .lane.idle {
        padding: 0;
      }
      .row > .number {
        align-self: center;
        min-height: 24px;
        padding: 0;
        color: var(--soft);
        font-size: 13px;
        font-weight: 400;
      }
      .lane {
        position: relative;
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        place-items: center;
        padding: 3px var(--s1);
        background: linear-gradient(color-mix(in srgb, var(--who) 35%, var(--card)) 0 0) center / 2px 100% no-repeat;
      }
      .heads .lane {
        align-items: start;
        padding-top: 0;
      }
      .heads .lane b {
        max-width: 100%;
        padding: 2px var(--s4);
        border-radius: 99px;
        background: var(--who);
        color: var(--card);
      }
      .move {
        display: flex;
        flex-direction: column;
        align-items: start;
        width: min(100%, 260px);
        padding: 3px var(--s2);
        border: 1.5px solid var(--who);
        border-radius: 8px;
        background: color-mix(in srgb, var(--who) 7%, var(--card));
        font-size: 13px;
        text-align: start;
      }
      .move > code:not(.reply) {
        font-weight: 700;
      }
      .move .chip {
        margin-block: 2px;
      }
      .call {
        margin-left: 2px;
        padding-left: 6px;
        border-left: 2px solid var(--who);
      }
      .reply {
        display: flex;
        white-space: pre-wrap;
      }
      .reply::before {
        content: '→ ' / '';
        flex: none;
        color: var(--soft);
      }
      button.move {
        border-style: dashed;
        background: var(--card);
        padding-block: var(--s2);
      }
      button.move:hover {
        border-style: solid;
        border-color: var(--who);
      }
      .lane > .chip {
        background: var(--card);
      }
      .stores {
        display: grid;
        grid-auto-columns: minmax(0, 1fr);
        grid-auto-flow: column;
      }
      .data {
        display: grid;
        align-content: center;
        justify-items: start;
        gap: 2px;
        min-width: 0;
        margin-left: var(--s2);
        padding: var(--s1) 6px;
        background: var(--page);
        font-size: 13px;
      }
      /* A step that goes to the database has the ground of its lane. */
      .data.database,
      .move.database {
        background: repeating-linear-gradient(135deg, var(--page) 0 5px, var(--card) 5px 10px);
      }
      .database .key b code {
        font-weight: 700;
        font-size: 15px;
      }
      .again {
        color: var(--soft);
        font-weight: 400;
      }
      .heads .data {
        align-content: start;
        border-radius: 8px 8px 0 0;
      }
      li .data,
      .choices .data {
        border-top: 1px solid var(--line);
      }
      .key {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: 0 var(--s2);
        max-width: 100%;
        padding: 1px var(--s1);
        border-radius: 6px;
        color: var(--soft);
      }
      .key .number {
        font-size: 15px;
      }
      .key .run {
        max-width: 100%;
      }
      /* The labels at a list's ends. */
      .key .run > .note:not(.more) {
        display: none;
      }
      .data > :is(.note, b) {
        padding-inline: var(--s1);
      }
      .key.read {
        outline: 1.5px dashed var(--who);
        color: var(--ink);
      }
      .key.changed {
        background: var(--card);
        box-shadow: 0 0 0 1.5px var(--who);
        color: var(--ink);
      }
      .ending {
        margin-top: var(--s1);
        font-size: 15px;
      }
      .ending svg {
        stroke-width: 2.2;
        vertical-align: -2px;
      }
      .wide .lane .name,
      .wide .again {
        position: absolute;
        clip-path: inset(50%);
      }
      /* With no room for a column each, each client's steps are set in by an amount of its own. */
      .narrow .row {
        grid-template-columns: 26px minmax(0, 1fr) max(104px, 30%);
      }
      .narrow .lane {
        grid-column: 2;
        justify-items: start;
        padding-inline: calc(var(--lane) * var(--stagger)) 0;
        background: none;
      }
      .narrow.servers .data {
        margin-left: var(--s2);
      }
      .narrow li:not(:last-child) .data.same,
      .narrow .lane.idle,
      .narrow .heads .lane {
        display: none;
      }
      .narrow .move {
        width: calc(100% - (var(--lanes) - 1 - var(--lane)) * var(--stagger));
      }
      .narrow .stores {
        grid-auto-flow: row;
        grid-area: 1 / 3 / span var(--lanes);
      }
      .narrow {
        --stagger: calc(44px / var(--lanes));
      }
    `,
  ];
}
