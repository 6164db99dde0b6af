// The Keys view: one database's keys, each with its type, its time to live and a picture of its value.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { KeyListing, KeySnapshot } from '../../engine/load';
import { colourOf, emptyPanel } from '../parts/marks';
import type { KeyRecap, Mark } from '../../session/recap/keys';
import { Panel } from '../stage/panel';
import { shapes } from '../parts/theme';
import { isCut, picture, pictureStyles } from './pictures';
import { Search } from './search';

const LONGEST_FILTER = 100;
/** A longer name may not fit its three lines until the key is opened. */
const LONG_NAME = 48;
const byName = new Intl.Collator('en', { numeric: true }).compare;

/** A key that is gone has only its mark. */
interface Row {
  name: string;
  key?: KeySnapshot;
  mark: Mark | undefined;
}

@customElement('resplay-keys')
export class Keys extends Panel {
  @state() private db = 0;
  @state() private filter = '';
  @state() private opened: string | undefined;
  @query('.rows') private scroller!: HTMLElement;
  readonly #search = new Search();
  #nextStretch = 0;
  #followed: KeyRecap['written'];
  #showsWrite = false;
  #branch: number | undefined;

  override willUpdate(): void {
    const { written } = this.frame.recap.keys;
    const { branch } = this.frame.time;
    if (branch !== this.#branch) [this.db, this.opened, this.#branch] = [0, undefined, branch];
    this.#showsWrite = written !== this.#followed;
    if (written && this.#showsWrite && !this.matches(':focus-within')) this.db = written.db;
    this.#followed = written;
    cancelAnimationFrame(this.#nextStretch);
    if (this.#search.advance(this.frame, this.db, this.filter)) {
      this.#nextStretch = requestAnimationFrame(() => this.isConnected && this.requestUpdate());
    }
  }

  override updated(): void {
    const row = this.#showsWrite && this.scroller.querySelector<HTMLElement>('.marked');
    if (!row || (!row.previousElementSibling && this.#search.found.matches > this.#search.found.places.length)) return;
    // `scrollIntoView` would also move the page, away from a phone's prompt.
    const { scrollTop, clientHeight } = this.scroller;
    const lowest = row.offsetTop + row.offsetHeight - clientHeight;
    this.scroller.scrollTop = Math.min(Math.max(scrollTop, lowest), row.offsetTop);
  }

  override render(): TemplateResult {
    const words = this.text.keys;
    const { places, matches, left } = this.#search.found;
    const { keys: recap } = this.frame.recap;
    const marks = recap.marks.filter(({ db }) => db === this.db);
    const names = [...marks.map(({ key }) => key), ...(this.opened === undefined ? [] : [this.opened])];
    const { db, filter, opened } = this;
    const listing = this.frame.query({ type: 'listKeys', db, filter, places, names, opened: opened ?? null });
    const rows = rowsOf(listing, marks, matches > places.length);
    const total = listing.counts[this.db] ?? 0;
    const hidden = matches - listing.keys.length;
    const count = left > 0 ? words.searching(total) : this.filter ? words.matching(matches, total) : words.count(total);
    return html`
      <div class="tools">
        <input
          type="search"
          aria-label=${words.filter}
          placeholder=${words.filterHint}
          maxlength=${LONGEST_FILTER}
          spellcheck="false"
          autocapitalize="off"
          autocorrect="off"
          .value=${live(this.filter)}
          @input=${({ target }: { target: HTMLInputElement }) => (this.filter = target.value)}
        />
        ${this.#renderDatabases(listing.counts)}
        <span class="note count">${count}${hidden > 0 ? ` · ${words.hidden(hidden)}` : ''}</span>
        ${recap.hasMore ? html`<span class="note">${words.moreChanged}</span>` : nothing}
      </div>
      <div class="rows" role="group" aria-label=${words.database(this.db)} tabindex="0">
        ${
          rows.length > 0
            ? html`<ul>
                ${rows.map((row) => this.#renderRow(row))}
              </ul>`
            : left > 0
              ? nothing
              : emptyPanel(total > 0 ? words.noMatch : words.empty)
        }
      </div>
    `;
  }

  #renderDatabases(counts: number[]): TemplateResult | typeof nothing {
    const used = [...counts.keys()].filter((db) => db === 0 || db === this.db || counts[db]);
    if (used.length === 1) return nothing;
    return html`${used.map(
      (db) =>
        html`<button class="database" aria-pressed=${db === this.db} @click=${() => (this.db = db)}>
          db ${db} · ${this.text.number(counts[db] ?? 0)}
        </button>`,
    )}`;
  }

  #renderRow({ name, key, mark }: Row): TemplateResult {
    const words = this.text.keys;
    const isOpen = name === this.opened;
    const value = key?.picture;
    return html`<li class=${mark ? `marked ${colourOf(this.frame.clientLabels.of(mark.by))}` : ''}>
      <div class="label">
        <code class="key ${key ? '' : 'gone'} ${isOpen ? 'whole' : ''}">${name || '""'}</code>
        ${value ? html`<span class="note">${key.kind} · ${words.size[value.type](value.length)}</span>` : nothing}
      </div>
      <div class="value">
        ${value ? picture(words, value, mark?.change) : nothing}
        ${
          value && (isOpen || isCut(value) || name.length > LONG_NAME)
            ? html`<button
                class="quiet note"
                aria-expanded=${isOpen}
                @click=${() => (this.opened = isOpen ? undefined : name)}
              >
                ${isOpen ? words.close : words.open}
              </button>`
            : nothing
        }
      </div>
      <div class="state">
        ${mark ? html`<span class="fate">${words.fates[mark.fate](this.nameOf(mark.by))}</span>` : nothing}
        ${key?.millisLeft == null ? nothing : html`<span class="chip ttl">TTL ${words.duration(key.millisLeft)}</span>`}
      </div>
    </li>`;
  }

  static override styles = [
    shapes,
    pictureStyles,
    css`
      :host {
        display: grid;
        grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
        height: 100%;
      }
      .tools {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: var(--s1) var(--s2);
        padding: var(--s2) 20px;
      }
      input {
        width: 220px;
      }
      .database {
        padding: 2px var(--s2);
        font-size: 13px;
      }
      .database[aria-pressed='true'] {
        border-color: var(--ink);
        font-weight: 700;
      }
      .rows {
        position: relative;
        overflow: hidden auto;
        outline-offset: -2px;
        scrollbar-width: thin;
      }
      li {
        display: grid;
        grid-template-columns: minmax(0, 200px) minmax(0, 1fr) 140px;
        align-items: center;
        gap: var(--s1) var(--s4);
        padding: 6px 20px;
        border-top: 1px solid var(--line);
      }
      .marked {
        background: color-mix(in srgb, var(--who) 7%, var(--card));
        box-shadow: inset 4px 0 var(--who);
      }
      .label,
      .state {
        display: grid;
      }
      .key {
        max-height: 3lh;
        overflow: hidden;
        font-size: 14px;
        font-weight: 700;
      }
      .key.whole {
        max-height: none;
      }
      .gone {
        color: var(--soft);
        text-decoration: line-through;
      }
      .value > button {
        margin-left: -4px;
        padding: 2px var(--s1);
        text-decoration: underline;
      }
      .state {
        justify-items: end;
        text-align: end;
        overflow-wrap: anywhere;
      }
      .fate {
        font-size: 13px;
      }
      .ttl {
        color: var(--ink);
        font-variant-numeric: tabular-nums;
      }
      @container lab (width < 760px) {
        .tools,
        li {
          padding-inline: var(--s3);
        }
        input {
          flex: 1 0 150px;
          width: 0;
          font-size: 16px;
        }
        li {
          grid-template-columns: minmax(0, 1fr) fit-content(50%);
        }
        .value {
          grid-area: 2 / 1 / 3 / 3;
        }
      }
    `,
  ];
}

/** By name, so that a key stays in its place. Among more keys than are drawn, those that changed come first. */
function rowsOf({ keys, missing }: KeyListing, marks: Mark[], isPartial: boolean): Row[] {
  const markOf = (name: string) => marks.find(({ key }) => key === name);
  const present = keys.map((key) => ({ name: key.name, key, mark: markOf(key.name) }));
  const gone = missing
    .map((name) => ({ name, mark: markOf(name) }))
    .filter(({ mark }) => mark && mark.fate !== 'created' && mark.fate !== 'changed');
  const rank = ({ mark }: Row) => Number(isPartial && !mark);
  return [...present, ...gone].sort((one, other) => rank(one) - rank(other) || byName(one.name, other.name));
}
