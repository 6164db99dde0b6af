// What the languages build their sentences from.

import { html, type TemplateResult } from 'lit';

/** A name, key or command, already marked up. */
export type Part = TemplateResult | string;

export const SCRIPT_TAG = html`<code>&lt;script type="text/redis"&gt;</code>`;

/** Chinese groups its digits as English does. */
export const number = new Intl.NumberFormat('en').format;

export const seconds = (millis: number): string => number(millis / 1000);
export const kilobytes = (bytes: number): string => `${number(Math.ceil(bytes / 1024))}\u00a0KB`;
export const megabytes = (bytes: number): string => `${bytes / 2 ** 20} MB`;

/** For a language with no plurals. */
export const measured = (unit: string) => (count: number) => `${number(count)} ${unit}`;

export const when = (date: Date, language: string): string =>
  date.toLocaleString(language, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

/** A span as a transcript writes it, such as `2s`, with its unit in words. */
export const withUnit = (span: string, units: Record<string, string>): string =>
  span.replace(/\s*([a-z]+)$/i, (_, unit: string) => ` ${units[unit.toLowerCase()] ?? unit}`);

/** The two largest units. Seconds are rounded up, so that a key that still exists never shows 0. */
export const durationIn = (units: [day: string, hour: string, minute: string, second: string]) => (millis: number) => {
  const whole = Math.max(Math.ceil(millis / 1000), 1);
  const amounts = [whole / 86_400, (whole / 3600) % 24, (whole / 60) % 60, whole % 60].map(Math.floor);
  const first = amounts.findIndex(Boolean);
  const parts = amounts.map((amount, at) => (amount ? `${number(amount)}\u00a0${units[at]}` : ''));
  return parts
    .slice(first, first + 2)
    .join(' ')
    .trim();
};
