// The exercise's card: the task, the verdict, the hints and the solution.

import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { FailedCheck, KeySnapshot } from '../engine/load';
import type { Ask } from '../session/frame';
import { type Coloured, commandsWithLua, lua } from '../views/parts/lua';
import { picture, pictureStyles } from '../views/keys/pictures';
import { shapes } from '../views/parts/theme';
import { given } from '../views/parts/view';
import { passageOf } from '../lesson/lesson';
import type { Sections } from '../lesson/sections';
import type { Text } from '../lesson/text';
import type { Outcome } from '../embed/lesson-lab';
import { listing, prose, proseStyles } from './prose';
import type { Catalogue, CourseWords } from '../text/english';

/** A whole script in one command would bury the rest of a schedule. */
const LONGEST_LINE = 100;
const MOST_LINES = 60;
const MOST_KEYS = 8;

function shortened(text: string): string {
  const lines = text.trimEnd().split('\n');
  const cut = (line: string) => (line.length > LONGEST_LINE && /^\S+> /.test(line) ? `${line.slice(0, 60)}…` : line);
  return [...lines.slice(0, MOST_LINES).map(cut), ...(lines.length > MOST_LINES ? ['…'] : [])].join('\n');
}

/** As a learner would enter it: a race's program alone, and a file under its name. */
function asEntered(solution: string, commands: (text: string) => Coloured): Coloured {
  const program = /^\s*@client .*\n([^]*?)^\s*@(client|condition)\b/im.exec(solution)?.[1];
  if (program) return lua(program.trim());
  const pieces = solution.split(/^\s*@file (.*\n[^]*?)^\s*@end\b.*/im).map((piece) => piece.trim());
  const coloured = pieces.map((piece, place) => (place % 2 ? lua(`-- ${piece}`) : piece ? commands(piece) : []));
  return coloured
    .filter((piece) => piece.length > 0)
    .flatMap((piece, place) => (place > 0 ? ['\n\n', ...piece] : piece));
}

@customElement('resplay-exercise')
export class Exercise extends LitElement {
  @given catalogue!: Catalogue;
  @given text!: Text;
  @given clients: string[] = [];
  @given sections!: Sections;
  /** There is none until the lab has started. */
  @given query: Ask | undefined;
  /** An error is a mistake in the exercise. */
  @given outcome: Outcome | Error | 'checking' | undefined;
  /** From 0 to 1, while it is being checked. */
  @given shareChecked = 0;
  /** At any time, and perhaps with other work than that on show. */
  @given hasPassed = false;
  /** The work has changed since the outcome. */
  @given isOutdated = false;
  /** That the answer is not being stored, if it is not. */
  @given warning = '';
  /** How many of the hints, and then the solution, have been asked for. */
  @state() private helps = 0;

