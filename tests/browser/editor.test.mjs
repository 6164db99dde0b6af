// The Lua editor, in both browsers.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { useChromium, useFirefox } from './browsers.mjs';
import { eventually } from './visitor.mjs';
import { openScript, press } from './workbench.mjs';

const FIELD = ['resplay-editor', 'textarea'];
const LONG = Array.from({ length: 3000 }, (_, index) => `x = ${index + 1}`).join('\n');

async function edit(visitor, source, name = 'test.lua') {
  await openScript(visitor, name, source);
  await visitor.focusOn(FIELD);
}

/** Each is a key, or several joined by plus signs. */
async function keys({ page: { keyboard } }, ...chords) {
  for (const chord of chords) {
    for (const key of chord.split('+')) await keyboard.down(key);
    for (const key of chord.split('+').reverse()) await keyboard.up(key);
  }
}

/** Runs in the page: the open file as the session has it, and the heights of the focused editor's two layers. */
function inspect() {
  let field = document.activeElement;
  while (field.shadowRoot) field = field.shadowRoot.activeElement;
  const { host } = field.getRootNode();
  return { source: host.file.source, heights: [field.scrollHeight, field.parentElement.offsetHeight] };
}

const holds = (visitor, source) =>
  eventually(async () => assert.equal((await visitor.page.evaluate(inspect)).source, source));

for (const [browser, use] of Object.entries({ Chromium: useChromium, Firefox: useFirefox })) {
  describe(`the editor in ${browser}`, () => {
    const open = use();

    test('colours Lua, and its listing wraps as its textarea does', async (t) => {
      const visitor = await open(t);
      const awkward = `\tif a..5 then return "it's \\" end", 0x1F --[==[ ]] \n${'你好，世界 '.repeat(90)}]==] end\n`;
      await edit(visitor, `${awkward}${'a'.repeat(700)}\n\n${'ab,c-d  '.repeat(90)}\n`);
      await visitor.seesExactly('.keyword', ['if', 'then', 'return', 'end']);
      await visitor.seesExactly(['.listing', '.string'], ['"it\'s \\" end"']);
      await visitor.seesExactly(['.listing', '.number'], ['5', '0x1F']);
      await visitor.seesCount('.comment', 2);
      const [field, listing] = (await visitor.page.evaluate(inspect)).heights;
      assert.ok(listing > 600);
      assert.equal(field, listing);
    });

    test('indents, comments and moves lines, and undoes each of those', async (t) => {
      const visitor = await open(t);
      await edit(visitor, 'if a then end');
      await keys(visitor, 'End', 'ArrowLeft', 'ArrowLeft', 'ArrowLeft', 'Enter', 'ArrowLeft', 'Enter', 'b');
      await holds(visitor, 'if a then \n  b\nend');
      await keys(visitor, 'Control+/', 'Control+]', 'Alt+ArrowDown');
      await holds(visitor, 'if a then \nend\n    -- b');
      await keys(visitor, 'Alt+ArrowUp', 'Control+/', 'Control+[');
      await holds(visitor, 'if a then \nb\nend');
      await keys(visitor, ...Array(9).fill('Control+z'));
      await holds(visitor, 'if a then end');
      await keys(visitor, 'Control+Shift+z');
      await holds(visitor, 'if a then \nend');
    });

    test('a breakpoint follows its line, and a file keeps its history while another is open', async (t) => {
      const visitor = await open(t);
      await edit(visitor, 'a = 1\nb = 2');
      await keys(visitor, 'ArrowDown', 'F9', 'ArrowUp', 'Enter');
      await visitor.seesExactly('.breakpoint', ['3']);
      await edit(visitor, 'return 0', 'other.lua');
      await visitor.seesCount('.breakpoint', 0);
      await press(visitor, 'resplay-files', 'test.lua');
      await visitor.seesExactly('.breakpoint', ['3']);
      await visitor.focusOn(FIELD);
      await keys(visitor, 'Control+z');
      await holds(visitor, 'a = 1\nb = 2');
      await visitor.click('.line-number');
      await visitor.seesExactly('.breakpoint', ['1', '2']);
    });

    test('a long file is shown in parts, and is edited, copied and replaced as a whole', async (t) => {
      const visitor = await open(t);
      await edit(visitor, LONG);
      await press(visitor, 'resplay-editor', 'Later lines');
      await visitor.sees('.parts', 'Lines 501–1,000 of 3,000');
      await visitor.focusOn(FIELD);
      await keys(visitor, 'y');
      const edited = LONG.replace('x = 501', 'yx = 501');
      await holds(visitor, edited);
      await keys(visitor, 'Control+a', 'Control+c', 'z');
      await holds(visitor, 'z');
      await keys(visitor, 'Control+v');
      await holds(visitor, `z${edited}`);
      await visitor.sees('.parts', '3,000 of 3,000');
      await keys(visitor, 'Control+z', 'Control+z', 'Control+z');
      await holds(visitor, LONG);
    });
  });
}

describe('the editor with an input method', () => {
  const open = useChromium();

  test('shows what is being composed, and keeps what is chosen', async (t) => {
    const visitor = await open(t);
    await edit(visitor, '-- ');
    await keys(visitor, 'End');
    const devtools = await visitor.page.context().newCDPSession(visitor.page);
    for (const text of ['ni', 'nihao']) {
      await devtools.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
      await holds(visitor, `-- ${text}`);
    }
    await devtools.send('Input.insertText', { text: '你好' });
    await visitor.seesExactly('.comment', ['-- 你好']);
    await keys(visitor, 'Control+z');
    await holds(visitor, '-- ');
  });
});
