// Small pieces of markup that look the same wherever they appear. Lit writes every value as text.

import { html, svg, type TemplateResult } from 'lit';
import type { ClientLabel } from '../../session/client-labels';

/** A longer name takes several lines in a disc. */
const SHORT_NAME = 6;

export const colourOf = (label: ClientLabel): string => `colour-${label.colour ?? 'none'}`;

export const nameOf = (label: ClientLabel): TemplateResult =>
  html`<b class="name ${colourOf(label)}">${label.name}</b>`;

export const disc = (label: ClientLabel): TemplateResult =>
  html`<div class="disc ${colourOf(label)}" title=${label.name}>
    <bdi class=${label.name.length > SHORT_NAME ? 'long' : 'clipped'}>${label.name}</bdi>
  </div>`;

/** A key, channel or message, short enough to stand in a sentence. */
export function literal(value: string, longest = 40): TemplateResult {
  const characters = [...(value || '""')];
  return html`<code>${characters.slice(0, longest).join('')}${characters.length > longest ? '…' : ''}</code>`;
}

export const command = (words: readonly string[]): TemplateResult =>
  literal(words.map((word) => (/^\S+$/.test(word) ? word : `"${word}"`)).join(' '), 72);

export const emptyPanel = (
  { title, advice }: { title: string; advice: TemplateResult },
  picture?: TemplateResult,
): TemplateResult =>
  html`<div class="empty">
    ${picture}<b>${title}</b>
    <p>${advice}</p>
  </div>`;

const ICONS = {
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  more: 'M3 8h.5M7.75 8h.5M12.5 8h.5',
  cross: 'M4 4l8 8M12 4l-8 8',
  power: 'M8 2v6M4.7 4.3a5 5 0 1 0 6.6 0',
  pencil: 'M3 13l.7-3L11 2.7 13.3 5 6 12.3z',
  sliders: 'M2 5h3m3 0h6M2 11h6m3 0h3M5 3.5h3v3H5zM8 9.5h3v3H8z',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.3 10.3l3.2 3.2',
  code: 'M5 4.5L1.5 8 5 11.5M11 4.5L14.5 8 11 11.5M9 3.5l-2 9',
  bug: 'M5 7a3 3 0 0 1 6 0v3a3 3 0 0 1-6 0zM6.3 4.3L5 2.5M9.7 4.3L11 2.5M2.5 6l2.5 1M13.5 6L11 7M2.5 12L5 10.5M13.5 12L11 10.5',
  folder: 'M2 4h4l1.5 1.5H14V12.5H2z',
  again: 'M3 8a5 5 0 1 0 1.6-3.7L3 5.8M3 2.8v3h3',
  screen: 'M2 3h12v8H2zM8 11v3M5.5 14h5',
  expand: 'M9.5 3H13v3.5M13 3L9 7M6.5 13H3V9.5M3 13l4-4',
  fill: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10',
  pin: 'M5 2.5h6M6 2.5V7L4 10h8l-2-3V2.5M8 10v4',
  sidebar: 'M2 3h12v10H2zM6 3v10',
  clock: 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3l2 1.5',
  check: 'M3 8.5l3.2 3L13 4.5',
  play: 'M5 3v10l8-5z',
  back: 'M11 3v10L3 8z',
  last: 'M3 3.5v9L10 8zM13 3.5v9',
  pause: 'M5.5 3v10M10.5 3v10',
  over: 'M2 9a6 5 0 0 1 11-2.5M13.5 3v4h-4M7.5 12h1',
  into: 'M8 2v7.5M5 6.5l3 3 3-3M7.5 13h1',
  out: 'M8 10V2.5M5 5.5l3-3 3 3M7.5 13h1',
  download: 'M8 2v8M5 7l3 3 3-3M3 13.5h10',
  next: 'M3 8h10M9 4l4 4-4 4',
};

export type Icon = keyof typeof ICONS;

export const icon = (name: Icon): TemplateResult =>
  html`<svg class="icon ${name}" viewBox="0 0 16 16" aria-hidden="true">${svg`<path d=${ICONS[name]} />`}</svg>`;

export const iconButton = (name: Icon, label: string, press: () => void): TemplateResult =>
  html`<button class="icon quiet" aria-label=${label} title=${label} @click=${press}>${icon(name)}</button>`;

/** An icon button that stays down while `isOn`. */
export const iconToggle = (name: Icon, label: string, isOn: boolean, press: () => void): TemplateResult =>
  html`<button class="icon quiet ${name}" aria-label=${label} title=${label} aria-pressed=${isOn} @click=${press}>
    ${icon(name)}
  </button>`;
