// `resplay check` on our own engine.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { checkIn, folderOf, lines } from './checking.js';

const ROOT = fileURLToPath(new URL('../../', import.meta.url));
const FENCE = '```';
const tally = (passed, failed, unstated, skipped) =>
  `Blocks: ${passed} passed, ${failed} failed, ${unstated} stated no output, ${skipped} skipped.\n`;

test('every example in the manual, the READMEs and the course holds', async () => {
  const hasExample = (name) =>
    /^README.*\.md$/.test(name) && readFileSync(join(ROOT, name), 'utf8').includes('```redis');
  const { status, text } = await checkIn(ROOT, 'docs', 'www/course', ...readdirSync(ROOT).filter(hasExample));
  assert.match(text, /expected outputs, and no difference/);
  assert.equal(status, 0);
});

test('a difference has its file, its line and both sides, and later files are still checked', async (t) => {
  const { check } = folderOf(t, {
    'a.redis': lines('ann> SET k old', '', 'ann> GET k', '"new"'),
    'b.redis': lines('ann> SUBSCRIBE c', 'bob> PUBLISH other hi', '(integer) 0', 'ann< 1) "message"'),
  });
  const text = lines(
    ...['a.redis:3: ann> GET k', '  ann should see:', '    "new"', '  but saw:', '    "old"'],
    ...['b.redis:2: bob> PUBLISH other hi', '  ann should see:', '    1) "message"', '  but saw: nothing'],
    'Ran 4 commands in 2 files: 2 problems.',
    'Blocks: 0 passed, 2 failed, 0 stated no output, 0 skipped.',
  );
  assert.deepEqual(await check(), { status: 1, text });
});

const SESSION = lines(
  '127.0.0.1:6379> select 2',
  'OK',
  '127.0.0.1:6379[2]> Multi',
  'OK',
  '127.0.0.1:6379[2](TX)> set 城市 "台\\xe5\\x8c\\x97"',
  'QUEUED',
  '127.0.0.1:6379[2](TX)> get 城市',
  'QUEUED',
  '127.0.0.1:6379[2](TX)> EXEC',
  '1) OK',
  '2) "\\xe5\\x8f\\xb0北"',
  'redis> echo "two',
  'lines"',
  '',
  '"two\\nlines"',
  'redis>',
);

test('a pasted session passes however it was saved, and a wrong reply in it never does', async (t) => {
  const ways = (session) => ({
    'plain.redis': session,
    'notepad.txt': `\ufeff${session.replaceAll('\n', '\r\n')}`,
    'old-mac.txt': session.replaceAll('\n', '\r'),
    'no-break.txt': session.replaceAll(' ', '\u00a0'),
    'trailing.txt': session.replaceAll('\n', ' \t\n').trimEnd(),
    'titled.txt': `事务\n\n${session.replace(/^/gm, '    ')}`,
    'fenced.txt': `${FENCE}shell\n${session}${FENCE}\n`,
    'notes.MD': `\ufeff${FENCE}Redis\n${session}${FENCE}`.replaceAll('\n', '\r\n'),
  });
  assert.deepEqual(await folderOf(t, ways(SESSION)).check(), {
    status: 0,
    text: 'Ran 48 commands in 8 files: 48 expected outputs, and no difference.\n' + tally(8, 0, 0, 0),
  });
  assert.match((await folderOf(t, ways(SESSION.replace('北"', '南"'))).check()).text, /8 files: 8 problems/);
});

test("read strictly, a page's wrapping of a script, and its prose, each come with a hint", async (t) => {
  const sha = 'e0e1f9fabfc9d4800c877a703b823ac0578ff8db';
  const { text } = await folderOf(t, {
    'whole.redis': lines('redis> script load "return 1"', `"${sha}"`),
    'wrapped.redis': lines(
      'redis> script load "return',
      '1"',
      `"${sha}"`,
      `redis> evalsha ${sha} 0`,
      '(integer) 1',
      '@version 2',
    ),
    'prose.redis': lines('redis> PING', 'PONG', 'So the server is up.', '@version 2'),
  }).check();
  const hints = text.split(/^(?=\w)/m).map((problem) => /^(\S+) .*hint: (\w+ \w+ \w+)/s.exec(problem)?.slice(1));
  assert.deepEqual(hints.slice(0, -2), [
    ['wrapped.redis:1:', 'a line break'],
    ['wrapped.redis:4:', 'a line break'],
    ['prose.redis:1:', 'all text under'],
  ]);
});

