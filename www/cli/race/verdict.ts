// Says what a search has shown.

import type { Clients } from './clients';
import type { Options } from './options';
import type { Played } from './play';

const list = (names: readonly string[]) => new Intl.ListFormat('en-GB').format(names);

/** Why the schedule is bad, and what a program that failed had printed. */
export function whyBad(
  { names, condition }: Options,
  { ending, last, blocked }: Played,
): [why: string, printed: string] {
  for (const { client, action } of last) {
    if (action.type === 'exit' && action.failure) return [`${names[client]} ${action.failure}.`, action.lastWords];
  }
  if (ending === 'broken') return [`It breaks the condition: ${condition} does not return true at the end.`, ''];
  const waiting = list(blocked.toSorted().map((client) => names[client]!));
  return [`It hangs: nobody is left to wake ${waiting}.`, ''];
}

export function whatIsProved({ names, setup, condition }: Options, { programs, countsPauses }: Clients): string {
  const assumptions = [
    'a copy acts on its replies alone, and shares nothing with the others but Redis',
    countsPauses
      ? 'time passes only where a copy was seen to pause, or times out'
      : 'no key expires because a copy is slow',
  ];
  if (programs.some(({ hasTokens }) => hasTokens)) assumptions.push('its random tokens are only stored and compared');
  return [
    `No schedule is bad. This is a proof for ${list(names)}, starting from ${setup ?? 'an empty server'}:`,
    '  in whatever order their commands reach Redis, none hangs, each exits with status 0,',
    condition
      ? `  and ${condition} returns true at the end.`
      : '  and that is all: with no --condition, the data was not looked at.',
    'It assumes that:',
    ...assumptions.map((assumption) => `  - ${assumption}`),
  ].join('\n');
}
