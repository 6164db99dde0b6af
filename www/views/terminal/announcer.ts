// Reads replies and deliveries out to a screen reader, with the name of the client that got them.
// The logs cannot do it themselves: on a phone most are hidden, and a flood or a rewind would have them talk for hours.

import { html, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import type { ClientLabel } from '../../session/client-labels';
import type { TerminalState } from '../../session/frame';
import type { Entry } from '../../session/scrollback';
import { wordNotice } from '../../text/notices';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import { explain } from './explain';

const MOST_ENTRIES = 3;
const MOST_CHARACTERS = 300;
/** The pause after an announcement: for each entry in it, and after one that had to leave some out. */
const PAUSE_MILLIS = { entry: 250, flood: 10_000 };

@customElement('resplay-announcer')
export class Announcer extends View {
  @given terminals: TerminalState[] = [];
  @state() private said: TemplateResult[] = [];
  /** Another point in time has other labels, so what it shows is not news. */
  readonly #onOutput = new WeakMap<ClientLabel, number>();
  /** A client's own replies never wait for another's flood. */
  readonly #pauses = new WeakMap<ClientLabel, ReturnType<typeof setTimeout>>();

  override willUpdate(): void {
    const news = this.terminals.flatMap((terminal) => this.#newsOf(terminal));
    if (news.length > 0) this.said = news;
  }

  #newsOf({ label, entries }: TerminalState): TemplateResult[] {
    if (this.#pauses.has(label)) return [];
    const onOutput = this.#onOutput.get(label) ?? Infinity;
    const latest = entries.at(-1)?.serial ?? -1;
    this.#onOutput.set(label, latest);
    const fresh = latest > onOutput ? entries.filter(({ serial, kind }) => serial > onOutput && kind !== 'input') : [];
    if (fresh.length === 0) return [];
    const skipped = fresh.length - MOST_ENTRIES;
    const isFlood = skipped > 0 && fresh.at(-1)?.kind === 'push';
    const resume = () => {
      this.#pauses.delete(label);
      this.requestUpdate();
    };
    this.#pauses.set(
      label,
      setTimeout(resume, isFlood ? PAUSE_MILLIS.flood : Math.min(fresh.length, MOST_ENTRIES) * PAUSE_MILLIS.entry),
    );
    const parts = fresh.slice(-MOST_ENTRIES).map((entry) => html`${this.#word(entry)} `);
    return [html`<p>${label.name}: ${parts}${skipped > 0 ? this.text.causes.unannounced(skipped) : ''}</p>`];
  }

  #word(entry: Entry): TemplateResult | string {
    if (entry.kind === 'notice') return wordNotice(this.text.notices, entry.notice);
    return entry.kind === 'cause' ? explain(this.text, entry.cause) : entry.text.slice(0, MOST_CHARACTERS);
  }

  override render(): TemplateResult {
    // New nodes each time, or a second OK would be no change, and go unsaid.
    return html`<div class="unseen" aria-live="polite">${keyed(this.said, this.said)}</div>`;
  }

  static override styles = shapes;
}
