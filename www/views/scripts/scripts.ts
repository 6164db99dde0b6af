// The Scripts view: what the server did with scripts and what it holds, beside the files.
// While a file is debugged, the debugger takes the server's place.

import { css, html, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import type { ScriptStore } from '../../engine/load';
import type { IntentEvent } from '../../session/intent';
import type { ScriptRecap, ScriptsTab } from '../../session/recap/scripts';
import { bringIntoSight } from '../parts/sight';
import { tabs } from '../parts/tabs';
import { shapes } from '../parts/theme';
import { Panel } from '../stage/panel';
import { sideStyles } from '../stage/side';
import './debugger';
import './files';
import type { Files } from './files';
import './run';
import './store';

const TABS: ScriptsTab[] = ['run', 'cache', 'libraries'];

@customElement('resplay-scripts')
export class Scripts extends Panel {
  @state() private tab: ScriptsTab = 'run';
  @query('resplay-files') private files!: Files;
  #followed: ScriptRecap['spotlight'];
  /** Joined labs show one debugger, and only the one in which it was opened takes the focus. */
  #hasOpenedDebugger = false;
  #returnsFocus = false;

  /** On a phone the files are below the server's side or the debugger. */
  async bringEditorIntoSight(): Promise<void> {
    await this.updateComplete;
    // The debugger's buttons must stay in sight with its line.
    bringIntoSight(this.frame.debugging ? this : this.files);
  }

  override willUpdate(): void {
    const { spotlight } = this.frame.recap.scripts;
    if (spotlight && spotlight !== this.#followed) this.tab = spotlight.tab;
    this.#followed = spotlight;
    this.toggleAttribute('debugging', this.frame.debugging !== undefined);
  }

  override updated(): void {
    if (this.#returnsFocus && !this.frame.debugging) void this.files.focusOnDebug();
    this.#returnsFocus &&= this.frame.debugging !== undefined;
  }

  #onIntent({ intent }: IntentEvent): void {
    if (intent.type === 'debug' || 'debugAs' in intent) this.#hasOpenedDebugger = true;
    if (intent.type === 'stopDebugging') [this.#hasOpenedDebugger, this.#returnsFocus] = [false, true];
  }

  override render(): TemplateResult {
    const { text, frame } = this;
    return html`${
        frame.debugging
          ? html`<resplay-debugger
              .text=${text}
              .frame=${frame}
              .debugging=${frame.debugging}
              .takesFocus=${this.#hasOpenedDebugger}
              @intent=${this.#onIntent}
            ></resplay-debugger>`
          : this.#renderServer()
      } <resplay-files .text=${text} .frame=${frame} @intent=${this.#onIntent}></resplay-files>`;
  }

  #renderServer(): TemplateResult {
    const { text, frame } = this;
    const words = text.workbench;
    const store = frame.query({ type: 'scriptStore' });
    const counts = { run: 0, cache: store.scriptCount, libraries: store.libraryCount };
    const all = TABS.map((id) => ({
      id,
      label: counts[id] ? `${words.tabs[id]} · ${text.number(counts[id])}` : words.tabs[id],
    }));
    return html`<div class="side" @intent=${this.#onIntent}>
      ${tabs(words.onServer, all, this.tab, (tab) => (this.tab = tab))}
      <div role="tabpanel" tabindex="0" aria-label=${words.tabs[this.tab]}>${this.#renderTab(store)}</div>
      <slot name="caption"></slot>
    </div>`;
  }

  #renderTab(store: ScriptStore): TemplateResult {
    const { text, frame, tab } = this;
    return tab === 'run'
      ? html`<resplay-script-run .text=${text} .frame=${frame}></resplay-script-run>`
      : html`<resplay-script-store .text=${text} .frame=${frame} .tab=${tab} .store=${store}></resplay-script-store>`;
  }

  static override styles = [
    shapes,
    sideStyles,
    css`
      :host {
        display: grid;
        grid-template: minmax(0, 1fr) / minmax(0, 9fr) minmax(min(480px, 66%), 11fr);
        position: relative;
        height: 100%;
      }
      :host([debugging]) {
        grid-template-columns: repeat(2, minmax(0, 1fr));
      }
      resplay-files {
        border-left: 1px solid var(--line);
      }
      @container lab (width < 760px) {
        :host {
          grid-template: 260px 400px / minmax(0, 1fr);
          height: auto;
        }
        :host([debugging]) {
          grid-template: 260px 240px / minmax(0, 1fr);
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
