// What a person does with the page, in the calls that Playwright and Puppeteer have in common.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

/** Tests wait for what they expect and never for a set time, so only a failure takes this long. */
export const PATIENCE_MILLIS = 60_000;

/** Runs in the page. Each selector is looked for inside the matches of the one before, through shadow roots. */
function inspect([selectors, want]) {
  const within = (root) =>
    [...(root.shadowRoot?.children ?? []), ...root.children].flatMap((child) => [child, ...within(child)]);
  const textOf = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.localName === 'br') return ' ';
    const text = [...(node.shadowRoot ?? node).childNodes].map(textOf).join('');
    return node.nodeType === Node.ELEMENT_NODE && getComputedStyle(node).display !== 'inline' ? ` ${text} ` : text;
  };
  const found = selectors.reduce(
    (roots, selector) => roots.flatMap(within).filter((element) => element.matches(selector)),
    [document.body],
  );
  if (want === 'click') return found[0].click();
  if (typeof want === 'number') return found[want].focus();
  if (want === 'look') {
    return found.map((element) => ({
      ...element.getBoundingClientRect().toJSON(),
      background: getComputedStyle(element).backgroundColor,
    }));
  }
  return found.map((element) => textOf(element).replace(/\s+/g, ' ').trim());
}

/** Repeats `check` until it stops throwing. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MILLIS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}

export const terminal = (name) => `section[aria-label="${name}"]`;
export const log = (name) => [terminal(name), '[role=log]'];
export const CAPTION = '[role=status]';

export class Visitor {
  /** With a `frame`, the lab is in that iframe. */
  constructor(page, frame = page) {
    this.page = page;
    this.frame = frame;
  }

  /** The text of each match, with its white space collapsed. */
  texts(where) {
    return this.frame.evaluate(inspect, [[where].flat(), 'text']);
  }

  /** The box and the background colour of each match. */
  looks(where) {
    return this.frame.evaluate(inspect, [[where].flat(), 'look']);
  }

  focus(name) {
    return this.focusOn([terminal(name), 'textarea']);
  }

  focusOn(where, index = 0) {
    return eventually(() => this.frame.evaluate(inspect, [[where].flat(), index]));
  }

  click(where) {
    return this.frame.evaluate(inspect, [[where].flat(), 'click']);
  }

  async run(name, ...lines) {
    await this.focus(name);
    for (const line of lines) {
      // One edit instead of a key for each letter, which is slow on a busy machine.
      await this.frame.evaluate((text) => document.execCommand('insertText', false, text), line);
      await this.page.keyboard.press('Enter');
    }
  }

  sees(where, expected) {
    return eventually(async () => {
      const text = (await this.texts(where)).join(' | ');
      const isThere = typeof expected === 'string' ? text.includes(expected) : expected.test(text);
      assert.ok(isThere, `expected ${expected} in ${where}, which has: ${text.slice(-2000)}`);
    });
  }

  seesExactly(where, expected) {
    return eventually(async () => assert.deepEqual(await this.texts(where), expected));
  }

  seesCount(where, count) {
    return eventually(async () => assert.equal((await this.texts(where)).length, count));
  }
}