test('a file that cannot be checked is an error that names the cause', async (t) => {
  const cases = {
    'empty.redis': ['', ':1: there is no command'],
    'clients.redis': ['@clients ann', ': there is no command'],
    'bare.redis': ['@version 2\nSET k v', ':2: put a prompt'],
    'prose.md': [lines('ann> PING', `${FENCE}sh`, 'ann> PING', FENCE), ': there is no command .* fenced as `redis`'],
    'block.md': [lines('# Title', `${FENCE}redis`, 'ann> PING', '@nap', FENCE), ':4: `@nap` is not a directive'],
    'utf-16.redis': [Buffer.from('\ufeffann> PING', 'utf16le'), ':1: this is not UTF-8'],
    'gbk.redis': [Buffer.from('ann> PING\nann> ECHO \xc4\xe3', 'latin1'), ':2: this is not UTF-8'],
    'large.redis': ['ann> PING\n'.padEnd(2 ** 22 + 1), ':1: this file is over 4 MB'],
  };
  const files = Object.fromEntries(Object.entries(cases).map(([name, [contents]]) => [name, contents]));
  const { status, text } = await folderOf(t, files).check('missing.redis');
  for (const [name, [, cause]] of Object.entries(cases)) assert.match(text, new RegExp(`^${name}${cause}`, 'm'));
  assert.match(text, /^missing.redis: there is no such file/m);
  assert.equal(status, 1);
});

test('a folder stands for its transcripts and Markdown files, of which one must have a command', async (t) => {
  const { folder } = folderOf(t, {
    'notes/prose.md': 'No example.',
    'notes/deep/a.redis': 'ann> PING',
    'notes/other.txt': 'ann> PING\nwrong',
    'notes/node_modules/b.redis': 'ann> PING\nwrong',
    'none/prose.md': 'No example.',
  });
  assert.deepEqual(await checkIn(folder, 'notes'), {
    status: 0,
    text: 'Ran 1 command in 1 file, with no expected output. --update writes it in.\n' + tally(0, 0, 1, 0),
  });
  assert.equal((await checkIn(folder, 'none')).status, 1);
});

/** Each `(integer)` line is as given, or left out. */
const notes = (count) => {
  const block = (opening, margin, closing = FENCE) => [
    opening,
    `${margin}ann>\u00a0INCR n `,
    ...(count ? [`${margin}(integer) ${count}`] : []),
    margin + closing,
    '',
  ];
  return `\ufeff${lines(
    ...block(`${FENCE}redis title="Counting"`, ''),
    ...block('~~~{.redis}', '', '~~~'),
    ...block(`1. ${FENCE}redis`, '   '),
    ...block(`> ${FENCE}redis`, '> '),
    '!!! note',
    '',
    ...block(`    ${FENCE}redis`, '    '),
    ...['````md', `${FENCE}redis`, 'ann> PING', 'not an example', FENCE, '````'],
    ...[`${FENCE}redis-conf`, 'save ""', FENCE],
  ).replaceAll('\n', '\r\n')}The end`;
};

test('each block of a Markdown file has a server of its own, and is reported at its line in the file', async (t) => {
  const { text } = await folderOf(t, { 'right.md': notes(1), 'wrong.md': notes(2) }).check();
  assert.deepEqual(
    text.match(/^\S+:\d+/gm),
    [2, 7, 12, 17, 24].map((line) => `wrong.md:${line}`),
  );
});

