// `resplay grade` and `resplay handout`. The page's part of homework is in tests/browser/homework.test.mjs.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { folderOf, resplayIn } from '../api/checking.js';
import { answersTo, answerTo, classOf, handIn, nameOf, OWN_LESSON } from './hand-ins.js';
import { FOLDERS, LESSONS, read } from './lessons.js';

const sample = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const own = (steps) => answerTo(OWN_LESSON['exercise.redis'], steps);
const RIGHT = own('ann> INCRBY visits 9');

/** Marks each of `files` against the teacher's lesson. */
async function grade(t, files, ...options) {
  const { folder } = folderOf(t, { ...files, ...under('counting', OWN_LESSON) });
  return resplayIn(folder, 'grade', '--lesson', 'counting', ...options, ...Object.keys(files));
}

const rowsOf = (csv, fields = 4) =>
  csv
    .trimEnd()
    .split('\n')
    .slice(1)
    .map((row) => row.split(',').slice(0, fields));

test('marks right and wrong answers to every lesson of the course, whatever verdict their files state', async (t) => {
  const students = classOf(4);
  const { folder } = folderOf(t, Object.fromEntries(students.map(({ text }, at) => [`class/${at}/work.json`, text])));
  const { status, stdout } = await resplayIn(folder, 'grade', '--csv', 'class');
  assert.deepEqual(
    rowsOf(stdout),
    students.flatMap(({ rows }) => rows),
  );
  assert.equal(status, 0);
});

test('takes a sample of each stored version, and names one without a student by its file', async (t) => {
  const names = ['progress-1.json', 'progress-2.json', 'hand-in-2.json'];
  const work = `@version 1\n${answersTo('06-errors')[0].answer.transcript}`;
  const files = {
    'whole-1.json': JSON.stringify({ format: 'resplay-course', version: 1, lessons: { errors: { work } } }),
    ...Object.fromEntries(names.map((name) => [name, sample(name)])),
  };
  const { stdout } = await resplayIn(folderOf(t, files).folder, 'grade', '--csv', ...Object.keys(files));
  assert.deepEqual(
    rowsOf(stdout).filter(([, , result]) => result !== 'missing'),
    [
      ['whole-1', 'errors', 'passed', ''],
      // The answers in these two leave out the set-up.
      ['progress-1', 'errors', 'failed', ''],
      ['progress-2', 'errors', 'failed', ''],
      ['学生 A', 'transactions', 'passed', ''],
      ['学生 A', 'runaway', 'failed', 'sum'],
    ],
  );
});

test('prints a table, with wide names in line and two of one name apart', async (t) => {
  const { stdout } = await grade(t, {
    'a.json': handIn('学生甲', { counting: { answers: [RIGHT] } }),
    'b.json': handIn('bob', { counting: { answers: [own('ann> SET visits 10 EX 99')] } }),
    'c.json': handIn('bob', { counting: { isPassed: true } }),
  });
  assert.equal(
    stdout,
    `Student       Passed  counting
学生甲        1/1     ✓
bob (b.json)  0/1     ✗
bob (c.json)  0/1     –

✓ passed   ✗ failed   – missing

Student       Lesson    Failed check  Reason
bob (b.json)  counting  lasting       a reply was not the expected one
`,
  );
});

test('goes on past answers and files that are damaged, forged or runaway', async (t) => {
  const answering = (answer) => handIn('ann', { counting: { answers: [answer] } });
  const files = {
    'cut.json': answering(RIGHT).slice(0, -9),
    'later.json': answering(RIGHT).replace('"version":2', '"version":3'),
    'shape.json': answering({ transcript: 7 }),
    'syntax.json': answering(own('@nonsense')),
    'forged.json': answering({ transcript: 'ann> SET visits 10' }),
    'busy.json': answering(own('ann> EVAL "while true do end" 0\n@until running')),
    'runaway.json': answering(own('@repeat ann 1000/s "EVAL \'string.rep([[x]], 1e7)\' 0"\n@wait 1000d')),
    'beside.json': handIn('ann', { other: 7, counting: { answers: [RIGHT] } }),
    'saved.json': `\ufeff${JSON.stringify(JSON.parse(answering(RIGHT)), null, 2).replaceAll('\n', '\r\n')}`,
  };
  const { status, stdout, stderr } = await grade(t, files, '--csv', 'absent.json');
  const expected = [
    /^absent,counting,missing,,this file cannot be read/,
    /^cut,counting,missing,,.*damaged/,
    /^later,counting,missing,,.*later release/,
    /^ann,counting,failed,,the answer is damaged/,
    /^ann,counting,failed,,.*cannot be replayed: line \d+/,
    /^ann,counting,failed,,.*does not begin with/,
    /^ann,counting,failed,,a script was left running/,
    /^ann,counting,failed,,.*too long to replay/,
    /^ann,counting,passed/,
    /^ann,counting,passed/,
  ];
  for (const [at, row] of expected.entries()) assert.match(stdout.split('\n')[at + 1], row);
  assert.match(stderr, /^absent\.json: .*\ncut\.json: .*\nlater\.json: .*\n$/);
  assert.equal(status, 1);
});

test('fails an answer whose set-up ran another script than the teacher’s', async (t) => {
  const [{ answer }] = answersTo('10-runaway');
  const transcript = answer.transcript.replace('while place <= #prices do', 'if false then');
  const { folder } = folderOf(t, { 'a.json': handIn('ann', { runaway: { answers: [{ transcript }] } }) });
  assert.match((await resplayIn(folder, 'grade', '--csv', 'a.json')).stdout, /runaway,failed,,.*does not begin with/);
});

