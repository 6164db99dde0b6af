// What the catalogues build their sentences from.

import type { TemplateResult } from 'lit';

/** A name, key or command, already marked up. */
export type Part = TemplateResult | string;

/** Chinese groups its digits as English does. */
export const number = new Intl.NumberFormat('en').format;

/** For English. */
export const counted = (count: number, noun: string): string => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
