// The debugger's controls, and what it shows: the call stack, the variables, and each call with its effect on the keys.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement, query } from 'lit/decorators.js';
import type { DebugCall, DebugChange, DebugFrame, DebugMove, DebugVariable } from '../../engine/load';
import type { Debugging } from '../../session/jobs/debugger';
import { picture, pictureStyles } from '../keys/pictures';
import { command, icon, iconButton, literal } from '../parts/marks';
import { shapes } from '../parts/theme';
import { given } from '../parts/view';
import { Panel } from '../stage/panel';
import { replyStyles, shortReply } from '../stage/reply';

const STEPS = ['over', 'into', 'out', 'back'] as const;

@customElement('resplay-debugger')
export class DebuggerView extends Panel {
  @given debugging!: Debugging;
  @given takesFocus = false;
  @query('.over') private over!: HTMLElement;

  override firstUpdated(): void {
    if (this.takesFocus) this.over.focus();
  }

  /** Runs the same line on the real data. */
  #keep(): void {
    const { terminal, line } = this.debugging.request;
    this.raise({ type: 'submit', terminal, text: line });
    this.raise({ type: 'stopDebugging' });
  }

  override render(): TemplateResult {
    const words = this.text.debugger;
    const { phase, steps } = this.debugging.view;
    const isStopped = phase === 'stopped';
    return html`<div class="moves" role="group" aria-label=${words.title}>
        ${phase === 'running' ? this.#renderMove('into', true, 'pause') : this.#renderMove('continue', isStopped)}
        ${STEPS.map((move) => this.#renderMove(move, move === 'back' ? phase !== 'running' && steps > Number(isStopped) : isStopped))}
        ${iconButton('cross', words.close, () => this.raise({ type: 'stopDebugging' }))}
      </div>
      <div class="body" role="group" tabindex="0" aria-label=${words.state}>
        <div class="standing">
          <div aria-live="polite">${this.#renderStanding()}</div>
          <span class="note">${this.text.scripts.used(this.debugging.view.instructions)}</span>
        </div>
        ${phase === 'ended' ? this.#renderKeeping() : nothing}
        <div class="columns">${isStopped ? this.#renderFrame() : nothing} ${this.#renderCalls()}</div>
      </div>`;
  }

  /** A button that is really disabled would drop the focus at the script's end. */
  #renderMove(move: DebugMove, isPossible: boolean, shownAs: DebugMove | 'pause' = move): TemplateResult {
    const [label, hint] = this.text.debugger.moves[shownAs];
    return html`<button
      class="quiet ${shownAs}"
      title=${hint}
      aria-disabled=${!isPossible}
      @click=${() => isPossible && this.raise({ type: 'debugMove', move })}
    >
      ${icon(shownAs === 'continue' ? 'play' : shownAs)}${label}
    </button>`;
  }

  #renderStanding(): TemplateResult {
    const words = this.text.debugger;
    const { phase, stack, reply, isOverBudget, isLongMove, steps, failedLine } = this.debugging.view;
    if (reply) {
      return html`<b>${this.text.scripts[reply.isError ? 'failed' : 'returned']}</b> ${shortReply(reply)}
        ${failedLine ? html`<p class="note">${words.stepBackToSee}</p>` : nothing}`;
    }
    if (phase === 'stuck') return html`<b>${steps > 0 ? words.parked : words.held}</b>`;
    return html`<b>${stack[0] ? words.stoppedAt(stack[0].line) : words.running}</b>
      ${isLongMove ? html`<p class="warning">${words.longMove}</p>` : nothing}
      ${isOverBudget ? html`<p class="warning">${words.overBudget}</p>` : nothing}`;
  }

  #renderKeeping(): TemplateResult {
    const words = this.text.debugger;
    const { terminals } = this.frame;
    const terminal = terminals.find(({ id }) => id === this.debugging.request.terminal);
    return html`<p class="keeping verdict">
      <span>${this.debugging.isCurrent ? words.wasCopy : words.movedOn}</span>
      <button ?disabled=${!terminal} @click=${this.#keep}>${words.keep}</button>
    </p>`;
  }

  #renderFrame(): TemplateResult {
    const words = this.text.debugger;
    const { stack, frameCount, variables } = this.debugging.view;
    return html`<div>
      <h3 class="note">${words.stack}</h3>
      <ol class="stack">
        ${stack.map((frame, place) => this.#renderCaller(frame, place))}
        ${frameCount > stack.length ? html`<li class="note">${this.text.workbench.more(frameCount - stack.length)}</li>` : nothing}
      </ol>
      <h3 class="note">${words.variables}</h3>
      <ul class="variables">
        ${variables.map((variable) => this.#renderVariable(variable))}
      </ul>
    </div>`;
  }

  #renderCaller({ name, definedOn, line }: DebugFrame, place: number): TemplateResult {
    const words = this.text.debugger;
    return html`<li>
      <button
        aria-pressed=${place === this.debugging.stackFrame}
        @click=${() => this.raise({ type: 'chooseStackFrame', place })}
      >
        ${definedOn ? (name ?? words.unnamed(definedOn)) : words.main} <span class="soft">:${line}</span>
      </button>
    </li>`;
  }

  #renderVariable({ kind, path, level, name, value, canOpen }: DebugVariable): TemplateResult {
    const words = this.text.debugger;
    const label = canOpen
      ? html`<button
          class="quiet"
          aria-expanded=${this.debugging.opened.includes(path)}
          @click=${() => this.raise({ type: 'toggleVariable', path })}
        >
          ${name}
        </button>`
      : html`<span>${name}</span>`;
    return html`<li .style=${`--level:${Math.min(level, 8)}`}>
      ${kind === 'more' ? html`<span class="note">${words.moreFields}</span>` : html`${label} <code class=${canOpen ? 'clipped soft' : ''}>${value}</code>`}
      ${kind === 'upvalue' ? html`<span class="chip" title=${words.aboutUpvalue}>upvalue</span>` : nothing}
    </li>`;
  }

  #renderCalls(): TemplateResult {
    const words = this.text.debugger;
    const { calls, callCount } = this.debugging.view;
    return html`<div>
      <h3 class="note">${words.calls}</h3>
      <ol class="calls">
        ${calls.map((call) => this.#renderCall(call))}
        ${callCount > calls.length ? html`<li class="note">${this.text.earlier(callCount - calls.length)}</li>` : nothing}
        ${callCount === 0 ? html`<li class="note">${words.noCalls}</li>` : nothing}
      </ol>
    </div>`;
  }

  #renderCall({ line, command: words, reply, changes, changeCount }: DebugCall): TemplateResult {
    return html`<li>
      <span class="note">${this.text.workbench.line(line)}</span>
      ${reply ? html`${command(words)} ${shortReply(reply)}` : html`<span class="chip">log</span> ${literal(words.join(), 200)}`}
      ${changes.map((change) => this.#renderChange(change))}
      ${changeCount > changes.length ? html`<p class="note">${this.text.workbench.more(changeCount - changes.length)}</p>` : nothing}
    </li>`;
  }

  #renderChange({ key, db, effect, after }: DebugChange): TemplateResult {
    const { keys, debugger: words } = this.text;
    return html`<div class="change">
      <span class="note">${key == null ? words.replaced(db) : words.effects[effect](literal(key))}</span>
      ${after ? picture(keys, after.picture, undefined) : nothing}
      ${after?.millisLeft == null ? nothing : html`<span class="chip">TTL ${keys.duration(after.millisLeft)}</span>`}
    </div>`;
  }

  static override styles = [
    shapes,
    replyStyles,
    pictureStyles,
    css`
      :host {
        display: grid;
        grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
        min-height: 0;
        container-type: inline-size;
        font-size: 14px;
      }
      .moves {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        min-height: 38px;
        padding: 0 var(--s1) 0 var(--s2);
        border-bottom: 1px solid var(--line);
      }
      .moves > :not(.icon) {
        display: flex;
        align-items: center;
        gap: var(--s1);
        padding-inline: var(--s2);
      }
      .moves > .icon {
        margin-left: auto;
      }
      [aria-disabled='true'] {
        opacity: 0.4;
        cursor: default;
      }
      .body {
        position: relative;
        padding: 6px var(--s4) var(--s3);
        overflow: hidden auto;
        outline-offset: -2px;
        scrollbar-width: thin;
      }
      .standing,
      .keeping {
        display: flex;
        align-items: baseline;
        justify-content: space-between;
        gap: var(--s3);
      }
      .standing > .note,
      .keeping button {
        flex: none;
        font-variant-numeric: tabular-nums;
      }
      .keeping {
        align-items: center;
        margin-block: var(--s1);
        font-size: 13px;
      }
      .warning {
        color: var(--brand);
        font-size: 13px;
      }
      .columns {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(210px, 1fr));
        gap: 0 var(--s4);
      }
      .columns > * {
        min-width: 0;
      }
      h3 {
        margin-top: var(--s1);
        font-weight: 400;
      }
      .stack {
        display: flex;
        flex-wrap: wrap;
        gap: var(--s1);
        max-height: 52px;
        overflow: auto;
      }
      .stack button {
        padding: 1px var(--s2);
        outline-offset: -2px;
        font-size: 13px;
        overflow-wrap: anywhere;
      }
      .stack [aria-pressed='true'] {
        border-color: var(--ink);
      }
      .variables li {
        display: flex;
        align-items: baseline;
        gap: var(--s2);
        padding-left: calc(12px + var(--level) * 12px);
        border-top: 1px solid var(--line);
      }
      .variables li > :first-child:not(.note) {
        flex: none;
        max-width: 60%;
        padding: 0;
        border: 0;
        font: 600 13px/24px var(--mono);
        text-align: left;
        overflow-wrap: anywhere;
      }
      .variables button {
        margin-left: -12px;
      }
      .variables button::before {
        content: '▸' / '';
        display: inline-block;
        width: 12px;
        margin-right: -1ch;
        color: var(--soft);
      }
      .variables [aria-expanded='true']::before {
        content: '▾' / '';
      }
      .variables .chip {
        flex: none;
        margin-left: auto;
        padding-block: 0;
      }
      .calls > li {
        padding: 2px 0;
        border-top: 1px solid var(--line);
      }
      .calls .reply {
        display: inline-block;
      }
      .change {
        display: flex;
        flex-wrap: wrap;
        align-items: baseline;
        gap: 0 var(--s2);
        padding-left: var(--s2);
        border-left: 2px solid var(--wire);
      }
      .change > * {
        max-width: 100%;
      }
      .change .number {
        font-size: 13px;
      }
      @container (width < 420px) {
        .moves > :not(.icon) {
          gap: 0;
          padding-inline: var(--s1);
          font-size: 13px;
        }
        .moves {
          padding-left: 0;
        }
      }
    `,
  ];
}
