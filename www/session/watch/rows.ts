// A row of the traffic, as a terminal and the timeline show it.

import type { Program, TrafficRow } from '../../engine/load';
import type { ClientLabel } from '../client-labels';
import type { Entry, TextKind } from '../scrollback';
import type { Time } from '../time';
import { colourOfTerminal } from './picture';

export const labelOf = ({ name, terminal }: Program): ClientLabel => ({ name, colour: colourOfTerminal(terminal) });

export function stepIn({ who, what }: TrafficRow): ReturnType<Time['stepAt']> {
  if (what.type === 'jump') return { step: what, label: undefined };
  if (!who) return undefined;
  const [{ terminal }, label] = [who, labelOf(who)];
  if (what.type === 'closed') return { step: { type: 'change', terminal, change: 'disconnected' }, label };
  return { step: { type: 'line', terminal, text: what.text }, label };
}

export function entriesIn({ what, place, step }: TrafficRow): Entry[] {
  const entry = (kind: TextKind, text: string, serial = 2 * place): Entry & { kind: TextKind } => ({
    kind,
    text,
    omitted: 0,
    serial,
    lines: text.split('\n').length,
    characters: text.length,
  });
  if (what.type === 'push') return [entry(what.isError ? 'error' : 'push', what.text)];
  if (what.type !== 'command') return [];
  const input = { ...entry('input', what.text), scriptStep: what.callsScript ? step : undefined };
  return what.reply ? [input, entry(what.isError ? 'error' : 'reply', what.reply, 2 * place + 1)] : [input];
}
