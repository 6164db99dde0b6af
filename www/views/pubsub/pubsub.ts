// The Pub/Sub view: the picture, beside the message log and the simulated clients.

import { css, html, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { cache } from 'lit/directives/cache.js';
import { tabs } from '../parts/tabs';
import { shapes } from '../parts/theme';
import { Panel } from '../stage/panel';
import { sideStyles } from '../stage/side';
import './log';
import './picture';
import './simulated';

type Side = 'log' | 'simulated';

@customElement('resplay-messages')
export class Messages extends Panel {
  @state() private side: Side = 'log';
  #simulated = 0;

  override willUpdate(): void {
    const count = this.frame.terminals.flatMap(({ repeat, reader }) => [repeat, reader]).filter(Boolean).length;
    if (count > this.#simulated) this.side = 'simulated';
    this.#simulated = count;
  }

  override render(): TemplateResult {
    const { text, frame, side } = this;
    const words = text.messages;
    const all = [
      { id: 'log' as const, label: words.sides.log },
      { id: 'simulated' as const, label: words.sides.simulated + (this.#simulated ? ` · ${this.#simulated}` : '') },
    ];
    const shown =
      side === 'log'
        ? html`<resplay-message-log .text=${text} .frame=${frame}></resplay-message-log>`
        : html`<resplay-simulated .text=${text} .frame=${frame}></resplay-simulated>`;
    return html`<div class="scene" role="group" tabindex="0" aria-label=${words.picture}>
        <resplay-pubsub .text=${text} .frame=${frame}></resplay-pubsub>
      </div>
      <div class="side">
        ${tabs(words.beside, all, side, (chosen) => (this.side = chosen))}
        <div role="tabpanel" tabindex="0" aria-label=${words.sides[side]}>${cache(shown)}</div>
      </div>`;
  }

  static override styles = [
    shapes,
    sideStyles,
    css`
      :host {
        display: grid;
        grid-template: minmax(0, 1fr) / minmax(0, 1fr) clamp(280px, 32%, 420px);
        height: 100%;
      }
      .scene {
        overflow: hidden auto;
        outline-offset: -2px;
        scrollbar-width: thin;
        contain: size;
      }
      .side {
        border-left: 1px solid var(--line);
      }
      :host([brief]) {
        grid-template: minmax(210px, 1fr) / minmax(0, 1fr);
        height: 100%;
      }
      :host([brief]) .side {
        display: none;
      }
      @container lab (width < 760px) {
        :host {
          grid-template: var(--picture, 260px) auto / minmax(0, 1fr);
          height: auto;
        }
        .side {
          grid-template-rows: 38px auto;
          border-top: 1px solid var(--line);
          border-left: 0;
        }
        .side > [role='tabpanel'] {
          max-height: clamp(150px, 20vh, 240px);
        }
      }
    `,
  ];
}
