// A user does things at random. Afterwards every command, and the last text of every file and race, can be reached.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { useChromium } from './browsers.mjs';
import { eventually, log } from './visitor.mjs';
import { valueOf } from './workbench.mjs';

const SEEDS = (process.env.SEEDS ?? '1 2').split(' ').map(Number);
const ACTIONS = Number(process.env.ACTIONS ?? 70);
const CLIENTS = ['ann', 'bob', 'cy'];

/** Returns a function that gives whole numbers below its argument. */
function seeded(seed) {
  let state = seed * 2_654_435;
  return (bound) => (state = (state * 48_271) % 2_147_483_647) % bound;
}

class User {
  /** Each stands in a command, a file, a field or a race, and has not been written over since. */
  marks = new Set();
  story = [];
  #made = 0;

  constructor(visitor, below) {
    Object.assign(this, { visitor, page: visitor.page, below });
  }

  mark() {
    const mark = `mark${++this.#made}x`;
    this.marks.add(mark);
    return mark;
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true }).first();
  }

  async pressIfThere(name) {
    if (await this.button(name).isVisible()) await this.button(name).dispatchEvent('click');
  }

  /** `Visitor.run` needs the caret in the prompt, where a dialog that closes puts back only the focus. */
  async type(client, line) {
    const prompt = this.page.getByLabel(`Command for ${client}`);
    await prompt.fill(line);
    await prompt.press('Enter');
  }

  async writeOver(field, textOf) {
    for (const old of (await valueOf(field)).match(/mark\d+x/g) ?? []) this.marks.delete(old);
    await field.fill(textOf(this.mark()));
  }

  /** Until no replay is under way, and the page shows how things stand. */
  settle() {
    return eventually(async () => {
      await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 30))));
      assert.equal((await this.visitor.texts(['resplay-prompt', 'textarea'])).length, CLIENTS.length);
      assert.deepEqual(await this.visitor.texts(['resplay-timeline', '.stop']), []);
    });
  }

  async turnTo(name) {
    await this.page.getByRole('tab', { name, exact: true }).click();
  }

  async openFrom(list, choose) {
    await this.visitor.click([list, 'button']);
    await this.visitor.seesCount([list, 'dialog[open]'], 1);
    const buttons = this.page.locator(`${list} li`).getByRole('button', { name: 'Open', exact: true });
    const count = await buttons.count();
    if (count > 0) await buttons.nth(choose(count)).click();
    else await this.page.keyboard.press('Escape');
    await this.visitor.seesCount([list, 'dialog[open]'], 0);
    await this.settle();
  }

  async count(list, rows) {
    await this.visitor.click([list, 'button']);
    await this.visitor.seesCount([list, 'dialog[open]'], 1);
    const { length } = await this.visitor.texts([list, rows]);
    await this.page.keyboard.press('Escape');
    await this.visitor.seesCount([list, 'dialog[open]'], 0);
    return length;
  }

  /** All that the open work shows, on each of its branches and in each of its documents. It then adds a step. */
  async readWork() {
    const { page, visitor } = this;
    const seen = [];
    for (let left = await this.count('resplay-branches', 'li'); ; left--) {
      await this.pressIfThere('Back to now');
      await this.settle();
      for (const name of CLIENTS) seen.push(await visitor.texts(log(name)));
      if (left === 0) break;
      await this.openFrom('resplay-branches', (count) => count - 1);
    }
    await this.turnTo('Scripts');
    await visitor.seesCount('resplay-launcher', 1);
    for (const tab of await page.locator('resplay-files [role=tab]').all()) {
      await tab.click();
      await visitor.seesExactly(['resplay-files', '[aria-selected=true]'], [(await tab.textContent()).trim()]);
      for (const field of await page.locator('resplay-files :is(.cm-content, label input)').all())
        seen.push(await valueOf(field));
    }
    await this.turnTo('Races');
    await this.pressIfThere('Examples');
    await visitor.seesCount(['resplay-race', '.gallery'], 1);
    seen.push(await visitor.texts(['resplay-race', '.own']));
    await this.type('ann', 'PING');
    return seen.join(' ');
  }
}

