// A picture for each type of value. The engine has already cut the value to what is drawn.

import { css, html, nothing, type TemplateResult } from 'lit';
import type { GroupPicture, Picture, ScorePicture } from '../../engine/load';
import type { KeyWords } from '../../text/english';

type Of<Type extends Picture['type']> = Extract<Picture, { type: Type }>;

/** `change` is what was last done to the key, if it has only just changed. */
export function picture(words: KeyWords, value: Picture, change: string | undefined): TemplateResult {
  switch (value.type) {
    case 'string':
      if (value.looks === 'binary' || change === 'setbit') return bits(words, value);
      return value.looks === 'number'
        ? html`<code class="number">${value.text}</code>`
        : html`<code>"${value.text}"</code>`;
    case 'hyperLogLog':
      return html`<code class="number">≈ ${value.estimate}</code> <span class="note">${words.distinct}</span>`;
    case 'list':
      return list(words, value, change);
    case 'set':
      return html`<div class="run">
        ${value.members.map((member) => cell(member, 'round'))}${more(words, value.length - value.members.length)}
      </div>`;
    case 'hash':
      return hash(words, value);
    case 'ranking':
      return ranking(words, value);
    case 'stream':
      return stream(words, value);
  }
}

/** Whether opening the key would show more of it. */
export function isCut(value: Picture): boolean {
  switch (value.type) {
    case 'string':
      return value.looks === 'binary' ? value.length > value.bytes.length : isExcerpt(value.text);
    case 'hyperLogLog':
      return false;
    case 'list':
      return value.tail.length > 0 || value.head.some(isExcerpt);
    case 'set':
      return value.length > value.members.length || value.members.some(isExcerpt);
    case 'hash':
      return value.length > value.fields.length || value.fields.some((it) => [it.name, it.value].some(isExcerpt));
    case 'ranking':
      return value.highest.length > 0 || value.lowest.some(({ member }) => isExcerpt(member));
    case 'stream':
      return (
        value.length > value.entries.length ||
        value.entries.some(({ words }) => words.some(isExcerpt)) ||
        value.groupCount > value.groups.length ||
        value.groups.some((group) => group.pendingCount > group.pending.length)
      );
  }
}

const isExcerpt = (text: string) => text.endsWith('…');

const shown = (text: string) => text || '""';

const cell = (text: string, className = '') => html`<code class="cell ${className}">${shown(text)}</code>`;

const more = (words: KeyWords, count: number) =>
  count > 0 ? html`<span class="note more">${words.more(count)}</span>` : nothing;

function bits(words: KeyWords, { bytes, length }: Of<'string'>): TemplateResult {
  const byte = (value: number, index: number) => {
    const runs = value.toString(2).padStart(8, '0').split(/(1+)/);
    return html`<code class="byte"
      ><small>${index * 8}</small>${runs.map((run, at) => (at % 2 ? html`<b>${run}</b>` : run))}</code
    >`;
  };
  return html`<div class="run">${bytes.map(byte)}${more(words, (length - bytes.length) * 8)}</div>`;
}

function list(words: KeyWords, { length, head, tail }: Of<'list'>, change: string | undefined): TemplateResult {
  const end = (label: string, isUsed: boolean) => html`<span class="note ${isUsed ? 'used' : ''}">${label}</span>`;
  return html`<div class="run">
    ${end(words.left, change === 'lpush' || change === 'lpop')} ${head.map((element) => cell(element))}
    ${more(words, length - head.length - tail.length)} ${tail.map((element) => cell(element))}
    ${end(words.right, change === 'rpush' || change === 'rpop')}
  </div>`;
}

function hash(words: KeyWords, { length, fields }: Of<'hash'>): TemplateResult {
  return html`<div class="run">
    ${fields.map(
      ({ name, value, millisLeft }) =>
        html`<span class="cell pair">
          <code class="soft">${shown(name)}</code><code>${shown(value)}</code>
          ${millisLeft == null ? nothing : html`<span class="note">TTL ${words.duration(millisLeft)}</span>`}
        </span>`,
    )}
    ${more(words, length - fields.length)}
  </div>`;
}