test('a block is found inside the containers of every doc tool', async (t) => {
  const block = (margin, opening = `${margin}${FENCE}redis`) =>
    lines(opening, `${margin}ann> ECHO 'a`, margin.trimEnd(), `${margin} b'`, `${margin}"a\\n\\n b"`, margin + FENCE);
  const files = {
    'admonition.md': `??? note\n    === "Tab"\n${block('        ')}`,
    'tabs.md': `- An item\n\n${block('\t')}`,
    'nested.md': `> 1. An item\n${block('>    ')}`,
    'definition.md': `A term\n${block('    ', `:   ${FENCE}redis`)}`,
    'no-break.md': `1. An item\n${block('\u00a0\u00a0\u00a0')}`,
    'details.md': `<details>\n<summary>More</summary>\n${block('')}</details>`,
    'slides.md': `<section data-markdown>\n  <textarea data-template>\n${block('      ')}  </textarea>`,
    'components.mdx': `<Tabs>\n  <Tab>\n${block('    ')}  </Tab>\n</Tabs>`,
    'after-unclosed.md': `- ${FENCE}sh\n  ls\n\n${block('')}`,
    'chunk.Rmd': block('', `${FENCE}{redis, eval=FALSE}`),
    'others.md': `${FENCE}redis.conf\nsave ""\n${FENCE}\n${FENCE}redis${FENCE} is inline.\n${block('')}`,
  };
  assert.deepEqual(await folderOf(t, files).check(), {
    status: 0,
    text: 'Ran 11 commands in 11 files: 11 expected outputs, and no difference.\n' + tally(11, 0, 0, 0),
  });
});

test('a block that is not run is named, and fails the check unless it is commented out', async (t) => {
  const [wrong, right] = ['OK', 'PONG'].map((reply) => lines(`${FENCE}redis`, 'ann> PING', reply, FENCE));
  for (const [contents, status, message] of [
    [`<!-- Old:\n\n${wrong}-->\n${right}`, 0, ':3: .* in the comment that opens on line 1'],
    [`{/*\n${wrong}*/}\n${right}`, 0, ':2: .* in the comment'],
    [`${FENCE}sh\nls\n\n${wrong}${right}`, 1, ':4: .* opens on line 1 is not closed'],
    [`${right}~~~\n${wrong}`, 1, ':6: .* opens on line 5 is not closed'],
    [`${right}| ${wrong}`, 1, ':5: .* the text before its fence'],
    [`${right}${FENCE}redis\n@clients ann\n- PING\n${FENCE}`, 1, ':7: put a prompt'],
    [`${right}${FENCE}redis\n# ann> PING\n${FENCE}`, 1, ':6: there is no command'],
    [`${right}${FENCE}redis\n${FENCE}`, 1, ':5: .* it is empty'],
  ]) {
    const result = await folderOf(t, { 'a.mdx': contents }).check();
    assert.match(result.text, new RegExp(`^a.mdx${message}`, 'm'));
    assert.equal(result.status, status);
  }
});

const fenced = (language, ...texts) => lines(FENCE + language, ...texts, FENCE);
const tutorial = (count) =>
  fenced('bash', 'npm install redis') +
  fenced('', 'set visits 1   # 第一次') +
  lines('Save this as `add.lua`:') +
  fenced('lua', "return redis.call('INCRBY', KEYS[1], ARGV[1])") +
  fenced('shell', '$ docker exec cache redis-cli --eval add.lua visits , 2', `(integer) ${count}`) +
  fenced('text', 'subscribe news') +
  fenced('redis', '> PUBLISH news hi', '(integer) 1') +
  fenced('console', '127.0.0.1:6379> JSON.SET doc $ 1', 'OK') +
  fenced('sh', '$ redis-cli --bigkeys') +
  fenced('python', 'GET visits', '"wrong"') +
  fenced('', '> RPUSH visits a # afresh', '(integer) 1', '> RPUSH visits b # undecided');

