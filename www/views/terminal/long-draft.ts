// A browser lays out all of a textarea at once, which takes seconds for a huge paste. So a prompt shows only its end.

/** A browser's own editing takes seconds over a paste of many lines. */
export const LONGEST_NATIVE_INSERTION = 2000;
const SHOWN = { lines: 1000, characters: 50_000 };

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, '\n');

/** Where the end that is shown begins, which is never inside a character. */
export function startOfShown(text: string): number {
  const end = text.slice(-SHOWN.characters).replace(/^[\udc00-\udfff]/, '');
  return text.length - end.split('\n').slice(-SHOWN.lines).join('\n').length;
}
