// One server in the picture: its role, how far it has got, its clients and its keys.

import { css, html, nothing, type TemplateResult } from 'lit';
import type { KeyComparison, NetworkSnapshot, ServerSummary } from '../../engine/load';
import type { TerminalState } from '../../session/frame';
import type { ServerWords } from '../../text/servers/english';
import { colourOf } from '../parts/marks';

export type Role = keyof ServerWords['roles'];

export function roleOf({ port, isDown, replication }: ServerSummary, { servers, links }: NetworkSnapshot): Role {
  if (isDown) return 'down';
  if (replication.primary) return 'replica';
  const isFollowed = servers.some((other) => other.replication.primary?.port === port);
  return isFollowed || replication.offset > 0 || links.some(({ ports }) => ports.includes(port)) ? 'primary' : 'alone';
}

export function renderProgress(words: ServerWords, server: ServerSummary, { servers }: NetworkSnapshot): unknown {
  const { primary, offset } = server.replication;
  const source = servers.find(({ port }) => port === primary?.port)?.replication;
  if (primary && primary.link !== 'connected') {
    const left = source?.replicas.find(({ port }) => port === server.port)?.snapshotIn;
    const waiting = primary.link === 'syncing' ? words.syncing : words.connecting(primary.port);
    return html`<span class="lag">${left == null ? waiting : words.snapshotIn(Math.ceil(left / 1000))}</span>`;
  }
  const behind = source ? source.offset - offset : 0;
  if (behind <= 0) return words.offset(offset);
  return html`<span class="offset">${words.offset(offset)} ·</span> <span class="lag">${words.behind(behind)}</span>`;
}

export const renderClients = (label: string, terminals: TerminalState[]): TemplateResult =>
  html`<ul class="clients" aria-label=${label}>
    ${terminals.map(
      ({ label, client }) =>
        html`<li class="name clipped ${colourOf(label)} ${client ? '' : 'away'}">${label.name}</li>`,
    )}
  </ul>`;

/** Servers that agree among themselves are not marked just because some other server differs. */
export const rowsWithin = (ports: number[], rows: KeyComparison['rows']): KeyComparison['rows'] =>
  rows.map((row) => {
    const looks = (values: typeof row.values) => new Set(values.map((it) => `${it.isOverdue} ${it.preview}`)).size;
    const own = row.values.filter(({ server }) => ports.includes(server));
    return own.length > 1 && looks(own) === 1 && looks(row.values) > 1 ? { ...row, differs: false } : row;
  });

/** Every server has the same rows, so that the eye can go from one to the next. */
export function renderKeys(
  words: ServerWords,
  server: ServerSummary,
  rows: KeyComparison['rows'],
  room: number,
): TemplateResult {
  const cells = rows
    .slice(0, room)
    .map((row) => ({ ...row, ...row.values.find((value) => value.server === server.port) }));
  const more = server.keys - cells.filter(({ preview }) => preview != null).length;
  const rest = more > 0 ? words.moreKeys(more) : cells.length === 0 && words.noKeys;
  const note = rows.slice(room).some(({ differs }) => differs) ? `≠ ${words.moreDiffer}` : rest;
  return html`<ul class="keys">
    ${cells.map(
      ({ db, key, differs, preview, isOverdue }) =>
        html`<li class=${differs ? 'differs' : ''}>
          ${differs ? html`<b role="img" aria-label=${words.differs} title=${words.differs}>≠</b>` : nothing}
          <code class="key clipped" title=${key}>${db ? `[${db}] ` : ''}${key || '""'}</code>
          ${
            preview == null || isOverdue
              ? html`<i class="clipped">${isOverdue ? words.overdue : words.absent}</i>`
              : html`<code class="clipped" title=${preview}>${preview}</code>`
          }
        </li>`,
    )}
    ${note ? html`<li class="note">${note}</li>` : nothing}
  </ul>`;
}

export const cardStyles = css`
  .server {
    display: flex;
    flex-wrap: wrap;
    align-content: start;
    align-items: center;
    gap: var(--s1) 6px;
    min-width: 0;
    padding: var(--s2) var(--s2) var(--s2) 10px;
    border: 2px solid var(--wire);
    border-radius: 12px;
    background: var(--card);
  }
  .server.primary {
    border-color: var(--ink);
  }
  .server.down {
    border-style: dashed;
    background: var(--page);
  }
  h3 {
    font: 700 16px var(--mono);
  }
  .server > .chip {
    padding-inline: 6px;
  }
  .primary > .chip {
    border-color: var(--ink);
    background: var(--ink);
    color: var(--card);
  }
  .down > .chip {
    --tone: var(--brand);
  }
  .actions {
    display: flex;
    align-items: center;
    margin: 0 -6px 0 auto;
  }
  .actions .more {
    stroke-width: 2.5;
  }
  .details {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 2px var(--s2);
  }
  .details,
  .keys {
    flex: 1 0 100%;
    min-width: 0;
  }
  .details:not(:has(p, li)) {
    display: none;
  }
  .progress {
    font-variant-numeric: tabular-nums;
  }
  .lag {
    color: var(--colour-2);
    white-space: nowrap;
  }
  .clients {
    display: flex;
    flex-wrap: wrap;
    gap: var(--s1);
  }
  .clients:not(:has(li)) {
    display: none;
  }
  .clients li {
    max-width: 8em;
    padding: 0 var(--s2);
    border: 1px solid var(--who);
    border-radius: 99px;
    background: var(--who);
    color: var(--card);
    font-size: 12px;
  }
  .clients .away {
    border-style: dashed;
    background: none;
    color: var(--who);
  }
  .keys {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 2px;
  }
  .keys li {
    display: flex;
    align-items: baseline;
    gap: 6px;
    min-width: 0;
    padding: 0 6px;
    border-radius: 6px;
    font-size: 13px;
  }
  .keys li:has(.key) {
    background: var(--page);
  }
  .keys li.differs {
    background: color-mix(in srgb, var(--colour-2) 13%, var(--card));
  }
  .differs b {
    color: var(--colour-2);
  }
  .key {
    flex: none;
    max-width: 55%;
    margin-right: auto;
    font-weight: 600;
  }

  /* Many servers, one above the other, get a line each. */
  :is(.flat.across .branches, .flat.downward) .server {
    flex-wrap: nowrap;
    padding-block: var(--s1);
    white-space: nowrap;
  }
  :is(.flat.across .branches, .flat.downward) .details {
    flex: 0 1 auto;
    margin-right: 2px;
  }
  :is(.flat.across .branches, .flat.downward) .keys {
    display: flex;
    flex: 1 1 0;
    flex-wrap: wrap;
    height: 20px;
    overflow: hidden;
  }
  .flat.across .branches .offset {
    display: none;
  }
  :is(.flat.across .branches, .flat.downward) .key {
    max-width: 12ch;
  }
  :is(.flat.across .branches, .flat.downward) .actions {
    order: 1;
  }
`;
