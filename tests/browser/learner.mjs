// What a learner does in a lesson.

import { log } from './visitor.mjs';
import { press } from './workbench.mjs';

export const PAGES = 'resplay-pages';
export const MENU = 'resplay-course-menu';
export const VERDICT = ['resplay-exercise', '.verdict'];
export const inLesson = (name) => [PAGES, ...log(name)];

export async function run(visitor, name, line) {
  await visitor.focusOn([PAGES, `section[aria-label="${name}"]`, 'textarea']);
  await visitor.page.evaluate((text) => document.execCommand('insertText', false, text), line);
  await visitor.page.keyboard.press('Enter');
  await visitor.sees(inLesson(name), line);
}

/** A page's lab takes the place of the one before a moment after its words do. */
export async function arrive(visitor) {
  await visitor.seesCount([PAGES, 'resplay-lab:not([aria-busy=true])'], 1);
}

export async function check(visitor, verdict) {
  await press(visitor, 'resplay-exercise', 'Check');
  await visitor.sees(VERDICT, verdict);
}
