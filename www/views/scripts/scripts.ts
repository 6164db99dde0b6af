// The Scripts view: what the server did with scripts and what it holds, beside the files.
// While a file is debugged, the debugger takes the server's place.

import { css, html, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import type { ScriptStore } from '../../engine/load';
import type { ScriptRecap, ScriptsTab } from '../../session/recap/scripts';
import { tabs } from '../parts/tabs';
import { shapes } from '../parts/theme';
import { Panel } from '../stage/panel';
import { sideStyles } from '../stage/side';
import { DebugRun, type DebugRequest } from './debug-run';
import './debugger';
import './files';
import type { Files } from './files';
import './run';
import './store';

const TABS: ScriptsTab[] = ['run', 'cache', 'libraries'];

@customElement('resplay-scripts')
export class Scripts extends Panel {
  @state() private tab: ScriptsTab = 'run';
  @state() private debugged: DebugRun | undefined;
  @query('resplay-files') private files!: Files;
  #followed: ScriptRecap['spotlight'];
  /** The work whose clock stands still while a script is debugged, so that keeping the run gives the same result. */
  #pausedWork: object | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    if (this.debugged?.view.phase === 'running') this.debugged.make('into');
  }

  override willUpdate(): void {
    const { spotlight } = this.frame.recap.scripts;
    if (spotlight && spotlight !== this.#followed) this.tab = spotlight.tab;
    this.#followed = spotlight;
    const file = this.debugged?.request.file;
    const now = file && this.frame.files.find(({ id }) => id === file.id);
    if (file && (now?.name !== file.name || now.source !== file.source)) this.#stopDebugging();
    this.toggleAttribute('debugging', this.debugged !== undefined);
  }

  #startDebugging({ detail: request }: CustomEvent<DebugRequest>): void {
    this.#stopDebugging();
    const { isPaused, isPast } = this.frame.time;
    this.#pausedWork = isPaused || isPast ? undefined : this.frame.work;
    if (this.#pausedWork) this.raise({ type: 'pause' });
    this.debugged = DebugRun.start(this.frame, request, () => this.#onDebugChange(request));
    if (!this.debugged) return this.#stopDebugging();
    const lines = request.file.breakpoints;
    this.debugged.setBreakpoints(lines);
    this.debugged.make(lines.length > 0 ? 'continue' : 'into');
  }

  #onDebugChange({ file }: DebugRequest): void {
    if (this.frame.openFile !== file.name) this.raise({ type: 'openFile', name: file.name });
    this.requestUpdate();
    this.files.requestUpdate();
  }

  #stopDebugging(): void {
    this.debugged?.close();
    this.debugged = undefined;
    if (this.#pausedWork === this.frame.work) this.raise({ type: 'resume' });
    this.#pausedWork = undefined;
  }

  async #leaveDebugger(isKept: boolean): Promise<void> {
    const request = this.debugged?.request;
    if (isKept && request) this.raise({ type: 'submit', terminal: request.terminal, text: request.line });
    this.#stopDebugging();
    await this.updateComplete;
    await this.files.focusOnDebug();
  }

  override render(): TemplateResult {
    const { text, frame, debugged } = this;
    return html`${debugged ? this.#renderDebugger(debugged) : this.#renderServer()}
      <resplay-files
        .text=${text}
        .frame=${frame}
        .debugged=${debugged}
        @debug=${this.#startDebugging}
      ></resplay-files>`;
  }

  #renderDebugger(run: DebugRun): TemplateResult {
    return html`<resplay-debugger
      .text=${this.text}
      .frame=${this.frame}
      .run=${run}
      .view=${run.view}
      @keep=${() => this.#leaveDebugger(true)}
      @close=${() => this.#leaveDebugger(false)}
    ></resplay-debugger>`;
  }

  #renderServer(): TemplateResult {
    const { text, frame } = this;
    const words = text.workbench;
    const store = frame.ask((lab) => lab.scriptStore());
    const counts = { run: 0, cache: store.scriptCount, libraries: store.libraryCount };
    const all = TABS.map((id) => ({
      id,
      label: counts[id] ? `${words.tabs[id]} · ${text.number(counts[id])}` : words.tabs[id],
    }));
    return html`<div class="side">
      ${tabs(words.onServer, all, this.tab, (tab) => (this.tab = tab))}
      <div role="tabpanel" tabindex="0" aria-label=${words.tabs[this.tab]}>${this.#renderTab(store)}</div>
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
        grid-template: minmax(0, 1fr) / minmax(0, 9fr) minmax(0, 11fr);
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
          grid-template: 320px 400px / minmax(0, 1fr);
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
