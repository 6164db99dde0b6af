// The editor of script files and races.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { BROWSERS, useChromium } from './browsers.mjs';
import { useSite } from './site.mjs';
import { eventually, log } from './visitor.mjs';
import { isAccessible, openScript, press } from './workbench.mjs';

const FIELD = ['resplay-editor', '.cm-content'];
const OFFERED = '.cm-completionLabel';
const LONG = Array.from({ length: 3000 }, (_, index) => `x = ${index + 1}`).join('\n');

async function edit(visitor, source, name = 'test.lua') {
  await openScript(visitor, name, source);
  await visitor.focusOn(`.cm-content[aria-label$="${name}"]`);
}

/** Each is a key, or several joined by plus signs. */
async function keys({ page: { keyboard } }, ...chords) {
  for (const chord of chords) {
    for (const key of chord.split('+')) await keyboard.down(key);
    for (const key of chord.split('+').reverse()) await keyboard.up(key);
  }
}

/** Runs in the page: the source that the session has for the editor with the focus. */
function focusedSource() {
  let field = document.activeElement;
  while (field.shadowRoot) field = field.shadowRoot.activeElement;
  return field.getRootNode().host.file.source;
}

const holds = (visitor, source) =>
  eventually(async () => assert.equal(await visitor.page.evaluate(focusedSource), source));

/** The list takes no key for a moment after it opens, so that one typed blind chooses nothing. */
async function accept(visitor) {
  await new Promise((resolve) => setTimeout(resolve, 100));
  await keys(visitor, 'Enter');
}

const isInSight = ({ page }, line) =>
  eventually(async () => {
    const [inner, outer] = [await page.locator(line).boundingBox(), await page.locator('.cm-scroller').boundingBox()];
    assert.ok(inner.y >= outer.y && inner.y + inner.height <= outer.y + outer.height);
  });

for (const [browser, use] of Object.entries(BROWSERS)) {
  describe(`the editor in ${browser}`, () => {
    const open = use();

    test('colours Lua, and matches brackets outside strings', async (t) => {
      const visitor = await open(t);
      await edit(visitor, `if End..5 then return "it's \\" \\\nend", 0x1F --[==[ ]] \n\n你好 ]==] end\nf(")")`);
      await visitor.seesExactly('.lua-keyword', ['if', 'then', 'return', 'end']);
      await visitor.seesExactly('.lua-string', ['"it\'s \\" \\', 'end"', '")"']);
      await visitor.seesExactly('.lua-number', ['5', '0x1F']);
      await visitor.seesExactly('.lua-comment', ['--[==[ ]]', '你好 ]==]']);
      await keys(visitor, 'Control+End');
      await visitor.seesExactly('.cm-matchingBracket', ['(', ')']);
    });

    test('indents blocks as they are typed, comments and moves lines, and undoes all that', async (t) => {
      const visitor = await open(t);
      await edit(visitor, '');
      await visitor.page.keyboard.type('f(function()\nif a then\nending()\nelse\nb()\nend\nend)');
      await holds(visitor, 'f(function()\n  if a then\n    ending()\n  else\n    b()\n  end\nend)');
      await edit(visitor, 'a\r\nb\nc', 'mixed.lua');
      await keys(visitor, 'Control+/', 'Control+]', 'Alt+ArrowDown');
      await holds(visitor, 'b\r\n  -- a\r\nc');
      await keys(visitor, 'Control+z', 'Control+z', 'Control+z');
      await holds(visitor, 'a\r\nb\nc');
    });

    test('a breakpoint follows its line, and a file keeps its history while another is open', async (t) => {
      const visitor = await open(t);
      await edit(visitor, 'a = 1\nb = 2');
      await keys(visitor, 'ArrowDown', 'F9', 'ArrowUp', 'Enter');
      await visitor.seesExactly('.breakpoint', ['3']);
      await edit(visitor, 'return 0', 'other.lua');
      await visitor.seesCount('.breakpoint', 0);
      await press(visitor, 'resplay-stage', 'Keys');
      await press(visitor, 'resplay-stage', 'Scripts');
      await press(visitor, 'resplay-files', 'test.lua');
      await visitor.seesExactly('.breakpoint', ['3']);
      await visitor.focusOn(FIELD);
      await keys(visitor, 'Control+z');
      await holds(visitor, 'a = 1\nb = 2');
      await keys(visitor, 'Alt+ArrowDown');
      await visitor.seesExactly('.breakpoint', ['1']);
      await keys(visitor, 'Control+a', 'Delete');
      await visitor.seesCount('.breakpoint', 0);
      await keys(visitor, 'Control+z');
      await visitor.seesExactly('.breakpoint', ['1']);
    });
  });
}

