// RESP as text with one character for each byte, so that any bytes can be compared, searched and used as a key.

export type Words = readonly string[];

export const bytesOf = (wire: string): Buffer => Buffer.from(wire, 'latin1');
export const wireOf = (bytes: Uint8Array): string => Buffer.from(bytes).toString('latin1');

export const bulk = (word: string): string => `$${word.length}\r\n${word}\r\n`;
export const encode = (words: Words): string => `*${words.length}\r\n${words.map(bulk).join('')}`;

/** Whether the command starts with these words, which are given in upper case. */
export const startsWith = (words: Words, ...start: string[]): boolean =>
  start.every((word, at) => words[at]?.toUpperCase() === word);

/** The request that `wire` starts with, and its length. */
export function readRequest(wire: string): { words: Words; length: number } | 'incomplete' | 'malformed' {
  const lineAt = (start: number) => {
    const end = wire.indexOf('\n', start) + 1;
    return end > 0 ? wire.slice(start, end) : undefined;
  };
  // TLS, for one, need never send a line break.
  if (/^[^*a-z\s]/i.test(wire)) return 'malformed';
  const first = lineAt(0);
  if (first === undefined) return 'incomplete';
  let length = first.length;
  if (!first.startsWith('*'))
    return /["']/.test(first) ? 'malformed' : { words: first.match(/[^ \t\r\n]+/g) ?? [], length };
  if (!/^\*\d+\r\n$/.test(first)) return 'malformed';
  const words = [];
  for (let missing = Number(first.slice(1)); missing > 0; missing--) {
    const header = lineAt(length);
    if (header === undefined) return 'incomplete';
    if (!/^\$\d+\r\n$/.test(header)) return 'malformed';
    const start = length + header.length;
    length = start + Number(header.slice(1)) + 2;
    if (length > wire.length) return 'incomplete';
    words.push(wire.slice(start, length - 2));
  }
  return { words, length };
}

/** The same reply, with `change` made to each of its strings. */
export function changeStrings(reply: string, change: (text: string) => string): string {
  let changed = '';
  for (let at = 0; at < reply.length;) {
    const line = reply.slice(at, reply.indexOf('\r\n', at) + 2);
    at += line.length;
    const [, marker, length] = /^([$=!])(\d+)/.exec(line) ?? [];
    if (marker) {
      changed += marker + bulk(change(reply.slice(at, at + Number(length)))).slice(1);
      at += Number(length) + 2;
    } else changed += /^[+-]/.test(line) ? change(line) : line;
  }
  return changed;
}
