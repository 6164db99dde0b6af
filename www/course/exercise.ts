// The exercise's card: the task, the verdict, the hints and the solution.

import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { FailedCheck } from '../engine/load';
import { shapes } from '../views/parts/theme';
import { given } from '../views/parts/view';
import { passageOf } from './format/lesson';
import type { Sections } from './format/sections';
import type { Text } from './format/text';
import type { Outcome } from '../embed/lesson-lab';
import { listing, prose, proseStyles } from './prose';
import type { CourseWords } from '../text/english';

/** A whole script in one command would bury the rest of a schedule. */
const LONGEST_LINE = 100;
const MOST_LINES = 60;

function shortened(text: string): string {
  const lines = text.trimEnd().split('\n');
  const cut = (line: string) => (line.length > LONGEST_LINE && /^\S+> /.test(line) ? `${line.slice(0, 60)}…` : line);
  return [...lines.slice(0, MOST_LINES).map(cut), ...(lines.length > MOST_LINES ? ['…'] : [])].join('\n');
}

/** As a learner would enter it: a race's program alone, and a file under its name. */
function asEntered(solution: string): string {
  const program = /^\s*@client .*\n([^]*?)^\s*@(client|condition)\b/im.exec(solution)?.[1];
  return (program ?? solution.replace(/^\s*@file (.*)/gim, '\n-- $1').replace(/^\s*@end\b.*/gim, '')).trim();
}

@customElement('resplay-exercise')
export class Exercise extends LitElement {
  @given words!: CourseWords;
  @given text!: Text;
  @given clients: string[] = [];
  @given sections!: Sections;
  /** An error is a mistake in the exercise. */
  @given outcome: Outcome | Error | 'checking' | undefined;
  /** The work has changed since the outcome. */
  @given isOutdated = false;
  @given isSaving = true;
  /** How many of the hints, and then the solution, have been asked for. */
  @state() private helps = 0;

  override updated(changed: Map<string, unknown>): void {
    const news = changed.get('helps') !== undefined ? '.help:last-child' : changed.get('outcome') ? '.verdict' : '';
    if (news) this.renderRoot.querySelector(news)?.scrollIntoView({ block: 'nearest' });
  }

  override render(): TemplateResult {
    const { words, helps } = this;
    const hints = this.text.passages.filter(({ name }) => name === 'hint');
    const solution = this.sections.named('solution');
    const hasMore = helps < hints.length + Number(solution !== undefined);
    const ask = (type: string) => () => this.dispatchEvent(new Event(type));
    return html`<section class="card stack">
      <h3>${words.yourTurn}</h3>
      ${prose(passageOf(this.text, 'exercise')?.before, this.clients)}
      <div class="row">
        <button class=${this.outcome === 'passed' && !this.isOutdated ? '' : 'main'} @click=${ask('check')}>
          ${words.check}
        </button>
        <button ?hidden=${!hasMore && helps === 0} aria-disabled=${!hasMore} @click=${() => hasMore && this.helps++}>
          ${helps < hints.length || !solution ? words.hint : words.solution}
        </button>
        <button class="quiet" @click=${ask('start-over')}>${words.startOver}</button>
      </div>
      ${this.isSaving ? nothing : html`<p role="alert" class="unsaved">${words.notSaving}</p>`}
      <div class="news" aria-live="polite">${this.#renderOutcome()}</div>
      <div class="news stack" aria-live="polite">
        ${hints
          .slice(0, helps)
          .map(({ before }, at) => this.#renderHelp(words.hintOf(at + 1, hints.length), prose(before)))}
        ${
          solution && helps > hints.length
            ? this.#renderHelp(words.oneSolution, listing(asEntered(this.sections.body(solution))))
            : nothing
        }
      </div>
    </section>`;
  }

  #renderHelp(title: string, content: unknown): TemplateResult {
    return html`<div class="help"><b class="note">${title}</b>${content}</div>`;
  }

  #renderOutcome(): TemplateResult | typeof nothing {
    const { outcome, words, text } = this;
    if (!outcome) return nothing;
    if (outcome === 'checking') return html`<div class="verdict">${words.checking}</div>`;
    if (outcome instanceof Error)
      return html`<div class="verdict bad"><b>${words.unreadable}</b> exercise.redis, ${outcome.message}</div>`;
    const details =
      outcome === 'passed'
        ? prose(passageOf(text, 'exercise')?.after)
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

  #renderMiss({ cause, after, played, client, expected, actual, tally }: FailedCheck): TemplateResult {
    const words = this.words.miss;
    const isSender = played.trimEnd().split('\n').at(-1)?.startsWith(`${client}> `);
    const shown = (lead: unknown, text: string) =>
      html`<p class="note">${lead}</p>
        ${text ? listing(shortened(text)) : nothing}`;
    switch (cause) {
      case 'busy':
        return html`<p>${words.busy}</p>`;
      case 'endless':
        return shown(words.endless, played);
      case 'program':
        return shown(words.program, actual);
      case 'schedule':
        return shown(
          played && tally ? words.schedule(tally.broken + tally.hung, tally.schedules) : words.noProof,
          played,
        );
      case 'output':
        return html`${shown(after ? words.ranAfter(html`<code>${after}</code>`) : words.ran, played)}
        ${shown(!actual ? words.gotNothing(client) : isSender ? words.replied : words.got(client), actual)}
        ${expected === null ? nothing : shown(expected ? words.insteadOf : words.insteadOfNothing, expected)}`;
    }
  }

  static override styles = [
    shapes,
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
      summary {
        cursor: pointer;
      }
      .unsaved {
        color: var(--brand);
      }
      .verdict .note {
        color: inherit;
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