test('--notes takes the sessions of a whole document, and counts its blocks', async (t) => {
  const { check, read } = folderOf(t, { 'notes.md': tutorial(4) });
  const wrong = await check('--notes');
  assert.deepEqual(wrong.text.match(/^notes.md:\d+: \S+ \S+ \S+ \S+/gm).sort(), [
    'notes.md:12: $ docker exec cache',
    'notes.md:23: this block is skipped:',
    'notes.md:27: this block is skipped:',
    'notes.md:34: this block is run',
    'notes.md:36: `# undecided` is taken',
  ]);
  assert.ok(wrong.text.endsWith(tally(2, 1, 2, 2)), wrong.text);
  assert.equal(wrong.status, 1);
  await check('--notes', '--update');
  const written = tutorial(3).replace('第一次\n', '$&OK\n').replace('undecided\n', '$&(integer) 2\n');
  assert.equal(read('notes.md'), written.replace('subscribe news\n', '$&1) "subscribe"\n2) "news"\n3) (integer) 1\n'));
  const right = await check('--notes');
  assert.ok(right.status === 0 && right.text.endsWith(tally(5, 0, 0, 2)), right.text);
});

test('--update writes the true output in, and changes no other byte', async (t) => {
  const { check, read } = folderOf(t, {
    'right.md': notes(1),
    'wrong.md': notes(2),
    'unstated.md': notes(),
    'kept.redis': 'ann> TIME\n...\nann> SUBSCRIBE c\n...\nbob> PUBLISH c hi',
    'broken.redis': 'ann> PING\n@nap',
  });
  const { status, text } = await check('--update');
  assert.deepEqual(text.match(/(?<=^Updated ).*/gm), ['wrong.md', 'unstated.md', 'kept.redis']);
  for (const name of ['right.md', 'wrong.md', 'unstated.md']) assert.equal(read(name), notes(1));
  const delivery = ['(integer) 1', 'ann< 1) "message"', 'ann< 2) "c"', 'ann< 3) "hi"'];
  assert.equal(
    read('kept.redis'),
    lines('ann> TIME', '...', 'ann> SUBSCRIBE c', '...', 'bob> PUBLISH c hi', ...delivery),
  );
  assert.equal(read('broken.redis'), 'ann> PING\n@nap');
  assert.equal(status, 1);
});

test('blocks with one @join name share a server, and the first sets its clock', async (t) => {
  const block = (...texts) => [`${FENCE}redis`, ...texts, FENCE, 'Some prose.'];
  const story = (count) =>
    lines(
      ...block('@join a', '@start 5000', '@clients ann', 'ann> INCR n', '(integer) 1'),
      ...block('@join b', 'ann> INCR n', '(integer) 1'),
      ...block('Going on', '@start 9000', '@JOIN a', '@clients ann', 'ann> INCR n', `(integer) ${count}`),
      ...block('@join a', 'ann> TIME', '1) "5"', '...'),
    );
  const { check, read } = folderOf(t, { 'notes.md': story(1) });
  assert.match((await check()).text, /^notes.md:20: ann> INCR n\n.*: 1 problem/s);
  await check('--update');
  assert.equal(read('notes.md'), story(2));
});

test("a race's count is printed, compared and updated", async (t) => {
  const program = "redis.call('SET', 'n', (redis.call('GET', 'n') or 0) + 1)";
  const race = (count) =>
    lines('@race', '@client ann bob', program, '@condition', "return redis.call('GET', 'n') == '2'", '@end', count);
  const { check, read } = folderOf(t, { 'a.redis': race('0 of 6 schedules break the condition') });
  const { status, text } = await check();
  assert.match(text, /^a.redis:1: 4 of 6 schedules/m);
  assert.equal(status, 1);
  await check('--update');
  assert.equal(read('a.redis'), race('4 of 6 schedules break the condition'));
});

test('output without end is refused at its step', async (t) => {
  const flood = lines('ann> SETRANGE k 1000000 x', '@repeat ann 1000/s "GET k"', '@wait 1d');
  assert.match((await folderOf(t, { 'a.redis': flood }).check()).text, /^a.redis:3: .* over the limit/);
});
