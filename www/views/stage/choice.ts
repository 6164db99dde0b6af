// Drop-down lists, and which client one starts on.

import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { TerminalId } from '../../engine/load';
import { type Seat, statusOf } from '../../session/frame';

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

export function seatChoice(
  label: string,
  seats: Seat[],
  current: Seat | undefined,
  choose: (terminal: TerminalId) => void,
): TemplateResult {
  const options = seats.map(({ terminal, actor }): [TerminalId, string] => [terminal, actor.name]);
  return choice(label, options, current?.terminal, choose);
}

/** The seat that the user chose, or else the first that would run a command. */
export function freeSeat(seats: Seat[], chosen: TerminalId | undefined): Seat | undefined {
  return (
    seats.find(({ terminal }) => terminal === chosen) ??
    seats.find((seat) => !['subscribed', 'blocked', 'queueing'].includes(statusOf(seat))) ??
    seats[0]
  );
}
