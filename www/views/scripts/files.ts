// The script files: their tabs, the editor with what is wrong in it, and the means to run the open one.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, query, state } from 'lit/decorators.js';
import type { SourceFault } from '../../engine/load';
import '../editor/editor';
import type { Drafts, Editor } from '../editor/editor';
import { lookalikeIn } from '../../session/lookalikes';
import { iconButton } from '../parts/marks';
import { nameField } from '../parts/name-field';
import type { ScriptFile } from '../../session/frame';
import { tabs } from '../parts/tabs';
import { nameLookalike } from '../terminal/explain';
import { shapes } from '../parts/theme';
import { Panel } from '../stage/panel';
import { MOST_KILOBYTES, readScript } from './disk';
import { factsOf } from './facts';
import './launcher';
import type { Launcher } from './launcher';

/** Half-typed code rarely compiles, so it is checked only once typing pauses. */
const PAUSE_MILLIS = 500;

interface Fault extends Pick<SourceFault, 'line' | 'message'> {
  kind: 'syntax' | 'load' | 'run';
}

@customElement('resplay-files')
export class Files extends Panel {
  @state() private isRenaming = false;
  @state() private checked: { file: ScriptFile; fault: SourceFault | null } | undefined;
  @state() private opening: { name: string; result: 'hadBom' | 'tooLarge' | 'notText' | 'unreadable' } | undefined;
  /** Said aloud, because the margin is hidden from screen readers. */
  @state() private toldBreakpoints: number[] | undefined;
  @query('resplay-editor') private editor!: Editor | null;
  @query('resplay-launcher') private launcher!: Launcher | null;
  @query('[type=file]') private picker!: HTMLInputElement;
  readonly #drafts: Drafts = new Map();
  #awaitingCheck: ScriptFile | undefined;
  #pause: ReturnType<typeof setTimeout> | undefined;

