// The Scripts view: what the server did with scripts and what it holds, beside the files.

import { css, html, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import type { ScriptStore } from '../../../engine/load';
import type { ScriptRecap, Shelf } from '../../recap/scripts';
import { tabs } from '../../tabs';
import { shapes } from '../../theme';
import { Panel } from '../panel';
import { sideStyles } from '../side';
import './files';
import './run';
import './store';

const SHELVES: Shelf[] = ['run', 'cache', 'libraries'];

@customElement('resplay-scripts')
export class Scripts extends Panel {
  @state() private shelf: Shelf = 'run';
  #followed: ScriptRecap['spotlight'];

  override willUpdate(): void {
    const { spotlight } = this.frame.recap.scripts;
    if (spotlight && spotlight !== this.#followed) this.shelf = spotlight.shelf;
    this.#followed = spotlight;
  }

  override render(): TemplateResult {
    const { text, frame } = this;
    const words = text.workbench;
    const store = frame.ask((lab) => lab.scriptStore());
    const counts = { run: 0, cache: store.scriptCount, libraries: store.libraryCount };
    const all = SHELVES.map((id) => ({
      id,
      label: counts[id] ? `${words.shelves[id]} · ${text.number(counts[id])}` : words.shelves[id],
    }));
    return html`<div class="side">
        ${tabs(words.onServer, all, this.shelf, (shelf) => (this.shelf = shelf))}
        <div role="tabpanel" tabindex="0" aria-label=${words.shelves[this.shelf]}>${this.#renderShelf(store)}</div>
      </div>
      <resplay-files .text=${text} .frame=${frame}></resplay-files>`;
  }

  #renderShelf(store: ScriptStore): TemplateResult {
    const { text, frame, shelf } = this;
    return shelf === 'run'
      ? html`<resplay-script-run .text=${text} .frame=${frame}></resplay-script-run>`
      : html`<resplay-script-store
          .text=${text}
          .frame=${frame}
          .shelf=${shelf}
          .store=${store}
        ></resplay-script-store>`;
  }

  static override styles = [
    shapes,
    sideStyles,
    css`
      :host {
        display: grid;
        grid-template: minmax(0, 1fr) / minmax(0, 9fr) minmax(0, 11fr);
        height: 100%;
      }
      resplay-files {
        border-left: 1px solid var(--line);
      }
      @container lab (width < 760px) {
        :host {
          grid-template: 320px 400px / minmax(0, 1fr);
          height: auto;
        }
        resplay-files {
          border-top: 1px solid var(--line);
          border-left: 0;
        }
      }
      @container lab (width >= 620px) {
        :host([brief]) {
          grid-template: minmax(300px, 1fr) / repeat(2, minmax(0, 1fr));
          height: 100%;
          contain: size;
          min-height: 300px;
        }
        :host([brief]) resplay-files {
          border-top: 0;
          border-left: 1px solid var(--line);
        }
      }
    `,
  ];
}
