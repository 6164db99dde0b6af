// `resplay check --update` changes output and nothing else.

import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkIn, folderOf, lines } from './checking.js';

const FENCE = '```';
const ping = (reply) => lines('ann> PING', reply);

test('a file keeps its mode and the link to it, and a reader never sees half of it', async (t) => {
  const { folder, read } = folderOf(t, { 'real/a.redis': ping('OK') });
  const [file, link] = [join(folder, 'real/a.redis'), join(folder, 'link.redis')];
  fs.chmodSync(file, 0o664);
  fs.symlinkSync('real/a.redis', link);
  const reader = fs.openSync(file);
  t.after(() => fs.closeSync(reader));
  assert.equal((await checkIn(folder, '--update', 'link.redis')).status, 0);
  assert.equal(read('real/a.redis'), ping('PONG'));
  assert.equal(fs.readFileSync(reader, 'utf8'), ping('OK'));
  assert.equal(fs.statSync(file).mode & 0o777, 0o664);
  assert.ok(fs.lstatSync(link).isSymbolicLink());
  assert.deepEqual(fs.readdirSync(join(folder, 'real')), ['a.redis']);
});

test('a file that is edited while its examples run keeps the edit', async (t) => {
  // The command's first line of output comes between its reading the file and its writing it.
  const editor = `import { appendFileSync } from 'node:fs';
    const { log } = console;
    console.log = (text) => {
      console.log = log;
      appendFileSync('a.md', 'A new line');
    };`;
  const before = `<!--\n${FENCE}redis\n${FENCE}\n-->\n${FENCE}redis\n${ping('OK')}${FENCE}\n`;
  const { folder, read } = folderOf(t, { 'a.md': before, 'editor.mjs': editor });
  const options = process.env.NODE_OPTIONS ?? '';
  process.env.NODE_OPTIONS = `${options} --import ./editor.mjs`;
  t.after(() => (process.env.NODE_OPTIONS = options));
  const { status, text } = await checkIn(folder, '--update', 'a.md');
  assert.match(text, /^a.md:1: this file was changed while its examples ran/m);
  assert.equal(status, 1);
  assert.equal(read('a.md'), `${before}A new line`);
  assert.deepEqual(fs.readdirSync(folder).sort(), ['a.md', 'editor.mjs']);
});

test('what may not be output is left, and named in place of a success', async (t) => {
  const notes = (reply) => ({
    'notes.rst': lines('.. code-block:: redis', '', '   ann> PING', `   ${reply}`, '', 'Example', 'Go on.'),
    'list.md': lines(`- ${FENCE}redis`, '  ann> PING', `  ${reply}`, '', '  TODO', '', 'Past the list.'),
    'notes.qmd': lines(`${FENCE}{redis}`, 'ann> PING', reply, FENCE, 'So it is up.'),
  });
  const { check, read } = folderOf(t, notes('OK'));
  const { status, text } = await check('--update');
  assert.deepEqual(text.match(/^\S+(?=: this may not be output)/gm), ['notes.rst:6', 'list.md:5']);
  assert.match(text, /: 2 problems\.\n/);
  assert.equal(status, 1);
  for (const [name, contents] of Object.entries(notes('PONG'))) assert.equal(read(name), contents);
});

// Generated documents. Each line is made as prose, as a step or as output, so the test knows which may change.

const PROSE = [
  ...['So the value is there.', 'Set it again:', 'Get started', 'Example', 'TODO', '=======', '---', '值就在那里。'],
  ...["It's done", '"A quotation," she said.', '(see above)', '1) First, install it', '2. Then', '- an item', '| a |'],
  ...['Note: a colon', 'https://example.com', '\\newpage', '.. note::', ':::', '<br>', 'a\u00a0b ', '# A heading', ''],
  ...['(integer) 1 is what we get', '- INCR n', 'Then type $ redis-cli GET k', 'a< b', '(1.5s)', '\t'],
];
/** These have the shape of a reply, and only their place tells them from one. */
const LIKE_OUTPUT = ['"A quotation."', 'OK', '1984', 'list', '...', '2) done', 'see:above'];
const PROMPTS = [
  'ann> ',
  '127.0.0.1:6379> ',
  'ann@mac ~ % redis-cli ',
  'PS C:\\> .\\redis-cli.exe ',
  'C:\\a>redis-cli ',
];
/** Each gives the same output on any server. */
const COMMANDS = [
  ['PING', ['PONG']],
  ['ECHO "a\u00a0b"', ['"a\\xc2\\xa0b"']],
  ['GET missing', ['(nil)']],
  [`EVAL 'return {1, {"a", "b"}}' 0`, ['1) (integer) 1', '2) 1) "a"', '   2) "b"']],
];
const OLD_OUTPUTS = [[], ['"old"'], ['(integer) 404'], ['1) "old"', '2) "older"', '3) (nil)', '4) (true)']];
const OUTPUT_LINES = new Set([...COMMANDS.map(([, output]) => output), ...OLD_OUTPUTS].flat().map((it) => it.trim()));
/** What stands above a block, before its fence, before its other lines, and below it. */
const CONTAINERS = [
  [[], '', '', []],
  [[], '1. ', '   ', []],
  [[], '> ', '> ', []],
  [['- A list'], '  > ', '  > ', []],
  [['!!! note'], '    ', '    ', []],
  [['<details>'], '', '', ['</details>']],
];

