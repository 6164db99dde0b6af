// The frame that the Share and Files dialogs have in common.

import { css, html, type TemplateResult } from 'lit';
import { query } from 'lit/decorators.js';
import { iconButton } from '../marks';
import { given, View } from '../view';
import type { Keeper } from './keeper';

export class KeepDialog extends View {
  @given keeper!: Keeper;
  @query('dialog') protected dialog!: HTMLDialogElement;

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
  .close {
    position: absolute;
    top: var(--s4);
    right: var(--s3);
  }
`;
