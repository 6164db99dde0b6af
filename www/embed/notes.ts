// With `data-notes` on the script tag, finds the sessions among all code blocks, and how they go on from one another.

import { instantiate, type NoteBlock, type NoteLab } from '../engine/load';
import type { CodeBlock } from './code-blocks';

export const readsNotes = document.currentScript?.hasAttribute('data-notes') ?? false;

/** For each block, a lab, if the engine makes one of it. */
export async function labsOf(blocks: CodeBlock[]): Promise<(NoteLab | null)[]> {
  const between = document.createRange();
  between.selectNodeContents(document.body);
  const notes = blocks.map(({ code, language, text }): NoteBlock => {
    between.setEndBefore(code);
    const before = textOf(between);
    between.setStartAfter(code);
    return { language, text: text(), before };
  });
  return (await instantiate()).labsOfNotes(notes);
}

/** With a space between elements, so that a file's name does not run into the next word. */
function textOf(range: Range): string {
  const walker = document.createTreeWalker(range.cloneContents(), NodeFilter.SHOW_TEXT);
  let text = '';
  while (walker.nextNode()) text += ` ${walker.currentNode.nodeValue}`;
  return text;
}
