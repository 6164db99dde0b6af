// Drop-down lists, and which client one starts on.

import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { TerminalId } from '../../engine/load';
import { type TerminalState, statusOf, typedIn } from '../../session/frame';

export function choice<Value>(
  label: string,
  options: [value: Value, text: string][],
  current: Value | undefined,
  choose: (value: Value) => void,
): TemplateResult {
  const changed = ({ target }: { target: HTMLSelectElement }) => {
    const option = options[target.selectedIndex];
    if (option) choose(option[0]);
  };
  return html`<select aria-label=${label} @change=${changed}>
    ${options.map(([value, text]) => html`<option .selected=${live(value === current)}>${text}</option>`)}
  </select>`;
}

export function terminalChoice(
  label: string,
  terminals: TerminalState[],
  current: TerminalState | undefined,
  choose: (terminal: TerminalId) => void,
): TemplateResult {
  const options = typedIn(terminals).map(({ id, label }): [TerminalId, string] => [id, label.name]);
  return choice(label, options, current?.id, choose);
}

/** The terminal that the user chose, or else the first that would run a command. */
export function freeTerminal(terminals: TerminalState[], chosen: TerminalId | undefined): TerminalState | undefined {
  return (
    terminals.find(({ id }) => id === chosen) ??
    typedIn(terminals).find((terminal) => !['subscribed', 'blocked', 'queueing'].includes(statusOf(terminal))) ??
    terminals[0]
  );
}