function ranking(words: KeyWords, { length, lowest, highest }: Of<'ranking'>): TemplateResult {
  // "inf" reads as NaN, and gets a full bar or none.
  const scores = [0, ...[...lowest, ...highest].map(({ score }) => Number(score)).filter(Number.isFinite)];
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  const share = (score: string) => (score === 'inf' ? 1 : (Number(score) - least) / (most - least) || 0);
  const row = ({ member, score }: ScorePicture, rank: number) =>
    html`<span class="note">${rank}</span><code>${shown(member)}</code>
      <span class="bar" .style=${`width: ${share(score) * 100}%`}></span><code>${score}</code>`;
  return html`<div class="ranking">
    ${lowest.map(row)}${more(words, length - lowest.length - highest.length)}
    ${highest.map((scored, index) => row(scored, length - highest.length + index))}
  </div>`;
}

function stream(words: KeyWords, { length, entries, groupCount, groups }: Of<'stream'>): TemplateResult {
  return html`<div class="run">
      ${more(words, length - entries.length)}
      ${entries.map(
        ({ id, words: fields, fieldCount }) =>
          html`<span class="cell entry">
            <code class="soft">${id}</code>
            <code>${fields.map(shown).join(' ')}${fieldCount * 2 > fields.length ? ' …' : ''}</code>
          </span>`,
      )}
    </div>
    ${groups.map((one) => group(words, one))}${more(words, groupCount - groups.length)}`;
}

function group(words: KeyWords, { name, lastDelivered, lag, pendingCount, pending }: GroupPicture): TemplateResult {
  return html`<div class="run group">
    <span class="note">
      ${words.group(html`<code>${shown(name)}</code>`, html`<code>${lastDelivered}</code>`, lag, pendingCount)}
    </span>
    ${pending.map(
      ({ id, consumer, deliveries }) =>
        html`<span class="cell pair pending">
          <code class="soft">${id}</code><code>${consumer ?? '—'}</code>
          ${deliveries > 1 ? html`<span class="note">${words.deliveries(deliveries)}</span>` : nothing}
        </span>`,
    )}
    ${more(words, pendingCount - pending.length)}
  </div>`;
}

export const pictureStyles = css`
  .number {
    font-size: 17px;
    font-weight: 700;
  }
  .run {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: var(--s1);
  }
  .cell {
    max-width: min(100%, 22em);
    padding: 1px var(--s2);
    border: 1px solid var(--wire);
    border-radius: 6px;
    background: var(--card);
  }
  .round {
    border-radius: 12px;
  }
  .pair {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 var(--s2);
  }
  .pair > .note {
    flex: none;
  }
  .entry {
    display: grid;
  }
  .pending {
    border-style: dashed;
  }
  .group {
    margin-top: var(--s2);
    padding-left: var(--s2);
    border-left: 2px solid var(--wire);
  }
  .group > :first-child {
    flex-basis: 100%;
  }
  .group .note code {
    color: var(--ink);
  }
  .more {
    padding-inline: var(--s1);
  }
  .used {
    color: var(--who);
    font-weight: 700;
  }
  .byte {
    margin-right: var(--s1);
    color: var(--soft);
    letter-spacing: 1px;
  }
  .byte small {
    display: block;
    letter-spacing: 0;
  }
  .byte b {
    background: var(--ink);
    color: var(--card);
  }
  .ranking {
    display: grid;
    grid-template-columns: auto fit-content(40%) minmax(24px, 200px) fit-content(35%);
    align-items: center;
    justify-content: start;
    gap: 0 var(--s2);
  }
  .ranking .more {
    grid-column: 2 / -1;
    padding: 0;
  }
  .bar {
    min-width: 2px;
    height: 8px;
    border-radius: 2px;
    background: var(--wire);
  }
`;