describe('the editor', () => {
  const open = useChromium();
  const site = useSite();

  test('completes every member of redis, and the names of commands', async (t) => {
    const visitor = await open(t);
    const { keyboard } = visitor.page;
    const names = "local n = {} for name in pairs(redis) do n[#n + 1] = name end return table.concat(n, ' ')";
    await visitor.run('ann', `EVAL "${names}" 0`);
    await visitor.sees(log('ann'), 'sha1hex');
    const members = (await visitor.texts(log('ann')))[0].split('"').at(-2).split(' ');
    await edit(visitor, '');
    await keyboard.type('redis.');
    await visitor.sees(OFFERED, 'call | pcall');
    await isAccessible(visitor);
    const offered = [];
    while (offered.length <= members.length) {
      offered.push(await visitor.page.locator(`[aria-selected] > ${OFFERED}`).textContent());
      await keys(visitor, 'ArrowDown');
    }
    assert.deepEqual(offered.sort(), [...members, 'register_function'].sort());
    await accept(visitor);
    await keyboard.type("('xinf");
    await visitor.seesExactly(OFFERED, ['XINFO']);
    await accept(visitor);
    await keyboard.type("', 'gro");
    await visitor.seesExactly(OFFERED, ['GROUPS']);
    await accept(visitor);
    await holds(visitor, "redis.call('XINFO', 'GROUPS");
  });

  test('finds and replaces through a long file, in the page’s language', async (t) => {
    const visitor = await open(t);
    const { page } = visitor;
    await edit(visitor, LONG);
    await press(visitor, 'resplay-files', 'Find and replace');
    await page.keyboard.type('= 2999');
    await keys(visitor, 'Enter');
    await isInSight(visitor, '.cm-searchMatch-selected');
    await isAccessible(visitor);
    for (const [language, word] of Object.entries({ 'zh-Hans': '全部替换', 'zh-Hant': '全部取代' })) {
      await page.getByRole('combobox').first().selectOption(language);
      await visitor.sees('.cm-search', word);
    }
    await page.getByLabel('尋找', { exact: true }).fill('x');
    await page.getByLabel('取代為').pressSequentially('y');
    await page.getByRole('button', { name: '全部取代' }).click();
    await holds(visitor, LONG.replaceAll('x', 'y'));
  });

  test('brings an error and the debugger’s line into sight, and leaves a host’s page and keys alone', async (t) => {
    const source = `${'do local x = 1 end\n'.repeat(400)}return nothing`;
    const lab = `<resplay-lab views="scripts"><script type="text/redis">@file a.lua\n${source}\n@end\nann> redis-cli --eval a.lua</script></resplay-lab>`;
    const visitor = await open(t, { url: site.page(`<p style="height: 680px"></p>${lab}`), prompts: 1 });
    const { page } = visitor;
    await visitor.seesCount(FIELD, 1);
    await page.evaluate(() => document.querySelector('resplay-lab').play());
    await isInSight(visitor, '.faulty');
    await visitor.seesExactly('.faulty-number', ['401']);
    await page.locator('resplay-launcher .debug').evaluate((button) => {
      // The debugger's own taking of the focus would scroll the page.
      const { focus } = HTMLElement.prototype;
      HTMLElement.prototype.focus = function () {
        focus.call(this, { preventScroll: true });
      };
      button.click();
    });
    await visitor.seesExactly('.current-number', ['1']);
    await isInSight(visitor, '.cm-line.current');
    assert.equal(await page.evaluate('scrollY'), 0);

    await page.evaluate(
      "heard = []; for (const type of ['keydown', 'keyup']) addEventListener(type, () => heard.push(type))",
    );
    await visitor.focusOn(FIELD);
    await keys(visitor, 's', 'ArrowRight', 'Control+f', 's');
    await visitor.sees(FIELD, 'sdo local');
    assert.deepEqual(await page.evaluate('heard'), []);
  });

  test('shows what an input method is composing, and keeps what is chosen', async (t) => {
    const visitor = await open(t);
    await edit(visitor, '-- ');
    await keys(visitor, 'End');
    const devtools = await visitor.page.context().newCDPSession(visitor.page);
    for (const text of ['ni', 'nihao']) {
      await devtools.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
      await holds(visitor, `-- ${text}`);
    }
    await devtools.send('Input.insertText', { text: '你好' });
    await holds(visitor, '-- 你好');
    await keys(visitor, 'Control+z');
    await holds(visitor, '-- ');
  });

  test('on a phone is not zoomed into or corrected, and a tap sets a breakpoint', async (t) => {
    const visitor = await open(t, { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });
    await edit(visitor, 'a = 1\nb = 2');
    await visitor.page.locator('.cm-lineNumbers').getByText('2').tap();
    await visitor.seesExactly('.breakpoint', ['2']);
    await press(visitor, 'resplay-files', 'Find and replace');
    const fields = await visitor.page
      .locator('.cm-content, .cm-textfield')
      .evaluateAll((all) => all.map((it) => `${getComputedStyle(it).fontSize} ${it.getAttribute('autocorrect')}`));
    assert.deepEqual(fields, Array(3).fill('16px off'));
  });

  test('runs none of CodeMirror until it is first shown, and asks for no file then', async (t) => {
    const visitor = await open(t, {
      url: `${site.origin}/index.html`,
      prepare: (page) => page.coverage.startJSCoverage(),
    });
    const hasRun = async () => {
      const scripts = await visitor.page.coverage.stopJSCoverage();
      await visitor.page.coverage.startJSCoverage();
      const { source, functions } = scripts.find(({ url }) => url.endsWith('resplay.js'));
      // The theme's selectors are read as its module is evaluated.
      const at = source.indexOf('.cm-completionMatchedText');
      const around = functions.flatMap(({ ranges }) => ranges).filter((it) => it.startOffset < at && at < it.endOffset);
      return around.at(-1).count > 0;
    };
    assert.equal(await hasRun(), false);
    const requests = site.requests.length;
    await edit(visitor, '');
    assert.equal(await hasRun(), true);
    assert.equal(site.requests.length, requests);
  });

  test('each race has its own history, and a new race leaves the others as they are', async (t) => {
    const visitor = await open(t);
    const program = '.cm-content[aria-label*=ann]';
    await press(visitor, 'resplay-stage', 'Races');
    for (const name of ['first', 'second']) {
      await press(visitor, 'resplay-race', 'New race');
      await visitor.seesExactly(program, ['']);
      await visitor.sees('.count', '0 of 1 schedule');
      await visitor.focusOn(program);
      await keys(visitor, 'Control+z');
      await visitor.page.keyboard.insertText(`-- ${name}`);
      await holds(visitor, `-- ${name}`);
    }
    await isAccessible(visitor);
    await press(visitor, 'resplay-race', 'Examples');
    await visitor.seesExactly(['.own', 'code'], ['-- second', '-- first']);
    await visitor.page.getByRole('button', { name: '-- first' }).click();
    await visitor.focusOn(program);
    await keys(visitor, 'Control+z');
    await holds(visitor, '');
  });
});
