// Writes a schedule as a transcript, with the engine's own output under each step.

import type { Instance, ProcessRace } from '../../engine/load';
import { unlessRefused } from '../../engine/refusal';
import type { Played } from './play';
import { bytesOf, encode, wireOf, type Words } from './wire';

export interface Subject {
  engine: Instance;
  race: ProcessRace;
  names: readonly string[];
  /** The server's clock. */
  start: number;
  condition: string | undefined;
}

export function transcriptOf(
  { engine, race, names, start, condition }: Subject,
  played: Played,
  verdict: string,
): string {
  const step = (client: string, words: Words) => engine.ProcessRace.stepText(client, bytesOf(encode(words)));
  const setup = new engine.ProcessSchedule(race).setupSteps('setup');
  let text = `# A schedule that resplay race found. ${verdict.replace(/\s+/g, ' ')}\n`;
  text += `@version 2\n@start ${start}\n@pause\n@clients ${names.join(' ')}\n${setup}${setup && '@remove setup\n'}`;
  for (const { client, action, millis } of played.turns) {
    if (millis > 0) text += `@jump ${millis}ms\n`;
    if (action.type !== 'command') continue;
    const terminal = names[client] + (action.slot > 0 ? `.${action.slot + 1}` : '');
    // The reply to HELLO is long, and beside the point.
    for (const words of action.prelude) text += step(terminal, words) + (words[0] === 'HELLO' ? '...\n' : '');
    text += step(terminal, action.words);
  }
  if (played.ending === 'broken' && condition !== undefined) {
    text += step('condition', ['EVAL', wireOf(Buffer.from(condition.trim())), '0']);
  }
  const edits = unlessRefused(() => new engine.Check(text).onResplay().edits.lines) ?? [];
  return text
    .split('\n')
    .flatMap((line, at) => [line, ...(edits[at]?.added ?? [])])
    .join('\n');
}
