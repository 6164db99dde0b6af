// The Share button, and the dialog that shows the link.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { Dialog, dialogStyles } from '../parts/dialog';
import { icon } from '../parts/marks';
import { shapes } from '../parts/theme';
import { given } from '../parts/view';
import type { WorkSaver } from '../../session/saving/work-saver';

/** Some chat programs take no longer message. */
const SAFE_CHARACTERS = 2000;

type Field = 'link' | 'snippet';

@customElement('resplay-share')
export class Share extends Dialog {
  @given saver!: WorkSaver;
  @state() private link = '';
  @state() private namesSnapshot = false;
  @state() private outcome: { field: Field; isCopied: boolean } | undefined;

  async #share(): Promise<void> {
    const sharing = this.saver.share();
    const copying = copy(sharing);
    const link = await sharing;
    if (!link) return;
    this.link = link;
    this.namesSnapshot = this.saver.namesSnapshot;
    await this.updateComplete;
    this.showDialog();
    await this.#showOutcome('link', copying);
  }

  async #showOutcome(field: Field, copying: Promise<boolean>): Promise<void> {
    const input = this.dialog.querySelector(`#${field}`) as HTMLInputElement;
    this.outcome = undefined;
    input.setSelectionRange(0, input.value.length, 'backward');
    input.scrollLeft = 0;
    this.outcome = { field, isCopied: await copying };
    if (!this.outcome.isCopied) input.focus();
  }

  override render(): TemplateResult {
    const words = this.text.keep;
    const body = html`<p class="soft">${words.shareAbout}</p>
      ${this.namesSnapshot ? html`<p class="soft">${words.snapshot.inLink}</p>` : nothing}
      ${this.#renderField('link', this.link)}
      ${this.link.length > SAFE_CHARACTERS ? html`<p class="note">${words.mayBeCut(this.link.length)}</p>` : nothing}
      ${this.link.startsWith('file:') ? html`<p class="note">${words.localOnly}</p>` : nothing}
      ${this.#renderField('snippet', this.link && snippetOf(this.link))}`;
    return html`<button class="main share" aria-haspopup="dialog" @click=${this.#share}>${words.share}</button>
      ${this.renderDialog(words.shareTitle, body)}`;
  }

  #renderField(field: Field, value: string): TemplateResult {
    const words = this.text.keep;
    const outcome = this.outcome?.field === field ? this.outcome : undefined;
    return html`<div role="group" aria-label=${words[field]}>
      <label for=${field}>${words[field]}</label>
      <div class="row">
        <input id=${field} readonly .value=${value} />
        <button class=${field === 'link' ? 'main' : ''} @click=${() => this.#showOutcome(field, copy(value))}>
          ${words.copy}
        </button>
      </div>
      <p class="outcome ${outcome?.isCopied ? 'copied' : ''}" aria-live="polite">
        ${outcome && (outcome.isCopied ? html`${icon('check')}${words.copied}` : words.notCopied)}
      </p>
    </div>`;
  }

  static override styles = [
    shapes,
    dialogStyles,
    css`
      .row,
      .outcome {
        display: flex;
        align-items: center;
        gap: var(--s2);
      }
      input {
        flex: 1;
        min-width: 0;
        background: var(--page);
        font-family: var(--mono);
      }
      label {
        display: block;
        margin-bottom: var(--s1);
        font-weight: 600;
      }
      .outcome {
        min-height: 1.5em;
        margin-top: var(--s1);
        font-size: 13px;
      }
      .copied {
        color: var(--good);
      }
    `,
  ];
}

/**
 * Call it during the click: WebKit refuses a write that comes after an `await`, but waits for a text that is promised.
 * Resolves to whether it copied. Without a text, the clipboard keeps what it had.
 */
async function copy(text: string | Promise<string | void>): Promise<boolean> {
  const blob = Promise.resolve(text).then((known) =>
    known ? new Blob([known], { type: 'text/plain' }) : Promise.reject(new Error('There is nothing to copy')),
  );
  const write = async () => {
    // Firefox has it from 127 on, and allows a later write.
    if (!('ClipboardItem' in window)) return navigator.clipboard.writeText(await (await blob).text());
    // eslint-disable-next-line browsers/script
    return navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })]);
  };
  const results = await Promise.allSettled([write(), blob]);
  return results.every(({ status }) => status === 'fulfilled');
}

/** For systems that strip scripts. `URL` escapes quotes and angle brackets itself. */
function snippetOf(link: string): string {
  const address = Object.assign(new URL(link), { search: 'embed' }).href.replaceAll('&', '&amp;');
  return `<iframe src="${address}" title="Resplay" width="100%" height="720" style="border:0;max-height:95vh"></iframe>`;
}
