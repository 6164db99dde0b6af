// The running or latest script: its budget meter, what it means for other clients, its calls and its log.

import { css, html, nothing, type TemplateResult } from 'lit';
import { customElement } from 'lit/decorators.js';
import type { ScriptSnapshot } from '../../engine/load';
import { colourOf, command, emptyPanel, literal } from '../parts/marks';
import type { EventOf, Tail } from '../../session/recap/event';
import type { ScriptRun } from '../../session/recap/scripts';
import { statusOf } from '../../session/frame';
import { shapes } from '../parts/theme';
import { Panel, panelStyles } from '../stage/panel';
import { replyStyles, shortReply } from '../stage/reply';
import { fileWith } from './facts';

/** The share of the meter that stands for the budget. The rest reaches to the ceiling, on a scale of its own. */
const BUDGET_SHARE = 0.6;
const LOG_LEVELS = ['debug', 'verbose', 'notice', 'warning'];

function filledShare({ instructions, budget, ceiling }: ScriptSnapshot): number {
  if (!budget) return ceiling ? Math.min(instructions / ceiling, 1) : 0;
  if (instructions <= budget) return (BUDGET_SHARE * instructions) / budget;
  const beyond = ceiling ? (instructions - budget) / Math.max(ceiling - budget, 1) : 1 - budget / instructions;
  return BUDGET_SHARE + (1 - BUDGET_SHARE) * Math.min(beyond, 1);
}

@customElement('resplay-script-run')
export class ScriptRunView extends Panel {
  override render(): TemplateResult {
    const { run } = this.frame.recap.scripts;
    const { script } = this.frame.server;
    const words = this.text.scripts;
    if (!run) return emptyPanel(words.empty);
    return html`<div class="run ${colourOf(this.frame.clientLabels.of(run.client))}">
      <div class="spread">
        <h3 class="clipped">
          ${words.title(this.nameOf(run.client))} <span class="note" title=${run.name}>${this.#nameOfRun(run)}</span>
        </h3>
        ${script ? html`<b class="chip ${script.phase === 'underBudget' ? '' : 'bad'}">${words.phases[script.phase]}</b>` : nothing}
      </div>
      ${script ? this.#renderRunning(script) : run.end ? this.#renderEnd(run.end) : nothing} ${this.#renderOthers(run)}
      ${this.#renderTrace('redis.call', run.calls, (call) => this.#renderCall(call))}
      ${this.#renderTrace('redis.log', run.log, ({ level, message }) => html`<span class="chip">${LOG_LEVELS[level]}</span>${literal(message, 400)}`)}
    </div>`;
  }

