// What every lesson of the course must have. Its grading is tested in engine/lab, and its pages in tests/browser.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { FOLDERS, LESSONS, read, sections } from './lessons.js';

/** Each language's texts must be free of the other region's terms. */
const FOREIGN_TERMS = {
  'zh-Hans': /用户端|伺服器|讯息|快取|佇列|伫列|串列|字串|程式|回传|记忆体|引数|回圈|[們這個為執]/,
  'zh-Hant': /客戶端|服務器|消息|緩存|隊列|列表|字符|程序|返回|內存|數據|事務|命令|循環|默認|[们这个为执]/,
};

/** All of a text that a translation must keep. */
const skeleton = (text) =>
  sections(text).map(({ title, body }) => ({
    title,
    code: [...new Set(body.match(/`[^`]+`/g))].sort(),
    lines: body.match(/^.+/gm).map((line) => /^(---|- \[.\]|- |\d\. |\|)/.exec(line)?.[0] ?? 'paragraph'),
  }));

test('the transcripts of the lessons and of the guide pass resplay check', () => {
  const cli = fileURLToPath(new URL('../../dist/cli.mjs', import.meta.url));
  const examples = new URL('../../www/session/examples/', import.meta.url);
  execFileSync(process.execPath, [cli, 'check', ...[LESSONS, examples].map((url) => fileURLToPath(url))]);
});

for (const folder of FOLDERS) {
  test(`${folder} has a prediction, hints, and a sentence for each check`, () => {
    const text = read(folder, 'en.md');
    const titles = sections(text).map(({ title }) => title);
    assert.match(text, /^- \[x\]/m);
    assert.ok(titles.filter((title) => title === 'hint').length >= 2);
    const checks = sections(read(folder, 'exercise.redis')).flatMap(({ title }) =>
      /^(check|always) /.test(title) ? [title.replace('always', 'check').replace(' possible', '')] : [],
    );
    assert.deepEqual(
      titles.filter((title) => title.startsWith('check ')),
      checks,
    );
  });

  for (const [language, foreign] of Object.entries(FOREIGN_TERMS)) {
    test(`${folder} is whole in ${language}`, () => {
      const text = read(folder, `${language}.md`);
      assert.deepEqual(skeleton(text), skeleton(read(folder, 'en.md')));
      assert.doesNotMatch(text, foreign);
      for (const paragraph of text
        .split('\n\n')
        .filter((block) => !/^(## |---)/.test(block) && /[a-z]{3}/.test(block))) {
        assert.match(paragraph, /\p{Script=Han}/u);
      }
    });
  }
}
