// The Files button and its dialog: opening and saving transcripts, the shell export, and the list of saved work.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import type { Hazard } from '../../engine/load';
import { causeOf } from '../session/opening';
import { shapes } from '../theme';
import { dialogStyles, KeepDialog } from './dialog';
import { download, finish } from './download';
import { renderHazard } from './hazard';
import type { Saved } from './shelf';

type Kind = 'save' | 'export';

@customElement('resplay-keep-files')
export class KeepFiles extends KeepDialog {
  @state() private saved: Saved[] = [];
  /** The entry whose Delete was pressed once. */
  @state() private doomed: string | undefined;
  @state() private job: { kind: Kind; stop: AbortController } | undefined;
  @state() private hazard: Hazard | undefined;
  @query('input') private picker!: HTMLInputElement;

  show(): void {
    this.keeper.save();
    this.saved = this.keeper.saved();
    this.doomed = undefined;
    this.dialog.showModal();
  }

  async #open(): Promise<void> {
    const file = this.picker.files?.[0];
    this.dialog.close();
    if (file) await this.keeper.openFile(file);
    // Otherwise choosing the same file again, once it is mended, would be no change.
    this.picker.value = '';
  }

  async #write(kind: Kind): Promise<void> {
    const { keeper } = this;
    const work = keeper.transcript();
    this.#stop();
    const job = (this.job = { kind, stop: new AbortController() });
    try {
      if (!work) return;
      const begin = kind === 'save' ? 'withReplies' : 'forShell';
      const { text, hazard } = await finish(keeper.session.engine.Export[begin](work), job.stop.signal);
      if (job.stop.signal.aborted) return;
      this.hazard = hazard;
      if (kind === 'save') download('resplay.redis', text ?? work);
      else if (text) download('resplay.sh', text);
      if (!text && !hazard) keeper.tell({ type: kind === 'save' ? 'withoutReplies' : 'hugeScript' });
    } catch (error) {
      keeper.tell({ type: 'badTranscript', cause: causeOf(error) });
    } finally {
      if (this.job === job) this.job = undefined;
      if (!job.stop.signal.aborted && !this.hazard) this.dialog.close();
    }
  }

  #stop(): void {
    this.job?.stop.abort();
    this.job = this.hazard = undefined;
  }

  #delete(saved: Saved): void {
    if (this.doomed !== saved.key) return void (this.doomed = saved.key);
    this.keeper.remove(saved);
    this.saved = this.keeper.saved();
    this.dialog.querySelector('button')?.focus();
  }

  override render(): TemplateResult {
    const words = this.text.keep;
    const { trouble } = this.keeper;
    const body = html`<div class="actions">
        <button @click=${() => this.picker.click()}>${words.open}</button>
        <p class="note">${words.openAbout}</p>
        ${this.#renderWrite('save')} ${this.#renderWrite('export')}
      </div>
      ${this.hazard ? renderHazard(this.text, this.hazard) : nothing}
      <input type="file" hidden @change=${this.#open} />
      <h3>${words.savedWork}</h3>
      <p class=${trouble ? 'verdict bad' : 'note'}>${trouble ? words.troubles[trouble] : words.savedAbout}</p>
      <ul ?hidden=${this.saved.length === 0}>
        ${this.saved.map((saved) => this.#renderSaved(saved))}
      </ul>`;
    return html`<button class="files" aria-haspopup="dialog" @click=${this.show}>${words.files}</button>
      ${this.renderDialog(words.files, body, this.#stop)}`;
  }

  #renderWrite(kind: Kind): TemplateResult {
    const words = this.text.keep;
    return html`<button @click=${() => this.#write(kind)}>${words[kind]}</button>
      <p class="note" aria-live="polite">${this.job?.kind === kind ? words.writing : words[`${kind}About`]}</p>`;
  }

  #renderSaved(saved: Saved): TemplateResult {
    const words = this.text.keep;
    const { work, key, stored } = saved;
    const open = () => {
      this.dialog.close();
      this.keeper.goBackTo(saved);
    };
    const take = () => download(work ? 'resplay.redis' : 'resplay-unreadable.txt', work?.transcript ?? stored);
    return html`<li>
      <div class="what">
        <b>${work ? words.summary(work.steps, new Date(work.savedAt)) : words.unreadable}</b>
        ${work?.isFromLink ? html`<span class="chip">${words.fromLink}</span>` : nothing}
        <code class="soft clipped">${work ? lastCommand(work.transcript) : ''}</code>
      </div>
      ${
        this.keeper.isOpen(saved)
          ? html`<span class="chip good">${words.openHere}</span>`
          : html`<div class="buttons">
              ${work ? html`<button @click=${open}>${words.openSaved}</button>` : nothing}
              <button @click=${take}>${words.download}</button>
              <button @click=${() => this.#delete(saved)}>
                ${this.doomed === key ? words.reallyDelete : words.delete}
              </button>
            </div>`
      }
    </li>`;
  }

  static override styles = [
    shapes,
    dialogStyles,
    css`
      .actions {
        display: grid;
        grid-template-columns: max-content 1fr;
        align-items: center;
        gap: var(--s3) var(--s4);
      }
      h3 {
        margin-bottom: calc(-1 * var(--s2));
        padding-top: var(--s3);
        border-top: 1px solid var(--line);
        font-size: 1em;
      }
      li,
      .buttons {
        display: flex;
        align-items: center;
        gap: var(--s2);
      }
      li {
        flex-wrap: wrap;
        padding: var(--s2) 0;
      }
      .what {
        flex: 1 1 12em;
        min-width: 0;
      }
      .what b {
        font-weight: 600;
      }
      .what code {
        display: block;
      }
      .chip {
        white-space: nowrap;
      }
      @media (width < 480px) {
        .actions {
          grid-template-columns: 1fr;
          gap: var(--s1);
        }
        .actions p {
          margin-bottom: var(--s2);
        }
      }
    `,
  ];
}

/** Something to know the work by. */
const lastCommand = (transcript: string): string | undefined =>
  transcript
    .slice(-10_000)
    .split('\n')
    .findLast((line) => /^[^\s@>]+> /.test(line))
    ?.slice(0, 200);
