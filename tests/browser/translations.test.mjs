// Resplay's own error messages, in the page's other languages.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { useChromium } from './browsers.mjs';

const root = new URL('../../', import.meta.url);
const read = (path) => readFileSync(new URL(path, root), 'utf8');
const under = (folder) =>
  readdirSync(new URL(folder, root), { recursive: true })
    .filter((name) => /\.(rs|ts)$/.test(name))
    .map((name) => folder + name);

const LESSON_FORMAT = ['lesson', 'sections', 'text'].map((name) => `www/lesson/${name}.ts`);

/** Where the messages that a page can show are written. The files left out speak only to the command line, or quote redis-cli. */
const SOURCES = ['transcript/', 'runner/', 'race/', 'grade/', 'cli/shell/']
  .flatMap((folder) => under(`engine/lab/src/${folder}`))
  .concat('engine/lab/src/embed.rs', 'engine/lab/src/lab/inputs.rs', LESSON_FORMAT)
  .concat('engine/lab/src/snapshots.rs', 'engine/core/src/rdb/fault.rs')
  .filter((path) => !/(compare|rewrite|tally|remote|stringify|prose|loose\/(mod|output))\.rs$/.test(path));

/** The string literals that read as sentences, each as the pieces of it that lie between its values and its code. */
function sentencesIn(path) {
  const code = read(path).replace(/^\s*(\/\/|\/\*|#\[|tsify\(|type = ).*|\.expect\(".*/gm, '');
  const literals = code.match(path.endsWith('.rs') ? /"(?:\\.|[^"\\\n])+"/g : /'[^'\n]+'|`(?:\\.|[^`\\\n])+`/g) ?? [];
  return literals
    .map((literal) => literal.slice(1, -1).replace(/\\(.)/g, '$1'))
    .filter((text) => /\b[a-z]+ [a-z]+ [a-z]+\b/.test(text) && !text.includes('function'))
    .map((text) => text.split(/`[^`]*`|\$?\{[^}]*\}/));
}

for (const file of ['simplified-chinese.ts', 'traditional-chinese.ts']) {
  test(`${file} has a translation of each message`, () => {
    const table = read(`www/text/${file}`).split('translatedBy(')[1].replace(/\\(.)/g, '$1');
    const sentences = SOURCES.flatMap(sentencesIn);
    assert.ok(sentences.length > 60);
    assert.deepEqual(
      sentences.filter((pieces) => !pieces.every((piece) => table.includes(piece.replace(/^[, ]+|[, ]+$/g, '')))),
      [],
    );
  });
}

describe('a page in Chinese', () => {
  const open = useChromium();

  test('says in Chinese why a file cannot be opened, and leaves Redis’s own words as they are', async (t) => {
    const visitor = await open(t, { locale: 'zh-CN' });
    const openFile = (text) =>
      visitor.page
        .locator('resplay-keep-files input[type=file]')
        .setInputFiles({ name: 'a.redis', mimeType: 'text/plain', buffer: Buffer.from(text) });
    await openFile('ann> PING\n@repeat ann often\n');
    await visitor.sees(
      'resplay-news',
      '第 2 行：`@repeat` 的写法：`@repeat ann 5/s "INCR n"`，每秒最多 1000 次，该客户端',
    );
    await openFile('@race\nSET "k\n@client ann bob\nreturn 1\n@condition\nreturn true\n@end\n');
    await visitor.sees(['resplay-race', '.count'], '这不是命令，或者引号不配对');
    await openFile('@race\nINCR\n@client ann bob\nreturn 1\n@condition\nreturn true\n@end\n');
    await visitor.sees(['resplay-race', '.count'], "ERR wrong number of arguments for 'incr' command");
  });

  test('gives the clock, the search and the debugger a button of its own each to carry on', () => {
    for (const file of ['simplified-chinese.ts', 'traditional-chinese.ts'])
      assert.doesNotMatch(read(`www/text/${file}`), /'(继续|繼續)'/);
  });
});
