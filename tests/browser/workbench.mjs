// Buttons, fields and the file picker, worked from the keyboard in either browser.

import assert from 'node:assert/strict';
import axe from 'axe-core';
import { eventually } from './visitor.mjs';

/** Presses the button that has this label or text. */
export async function press(visitor, within, name) {
  const labelled = [within, `button[aria-label=${JSON.stringify(name)}]:enabled`];
  await eventually(async () => {
    if ((await visitor.texts(labelled)).length > 0) return visitor.focusOn(labelled);
    const names = await visitor.texts([within, 'button:enabled']);
    assert.ok(names.includes(name), `no button “${name}” among ${names}`);
    return visitor.focusOn([within, 'button:enabled'], names.indexOf(name));
  });
  await visitor.page.keyboard.press('Enter');
}

export async function fill(visitor, field, text) {
  await visitor.focusOn(field);
  await visitor.page.evaluate((typed) => {
    document.execCommand('selectAll');
    document.execCommand('insertText', false, typed);
  }, text);
}

/** What a field holds, or an editor whose lines are all in sight. Takes a locator of Playwright's. */
export const valueOf = (field) =>
  field.evaluate((it) => it.value ?? [...it.children].map((line) => line.textContent).join('\n'));

export async function isAccessible({ page }) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
  );
}

/** Hands the Scripts view's picker a file, as its dialog would. */
export async function openScript(visitor, name, content, { isRefused = false } = {}) {
  await press(visitor, 'resplay-stage', 'Scripts');
  await visitor.focusOn(['resplay-files', 'button']);
  await visitor.page.evaluate(
    ([fileName, bytes]) => {
      let focused = document.activeElement;
      while (focused.shadowRoot) focused = focused.shadowRoot.activeElement;
      const picker = focused.getRootNode().querySelector('[type=file]');
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], fileName));
      picker.files = transfer.files;
      picker.dispatchEvent(new Event('change'));
    },
    [name, [...Buffer.from(content)]],
  );
  if (!isRefused) await visitor.seesExactly(['resplay-files', '[aria-selected=true]'], [name]);
}
