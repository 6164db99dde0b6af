// How a visitor wants the page: its language, its colours and the size of its type. The browser remembers them.

import type { LitElement } from 'lit';
import { type Language, LANGUAGES } from '../../text/languages';
import { recall, remember } from './storage';

const KEY = 'resplay.settings';
const VERSION = 1;

export const SCHEMES = ['system', 'light', 'dark'] as const;

export interface Choices {
  /** Until one is chosen, the browser's counts. */
  language: Language | undefined;
  scheme: (typeof SCHEMES)[number];
  isLarge: boolean;
}

export class Settings {
  choices: Choices;
  readonly #host: LitElement;
  readonly #isKept: boolean;

  /** Given its `first` choices, as by an embed, it neither reads nor writes the browser's storage. */
  constructor(host: LitElement, first?: Choices) {
    this.choices = first ?? recallChoices();
    this.#isKept = !first;
    this.#host = host;
    host.addController({ hostConnected: () => this.#apply() });
  }

  choose(change: Partial<Choices>): void {
    this.choices = { ...this.choices, ...change };
    this.#apply();
    if (this.#isKept) remember(KEY, { version: VERSION, ...this.choices });
  }

  #apply(): void {
    const { scheme, isLarge } = this.choices;
    for (const name of ['light', 'dark']) this.#host.classList.toggle(name, scheme === name);
    this.#host.style.setProperty('--zoom', isLarge ? 'var(--large)' : '');
    this.#host.requestUpdate();
  }
}

export function recallChoices(): Choices {
  const stored = recall(KEY);
  return {
    language: (Object.keys(LANGUAGES) as Language[]).find((tag) => tag === stored.language),
    scheme: SCHEMES.find((scheme) => scheme === stored.scheme) ?? 'system',
    isLarge: stored.isLarge === true,
  };
}
