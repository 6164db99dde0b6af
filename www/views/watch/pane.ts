// What stands beside the stage while a program is watched: how things are, who is connected, and the traffic.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import { shapes } from '../parts/theme';
import './connections';
import './traffic';
import { WatchView } from './view';

@customElement('resplay-watch-pane')
export class WatchPane extends WatchView {
  override render(): TemplateResult {
    const { text, words, watch, state } = this;
    return html`<div role="status">${this.#renderStanding()}</div>
      <resplay-connections .text=${text} .words=${words} .watch=${watch} .state=${state}>
        <button ?hidden=${state.isAside || !state.hasCopy} class="copy" @click=${() => watch.showCopy()}>
          ${words.openCopy}
        </button>
      </resplay-connections>
      <resplay-traffic .text=${text} .words=${words} .watch=${watch} .state=${state}></resplay-traffic>`;
  }

  #renderStanding(): unknown[] {
    const { words, state } = this;
    const note = (tone: string, message: string, label?: string, press?: () => void) =>
      html`<p class="verdict ${tone}">
        <span>${message}</span>${label ? html`<button @click=${press}>${label}</button>` : nothing}
      </p>`;
    const links = {
      live: nothing,
      joining: note('', words.joining),
      uncopyable: note('bad', words.uncopyable),
      stopped: note('bad', words.stopped, words.watchAgain, () => location.reload()),
    };
    return [
      links[state.link],
      state.isAside ? note('aside', words.aside, words.back, () => this.watch.showPresent()) : nothing,
    ];
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: flex;
        flex-direction: column;
        gap: var(--s2);
      }
      [role='status']:not(:has(p)) {
        position: absolute;
      }
      .verdict {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        justify-content: space-between;
        gap: var(--s1) var(--s2);
      }
      .verdict + .verdict {
        margin-top: var(--s2);
      }
      .aside {
        --tone: var(--colour-2);
        box-shadow: inset 3px 0 var(--tone);
      }
      .copy {
        padding: 1px var(--s2);
        font-size: 13px;
      }
      resplay-traffic {
        flex: 1;
        min-height: 220px;
      }
    `,
  ];
}
