// Keeping and sharing in the page's header: the two buttons, and a warning while nothing is saved.

import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import './files';
import type { KeepFiles } from './files';
import type { WorkSaver } from '../../session/saving/work-saver';
import './share';

@customElement('resplay-keep')
export class Keep extends View {
  @given saver!: WorkSaver;
  /** Without it, the page shows something else than the user's work, which is then not offered for saving or sharing. */
  @given showsWork = true;
  @query('resplay-keep-files') private files!: KeepFiles;

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has('saver')) return;
    this.saver.listen(() => {
      this.requestUpdate();
      this.files?.requestUpdate();
    });
  }

  override render(): TemplateResult {
    const { text, saver } = this;
    const { trouble } = saver;
    return html`<span aria-live="polite" class="trouble"
        >${
          trouble
            ? html`<button title=${text.keep.troubles[trouble]} @click=${() => this.files.show()}>
                ${text.keep.notSaving}
              </button>`
            : nothing
        }</span
      >
      <resplay-keep-files .text=${text} .saver=${saver} .writes=${this.showsWork}></resplay-keep-files>
      <resplay-share ?hidden=${!this.showsWork} .text=${text} .saver=${saver}></resplay-share>`;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: flex;
        align-items: center;
        gap: var(--s2);
      }
      .trouble:empty {
        position: absolute;
      }
      .trouble button {
        border-color: var(--brand);
        color: var(--brand);
        white-space: nowrap;
      }
    `,
  ];
}
