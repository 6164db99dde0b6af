// Reads a lab's transcript and options out of the host's HTML.

/** What highlighters and rich-text editors wrap text in. */
const WRAPPERS = ['pre', 'code', 'span', 'p', 'div', 'br'];
/** Those of Sphinx and of Starlight. */
const LINE_NUMBERS = '.linenos, .gutter';

export interface Source {
  text: string;
  /** A tag that the browser made of something like `n<max`, so that the text is no longer what was written. */
  strayTag?: string;
}

export function sourceIn(lab: Element): Source {
  const script = lab.querySelector(':scope > script[type="text/redis" i]');
  if (script) return { text: dedented(script.textContent) };
  const strayTag = [...lab.querySelectorAll(':scope > :not([slot]), :scope > :not([slot]) *')].find(
    ({ localName }) => !WRAPPERS.includes(localName),
  )?.localName;
  return { text: dedented(textIn(lab)), strayTag };
}

export function textIn(parent: Node): string {
  const textOf = (node: Node): string => {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
    if (node.slot || node.matches(LINE_NUMBERS)) return '';
    const text = textIn(node);
    // A line that is an element of its own may end in a break as well.
    return node.matches('br, p, div') && !text.endsWith('\n') ? `${text}\n` : text;
  };
  return [...parent.childNodes].map(textOf).join('');
}

export function dedented(text: string): string {
  const lines = text
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const shared = indents.reduce((least, indent) => Math.min(least, indent), Infinity);
  return lines.map((line) => line.slice(shared)).join('\n');
}

export const OPTIONS = ['views', 'play', 'lang', 'theme', 'join'] as const;
export type Options = Partial<Record<(typeof OPTIONS)[number], string>>;

/** The options that the directives choose. They are needed before there is an engine, which later checks them. */
export function optionsIn(transcript: string): Options {
  const directives = transcript.matchAll(new RegExp(`^[^\\S\\n\\r]*@(${OPTIONS.join('|')})[^\\S\\n\\r](.*)`, 'gim'));
  return Object.fromEntries([...directives].map(([, name = '', value = '']) => [name.toLowerCase(), value.trim()]));
}

/** What a reader is shown until the lab starts, or if it cannot: the steps, less what is meant for the lab alone. */
export function readable(transcript: string): string {
  const forTheLab = new RegExp(`^\\s*@(${OPTIONS.join('|')}|clients|pause|seed|start|version)\\b`, 'i');
  let hiddenDepth = 0;
  const isShown = (line: string) => {
    if (/^\s*@setup\s*$/i.test(line) || (hiddenDepth > 0 && /^\s*@(file\s+\S+\s*$|race\b)/i.test(line))) hiddenDepth++;
    if (hiddenDepth === 0) return !forTheLab.test(line);
    if (/^\s*@end\b/i.test(line)) hiddenDepth--;
    return false;
  };
  return transcript.split('\n').filter(isShown).join('\n').trim();
}

/** A script in the head meets each element before its text. */
export function parsed(): Promise<unknown> {
  if (document.readyState !== 'loading') return Promise.resolve();
  return new Promise((resolve) => document.addEventListener('readystatechange', resolve, { once: true }));
}
