// Keeping and sharing in the page's header: the two buttons, a warning while nothing is saved, and news of saving and opening.

import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import { iconButton } from '../parts/marks';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';
import './files';
import type { KeepFiles } from './files';
import type { WorkSaver, News } from '../../session/saving/work-saver';
import './share';

@customElement('resplay-keep')
export class Keep extends View {
  @given saver!: WorkSaver;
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
    const { trouble, news } = saver;
    return html`<span aria-live="polite" class="trouble"
        >${
          trouble
            ? html`<button title=${text.keep.troubles[trouble]} @click=${() => this.files.show()}>
                ${text.keep.notSaving}
              </button>`
            : nothing
        }</span
      >
      <resplay-keep-files .text=${text} .saver=${saver}></resplay-keep-files>
      <resplay-share .text=${text} .saver=${saver}></resplay-share>
      <div class="news" aria-live="assertive">${news ? this.#renderNews(news) : nothing}</div>`;
  }

  #renderNews(news: News): TemplateResult {
    const words = this.text.keep;
    const isLink = news.type === 'openedLink';
    return html`<div class="card ${isLink ? '' : 'fault'}">
      <p>
        ${words.news[news.type]} ${'cause' in news ? html`<code>${this.text.error(news.cause)}</code>` : nothing}
        ${isLink ? html`<button @click=${() => this.saver.goBackTo(news.own)}>${words.backToOwn}</button>` : nothing}
      </p>
      ${iconButton('cross', this.text.page.dismiss, () => this.saver.tell(undefined))}
    </div>`;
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
      .news {
        position: fixed;
        top: 60px;
        right: var(--s3);
        z-index: 2;
        max-width: min(36em, 100% - 2 * var(--s3));
      }
      .card {
        display: flex;
        align-items: center;
        gap: var(--s2);
        padding: var(--s2) var(--s2) var(--s2) var(--s4);
        box-shadow: 0 4px 16px #0003;
      }
      .fault {
        border-color: var(--brand);
      }
      code {
        display: block;
        max-height: 8em;
        overflow: hidden;
      }
    `,
  ];
}
