// The frame that the page's dialogs have in common, and the look of their lists.

import { css, html, type TemplateResult } from 'lit';
import { query, state } from 'lit/decorators.js';
import { iconButton } from './marks';
import { View } from './view';

export class Dialog extends View {
  /** What Delete was pressed on once. */
  @state() private doomed: unknown;
  @query('dialog') protected dialog!: HTMLDialogElement;

  protected showDialog(): void {
    this.doomed = undefined;
    this.dialog.showModal();
  }

  /** It takes two presses. */
  protected renderDelete(item: unknown, remove: () => void): TemplateResult {
    const press = () => {
      if (this.doomed !== item) return void (this.doomed = item);
      remove();
      this.dialog.querySelector('button')?.focus();
    };
    const words = this.text.keep;
    return html`<button @click=${press}>${this.doomed === item ? words.reallyDelete : words.delete}</button>`;
  }

  protected renderDialog(title: string, body: unknown, onClose?: () => void): TemplateResult {
    // Only the backdrop belongs to the element itself: the rest is covered by its child.
    const closeOnBackdrop = ({ target }: Event) => target === this.dialog && this.dialog.close();
    return html`<dialog class="card" aria-labelledby="title" @pointerdown=${closeOnBackdrop} @close=${onClose}>
      <div class="sheet">
        <h2 id="title">${title}</h2>
        ${body}
        <div class="close">${iconButton('cross', this.text.keep.close, () => this.dialog.close())}</div>
      </div>
    </dialog>`;
  }
}

export const dialogStyles = css`
  :host {
    display: contents;
  }
  button {
    white-space: nowrap;
  }
  @container lab (width < 480px) {
    button[aria-haspopup] {
      padding-inline: var(--s2);
      font-size: 13px;
    }
  }
  dialog {
    width: 36em;
    max-width: calc(100% - 2 * var(--s3));
    margin: 64px auto auto;
    max-height: calc(100% - 80px);
    padding: 0;
    color: var(--ink);
    box-shadow: 0 8px 32px #0004;
  }
  dialog::backdrop {
    background: #0005;
  }
  .sheet {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--s3);
    padding: var(--s4) 20px 20px;
  }
  h2 {
    font-size: 1.2em;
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
  li + li {
    border-top: 1px solid var(--line);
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
  .close {
    position: absolute;
    top: var(--s4);
    right: var(--s3);
  }
`;
