// The Files button and its dialog: opening and saving transcripts and lectures, the shell export, and the list of saved work.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import type { Hazard } from '../../engine/load';
import { Dialog, dialogStyles } from '../parts/dialog';
import { commandsIn } from '../../session/branch';
import { loadsSnapshot } from '../../session/snapshots';
import { causeOf } from '../../engine/refusal';
import { shapes } from '../parts/theme';
import { given } from '../parts/view';
import { download } from './download';
import { renderHazard } from './hazard';
import { writeArchive } from '../../session/saving/archive';
import { askToPersist, awaitsConsent } from '../../session/saving/persistence';
import type { WorkSaver } from '../../session/saving/work-saver';
import type { Saved } from '../../session/saving/storage';

type Kind = 'save' | 'export';

@customElement('resplay-keep-files')
export class KeepFiles extends Dialog {
  @given saver!: WorkSaver;
  @given writes = true;
  @state() private saved: Saved[] = [];
  @state() private job: { kind: Kind; stop: AbortController } | undefined;
  @state() private hazard: Hazard | undefined;
  @state() private awaitsConsent = false;
  @query('input') private picker!: HTMLInputElement;
  #opensAs: 'work' | 'lecture' = 'work';

  show(): void {
    this.saver.save();
    this.saved = this.saver.saved();
    this.showDialog();
    void this.#lookAtConsent();
  }

  async #lookAtConsent(): Promise<void> {
    this.awaitsConsent = await awaitsConsent();
  }

  #pick(as: 'work' | 'lecture'): void {
    this.#opensAs = as;
    this.picker.click();
  }

  #downloadAll(): void {
    this.saver.save();
    download('resplay-work.json', writeArchive(this.saver.saved()));
  }

  async #open(): Promise<void> {
    const file = this.picker.files?.[0];
    this.dialog.close();
    if (file) await this.saver.openFile(file, this.#opensAs);
    this.#opensAs = 'work';
    // Otherwise choosing the same file again, once it is mended, would be no change.
    this.picker.value = '';
  }

  async #write(kind: Kind): Promise<void> {
    const { saver } = this;
    const work = saver.transcript();
    this.#stop();
    const job = (this.job = { kind, stop: new AbortController() });
    try {
      if (!work) return;
      if (kind === 'export' && loadsSnapshot(work)) return saver.tell({ type: 'scriptNeedsData' });
      const exported = await saver.export(work, kind === 'save' ? 'replies' : 'shell', job.stop.signal);
      if (!exported) return;
      const { text, hazard } = exported;
      this.hazard = hazard ?? undefined;
      if (kind === 'save') download('resplay.redis', text ?? work);
      else if (text) download('resplay.sh', text);
      if (!text && !hazard) saver.tell({ type: kind === 'save' ? 'withoutReplies' : 'hugeScript' });
    } catch (error) {
      saver.tell({ type: 'badTranscript', cause: causeOf(error) });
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
    this.saver.remove(saved);
    this.saved = this.saver.saved();
  }

  override render(): TemplateResult {
    const words = this.text.keep;
    const { trouble } = this.saver;
    const body = html`<div class="actions">
        <button @click=${() => this.#pick('work')}>${words.open}</button>
        <p class="note">${words.openAbout}</p>
        <button @click=${() => this.#pick('lecture')}>${words.openLecture}</button>
        <p class="note">${words.openLectureAbout}</p>
        <button @click=${() => this.#pick('work')}>${words.snapshot.open}</button>
        <p class="note">${words.snapshot.openAbout}</p>
        ${this.writes ? [this.#renderWrite('save'), this.#renderWrite('export')] : nothing}
      </div>
      ${this.hazard ? renderHazard(this.text, this.hazard) : nothing}
      <input type="file" hidden @change=${this.#open} />
      <h3>${words.savedWork}</h3>
      <p class=${trouble ? 'verdict bad' : 'note'}>${trouble ? words.troubles[trouble] : words.savedAbout}</p>
      ${this.saved.length > 0 ? this.#renderSafekeeping() : nothing}
      <ul ?hidden=${this.saved.length === 0}>
        ${this.saved.map((saved) => this.#renderSaved(saved))}
      </ul>`;
    return html`<button class="files" aria-haspopup="dialog" @click=${this.show}>${words.files}</button>
      ${this.renderDialog(words.files, body, this.#stop)}`;
  }

  #renderSafekeeping(): TemplateResult {
    const words = this.text.keep;
    const ask = () => askToPersist().then(() => this.#lookAtConsent());
    return html`<div class="actions">
      <button @click=${this.#downloadAll}>${words.downloadAll}</button>
      <p class="note">${words.downloadAllAbout}</p>
      <button ?hidden=${!this.awaitsConsent} @click=${ask}>${words.persist}</button>
      <p ?hidden=${!this.awaitsConsent} class="note">${words.persistAbout}</p>
    </div>`;
  }

  #renderWrite(kind: Kind): TemplateResult {
    const words = this.text.keep;
    return html`<button @click=${() => this.#write(kind)}>${words[kind]}</button>
      <p class="note" aria-live="polite">${this.job?.kind === kind ? words.writing : words[`${kind}About`]}</p>`;
  }

  #renderSaved(saved: Saved): TemplateResult {
    const words = this.text.keep;
    const { entry, key, text, isInMemory } = saved;
    const open = () => {
      this.dialog.close();
      this.saver.goBackTo(saved);
    };
    const take = () => {
      const transcript = entry && this.saver.transcriptOf(entry);
      download(transcript ? 'resplay.redis' : 'resplay-unreadable.txt', transcript ?? text);
    };
    const chips = [
      entry?.branches?.length && `${this.text.time.branches.title} · ${this.text.number(entry.branches.length)}`,
      entry?.isFromLink && words.fromLink,
      isInMemory && words.inMemory,
    ];
    return html`<li>
      <div class="what">
        <b>${entry ? words.summary(entry.steps, new Date(entry.savedAt)) : words.unreadable}</b>
        ${chips.map((chip) => (chip ? html`<span class="chip">${chip}</span> ` : nothing))}
        <code class="soft clipped">${commandsIn(entry?.transcript.slice(-10_000) ?? '').at(-1)}</code>
      </div>
      ${
        this.saver.isOpen(saved)
          ? html`<span class="chip good">${words.openHere}</span>`
          : html`<div class="buttons">
              ${entry ? html`<button @click=${open}>${words.openSaved}</button>` : nothing}
              <button @click=${take}>${words.download}</button>
              ${this.renderDelete(key, () => this.#delete(saved))}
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
        grid-template-columns: minmax(11em, max-content) 1fr;
        align-items: center;
        gap: var(--s3) var(--s4);
      }
      h3 {
        margin-bottom: calc(-1 * var(--s2));
        padding-top: var(--s3);
        border-top: 1px solid var(--line);
        font-size: 1em;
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