function randomWith(seed) {
  let state = seed;
  const below = (count) => (state = (state * 48271) % 0x7fffffff) % count;
  const some = (most, make) => Array.from({ length: below(most + 1) }, make).flat();
  return { below, some, pick: (items) => items[below(items.length)] };
}

/** A line is `{ text }`, with `isOutput` if it may go, or `{ truth }` for one that is wanted in place of such lines. */
function documentOf({ below, some, pick }, isMarkdown, isTidy) {
  const fixed = (...texts) => texts.map((text) => ({ text }));
  const prose = () => (below(4) ? fixed(pick(PROSE)) : fixed('', pick(LIKE_OUTPUT)));
  const step = (margin) => {
    const [command, output] = pick(COMMANDS);
    const remarks = isTidy ? some(1, () => fixed('# A remark')) : some(2, prose);
    return [
      { text: margin + pick(PROMPTS) + command },
      ...pick([output, ...OLD_OUTPUTS]).map((text) => ({ text: margin + text, isOutput: true })),
      ...output.map((text) => ({ truth: margin + text })),
      ...remarks.map(({ text }) => ({ text: margin + text })),
    ];
  };
  const steps = (margin) => [...step(margin), ...some(2, () => step(margin))];
  const block = () => {
    const [[above, first, margin, under], fence] = [pick(CONTAINERS), pick([FENCE, '~~~~'])];
    const closing = isTidy || below(4) ? [margin + fence] : [];
    return [...fixed('', 'Next:', ...above, `${first}${fence}redis`), ...steps(margin), ...fixed(...closing, ...under)];
  };
  const comment = () =>
    fixed('', 'Old:', '<!--', `${FENCE}redis`, 'ann> PING', 'was "so"', ...some(1, () => FENCE), '-->');
  if (!isMarkdown) return [...fixed('My notes', ''), ...steps(pick(['', '   ']))];
  return [...block(), ...some(4, () => pick([block, comment, prose])()), ...fixed('The end')];
}

test('in generated documents, all but output stays byte for byte, and what is not up to date is named', async (t) => {
  const random = randomWith(13);
  const documents = Array.from({ length: 360 }, (_, index) => {
    const kind = ['md', 'qmd', 'Rmd', 'rst', 'txt', 'redis'][index % 6];
    const [isTidy, bom, ending] = [random.below(3) === 0, random.pick(['', '\ufeff']), random.pick(['\n', '\r\n'])];
    const parts = documentOf(random, kind.endsWith('md'), isTidy);
    const write = (texts) => bom + texts.flatMap((text) => (text === undefined ? [] : text + ending)).join('');
    return {
      name: `${index}.${kind}`,
      isTidy,
      before: write(parts.map(({ text }) => text)),
      wanted: write(parts.map(({ text, truth, isOutput }) => (isOutput ? undefined : (truth ?? text)))),
    };
  });
  const { check, read } = folderOf(t, Object.fromEntries(documents.map(({ name, before }) => [name, before])));
  const named = new Set((await check('--update')).text.match(/^\S+(?=:\d+: (?!.* in the comment))/gm));
  const lessOutput = (text) =>
    text.split(/(?<=\n)/).filter((line) => !OUTPUT_LINES.has(line.replace(/^[\s>]*|\s*$/g, '')));
  for (const { name, isTidy, before, wanted } of documents) {
    assert.deepEqual(lessOutput(read(name)), lessOutput(before), `${name}:\n${before}`);
    assert.ok(!(isTidy && named.has(name)), `${name}:\n${before}`);
    if (!named.has(name)) assert.equal(read(name), wanted, `${name}:\n${before}`);
  }
  const changedBesideProse = documents.filter(({ name, before }) => named.has(name) && read(name) !== before);
  assert.ok(changedBesideProse.length > 50);
  assert.doesNotMatch((await check('--update')).text, /^Updated/m);
});