test('replays the work that once passed, if what came after it fails', async (t) => {
  const spoilt = own('ann> DEL visits');
  const files = {
    'a.json': handIn('ann', { counting: { answers: [spoilt], passed: RIGHT } }),
    'b.json': handIn('bob', { counting: { answers: [spoilt], passed: spoilt } }),
  };
  assert.deepEqual(rowsOf((await grade(t, files, '--csv')).stdout), [
    ['ann', 'counting', 'passed', ''],
    ['bob', 'counting', 'failed', 'ten'],
  ]);
});

test('finds the one answer under another name, and says so when there are two', async (t) => {
  const standing = { answers: [RIGHT] };
  const files = {
    'a.json': handIn('ann', { 'Week 1': standing, queue: standing }),
    'b.json': handIn('bob', { one: standing, two: standing }),
  };
  const { stdout, stderr } = await grade(t, files, '--csv');
  assert.deepEqual(rowsOf(stdout, 3), [
    ['ann', 'counting', 'passed'],
    ['bob', 'counting', 'missing'],
  ]);
  assert.match(stderr, /^b\.json: .*one, two.*--lesson\n$/);
});

test('keeps names text in a spreadsheet and in a terminal', async (t) => {
  const written = {
    '=1+1': "'=1+1",
    ' \t@SUM(A1)': "'@SUM(A1)",
    '-2+3': "'-2+3",
    '007': "'007",
    '3-4': "'3-4",
    '1e5': "'1e5",
    'a;=1': '"a;=1"',
    'a, "b"\n=1': '"a, ""b"" =1"',
    '\x1b[2Jann\u202e': '[2Jann',
    '2027001 学生': '2027001 学生',
  };
  const files = Object.fromEntries(Object.keys(written).map((name, at) => [`${at}.json`, handIn(name, {})]));
  const rows = Object.values(written).map((name, at) => `${name},counting,missing,,,${at}.json\n`);
  const { stdout } = await grade(t, files, '--csv');
  assert.equal(stdout, `\ufeffstudent,lesson,result,check,reason,file\n${rows.join('')}`);
});

test('marks nobody against a lesson with a mistake, or with options that it lacks', async (t) => {
  const withExercise = (from, to) => ({
    ...OWN_LESSON,
    'exercise.redis': OWN_LESSON['exercise.redis'].replace(from, to),
  });
  const { folder } = folderOf(t, {
    'a.json': handIn('ann', {}),
    ...under('misspelt', withExercise('lasting hidden', 'lasting hiden')),
    ...under('all-hidden', withExercise('check ten', 'check ten hidden')),
  });
  for (const [args, status, message] of [
    ['grade --lesson misspelt a.json', 1, /misspelt: exercise.redis, line \d+: a check needs a name of one word/],
    ['grade --lesson all-hidden a.json', 1, /all-hidden: exercise.redis, line \d+: hidden checks come last/],
    ['grade --lesson absent a.json', 1, /absent: there is no such folder/],
    ['grade misspelt', 1, /there is no .json file/],
    ['grade', 2, /grade needs a file/],
    ['grade a.json --lesson', 2, /--lesson needs a folder/],
    ['grade --update a.json', 2, /--update is not an option of grade/],
    ['check --csv a.json', 2, /--csv is only an option of grade/],
    ['handout misspelt', 2, /handout needs/],
  ]) {
    const result = await resplayIn(folder, ...args.split(' '));
    assert.match(result.stderr, message);
    assert.deepEqual([result.status, result.stdout], [status, '']);
  }
});

test('a students’ copy has no solution, hidden check or stray file, and writes over nothing', async (t) => {
  const asSaved = Object.entries(OWN_LESSON).map(([name, text]) => [name, `\ufeff${text.replaceAll('\n', '\r\n')}`]);
  const { folder, read } = folderOf(t, under('counting', { ...Object.fromEntries(asSaved), 'answers.txt': '9' }));
  assert.equal((await resplayIn(folder, 'check', 'counting/exercise.redis')).status, 0);
  assert.equal((await resplayIn(folder, 'handout', 'counting', 'site')).status, 0);
  assert.deepEqual(readdirSync(join(folder, 'site')), ['en.md', 'exercise.redis']);
  assert.doesNotMatch(read('site/exercise.redis') + read('site/en.md'), /solution|INCRBY|lasting|TTL|expire/);
  assert.match(read('site/exercise.redis'), /## setup[^]*## check ten\ncheck> GET visits\n"10"\n$/);

  const backwards = await resplayIn(folder, 'handout', 'site', 'counting');
  assert.match(backwards.stderr, /is there already/);
  assert.match(read('counting/exercise.redis'), /## solution/);
});

test('a students’ copy of the course lacks the correct programs of its races, and marks the same', async (t) => {
  const students = classOf(3);
  const { folder, read: written } = folderOf(
    t,
    Object.fromEntries(students.map(({ text }, at) => [`${at}.json`, text])),
  );
  await resplayIn(folder, 'handout', fileURLToPath(LESSONS), 'copy');
  assert.match(read('05-watch', 'exercise.redis').split('## check')[1], /WATCH/);
  assert.doesNotMatch(written('copy/05-watch/exercise.redis'), /WATCH/);
  const { stdout } = await resplayIn(folder, 'grade', '--csv', '--lesson', 'copy', '0.json', '1.json', '2.json');
  assert.deepEqual(readdirSync(join(folder, 'copy')).map(nameOf), FOLDERS.map(nameOf));
  assert.deepEqual(
    rowsOf(stdout),
    students.flatMap(({ rows }) => rows),
  );
});
