// As much of Lua's syntax as colouring and indenting need. Unfinished code is fine: the engine finds the faults.

/** A bracket or quote that is never closed runs to its end, so no text is scanned twice. */
const TOKEN = new RegExp(
  [
    /(?<long>(?:--)?\[(?<level>=*)\[)[^]*?(?:(?<closer>\]\k<level>\])|$)/,
    /(?<comment>(?:^#!|--)[^\n]*)/,
    /(?<quote>["'])(?:\\[^]|(?!\k<quote>)[^\\\n])*(?:\k<quote>|(?<goesOn>\\$))?/,
    /(?<number>\.?\d(?:[eE][+-]|[\w.])*)/,
    /\w+|\.\.+|\s+|[^]/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'y',
);
const KEYWORD =
  /^(and|break|do|else|elseif|end|false|for|function|if|in|local|nil|not|or|repeat|return|then|true|until|while)$/;

export type Colour = 'keyword' | 'string' | 'number' | 'comment';

export interface Token {
  text: string;
  colour?: Colour;
  /** How a string or comment began, if it goes on past the end of the source. */
  unclosed?: string;
}

export function tokenAt(source: string, at: number): Token {
  TOKEN.lastIndex = at;
  const { 0: text = source.slice(at), groups = {} } = TOKEN.exec(source) ?? {};
  const { long, closer, comment, quote, goesOn, number } = groups as Partial<Record<string, string>>;
  if (long) return { text, colour: long.startsWith('--') ? 'comment' : 'string', unclosed: closer ? undefined : long };
  if (quote) return { text, colour: 'string', unclosed: goesOn && quote };
  return { text, colour: comment ? 'comment' : number ? 'number' : KEYWORD.test(text) ? 'keyword' : undefined };
}
