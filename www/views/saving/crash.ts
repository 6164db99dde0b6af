// Says that the engine trapped, and offers the steps that led to it.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { iconButton } from '../parts/marks';
import type { Crash } from '../../session/backup';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import { download } from './download';

@customElement('resplay-crash')
export class CrashNotice extends View {
  @given crash: Crash | undefined;

  override render(): TemplateResult {
    return html`<div aria-live="assertive">${this.crash ? this.#renderCrash(this.crash) : nothing}</div>`;
  }

  #renderCrash({ report, isAfresh }: Crash): TemplateResult {
    const words = this.text.keep;
    return html`<div class="verdict bad">
      <p>${words.trapped}${isAfresh ? words.afresh : words.rebuilt}</p>
      <button @click=${() => download('resplay-bug.redis', report)}>${words.saveReport}</button>
      ${iconButton('cross', this.text.page.dismiss, () => this.raise({ type: 'dismissCrash' }))}
    </div>`;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: block;
      }
      .verdict {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: var(--s2);
        margin: var(--s2) 0;
      }
      p {
        flex: 1 1 20em;
      }
    `,
  ];
}
