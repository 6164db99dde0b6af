// The field in which a client or a file is renamed. Enter or leaving it accepts; Escape does not.

import { html, type TemplateResult } from 'lit';
import { ref } from 'lit/directives/ref.js';
import { isComposing } from './view';

function selectOnceShown(field?: Element): void {
  if (!(field instanceof HTMLInputElement)) return;
  queueMicrotask(() => {
    field.focus();
    field.select();
  });
}

/** `done` gets the new name, or nothing if it stays, and whether a key ended the editing. */
export function nameField(
  label: string,
  name: string,
  done: (name: string | undefined, byKey: boolean) => void,
): TemplateResult {
  const finish = (field: HTMLInputElement, typed: string, byKey: boolean) => {
    // Removing the focused field blurs it, which must not count as a second answer.
    if (field.readOnly) return;
    field.readOnly = true;
    done(typed && typed !== name ? typed : undefined, byKey);
  };
  const onKey = (event: KeyboardEvent & { target: HTMLInputElement }) => {
    if (isComposing(event) || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    event.preventDefault();
    finish(event.target, event.key === 'Enter' ? event.target.value.trim() : name, true);
  };
  return html`<input
    aria-label=${label}
    size="12"
    spellcheck="false"
    autocapitalize="off"
    autocorrect="off"
    .value=${name}
    @keydown=${onKey}
    @blur=${({ target }: { target: HTMLInputElement }) => finish(target, target.value.trim(), false)}
    ${ref(selectOnceShown)}
  />`;
}
