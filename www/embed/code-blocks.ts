// Finds what doc tools make of fenced blocks, and the language of each.

import { textIn } from './source';

export interface CodeBlock {
  /** What holds its lines. */
  code: Element;
  /** All that the tool draws for it, with any title, line numbers and button. */
  frame: HTMLElement;
  /** In lower case, and empty if the fence named none. */
  language: string;
  text: () => string;
}

/** Those of VitePress and Docusaurus, Sphinx, Starlight, Hexo, and Pandoc. */
const FRAMES = 'div[class*="language-"], div[class*="highlight-"], .expressive-code, figure.highlight, div.sourceCode';
const LEFT_ALONE = 'resplay-lab, resplay-lesson, .resplay-off, .gutter, .linenos';
const LANGUAGE_CLASS = /(?:^|\s)(?:language|lang|highlight)-(\S*)/;
/** Pandoc, reveal.js and Hexo give the language as a class with no prefix, beside these. */
const OTHER_CLASS = /^(sourceCode|numberSource|highlight|hljs|code-wrapper|notranslate)$/;
/** What Sphinx and docsify say of a fence that names none. */
const NO_LANGUAGE = /^(default|markup)$/;

function languageOf(parts: HTMLElement[]): string {
  const named = parts.map(
    ({ dataset, className }) => dataset.language ?? dataset.lang ?? LANGUAGE_CLASS.exec(className)?.[1],
  );
  const bare = parts.flatMap(({ classList }) => [...classList]).filter((name) => !OTHER_CLASS.test(name));
  if ([...named, ...bare].some((name) => name?.toLowerCase() === 'redis')) return 'redis';
  return (named.find((name) => name !== undefined) ?? bare[0] ?? '').toLowerCase().replace(NO_LANGUAGE, '');
}

/** In the order of the page. */
export function codeBlocks(): CodeBlock[] {
  return [...document.querySelectorAll('pre')].flatMap((pre) => {
    if (pre.closest(LEFT_ALONE)) return [];
    // reveal.js adds a copy of the code for each stage of highlighting.
    const code = pre.querySelector<HTMLElement>(':scope > code') ?? pre;
    const around = pre.closest<HTMLElement>(FRAMES);
    // A site's own layout may have such a class, around more than this block.
    const frame = around && !around.querySelector('p, h1, h2, h3') ? around : pre;
    return { code, frame, language: languageOf([code, pre, frame]), text: () => textIn(code).trimEnd() };
  });
}
