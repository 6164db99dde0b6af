// The dialog that saves a stretch of the traffic as a transcript, or shares it as a link.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { ExcerptError } from '../../engine/load';
import { hashOf } from '../../session/saving/link';
import type { WorkSaver } from '../../session/saving/work-saver';
import type { Watch, WatchState } from '../../session/watch/watch';
import type { WatchWords } from '../../text/english';
import { Dialog, dialogStyles } from '../parts/dialog';
import { shapes } from '../parts/theme';
import { given } from '../parts/view';
import { download } from '../saving/download';

/** The dialog first offers no more than these. */
const USUAL_STEPS = 1000;

type Outcome =
  { type: 'writing' | 'longLink' | 'withoutReplies' | 'badRange' | ExcerptError } | { type: 'link'; link: string };

@customElement('resplay-excerpt')
export class ExcerptDialog extends Dialog {
  @given words!: WatchWords;
  @given watch!: Watch;
  @given state!: WatchState;
  @given saver!: WorkSaver;
  @state() private stretch = { first: 1, last: 1 };
  @state() private outcome: Outcome | undefined;
  #stop = new AbortController();

  get #bounds(): { least: number; most: number } {
    const { firstStep = 0, steps = 0 } = this.state.traffic?.status ?? {};
    return { least: firstStep + 1, most: steps };
  }

  /** It offers the steps up to the one that is shown. */
  #open(): void {
    const { least, most } = this.#bounds;
    const last = Math.max(this.state.pastStep ?? most, least);
    [this.stretch, this.outcome] = [{ first: Math.max(last - USUAL_STEPS + 1, least), last }, undefined];
    this.watch.isHeld = true;
    this.showDialog();
  }

  #onClose(): void {
    this.#stop.abort();
    this.watch.isHeld = false;
  }

  #change(end: 'first' | 'last', step: number): void {
    this.#stop.abort();
    [this.stretch, this.outcome] = [{ ...this.stretch, [end]: step }, undefined];
  }

  async #write(use: (transcript: string, signal: AbortSignal) => Promise<Outcome | undefined>): Promise<void> {
    const [{ first, last }, { least, most }] = [this.stretch, this.#bounds];
    this.#stop.abort();
    const { signal } = (this.#stop = new AbortController());
    const isValid = [first, last].every(Number.isInteger) && least <= first && first <= last && last <= most;
    this.outcome = { type: isValid ? 'writing' : 'badRange' };
    if (!isValid) return;
    const written = await this.watch.excerpt(first, last);
    const outcome = 'Ok' in written ? await use(written.Ok, signal) : { type: written.Err };
    if (!signal.aborted) this.outcome = outcome;
  }

  readonly #download = async (transcript: string, signal: AbortSignal): Promise<Outcome | undefined> => {
    const exported = await this.saver.export(transcript, 'replies', signal).catch(() => undefined);
    if (signal.aborted) return undefined;
    download('resplay.redis', exported?.text ?? transcript);
    return exported?.text ? undefined : { type: 'withoutReplies' };
  };

  readonly #makeLink = async (transcript: string): Promise<Outcome> => {
    const hash = await hashOf(transcript);
    return hash ? { type: 'link', link: new URL(`index.html${hash}`, location.href).href } : { type: 'longLink' };
  };

  override render(): TemplateResult {
    const words = this.words.excerpt;
    const { least, most } = this.#bounds;
    const body =
      most < least
        ? html`<p class="soft">${words.nothing}</p>`
        : html`<p class="soft">${words.about}</p>
            <div class="buttons">${this.#renderEnd('first')} ${this.#renderEnd('last')}</div>
            <div class="buttons">
              <button class="main" @click=${() => this.#write(this.#download)}>${words.download}</button>
              <button @click=${() => this.#write(this.#makeLink)}>${words.makeLink}</button>
            </div>
            <div aria-live="polite">${this.outcome ? this.#renderOutcome(this.outcome) : nothing}</div>`;
    return html`<button class="main" aria-haspopup="dialog" @click=${this.#open}>${words.open}</button>
      ${this.renderDialog(words.title, body, this.#onClose)}`;
  }

  #renderEnd(end: 'first' | 'last'): TemplateResult {
    const { least, most } = this.#bounds;
    const change = ({ target }: { target: HTMLInputElement }) => this.#change(end, target.valueAsNumber);
    const value = this.stretch[end];
    return html`<label>
      ${this.words.excerpt[end]}
      <input
        type="number"
        min=${least}
        max=${most}
        .value=${Number.isNaN(value) ? '' : String(value)}
        @input=${change}
      />
    </label>`;
  }

  #renderOutcome(outcome: Outcome): TemplateResult {
    const words = this.words.excerpt;
    if (outcome.type === 'writing') return html`<p class="note">${this.text.keep.writing}</p>`;
    if (outcome.type === 'badRange')
      return html`<p class="verdict bad">${words.badRange(this.#bounds.least, this.#bounds.most)}</p>`;
    if (outcome.type !== 'link') return html`<p class="verdict bad">${words.faults[outcome.type]}</p>`;
    const selectAll = ({ target }: { target: HTMLInputElement }) => target.select();
    return html`<div class="buttons">
        <input class="link" readonly aria-label=${this.text.keep.link} .value=${outcome.link} @focus=${selectAll} />
        <a href=${outcome.link} target="_blank">${words.play}</a>
      </div>
      <p class="note">${words.aboutLink}</p>`;
  }

  static override styles = [
    shapes,
    dialogStyles,
    css`
      label {
        display: grid;
        flex: 1;
        gap: var(--s1);
        min-width: 0;
        font-weight: 600;
      }
      input {
        width: 100%;
        font-weight: 400;
      }
      .link {
        flex: 1;
        min-width: 0;
        background: var(--page);
        font-family: var(--mono);
      }
      a {
        color: inherit;
        white-space: nowrap;
      }
      .buttons + .note {
        margin-top: var(--s1);
      }
    `,
  ];
}
