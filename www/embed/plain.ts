// A lab's steps as plain text: until it comes into view, and with the reason where it cannot start.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { given, View } from '../views/parts/view';
import { embedded } from './look';
import type { Refusal } from './lifecycle';
import { readable } from './source';

@customElement('resplay-plain')
export class Plain extends View {
  @given source = '';
  @given refusal: Refusal | undefined;

  override render(): TemplateResult {
    const { source, refusal } = this;
    // A message about a line needs all the lines to count by.
    const isWhole = refusal?.type === 'unreadable';
    return html`<slot name="intro"></slot>
      <div class="frame">
        <pre class=${refusal ? '' : 'waiting'}>
${guard([source, isWhole], () => (isWhole ? source : readable(source)))}</pre>
        ${refusal ? html`<p class="verdict bad">${this.#word(refusal)}</p>` : nothing}
      </div>
      <slot name="outro"></slot>`;
  }

  #word(refusal: Refusal): TemplateResult {
    const { page, embed } = this.text;
    if (refusal.type === 'noWasm') return html`<b>${page.noWasm.title}</b><br />${page.noWasm.advice}`;
    return html`<b>${embed.unreadable}</b><br />${
        refusal.type === 'strayTag'
          ? embed.strayTag(refusal.cause)
          : html`<code>${this.text.error(refusal.cause)}</code>`
      }`;
  }

  static override styles = [
    embedded,
    css`
      pre {
        padding: 10px var(--s3);
        font: 13px/20px var(--mono);
        overflow-wrap: anywhere;
        white-space: pre-wrap;
      }
      /* Room for the prompt, so that the page does not jump when the lab starts. */
      .waiting {
        padding-bottom: 50px;
      }
    `,
  ];
}
