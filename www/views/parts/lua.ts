// Lua in colour, wherever it is shown outside the editor. The text is only cut into spans, so it stays text.

import { html, type TemplateResult } from 'lit';
import type { Ask } from '../../session/frame';
import { type Colour, tokenAt } from './lua-tokens';

export type Coloured = (TemplateResult | string)[];

interface Stretch {
  from: number;
  to: number;
  colour: Colour;
}

/** What follows is left plain: a span for each word of a huge script would hold the page up. */
const MOST_CHARACTERS = 20_000;

function stretchesOf(source: string, placeOf = (at: number) => at): Stretch[] {
  const stretches: Stretch[] = [];
  for (let at = 0; at < Math.min(source.length, MOST_CHARACTERS);) {
    const { text, colour } = tokenAt(source, at);
    if (colour) stretches.push({ from: placeOf(at), to: placeOf(at + text.length), colour });
    at += text.length;
  }
  return stretches;
}

/** Those of the scripts that commands hold, such as an EVAL's. The engine finds them. */
export const stretchesInCommands = (query: Ask, text: string): Stretch[] =>
  query({ type: 'quotedLua', text }).flatMap(({ source, places }) => stretchesOf(source, (at) => places[at] ?? 0));

function coloured(text: string, stretches: Stretch[]): Coloured {
  const pieces = stretches.flatMap(({ from, to, colour }, index) => [
    text.slice(stretches[index - 1]?.to ?? 0, from),
    html`<span class="lua-${colour}">${text.slice(from, to)}</span>`,
  ]);
  return [...pieces, text.slice(stretches.at(-1)?.to ?? 0)];
}

export const lua = (source: string): Coloured => coloured(source, stretchesOf(source));

export const commandsWithLua = (query: Ask, text: string): Coloured => coloured(text, stretchesInCommands(query, text));
