// A row of tabs with the keys that ARIA prescribes: one stop for Tab, and arrows within.

import { html, type TemplateResult } from 'lit';

export interface Tab<Id> {
  id: Id;
  label: TemplateResult | string;
  className?: string;
}

export function tabs<Id>(label: string, all: Tab<Id>[], current: Id, choose: (id: Id) => void): TemplateResult {
  const move = (event: KeyboardEvent, from: number) => {
    const targets: Record<string, number> = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: -1 };
    const to = targets[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const row = (event.currentTarget as HTMLElement).parentElement;
    const button = row?.querySelectorAll('button')[(to + all.length) % all.length];
    button?.focus();
    button?.click();
  };
  return html`<div role="tablist" aria-label=${label}>
    ${all.map(
      (tab, index) =>
        html`<button
          role="tab"
          class=${tab.className ?? ''}
          aria-selected=${tab.id === current}
          tabindex=${tab.id === current ? 0 : -1}
          @click=${() => choose(tab.id)}
          @keydown=${(event: KeyboardEvent) => move(event, index)}
        >
          ${tab.label}
        </button>`,
    )}
  </div>`;
}