  #nameOfRun({ name, sha }: ScriptRun): TemplateResult {
    const file = name === sha ? fileWith(this.frame, sha) : undefined;
    return literal(file?.name ?? name, file || name !== sha ? 24 : 8);
  }

  #renderCall({ command: words, reply, line }: EventOf<'scriptCalled'>): TemplateResult {
    return html`<span class="line note">${line ? this.text.workbench.line(line) : ''}</span>
      <span>${command(words)} ${shortReply(reply)}</span>`;
  }

  #renderRunning(script: ScriptSnapshot): TemplateResult {
    const words = this.text.scripts;
    const share = filledShare(script);
    const used = words.used(script.instructions, script.budget);
    return html`<div .style=${`--budget:${BUDGET_SHARE * 100}%`}>
        <p class="used">${used}</p>
        <div
          class="meter ${script.phase}"
          role="meter"
          aria-label=${words.meter}
          aria-valuenow=${Math.round(share * 100)}
          aria-valuetext=${used}
        >
          <div class="fill" .style=${`scale:${share} 1`}></div>
          ${script.budget ? html`<div class="limit"></div>` : nothing}
        </div>
        ${
          script.budget
            ? html`<div class="scale note"><span>${words.othersWait}</span><span>${words.othersBusy}</span></div>`
            : html`<p class="note">${words.noBudget}</p>`
        }
      </div>
      ${this.#renderKilling(script)}`;
  }

  /** Only a server that is BUSY hears a KILL, and a script may reach the ceiling before that. */
  #renderKilling({ isFunction, hasWritten, budget, ceiling }: ScriptSnapshot): TemplateResult {
    const words = this.text.scripts;
    const kill = literal(isFunction ? 'FUNCTION KILL' : 'SCRIPT KILL');
    const isKillable = !hasWritten && budget && budget < (ceiling ?? Infinity);
    const [title, detail] = hasWritten ? words.unkillable : isKillable ? words.killable(kill) : words.neverBusy(kill);
    return html`<p class="verdict ${isKillable ? 'good' : 'bad'}"><b>${title}</b> ${detail}</p>`;
  }

  #renderEnd({ outcome, instructions, reply }: EventOf<'scriptEnded'>): TemplateResult {
    const words = this.text.scripts;
    const title =
      outcome.type === 'killed' ? words.killed(this.frame.clientLabels.of(outcome.by).name) : words[outcome.type];
    return html`<p class="verdict ${outcome.type === 'returned' ? 'good' : 'bad'}">
      <b>${title}</b> ${words.used(Number(instructions))}<br />${shortReply(reply)}
    </p>`;
  }

  #renderOthers({ client, refused, end }: ScriptRun): TemplateResult | typeof nothing {
    const words = this.text.scripts;
    const others = this.frame.terminals.flatMap((terminal) => {
      if (!terminal.client || terminal.client.id === client) return [];
      const refusal = refused.get(terminal.client.id);
      const fate = !end && statusOf(terminal) === 'waiting' ? 'waiting' : refusal;
      if (!fate && (end || statusOf(terminal) === 'blocked')) return [];
      return html`<li class="chip ${refusal ? 'bad' : ''} ${fate}">
        ${this.nameOf(terminal.client.id)} ${words.others[fate ?? 'quiet']}
      </li>`;
    });
    return others.length > 0
      ? html`<ul class="others">
          ${others}
        </ul>`
      : nothing;
  }

  #renderTrace<Item>(
    title: string,
    trace: Tail<Item>,
    render: (item: Item) => TemplateResult,
  ): TemplateResult | typeof nothing {
    if (trace.total === 0) return nothing;
    return html`<div>
      <h4 class="note">${title}</h4>
      <ol class="trace">
        ${trace.omitted > 0 ? html`<li class="note">${this.text.earlier(trace.omitted)}</li>` : nothing}
        ${trace.items.map((item) => html`<li>${render(item)}</li>`)}
      </ol>
    </div>`;
  }

  static override styles = [
    shapes,
    replyStyles,
    panelStyles,
    css`
      .run {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: var(--s2);
        padding: var(--s2) 20px var(--s3);
      }
      .spread .chip {
        flex: none;
        font-size: 13px;
        font-weight: 600;
      }
      h3 {
        font-size: 16px;
      }
      h3 .note,
      h4 {
        font-weight: 400;
      }
      .used {
        font-size: 14px;
        font-variant-numeric: tabular-nums;
      }
      .meter {
        position: relative;
        height: 24px;
        margin: var(--s1) 0;
        overflow: hidden;
        border: 1px solid var(--line);
        border-radius: 8px;
        background: var(--page);
      }
      .fill {
        height: 100%;
        background: var(--who);
        transform-origin: left;
      }
      .busy .fill,
      .parked .fill {
        background: var(--brand);
      }
      .limit {
        position: absolute;
        inset: 0 0 0 var(--budget);
        border-left: 2px solid var(--ink);
        background: repeating-linear-gradient(135deg, #8884 0 2px, transparent 2px 8px);
      }
      .scale {
        display: grid;
        grid-template-columns: var(--budget) 1fr;
      }
      .others {
        display: flex;
        flex-wrap: wrap;
        gap: var(--s2);
      }
      .others .chip {
        padding: 2px var(--s3);
        font-size: 14px;
      }
      .others .waiting {
        border-color: var(--ink);
        color: var(--ink);
      }
      .trace li {
        display: flex;
        align-items: baseline;
        gap: var(--s2);
        padding: 2px 0;
        border-top: 1px solid var(--line);
      }
      .trace .line {
        min-width: 40px;
      }
      .trace .line,
      .trace .chip {
        flex: none;
      }
      @container (width < 400px) {
        h3 .note {
          display: none;
        }
      }
    `,
  ];
}
