// News of opening and saving. It has a row of its own, so that it covers nothing.

import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import type { News, WorkSaver } from '../../session/saving/work-saver';
import { iconButton } from '../parts/marks';
import { shapes } from '../parts/theme';
import { given, View } from '../parts/view';

@customElement('resplay-news')
export class NewsView extends View {
  @given saver!: WorkSaver;
  @query('input') private picker!: HTMLInputElement;

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('saver')) this.saver.listen(() => this.requestUpdate());
  }

  override render(): TemplateResult {
    const { news } = this.saver;
    return html`<div class="news" aria-live="assertive">${news ? this.#renderNews(news) : nothing}</div>`;
  }

  #renderNews(news: News): TemplateResult {
    const dismiss = () => (news.type === 'loadingSnapshot' ? news.stop.abort() : this.saver.tell(undefined));
    return html`<div class="verdict ${/^(opened|loading)/.test(news.type) ? '' : 'bad'}">
      <p>${this.#word(news)} ${'cause' in news ? html`<code>${this.text.error(news.cause)}</code>` : nothing}</p>
      ${this.#renderAction(news)} ${iconButton('cross', this.text.page.dismiss, dismiss)}
    </div>`;
  }

  #renderAction(news: News): TemplateResult | undefined {
    const words = this.text.keep;
    if (news.type === 'openedLink')
      return html`<button @click=${() => this.saver.goBackTo(news.own)}>${words.backToOwn}</button>`;
    if (news.type === 'loadingSnapshot')
      return html`<progress value=${news.shareDone} aria-label=${this.#word(news)}></progress>`;
    if (news.type === 'openedSnapshot') return html`<button @click=${news.addRace}>${words.snapshot.addRace}</button>`;
    if (news.type !== 'needsSnapshot') return undefined;
    return html`<button @click=${() => this.picker.click()}>${words.snapshot.choose}</button>
      <input type="file" hidden @change=${this.#openAwaited} />`;
  }

  #openAwaited(): void {
    const file = this.picker.files?.[0];
    if (file) void this.saver.snapshots.open(file, true);
  }

  #word(news: News): string {
    const words = this.text.keep;
    if (news.type === 'openedArchive') return words.openedArchive(news.added, news.known);
    if (news.type === 'openedLog') return words.openedLog(news.log.unknownScripts, news.log.linesThatFit);
    if (news.type === 'loadingSnapshot') return words.snapshot.loading(news.file);
    if (news.type === 'needsSnapshot') return words.snapshot.needed(news.file);
    if (news.type !== 'openedSnapshot') return words.news[news.type];
    const { name, keys, expired } = news.summary;
    return words.snapshot.opened(name.file, keys - expired, expired) + (news.isOther ? words.snapshot.isOther : '');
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
      progress {
        flex: 0 1 16em;
        min-width: 4em;
        accent-color: var(--brand);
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
