// News of opening and saving. It has a row of its own, so that it covers nothing.

import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { News, WorkSaver } from '../../session/saving/work-saver';
import { iconButton } from '../parts/marks';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';

@customElement('resplay-news')
export class NewsView extends View {
  @given saver!: WorkSaver;

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('saver')) this.saver.listen(() => this.requestUpdate());
  }

  override render(): TemplateResult {
    const { news } = this.saver;
    return html`<div class="news" aria-live="assertive">${news ? this.#renderNews(news) : nothing}</div>`;
  }

  #renderNews(news: News): TemplateResult {
    const words = this.text.keep;
    const isLink = news.type === 'openedLink';
    return html`<div class="verdict ${news.type.startsWith('opened') ? '' : 'bad'}">
      <p>${this.#word(news)} ${'cause' in news ? html`<code>${this.text.error(news.cause)}</code>` : nothing}</p>
      ${isLink ? html`<button @click=${() => this.saver.goBackTo(news.own)}>${words.backToOwn}</button>` : nothing}
      ${iconButton('cross', this.text.page.dismiss, () => this.saver.tell(undefined))}
    </div>`;
  }

  #word(news: News): string {
    const words = this.text.keep;
    if (news.type === 'openedArchive') return words.openedArchive(news.added, news.known);
    if (news.type === 'openedLog') return words.openedLog(news.log.unknownScripts, news.log.linesThatFit);
    return words.news[news.type];
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: block;
      }
      .verdict {
        display: flex;
        align-items: center;
        gap: var(--s2);
        margin-top: var(--s2);
        padding: var(--s1) var(--s1) var(--s1) var(--s3);
      }
      .bad {
        box-shadow: inset 0 0 0 1px var(--brand);
      }
      p {
        min-width: 0;
      }
      button {
        flex: none;
      }
      button.icon {
        margin-left: auto;
      }
      code {
        display: block;
        max-height: 8em;
        overflow: hidden;
      }
    `,
  ];
}
