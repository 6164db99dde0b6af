// What the editor shows under its textarea: coloured lines, between their numbers and the instructions they have used.

import { css, html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Catalogue } from '../../text/english';
import { colouredLines, type Run } from './lua';

export interface Listing {
  source: string;
  firstLine: number;
  breakpoints: number[];
  faultyLine: number | undefined;
  currentLine: number | undefined;
  /** Indexed by line. */
  costs: number[] | undefined;
}

export function listing(text: Catalogue, shown: Listing): TemplateResult {
  const { source, firstLine, breakpoints, faultyLine, currentLine, costs } = shown;
  const most = costs?.reduce((a, b) => Math.max(a, b), 0) ?? 0;
  const lines = colouredLines(source);
  const rows = keyedByContent(lines).map((row, index) => ({ ...row, line: firstLine + index }));
  const row = ({ key, runs, line }: (typeof rows)[number]) =>
    html`<div class="row">
      <span class="line-number ${breakpoints.includes(line) ? 'breakpoint' : ''}">${line}</span>
      <code class="${line === faultyLine ? 'faulty' : ''} ${line === currentLine ? 'current' : ''}"
        >${guard([key], () => runs.map(coloured))}</code
      >
      ${costs?.[line] ? cost(text, costs[line], most) : nothing}
    </div>`;
  return html`<div class="listing" aria-hidden="true">${repeat(rows, ({ key }) => key, row)}</div>`;
}

/** So that a new line at the top does not redraw all those below it. */
function keyedByContent(lines: Run[][]): { key: string; runs: Run[] }[] {
  const counts = new Map<string, number>();
  return lines.map((runs) => {
    const content = JSON.stringify(runs);
    const count = (counts.get(content) ?? 0) + 1;
    counts.set(content, count);
    return { key: content + count, runs };
  });
}

/** Plain nodes: a template for each word would take several times as long. */
const coloured = ({ text, colour }: Run): Node | string =>
  colour ? Object.assign(document.createElement('span'), { className: colour, textContent: text }) : text;

const cost = (text: Catalogue, count: number, most: number): TemplateResult =>
  html`<span class="cost" title=${text.scripts.used(count)} .style=${`--share:${(100 * count) / most}%`}
    >${text.number(count)}</span
  >`;

/** The editor sets the widths of the margins, `--numbers` and `--costs`. */
export const listingStyles = css`
  .row {
    display: grid;
    grid-template-columns: var(--numbers) minmax(0, 1fr) var(--costs);
  }
  .line-number {
    margin-left: var(--s1);
    padding-right: 6px;
    color: var(--soft);
    text-align: right;
    cursor: pointer;
    -webkit-user-select: none;
    user-select: none;
  }
  .line-number:hover {
    color: var(--brand);
  }
  .line-number.breakpoint {
    border-radius: 4px 10px 10px 4px;
    background: var(--brand);
    color: var(--card);
  }
  .faulty,
  .current {
    --mark: var(--brand);
    background: color-mix(in srgb, var(--mark) 9%, transparent);
    box-shadow: inset 3px 0 var(--mark);
  }
  .current {
    --mark: var(--colour-0);
  }
  .cost {
    height: 18px;
    margin: 1px var(--s1) 0 0;
    padding-right: var(--s1);
    background: linear-gradient(to left, var(--line) var(--share), transparent 0);
    color: var(--soft);
    font: 12px/18px var(--mono);
    text-align: right;
  }
  .keyword {
    color: var(--colour-3);
  }
  .string {
    color: var(--colour-1);
  }
  .number {
    color: var(--colour-2);
  }
  .comment {
    color: var(--soft);
  }
`;
