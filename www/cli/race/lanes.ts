// Prints a schedule with one lane for each client.

import { isUtf8 } from 'node:buffer';
import type { Instance } from '../../engine/load';
import type { Turn } from './play';
import { bytesOf, type Words } from './wire';

const SHOWN_WORDS = 12;
const SHOWN_CHARACTERS = 60;
const SHOWN_REPLY_LINES = 6;
const SHOWN_REPLY_BYTES = 200;
const USUAL_COLUMNS = 120;
const NARROWEST_LANE = 24;
const WIDEST_LANE = 64;
/** Holds the step's number. */
const MARGIN = 5;
const GAP = 3;

export function describeCommand(words: Words): string {
  const shown = words.slice(0, SHOWN_WORDS).map((word, at) => {
    const bytes = bytesOf(word);
    let text = isUtf8(bytes) ? bytes.toString() : word.replace(/[\x80-\xff]/g, escape);
    // A script's layout would take up all the room.
    if (at === 1 && /^eval/i.test(words[0]!)) text = text.trim().replace(/\s+/g, ' ');
    const characters = [...text.slice(0, 4 * SHOWN_CHARACTERS)];
    text = characters.slice(0, SHOWN_CHARACTERS).join('') + (characters.length > SHOWN_CHARACTERS ? '…' : '');
    return /^[^\s"'\p{Cc}]+$/u.test(text) ? text : `"${text.replaceAll('"', '\\"').replace(/\p{Cc}/gu, escape)}"`;
  });
  return shown.join(' ') + (words.length > SHOWN_WORDS ? ' …' : '');
}

const escape = (character: string) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;

export function lanes(engine: Instance, names: readonly string[], turns: Turn[]): string {
  const share = Math.floor(((process.stdout.columns || USUAL_COLUMNS) - MARGIN) / names.length) - GAP;
  const widest = Math.max(NARROWEST_LANE, Math.min(WIDEST_LANE, share));
  const rows = turns.flatMap((turn, at) =>
    rowsOf(engine, turn, widest)
      .flatMap(({ client, text }) => wrap(text, widest).map((text) => ({ client, text })))
      .map((row, line) => ({ ...row, step: line ? '' : at + 1 })),
  );
  const widths = names.map((name, client) => {
    const lengths = rows.filter((row) => row.client === client).map(({ text }) => text.length);
    return Math.max(name.length, ...lengths) + GAP;
  });
  const line = (step: number | string, cells: string[]) =>
    `${`${step}  `.padStart(MARGIN)}${cells.map((text, client) => text.padEnd(widths[client]!)).join('')}`.trimEnd();
  const rules = widths.map((width) => '─'.repeat(width - GAP));
  const body = rows.map(({ step, client, text }) =>
    line(
      step,
      names.map((_, at) => (at === client ? text : '')),
    ),
  );
  return [line('', [...names]), line('', rules), ...body].join('\n');
}

/** Breaks at a space where it can, and indents what is carried over. */
function wrap(text: string, width: number): string[] {
  if (text.length <= width) return [text];
  const pieces = text.match(new RegExp(`.{1,${width - 2}}(?: |$)|.{${width - 2}}`, 'gsu')) ?? [];
  return pieces.map((piece, at) => (at ? '  ' : '') + piece.trimEnd());
}

function rowsOf(
  engine: Instance,
  { client, action, answers }: Turn,
  width: number,
): { client: number; text: string }[] {
  const rows = [{ client, text: describeAction(action) }];
  if (!answers.some((answer) => answer.client === client)) rows[0]!.text += ' (blocks)';
  for (const answer of answers) {
    const printed = engine.ProcessRace.replyText(bytesOf(answer.reply), SHOWN_REPLY_LINES, SHOWN_REPLY_BYTES);
    const lines = answer.reply ? printed.split('\n').map((line, at) => (at ? '  ' : '→ ') + line) : [];
    const fits = lines.length === 1 && rows[0]!.text.length + lines[0]!.length < width;
    if (answer.client === client && fits) rows[0]!.text += ` ${lines.pop()}`;
    if (answer.action.type === 'exit' && answer.action.failure) lines.push(`(${answer.action.failure})`);
    if (answer.action.type === 'giveUp') lines.push('(goes on polling)');
    rows.push(...lines.map((text) => ({ client: answer.client, text })));
  }
  return rows;
}

function describeAction(action: Turn['action']): string {
  if (action.type === 'command') return describeCommand(action.words);
  return action.type === 'sleep' ? `(pauses for ${action.millis} ms)` : '(times out)';
}
