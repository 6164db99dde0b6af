// What a lecture says: a teacher's has its own words, and an example's are in the reader's language.

import type { TemplateResult } from 'lit';
import type { Outline } from '../../session/steps/lecture';
import type { Catalogue } from '../../text/english';
import { clipped } from '../steps/action';

export function wordsOf(
  text: Catalogue,
  { example, title, intro, ending }: Outline,
): { title: string; intro: string; moral: string; task?: TemplateResult } {
  if (example) return text.guide.examples[example.id];
  return { title: clipped(title), intro: clipped(intro), moral: clipped(ending) };
}
