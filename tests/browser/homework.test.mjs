// Homework in the page: an embedded exercise keeps its answer, a student hands it in, and a teacher marks it.

import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { folderOf, resplayIn } from '../api/checking.js';
import { classOf, OWN_LESSON } from '../course/hand-ins.js';
import { BROWSERS, useChromium } from './browsers.mjs';
import { arrive, check, inLesson, MENU, PAGES, run, VERDICT } from './learner.mjs';
import { useSite } from './site.mjs';
import { eventually } from './visitor.mjs';
import { fill, isAccessible, press } from './workbench.mjs';

const MARKS = 'resplay-marks';
const ROWS = [MARKS, 'tr:has(td)'];
const script = '<script src="resplay.js"></script><script src="course.js"></script>';
const site = useSite();

const inline = (attributes, files = OWN_LESSON) =>
  `<resplay-lesson exercise ${attributes}>${Object.entries(files)
    .map(([name, text]) => `<script type="text/plain" data-file="${name}">${text}</script>`)
    .join('')}</resplay-lesson>`;

async function reload(visitor) {
  await visitor.page.evaluate(() => void ((window.isOld = true), setTimeout(() => location.reload())));
  await eventually(async () => assert.ok(await visitor.page.evaluate(() => !window.isOld)));
  await arrive(visitor);
}

