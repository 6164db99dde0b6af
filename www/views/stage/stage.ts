// The picture of what the server is doing. It turns to whichever view the action is in.

import { css, html, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, query, state } from 'lit/decorators.js';
import { cache } from 'lit/directives/cache.js';
import '../keys/keys';
import '../race/race';
import type { Recap, ViewId } from '../../session/recap/recap';
import { tabs } from '../parts/tabs';
import { shapes } from '../parts/theme';
import { given } from '../parts/view';
import { caption } from './caption';
import './lines';
import { Panel } from './panel';
import '../pubsub/pubsub';
import '../scripts/scripts';
import './transactions';

const VIEW_IDS: ViewId[] = ['pubsub', 'lines', 'transactions', 'scripts', 'keys', 'race'];

@customElement('resplay-stage')
export class Stage extends Panel {
  /** The tabs, if an embed's author chose them. */
  @given viewIds: ViewId[] | undefined;
  /** In an embed, the views leave out or shorten what stands beside their picture. */
  @property({ type: Boolean }) brief = false;
  @state() private view: ViewId = 'pubsub';
  @query('resplay-scripts:is(:focus-within, [debugging])') private filesInUse!: Element | null;
  #followed: Recap['spotlight'];
  #offered = '';

  override willUpdate(): void {
    const { spotlight } = this.frame.recap;
    if (this.viewIds?.[0] && this.viewIds.join() !== this.#offered) this.view = this.viewIds[0];
    this.#offered = this.viewIds?.join() ?? '';
    const isNew = spotlight && spotlight !== this.#followed && !this.filesInUse;
    if (isNew && (this.viewIds?.includes(spotlight.view) ?? true)) this.view = spotlight.view;
    this.#followed = spotlight;
    this.toggleAttribute('tall', this.view === 'race' && this.frame.race !== undefined);
  }

  override updated(changed: PropertyValues): void {
    const from = changed.get('view') as ViewId | undefined;
    if (from) this.raise({ type: 'viewChanged', from, to: this.view });
  }

  override render(): TemplateResult {
    const words = this.text.stage;
    const all = (this.viewIds ?? VIEW_IDS).map((id) => ({ id, label: words.topics[id] }));
    return html`<section class="card" aria-label=${words.title}>
      <h2 class="unseen">${words.title}</h2>
      ${tabs(words.views, all, this.view, (view) => (this.view = view))}
      <div role="tabpanel" class=${this.view} tabindex="0" aria-label=${words.topics[this.view]}>
        ${cache(this.#renderView())}
      </div>
      <p role="status" ?hidden=${this.view === 'race'}>${caption(this.text, this.frame)}</p>
    </section>`;
  }

  #renderView(): TemplateResult {
    const { text, frame } = this;
    switch (this.view) {
      case 'keys':
        return html`<resplay-keys .text=${text} .frame=${frame}></resplay-keys>`;
      case 'race':
        return html`<resplay-race .text=${text} .frame=${frame}></resplay-race>`;
      case 'pubsub':
        return html`<resplay-messages ?brief=${this.brief} .text=${text} .frame=${frame}></resplay-messages>`;
      case 'lines':
        return html`<resplay-lines .text=${text} .frame=${frame}></resplay-lines>`;
      case 'transactions':
        return html`<resplay-transactions .text=${text} .frame=${frame}></resplay-transactions>`;
      case 'scripts':
        return html`<resplay-scripts ?brief=${this.brief} .text=${text} .frame=${frame}></resplay-scripts>`;
    }
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: block;
      }
      section {
        position: relative;
        display: grid;
        grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
        height: 100%;
        overflow: hidden;
      }
      [role='tablist'] {
        padding: 0 var(--s2);
        box-shadow: inset 0 -1px var(--line);
      }
      [role='tabpanel'] {
        overflow: hidden auto;
        outline-offset: -2px;
        scrollbar-width: thin;
        contain: size;
      }
      [role='tabpanel'].race {
        contain: none;
      }
      [role='status'] {
        min-height: 44px;
        padding: 10px 20px;
        border-top: 1px solid var(--line);
        overflow-wrap: anywhere;
      }
      /* The sentence is about the server, and would be taken for one about the copy that the debugger runs. */
      [role='tabpanel']:has([debugging]) + [role='status'] {
        display: none;
      }
      @container lab (width < 760px) {
        section {
          grid-template-rows: auto minmax(260px, auto) auto;
        }
        [role='tablist'] {
          flex-wrap: wrap;
          justify-content: space-around;
          padding: 0 var(--s1);
        }
        [role='tab'] {
          padding-inline: 2px;
          font-size: 12px;
        }
        [role='status'] {
          min-height: 84px;
          padding-inline: var(--s3);
          font-size: 14px;
        }
        .pubsub,
        .scripts,
        .transactions {
          contain: none;
        }
        .transactions {
          max-height: 640px;
        }
      }
      /* An iframe gives it a height, so the picture scrolls where it would otherwise grow. */
      :host([brief][fitted]) section {
        grid-template-rows: auto minmax(0, 1fr) auto;
      }
      :host([brief][fitted]) [role='status'] {
        min-height: 44px;
      }
      @container lab (520px <= width < 760px) {
        :host([brief]) section {
          grid-template-rows: auto minmax(210px, 1fr) auto;
        }
        :host([brief]) [role='tablist'] {
          justify-content: start;
        }
        :host([brief]) [role='tab'] {
          padding-inline: var(--s3);
        }
        :host([brief]) [role='status'] {
          min-height: 44px;
        }
      }
    `,
  ];
}