  get #words(): CourseWords {
    return this.catalogue.course;
  }

  /** Cancel goes when the check ends, and would take the keyboard's focus with it. */
  override willUpdate(): void {
    if (this.outcome !== 'checking' && this.shadowRoot?.activeElement?.matches('.checking button'))
      this.renderRoot.querySelector('button')?.focus();
  }

  #ask(type: 'check' | 'cancel' | 'start-over'): () => void {
    return () => this.dispatchEvent(new Event(type));
  }

  override updated(changed: Map<string, unknown>): void {
    const news =
      changed.get('helps') !== undefined
        ? '.help:last-child'
        : changed.has('outcome') && this.outcome
          ? '.verdict'
          : '';
    if (news) this.renderRoot.querySelector(news)?.scrollIntoView({ block: 'nearest' });
  }

  override render(): TemplateResult {
    const [words, { helps, outcome }] = [this.#words, this];
    const hints = this.text.passages.filter(({ name }) => name === 'hint');
    const solution = this.sections.named('solution');
    const hasMore = helps < hints.length + Number(solution !== undefined);
    const isDone = outcome ? outcome === 'passed' && !this.isOutdated : this.hasPassed;
    return html`<section class="card stack">
      <h3>${words.yourTurn}</h3>
      ${prose(passageOf(this.text, 'exercise')?.before, this.clients)}
      <div class="row">
        <button class=${isDone ? '' : 'main'} @click=${this.#ask('check')}>${words.check}</button>
        <button ?hidden=${!hasMore && helps === 0} aria-disabled=${!hasMore} @click=${() => hasMore && this.helps++}>
          ${helps < hints.length || !solution ? words.hint : words.solution}
        </button>
        <button class="quiet" @click=${this.#ask('start-over')}>${words.startOver}</button>
        <slot name="action"></slot>
      </div>
      ${this.warning ? html`<p role="alert" class="unsaved">${this.warning}</p>` : nothing}
      <slot></slot>
      <div class="news" aria-live="polite">${this.#renderOutcome()}</div>
      <div class="news stack" aria-live="polite">
        ${hints
          .slice(0, helps)
          .map(({ before }, at) => this.#renderHelp(words.hintOf(at + 1, hints.length), prose(before)))}
        ${
          solution && helps > hints.length
            ? this.#renderHelp(words.oneSolution, listing(asEntered(this.sections.body(solution), this.#commands)))
            : nothing
        }
      </div>
    </section>`;
  }

  #renderHelp(title: string, content: unknown): TemplateResult {
    return html`<div class="help"><b class="note">${title}</b>${content}</div>`;
  }

  #renderOutcome(): TemplateResult | typeof nothing {
    const [words, { outcome, text }] = [this.#words, this];
    const moral = prose(passageOf(text, 'exercise')?.after);
    if (!outcome)
      return this.hasPassed ? html`<div class="verdict good"><b>✓ ${words.passedBefore}</b>${moral}</div>` : nothing;
    if (outcome === 'checking') {
      return html`<div class="verdict checking">
        ${words.checking}
        <progress value=${this.shareChecked} aria-label=${words.checking}></progress>
        <button @click=${this.#ask('cancel')}>${this.catalogue.race.cancel}</button>
      </div>`;
    }
    if (outcome instanceof Error)
      return html`<div class="verdict bad">
        <b>${words.unreadable}</b> ${this.catalogue.error(`exercise.redis, ${outcome.message}`)}
      </div>`;
    const details =
      outcome === 'passed'
        ? moral
        : [prose(passageOf(text, `check ${outcome.check}`)?.before), this.#renderMiss(outcome)];
    if (this.isOutdated) {
      return html`<div class="verdict">
        <b>${words.outdated}</b>
        <details>
          <summary>${words.lastCheck}</summary>
          <div class="help">${details}</div>
        </details>
      </div>`;
    }
    return outcome === 'passed'
      ? html`<div class="verdict good"><b>✓ ${words.passed}</b>${details}</div>`
      : html`<div class="verdict bad"><b>${words.notYet}</b>${details}</div>`;
  }

  readonly #commands = (text: string): Coloured => (this.query ? commandsWithLua(this.query, text) : [text]);

  #renderMiss({ cause, after, played, client, expected, actual, keys }: FailedCheck): TemplateResult {
    const words = this.#words.miss;
    const isSender = played.trimEnd().split('\n').at(-1)?.startsWith(`${client}> `);
    const shown = (lead: unknown, text: string) =>
      html`<p class="note">${lead}</p>
        ${text ? listing(this.#commands(shortened(text))) : nothing}`;
    switch (cause) {
      case 'busy':
        return html`<p>${words.busy}</p>`;
      case 'endless':
        return shown(words.endless, played);
      case 'program':
        return shown(words.program, this.catalogue.error(actual));
      case 'unproven':
        return shown(words.noProof, '');
      case 'impossible':
        return shown(words.impossible, '');
      case 'broken':
      case 'hung':
        return html`${shown(keys.length > 0 ? words.ended : words.endedEmpty, '')} ${this.#renderData(keys)}
        ${played ? shown(words[cause], played) : nothing}`;
      case 'output':
        return html`${shown(after ? words.ranAfter(html`<code>${after}</code>`) : words.ran, played)}
        ${shown(!actual ? words.gotNothing(client) : isSender ? words.replied : words.got(client), actual)}
        ${expected === null ? nothing : shown(expected ? words.insteadOf : words.insteadOfNothing, expected)}`;
    }
  }

  #renderData(keys: KeySnapshot[]): TemplateResult | typeof nothing {
    if (keys.length === 0) return nothing;
    const row = (key: KeySnapshot) =>
      html`<dt><code>${key.name}</code></dt>
        <dd>${picture(this.catalogue.keys, key.picture, undefined)}</dd>`;
    return html`<dl>${keys.slice(0, MOST_KEYS).map(row)}</dl>
      ${keys.length > MOST_KEYS ? html`<p class="note">${this.catalogue.race.moreKeys}</p>` : nothing}`;
  }

  static override styles = [
    shapes,
    pictureStyles,
    proseStyles,
    css`
      section {
        padding: var(--s3) var(--s4) var(--s4);
        font-size: 14px;
      }
      h3 {
        font-size: 15px;
      }
      /* A live region must be there before its news, but need take no room. */
      .news:not(:has(*)) {
        position: absolute;
      }
      .verdict,
      .help {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: var(--s1);
      }
      .checking {
        grid-template-columns: minmax(0, 1fr) auto;
        align-items: center;
        gap: 0 var(--s3);
      }
      .checking button {
        grid-area: 1 / 2 / 3;
      }
      progress {
        width: 100%;
        accent-color: var(--ink);
      }
      dl {
        padding: var(--s2);
        border: 1px solid var(--line);
        border-radius: 8px;
        background: var(--card);
        overflow-wrap: anywhere;
      }
      dd + dt {
        margin-top: var(--s2);
      }
      summary {
        cursor: pointer;
      }
      .unsaved {
        color: var(--brand);
      }
      .verdict .note {
        color: inherit;
      }
      .verdict dl .note {
        color: var(--soft);
      }
      [aria-disabled='true'] {
        color: var(--soft);
        cursor: default;
      }
      .quiet {
        padding-inline: var(--s1);
        color: var(--soft);
      }
    `,
  ];
}