async function downloaded({ page }, begin) {
  const [download] = await Promise.all([page.waitForEvent('download'), begin()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };
}

async function handIn(visitor, within, student) {
  await press(visitor, within, 'Hand in…');
  await fill(visitor, ['resplay-hand-in', 'input'], student);
  return downloaded(visitor, () => press(visitor, 'resplay-hand-in', 'Download'));
}

/** As from the desktop, with files and folders that are on disk. */
async function drop({ page }, files) {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devtools.send('Input.dispatchDragEvent', { type, x: 700, y: 400, data });
}

for (const [browser, useBrowser] of Object.entries(BROWSERS)) {
  describe(`an embedded exercise, in ${browser}`, () => {
    const open = useBrowser();

    test('has its answer and its pass after a reload', async (t) => {
      const visitor = await open(t, { url: site.page(inline(''), { script }), isReady: false });
      await arrive(visitor);
      await run(visitor, 'ann', 'SET visits 10');
      await check(visitor, 'Passed');
      await reload(visitor);
      await visitor.sees(inLesson('ann'), 'SET visits 10');
      await visitor.sees(VERDICT, 'Already passed');
    });
  });
}

describe('homework', () => {
  const open = useChromium();
  const openPage = async (t, body) => {
    const visitor = await open(t, { url: site.page(body, { script }), isReady: false });
    await visitor.seesCount([PAGES, 'resplay-lab:not([aria-busy=true])'], body.split('</resplay-lesson>').length - 1);
    return visitor;
  };

  test('goes from a teacher’s own lesson in their page to the marked table', async (t) => {
    const folder = join(site.folder, 'counting');
    mkdirSync(folder);
    for (const [name, text] of Object.entries(OWN_LESSON)) writeFileSync(join(folder, name), text);
    await resplayIn(site.folder, 'handout', 'counting', 'week-1');
    const embed =
      '<resplay-lesson name="counting" files="week-1/exercise.redis week-1/en.md" exercise></resplay-lesson>';

    const files = [];
    for (const [student, line, verdict] of [
      ['学生 A', 'INCRBY visits 9', 'Passed'],
      ['=B', 'SET visits 10 EX 1000', 'Passed'],
      ['C', 'INCR visits', 'Not yet'],
    ]) {
      const visitor = await openPage(t, embed);
      await run(visitor, 'ann', line);
      await check(visitor, verdict);
      assert.ok(!(await visitor.page.getByRole('button', { name: /Hint|Solution/ }).isVisible()));
      // What a student tries after a pass costs them nothing.
      if (files.length === 0) await run(visitor, 'ann', 'FLUSHALL');
      const { name, text } = await handIn(visitor, PAGES, student);
      writeFileSync(join(site.folder, name), text.replace('"page"', '"isPassed": true, "page"'));
      files.push(name);
    }

    const { stdout: csv } = await resplayIn(site.folder, 'grade', '--lesson', 'counting', '--csv', ...files);
    assert.equal(
      csv,
      `\ufeffstudent,lesson,result,check,reason,file
学生 A,counting,passed,,,resplay-学生-A.json
'=B,counting,failed,lasting,a reply was not the expected one,resplay--B.json
C,counting,failed,ten,a reply was not the expected one,resplay-C.json
`,
    );

    const teacher = await open(t);
    await drop(teacher, [folder, ...files.map((name) => join(site.folder, name))]);
    await teacher.seesExactly(ROWS, [
      '学生 A 1/1 ✓ passed',
      '=B 0/1 ✗ failed · lasting · a reply was not the expected one',
      'C 0/1 ✗ failed · ten · a reply was not the expected one',
    ]);
    await isAccessible(teacher);
    assert.equal((await downloaded(teacher, () => press(teacher, MARKS, 'Download CSV'))).text, csv);

    await teacher.page.getByRole('button', { name: /^=B/ }).click();
    await teacher.sees(inLesson('ann'), 'SET visits 10 EX 1000');
    await teacher.sees(VERDICT, 'The count should not expire.');
    await teacher.page.locator(PAGES).getByRole('slider').press('ArrowLeft');
    await teacher.seesExactly(inLesson('ann'), ['> SET visits 1 OK']);
    await teacher.page.getByRole('button', { name: /Marks · =B/ }).click();
    await teacher.page.getByRole('button', { name: /^C ·/ }).click();
    await teacher.sees(inLesson('ann'), 'INCR visits');
  });

  test('is handed in from the course, and marking it leaves the teacher’s own progress alone', async (t) => {
    const visitor = await open(t, { url: `${site.origin}/#lesson=transactions`, isReady: false });
    await press(visitor, PAGES, 'Your turn');
    await visitor.seesCount('resplay-exercise', 1);
    await arrive(visitor);
    await run(visitor, 'ann', 'MSET buyer 55 seller 90 fees 5');
    await visitor.page.getByRole('button', { name: /^Lesson 4/ }).click();
    const { text } = await handIn(visitor, MENU, 'own');
    const stored = () => visitor.page.evaluate(() => localStorage.getItem('resplay-course'));
    const before = await stored();

    const [other] = classOf(1);
    const { folder } = folderOf(t, { 'a.json': text, 'b/work.json': other.text, 'c.json': '{' });
    await press(visitor, MENU, 'Mark homework…');
    await drop(
      visitor,
      ['a.json', 'b', 'c.json'].map((name) => join(folder, name)),
    );
    await visitor.sees(ROWS, /^own 1\/\d+ – – – ✓ [– ]+\| student 1 (\d+)\/\1 [✓ ]+\| c this is not a file .* 0\//);
    await visitor.page.getByRole('button', { name: /^student 1 · Transactions ·/ }).click();
    await visitor.sees(inLesson('ann'), 'DECRBY buyer 45');
    await check(visitor, 'Passed');
    assert.equal(await stored(), before);
  });

  test('lets a host read, follow and set the answer, and store it in place of the browser', async (t) => {
    const listen = "<script>addEventListener('resplay-answer', ({ target }) => (window.kept = target.answer))</script>";
    const visitor = await openPage(t, listen + inline('name="counting" keep="none"'));
    const lesson = visitor.page.locator('resplay-lesson');
    const set = (answer) => lesson.evaluate((it, answer) => void (it.answer = answer), answer);
    assert.equal(await lesson.evaluate((it) => it.answer), null);
    await run(visitor, 'ann', 'SET visits 10');
    await eventually(async () => assert.match(await visitor.page.evaluate('window.kept'), /SET visits 10/));
    const kept = await visitor.page.evaluate('kept');
    await set(null);
    await visitor.seesExactly(inLesson('ann'), ['> SET visits 1 OK']);
    await assert.rejects(set('{}'), /TypeError/);
    await set(kept);
    await visitor.sees(inLesson('ann'), 'SET visits 10');
    assert.doesNotMatch(await visitor.page.evaluate('JSON.stringify(localStorage)'), /visits/);

    const early = `<script>document.querySelector('resplay-lesson').answer = ${JSON.stringify(kept)}</script>`;
    await visitor.page.goto(site.page(inline('name="counting"') + early + script, { script: '' }));
    await visitor.sees(inLesson('ann'), 'SET visits 10');
    await set(null);
    await visitor.seesExactly(inLesson('ann'), ['> SET visits 1 OK']);
    await press(visitor, PAGES, 'Bring back');
    await visitor.sees(inLesson('ann'), 'SET visits 10');
  });

  test('keeps pages and nameless lessons apart, and those of one `keep` together', async (t) => {
    const other = { ...OWN_LESSON, 'en.md': OWN_LESSON['en.md'].replace('Counting', 'More') };
    const visitor = await openPage(t, inline('keep="term"') + inline('keep="term"', other));
    await run(visitor, 'ann', 'ECHO first');
    await visitor.page.reload();
    await visitor.seesExactly(inLesson('ann'), ['> SET visits 1 OK > ECHO first "first"', '> SET visits 1 OK']);
    await visitor.page.goto(site.page(inline(''), { script }));
    await arrive(visitor);
    await visitor.seesExactly(inLesson('ann'), ['> SET visits 1 OK']);
    await visitor.page.goto(site.page(inline('name="next" keep="term"'), { script }));
    await arrive(visitor);
    await run(visitor, 'ann', 'ECHO second');
    assert.match((await handIn(visitor, PAGES, 'A')).text, /ECHO first[^]*ECHO second/);
  });

  test('starts over, and keeps the old steps, when the teacher has changed the set-up', async (t) => {
    const visitor = await openPage(t, inline('keep="term"'));
    await run(visitor, 'ann', 'SET visits 10');
    await check(visitor, 'Passed');
    const changed = { ...OWN_LESSON, 'exercise.redis': OWN_LESSON['exercise.redis'].replace('visits 1', 'visits 2') };
    await visitor.page.goto(site.page(inline('keep="term"', changed), { script }));
    await arrive(visitor);
    await visitor.seesExactly(inLesson('ann'), ['> SET visits 2 OK']);
    await visitor.seesCount(VERDICT, 0);
    await press(visitor, PAGES, 'Bring back');
    await visitor.sees(inLesson('ann'), 'SET visits 10');
  });

  test('shows a lesson’s words as CommonMark reads them', async (t) => {
    const task = [
      '1 &lt; 2 &amp; `&lt;` \\* https://example.com/a limit.py',
      '```text\n------\n## exercise\n```',
      '3. three\n4. four',
      '| a |\n|---|\n| b |',
      'Last\n---\nMoral',
    ];
    const visitor = await openPage(
      t,
      inline('', { ...OWN_LESSON, 'en.md': `T\n===\n## exercise\n${task.join('\n\n')}` }),
    );
    const shown = (selector, expected) => visitor.seesExactly(['resplay-exercise', selector], expected);
    await shown('section > p', ['1 < 2 & &lt; * https://example.com/a limit.py', 'Last']);
    await shown('a', ['https://example.com/a']);
    await shown('pre', ['------ ## exercise']);
    await shown('ol[start="3"] li, th, td', ['three', 'four', 'a', 'b']);
  });
});