  get #file(): ScriptFile | undefined {
    return this.frame.files.find(({ name }) => name === this.frame.openFile);
  }

  /** Puts the focus where the debugger took it from. */
  async focusOnDebug(): Promise<void> {
    await this.updateComplete;
    this.launcher?.focusOnDebug();
  }

  /** Drawn in the same task as the rest of the Scripts view, the files would hold the page up as a script starts. */
  protected override async scheduleUpdate(): Promise<void> {
    if (!this.hasUpdated) await new Promise((resolve) => setTimeout(resolve));
    await super.scheduleUpdate();
  }

  override updated(): void {
    const file = this.#file;
    if (!file || file === this.#awaitingCheck) return;
    const check = () =>
      (this.checked = { file, fault: this.frame.query({ type: 'sourceFault', source: file.source }) });
    clearTimeout(this.#pause);
    this.#pause = setTimeout(check, file.name === this.#awaitingCheck?.name ? PAUSE_MILLIS : 0);
    this.#awaitingCheck = file;
  }

  /** A run's error is shown only while the file is the very text that ran. */
  #faultOf(file: ScriptFile): Fault | undefined {
    const { checked } = this;
    if (checked?.fault && checked.file.name === file.name)
      return { ...checked.fault, kind: checked.fault.isInLoading ? 'load' : 'syntax' };
    const { run } = this.frame.recap.scripts;
    if (run?.end?.outcome.type !== 'failed' || !run.end.line || run.sha !== factsOf(this.frame, file).sha)
      return undefined;
    const [message = ''] = run.end.reply.text.split(` script: ${run.name}, on `);
    return { line: run.end.line, message, kind: 'run' };
  }

  #hintFor({ source }: ScriptFile, { kind, line }: Fault): string | undefined {
    const code = kind === 'syntax' && source.split(/\r\n?|\n/, line)[line - 1]?.split('--', 1)[0];
    const found = code ? lookalikeIn(code) : undefined;
    return found && nameLookalike(this.text.causes, found);
  }

  async #openPicked(): Promise<void> {
    const picked = this.picker.files?.[0];
    if (!picked) return;
    const opening = await readScript(picked);
    // Picking the same file again must count as a change.
    this.picker.value = '';
    const result = 'refusal' in opening ? opening.refusal : opening.hadBom ? 'hadBom' : undefined;
    this.opening = result && { name: picked.name, result };
    if ('file' in opening) this.raise({ type: 'addFile', file: opening.file });
  }

  #remove({ name, source }: ScriptFile): void {
    if (!source.trim() || confirm(this.text.files.confirmRemove(name))) this.raise({ type: 'removeFile', name });
  }

  override render(): TemplateResult {
    const words = this.text.files;
    const file = this.#file;
    return html`
      <div class="bar">
        <h3 class="unseen">${words.title}</h3>
        ${file ? this.#renderNames(file) : html`<span class="note">${words.none}</span>`}
        ${file ? iconButton('search', this.text.editor.search, () => this.editor?.search()) : nothing}
        ${iconButton('plus', words.add, () => this.raise({ type: 'addFile' }))}
        ${iconButton('folder', this.text.workbench.open, () => this.picker.click())}
        <input type="file" hidden @change=${this.#openPicked} />
        ${file ? iconButton('pencil', words.rename(file.name), () => (this.isRenaming = true)) : nothing}
        ${file ? iconButton('cross', words.remove(file.name), () => this.#remove(file)) : nothing}
      </div>
      <div aria-live="polite">${this.#renderOpening()}</div>
      ${file ? this.#renderFile(file) : nothing}
      <p class="unseen" aria-live="polite">
        ${this.toldBreakpoints && this.text.debugger.breakpoints(this.toldBreakpoints)}
      </p>
    `;
  }

  #renderNames(file: ScriptFile): TemplateResult {
    const words = this.text.files;
    const renamed = (to: string | undefined, byKey: boolean) => {
      this.isRenaming = false;
      if (to) this.raise({ type: 'renameFile', name: file.name, to });
      if (byKey) this.editor?.focus();
    };
    const all = this.frame.files.map(({ name }) => ({ id: name, label: name }));
    return this.isRenaming
      ? nameField(words.rename(file.name), file.name, renamed)
      : tabs(words.title, all, file.name, (name) => this.raise({ type: 'openFile', name }));
  }

  #renderOpening(): TemplateResult | typeof nothing {
    if (!this.opening) return nothing;
    const { name, result } = this.opening;
    return html`<p class="opening spread verdict ${result === 'hadBom' ? '' : 'bad'}">
      <span>${this.text.workbench.openings[result](name, MOST_KILOBYTES)}</span>
      ${iconButton('cross', this.text.page.dismiss, () => (this.opening = undefined))}
    </p>`;
  }

  #renderFile(file: ScriptFile): TemplateResult {
    const { text, frame } = this;
    const fault = this.#faultOf(file);
    const { debugging } = frame;
    const view = debugging?.request.file.id === file.id ? debugging.view : undefined;
    const edit = ({ detail: source }: CustomEvent<string>) =>
      this.raise({ type: 'editFile', name: file.name, change: { source } });
    const setBreakpoints = ({ detail: breakpoints }: CustomEvent<number[]>) => {
      this.raise({ type: 'editFile', name: file.name, change: { breakpoints } });
      if (breakpoints.length !== file.breakpoints.length) this.toldBreakpoints = breakpoints;
    };
    // While the file is debugged, nothing here may reach the real data.
    const run = () =>
      view ? view.phase === 'stopped' && this.raise({ type: 'debugMove', move: 'continue' }) : this.launcher?.run();
    return html`<resplay-editor
        .text=${text}
        .query=${frame.query}
        .drafts=${this.#drafts}
        .file=${file}
        .faultyLine=${view ? view.failedLine : fault?.line}
        .currentLine=${view?.stack[debugging?.stackFrame ?? 0]?.line}
        .costs=${view?.instructionsByLine}
        @edit=${edit}
        @run=${run}
        @breakpoints=${setBreakpoints}
      ></resplay-editor>
      <div aria-live="polite">
        ${
          fault && !view
            ? html`<button class="fault verdict bad" @click=${() => this.editor?.goTo(fault.line)}>
                <b>✗ ${text.workbench.faults[fault.kind](fault.line)}</b>
                <code>${fault.message}</code> ${this.#hintFor(file, fault)}
              </button>`
            : nothing
        }
      </div>
      <resplay-launcher .text=${text} .frame=${frame} .file=${file} ?hidden=${Boolean(view)}></resplay-launcher>`;
  }

  static override styles = [
    shapes,
    css`
      :host {
        display: grid;
        grid-template: auto auto minmax(0, 1fr) auto auto / minmax(0, 1fr);
        position: relative;
        min-height: 0;
      }
      .bar {
        display: flex;
        align-items: center;
        height: 38px;
        padding: 0 var(--s1);
        border-bottom: 1px solid var(--line);
      }
      .bar > :is(span, input, [role='tablist']) {
        flex: 1;
        min-width: 0;
      }
      .bar > .note {
        padding: 0 var(--s2);
        font-weight: 400;
        white-space: nowrap;
      }
      [role='tab'] {
        --who: var(--ink);
        padding-block: var(--s2);
        font: 13px/21px var(--mono);
      }
      .opening,
      button.fault {
        padding: var(--s1) var(--s3);
        border: 0;
        border-radius: 0;
        font-size: 13px;
        overflow-wrap: anywhere;
      }
      button.fault {
        display: block;
        width: 100%;
        max-height: 68px;
        overflow: hidden;
        outline-offset: -2px;
        text-align: left;
      }
      .fault code {
        font-size: 12px;
      }
    `,
  ];
}
