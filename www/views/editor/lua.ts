// As much of Lua's syntax as colouring and indenting need. Unfinished code is fine: the engine finds the faults.

/** A bracket or quote that is never closed runs to its end, so no text is scanned twice. */
const TOKEN = new RegExp(
  [
    /(?<comment>^#![^\n]*|--\[(?<level>=*)\[[^]*?(?:\]\k<level>\]|$)|--[^\n]*)/,
    /(?<string>\[(?<depth>=*)\[[^]*?(?:\]\k<depth>\]|$)|"(?:\\[^]|[^\\"\n])*"?|'(?:\\[^]|[^\\'\n])*'?)/,
    /(?<number>\.?\d(?:[eE][+-]|[\w.])*)/,
    /\w+|\.\.+|[(){}]/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'g',
);
const KEYWORD =
  /^(and|break|do|else|elseif|end|false|for|function|if|in|local|nil|not|or|repeat|return|then|true|until|while)$/;
const OPENER = /^(do|function|if|repeat|[({])$/;
const CLOSER = /^(end|until|[)}])$/;
const COLOURS = ['comment', 'string', 'number'] as const;

export interface Run {
  text: string;
  colour?: (typeof COLOURS)[number] | 'keyword';
}

export function colouredLines(source: string): Run[][] {
  const lines: Run[][] = [[]];
  const add = (stretch: string, colour?: Run['colour']) =>
    stretch.split('\n').forEach((text, index) => {
      if (index > 0) lines.push([]);
      if (text) lines.at(-1)?.push({ text, colour });
    });
  let done = 0;
  for (const { 0: token, index, groups } of source.matchAll(TOKEN)) {
    const colour = KEYWORD.test(token) ? 'keyword' : COLOURS.find((name) => groups?.[name]);
    if (!colour) continue;
    add(source.slice(done, index));
    add(token, colour);
    done = index + token.length;
  }
  add(source.slice(done));
  return lines;
}

/** Where the innermost block or bracket begins that is still open at the end of `source`. */
export function openBlockIn(source: string): number | undefined {
  const open: number[] = [];
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (OPENER.test(token)) open.push(index);
    else if (CLOSER.test(token)) open.pop();
  }
  return open.at(-1);
}