const foreign = '@clients ann bob cy\n@file theirs.lua "return 1"\nann> SET theirs 1\n';
const type = (user) => user.type(CLIENTS[user.below(3)], `SET k ${user.mark()}`);
const seek = async ({ page, below }) => {
  const slider = page.getByRole('slider', { name: 'Timeline' });
  await slider.fill(String(below(Number(await slider.getAttribute('max')) + 1)));
};
const inScripts = (act) => async (user) => {
  await user.turnTo('Scripts');
  await act(user);
};
const editor = ({ page }) => page.locator('resplay-files .cm-content');

const DEEDS = {
  type: [9, type],
  seek: [4, seek],
  'type in the past': [3, async (user) => (await seek(user), type(user))],
  undo: [3, (user) => user.pressIfThere('Undo')],
  reset: [1, (user) => user.pressIfThere('Reset')],
  'bring back': [2, (user) => user.pressIfThere('Bring back')],
  'open a branch': [2, (user) => user.openFrom('resplay-branches', user.below)],
  'edit a file': [4, inScripts((user) => user.writeOver(editor(user), (mark) => `return '${mark}'`))],
  'add a file': [1, inScripts((user) => user.button('New file').click())],
  'fill in KEYS': [1, inScripts((user) => user.writeOver(user.page.getByLabel('KEYS', { exact: true }), String))],
  'run a file': [2, inScripts((user) => user.visitor.click(['resplay-launcher', '.main']))],
  'rename a file': [
    1,
    inScripts(async ({ page, story }) => {
      await page
        .locator('resplay-files')
        .getByRole('button', { name: /^Rename/ })
        .click();
      await page.locator('resplay-files .bar input:not([type=file])').fill(`file${story.length}.lua`);
      await page.keyboard.press('Enter');
    }),
  ],
  'change an example race': [
    1,
    async (user) => {
      await user.turnTo('Races');
      await user.pressIfThere('Examples');
      await user.page.getByRole('button', { name: /^A deadlock/ }).click();
      await user.page.getByLabel('The condition in words').fill(user.mark());
    },
  ],
  'play an example': [1, (user) => user.visitor.click(['resplay-guide', '.controls button:not(.main)'])],
  'open a link': [
    1,
    async ({ page, visitor, story }) => {
      const data = deflateSync(`${foreign}bob> ECHO link${story.length}`).toString('base64url');
      await page.evaluate((hash) => (location.hash = hash), `#v1.${data.length}.${data}`);
      await visitor.sees(log('bob'), `"link${story.length}"`);
      if ((await visitor.texts(['resplay-news', '.news .icon'])).length > 0)
        await visitor.click(['.news', 'button.icon']);
    },
  ],
  'open a file': [
    1,
    async ({ page, visitor, story }) => {
      const buffer = Buffer.from(`${foreign}bob> ECHO file${story.length}`);
      await page.locator('resplay-keep-files input').setInputFiles({ name: 'a.redis', mimeType: '', buffer });
      await visitor.sees(log('bob'), `"file${story.length}"`);
    },
  ],
  'open saved work': [2, (user) => user.openFrom('resplay-keep-files', user.below)],
  reload: [3, ({ page }) => page.reload()],
};

describe('random work', () => {
  const open = useChromium();
  const urn = Object.entries(DEEDS).flatMap(([name, [weight]]) => Array(weight).fill(name));

  for (const seed of SEEDS) {
    test(`loses nothing, with the seed ${seed}`, async (t) => {
      const user = new User(await open(t, { reducedMotion: 'reduce' }), seeded(seed));
      // Otherwise a frame that is drawn late turns the stage away from the view that this user has just chosen.
      await user.button('Pin this view').click();
      while (user.story.length < ACTIONS) {
        user.story.push(urn[user.below(urn.length)]);
        await DEEDS[user.story.at(-1)][1](user);
        await user.settle();
      }
      await user.page.reload();
      await user.settle();

      // Reading a piece of work makes it the latest, so the oldest is always the next.
      let seen = await user.readWork();
      for (let left = await user.count('resplay-keep-files', 'li .buttons'); left > 0; left--) {
        await user.openFrom('resplay-keep-files', (count) => count - 1);
        seen += await user.readWork();
      }
      assert.ok(user.marks.size > ACTIONS / 5, `only ${user.marks.size} things were written`);
      const lost = [...user.marks].filter((mark) => !seen.includes(mark));
      assert.deepEqual(lost, [], user.story.join(', '));
    });
  }
});
