// The course: taken from end to end, kept, embedded, and added to by a teacher.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import axe from 'axe-core';
import { folderOf, resplayIn } from '../api/checking.js';
import { FOLDERS, read, sections } from '../course/lessons.js';
import { BROWSERS, DIST, useChromium } from './browsers.mjs';
import { arrive, check, inLesson, MENU, PAGES, run, VERDICT } from './learner.mjs';
import { useSite } from './site.mjs';
import { eventually, log } from './visitor.mjs';
import { fill, press } from './workbench.mjs';

const SAMPLE = readFileSync(new URL('../course/progress-1.json', import.meta.url), 'utf8');
const linkTo = (name) => new URL(`index.html#lesson=${name}`, DIST).href;
const solutionOf = (folder) => sections(read(folder, 'exercise.redis')).find(({ title }) => title === 'solution').body;

async function assertAccessible({ page }, within = 'html') {
  await page.evaluate(axe.source);
  const { violations } = await page.locator(within).evaluate((element) => globalThis.axe.run(element));
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
  );
}

/** A teacher's lesson, from the examples in the manual. */
function ownLesson() {
  const manual = readFileSync(new URL('../../docs/course.md', import.meta.url), 'utf8');
  const blocks = [...manual.matchAll(/^```(?:redis|markdown)\n([^]*?)^```/gm)].map(([, text]) => text);
  return { 'steps.redis': blocks[0], 'exercise.redis': blocks[1], 'en.md': blocks[2] };
}

async function goToExercise(visitor) {
  await press(visitor, PAGES, 'Your turn');
  await visitor.seesCount('resplay-exercise', 1);
  await arrive(visitor);
}

/** Enters a solution as a learner does: commands in the terminals, and Lua in the editor. */
async function enter(visitor, solution) {
  for (const [, name, line] of solution.matchAll(/^(\w+)> (.*)/gm)) await run(visitor, name, line);
  const [, kind, lua] = /^@(file|client) .*\n([^]*?)^@/m.exec(solution) ?? [];
  if (lua) await fill(visitor, [PAGES, kind === 'file' ? '.cm-content' : '.cm-content[aria-label*=ann]'], lua);
}

async function playPart(visitor, steps, words) {
  const choices = [...words.matchAll(/^- \[(.)\]/gm)].map(([, mark]) => mark);
  if (choices.length > 0) {
    await visitor.seesCount([PAGES, 'resplay-steps', 'button:enabled'], 0);
    await visitor.focusOn([PAGES, '[name=guess]'], choices.indexOf('x'));
    await visitor.page.keyboard.press('Space');
  }
  const count = (await visitor.texts([PAGES, 'resplay-steps', 'li'])).length;
  for (let step = 0; step < count; step++) await press(visitor, 'resplay-steps', 'One step');
  await visitor.seesCount([PAGES, '.turns .main'], 1);
  if (choices.length > 0) await visitor.sees([PAGES, '.after'], 'As you predicted.');
  // What real Redis said is what the learner sees, although the page plays at its own pace.
  for (const [, name, reply] of steps.matchAll(/^(\w+)> .*\n(\(error\) \w+|\(nil\)|\(integer\) \S+|".*")/gm)) {
    await visitor.sees(inLesson(name), reply);
  }
}

const pick = (visitor, place, files) =>
  visitor.page
    .locator(`${MENU} [type=file]`)
    .nth(place)
    .setInputFiles(Object.entries(files).map(([name, text]) => ({ name, mimeType: '', buffer: Buffer.from(text) })));

const site = useSite();
const script = `<script src="resplay.js"></script><script src="course.js"></script><script>
  const heard = [];
  addEventListener('resplay-passed', ({ detail }) => heard.push(detail.lesson));
  addEventListener('message', ({ data }) => heard.push(data));
</script>`;

describe('the course, in Chromium', () => {
  const open = useChromium();
  const openLesson = async (t, name, options) => {
    const visitor = await open(t, { url: linkTo(name), isReady: false, reducedMotion: 'reduce', ...options });
    await arrive(visitor);
    return visitor;
  };

  test('is offered on the first page, and can be completed', async (t) => {
    const visitor = await open(t, { reducedMotion: 'reduce' });
    await visitor.page.getByRole('link', { name: 'Take the course' }).click();
    for (const [place, folder] of FOLDERS.entries()) {
      await visitor.sees(MENU, `Lesson ${place + 1} of ${FOLDERS.length}`);
      const words = sections(read(folder, 'en.md'));
      for (const { title, body } of sections(read(folder, 'steps.redis'))) {
        await arrive(visitor);
        await playPart(visitor, body, words.find((passage) => passage.title === title.split(' ')[0]).body);
        await press(visitor, PAGES, 'Next');
      }
      if (words.some(({ title }) => title === 'application')) {
        await visitor.seesExactly(['resplay-application', 'button:not(dialog *)'], ['Java', 'Go', 'Python', 'Node']);
        await press(visitor, PAGES, 'Next');
      }
      await arrive(visitor);
      await check(visitor, 'Not yet');
      await enter(visitor, solutionOf(folder));
      await check(visitor, 'Passed');
      await visitor.click([PAGES, '.turns > :last-child']);
    }
    await visitor.sees(MENU, `${FOLDERS.length} of ${FOLDERS.length} lessons passed`);

    const { folder } = folderOf(t, { 'all.json': await visitor.page.evaluate("localStorage['resplay-course']") });
    assert.match((await resplayIn(folder, 'grade', 'all.json')).stdout, /^all +(\d+)\/\1 /m);
  });

  test('says what happened instead, gives hints one at a time, and starts over', async (t) => {
    const visitor = await openLesson(t, 'transactions');
    await goToExercise(visitor);
    await run(visitor, 'ann', 'DECRBY buyer 45');
    await check(visitor, /Just after your DECRBY buyer 45.*"55".*\(integer\) 105.*\(integer\) 150/);
    for (const [count, button] of ['Hint', 'Hint', 'Solution'].entries()) {
      await visitor.seesCount('.help', count);
      await press(visitor, 'resplay-exercise', button);
    }
    await visitor.sees('.help', 'ann> EXEC');
    await press(visitor, 'resplay-exercise', 'Start over');
    await arrive(visitor);
    await run(visitor, 'bob', 'MSET buyer 55 seller 90 fees 5');
    await check(visitor, 'Passed');
  });

  test('ends a check at the first bad order, and shows the data that it left', async (t) => {
    const visitor = await openLesson(t, 'no-duplicates');
    await goToExercise(visitor);
    await check(visitor, /One order ended with this data:.*guests.*cy.*ann.*bob.*This is that order: ann> SISMEMBER/);
    await assertAccessible(visitor);
    await visitor.page.goto(linkTo('watch'));
    await visitor.sees(MENU, 'Lesson 5');
    await goToExercise(visitor);
    await enter(visitor, solutionOf('05-watch').replace('if worked then break end', ''));
    await check(visitor, /One order ended with this data: price 7168 /);
  });

  test('shows how far a long check is, and cancels it', async (t) => {
    const visitor = await openLesson(t, 'watch');
    await goToExercise(visitor);
    // It is right in every order, and has millions of them.
    await enter(
      visitor,
      solutionOf('05-watch').replace('for attempt', "for n = 1, 20 do redis.call('CLIENT', 'ID') end $&"),
    );
    await check(visitor, 'Checking…');
    const bar = visitor.page.locator('resplay-exercise progress');
    await eventually(async () => assert.ok(await bar.evaluate(({ value }) => value > 0 && value < 1)));
    await press(visitor, 'resplay-exercise', 'Cancel');
    await visitor.seesCount(VERDICT, 0);
    await visitor.seesExactly(['resplay-exercise', ':focus'], ['Check']);
    await enter(visitor, solutionOf('05-watch'));
    await check(visitor, 'Passed');
  });

  test('fails a lock that ignores millis', async (t) => {
    const visitor = await openLesson(t, 'lock');
    await goToExercise(visitor);
    await enter(visitor, solutionOf('12-lock').replace('KEYS[1], millis', 'KEYS[1], 60000'));
    await check(visitor, /2,990 milliseconds.*\(integer\) 60 .*\(integer\) 3$/);
  });

  test('reopens a passed exercise as passed, with the same steps, and never undoes its set-up', async (t) => {
    const visitor = await openLesson(t, 'transactions');
    const position = [PAGES, 'resplay-timeline', '.position'];
    await goToExercise(visitor);
    await run(visitor, 'ann', 'GET buyer');
    await run(visitor, 'bob', 'MSET buyer 55 seller 90 fees 5');
    await check(visitor, 'Passed');
    await visitor.page.reload();
    await arrive(visitor);
    await visitor.sees(VERDICT, 'Already passed');
    await visitor.seesExactly([PAGES, '.turns a'], ['Next lesson']);
    await visitor.seesExactly(position, ['Step 2 of 2']);
    // Quicker than the page can draw, so the button has no time to be disabled.
    await visitor.page
      .locator(PAGES)
      .getByRole('button', { name: 'Undo' })
      .evaluate((undo) => [1, 2, 3, 4].forEach(() => undo.click()));
    await visitor.seesExactly(position, ['No steps yet']);
    await run(visitor, 'ann', 'GET buyer');
    await visitor.sees(inLesson('ann'), /GET buyer "100"$/);
  });

  test('hides no step of an answer that lacks the set-up', async (t) => {
    const answers = [{ transcript: '@clients ann bob\nann> ECHO mine\n' }];
    const stored = { format: 'resplay-course', version: 2, lessons: { transactions: { page: 'exercise', answers } } };
    const prepare = (page) =>
      page.addInitScript((text) => localStorage.setItem('resplay-course', text), JSON.stringify(stored));
    const visitor = await openLesson(t, 'transactions', { prepare });
    await visitor.sees([PAGES, 'resplay-timeline'], /ECHO mine.*Step 1 of 1/);
  });

  test('takes an embedded exercise’s task and check along into the full page', async (t) => {
    const url = site.page('<resplay-lesson name="transactions" exercise></resplay-lesson>', {
      script: script.replace('src="resplay.js"', '$& data-page="index.html"'),
    });
    const visitor = await open(t, { url, isReady: false });
    const { page } = visitor;
    await arrive(visitor);
    await page.getByRole('button', { name: 'Open in the full page' }).click();
    await page.locator('resplay-large-embed section[aria-label=ann] textarea').fill('MSET buyer 55 seller 90 fees 5');
    await page.keyboard.press('Enter');
    // The dialog is modal, so only what is in it can be clicked.
    await page.getByRole('button', { name: 'Check' }).click();
    await visitor.sees(VERDICT, 'Passed');
    assert.deepEqual(await page.evaluate('heard'), ['transactions']);
    // axe-core does not see that a dialog in a shadow root makes the rest of the page inert.
    await assertAccessible(visitor, 'resplay-large-embed .lesson');
    await page.keyboard.press('Escape');
    await visitor.seesCount('resplay-large-embed', 0);
    await page.getByRole('button', { name: 'Hint' }).click();
  });

  test('reads Markdown in a teacher’s title, and gives a lesson without @clients no spare terminal', async (t) => {
    const visitor = await open(t);
    await press(visitor, MENU, 'Lessons ▾');
    const files = Object.entries(ownLesson()).map(([name, text]) => [
      name,
      text.replace('@clients ann', '').replace('# Counting', '# Counting with `INCR`'),
    ]);
    await pick(visitor, 1, Object.fromEntries(files));
    await arrive(visitor);
    await visitor.seesExactly([PAGES, 'h2[tabindex]'], ['Counting with INCR']);
    await goToExercise(visitor);
    await visitor.sees(inLesson('ann'), 'SET visits 1');
    await visitor.seesCount([PAGES, 'resplay-terminal'], 1);
  });

  test('shows the file that a part is about', async (t) => {
    const visitor = await openLesson(t, 'scripts');
    await press(visitor, PAGES, 'Part 6 of 8');
    await visitor.sees([PAGES, '.cm-content'], 'return {KEYS, ARGV}');
  });

  test('words a dropped connection, and brings the picture onto a phone’s screen', async (t) => {
    const visitor = await openLesson(t, 'queue', { viewport: { width: 360, height: 640 } });
    await press(visitor, PAGES, 'Part 6 of 7');
    await visitor.sees([PAGES, 'resplay-steps', 'ol'], 'ann disconnects');
    await arrive(visitor);
    await playPart(visitor, '', '- [ ]\n- [ ]\n- [x]');
    const { y } = await visitor.page.locator(`${PAGES} resplay-stage`).boundingBox();
    assert.ok(y < 320, `the picture starts at ${y}`);
  });

  test('keeps progress and work over a reload, apart from free play', async (t) => {
    const visitor = await openLesson(t, 'scripts');
    await goToExercise(visitor);
    await run(visitor, 'ann', 'SET mine 1');
    await press(visitor, PAGES, 'Scripts');
    await fill(visitor, [PAGES, 'resplay-files', '.cm-content'], 'return "half done"');
    await visitor.page.reload();
    await visitor.sees([PAGES, '.cm-content'], 'half done');
    await visitor.sees(inLesson('ann'), 'SET mine 1');
    await press(visitor, MENU, 'Free play');
    await visitor.seesCount(PAGES, 0);
    await visitor.run('ann', 'EXISTS mine');
    await visitor.sees(log('ann'), '(integer) 0');
    await visitor.page.getByRole('link', { name: 'Continue the course' }).click();
    await visitor.sees([PAGES, '.cm-content'], 'half done');
  });

  test('imports progress of version 1, exports it, and refuses other files', async (t) => {
    const visitor = await open(t);
    await press(visitor, MENU, 'Lessons ▾');
    for (const [text, news] of [
      ['{"format":"resplay-course","version":1,"lessons":{"queue":null}}', 'not a file of exported progress'],
      [SAMPLE.replace('"version": 1', '"version": 3'), 'a later release'],
      [`\ufeff${SAMPLE.replaceAll('\n', '\r\n')}`, `1 of ${FOLDERS.length} lessons passed`],
    ]) {
      await pick(visitor, 0, { 'progress.json': text });
      await visitor.sees(MENU, news);
    }
    const download = visitor.page.waitForEvent('download');
    await press(visitor, MENU, 'Export progress');
    const expected = { ...JSON.parse(SAMPLE), version: 2 };
    expected.lessons.errors = { page: 'exercise', answers: [{ transcript: expected.lessons.errors.work }] };
    assert.deepEqual(JSON.parse(readFileSync(await (await download).path(), 'utf8')), expected);
    await visitor.page.getByRole('link', { name: 'Errors in a transaction' }).click();
    await arrive(visitor);
    await check(visitor, 'Passed');
  });

  test('opens progress of version 2, with its branches', async (t) => {
    const sample = readFileSync(new URL('../course/progress-2.json', import.meta.url), 'utf8');
    const prepare = (page) => page.addInitScript((text) => localStorage.setItem('resplay-course', text), sample);
    const visitor = await openLesson(t, 'errors', { prepare });
    await check(visitor, 'Passed');
    await press(visitor, PAGES, 'Bring back');
    await visitor.sees(inLesson('ann'), 'first-try');
  });

  test('keeps long work, an undo to how it opened, and the steps before a reset', async (t) => {
    const visitor = await openLesson(t, 'transactions');
    const reload = async () => (await visitor.page.reload(), arrive(visitor));
    await goToExercise(visitor);
    await run(visitor, 'ann', 'MSET buyer 55 seller 90 fees 5');
    await reload();
    await run(visitor, 'bob', 'DEL buyer');
    await check(visitor, 'Not yet');
    await press(visitor, PAGES, 'Undo');
    await visitor.sees(inLesson('bob'), /fees 0 OK$/);
    await reload();
    await check(visitor, 'Passed');

    await visitor.page.locator(`${PAGES} section[aria-label=ann] textarea`).fill(`SET long ${'x'.repeat(120_000)}`);
    await visitor.page.keyboard.press('Enter');
    await run(visitor, 'ann', 'STRLEN long');
    await press(visitor, PAGES, 'Reset');
    await visitor.sees([PAGES, 'resplay-timeline'], 'Branches · 2');
    await reload();
    await press(visitor, PAGES, 'Bring back');
    await visitor.sees(inLesson('ann'), '(integer) 120000');
  });

  test('opens an imported answer, and keeps what was typed there', async (t) => {
    const visitor = await openLesson(t, 'errors');
    await goToExercise(visitor);
    await run(visitor, 'bob', 'ECHO mine');
    await press(visitor, MENU, `Lesson 6 of ${FOLDERS.length} ▾`);
    await pick(visitor, 0, { 'progress.json': SAMPLE });
    await visitor.seesExactly(inLesson('ann'), ['> SET wallet 80 OK > RPUSH receipts book (integer) 1']);
    await visitor.page.reload();
    await arrive(visitor);
    await check(visitor, 'Passed');
    await press(visitor, PAGES, 'Bring back');
    await visitor.sees(inLesson('bob'), 'ECHO mine');
  });

  test('gives no verdict on a program that has been edited since, and keeps it when starting over', async (t) => {
    const visitor = await openLesson(t, 'rate-limit');
    const script = [PAGES, '.cm-content'];
    await goToExercise(visitor);
    await enter(visitor, solutionOf('08-rate-limit'));
    await check(visitor, 'Passed');
    await fill(visitor, script, "return 'mine'");
    await visitor.sees(VERDICT, /^Your work has changed/);
    await check(visitor, 'Not yet');
    await press(visitor, 'resplay-exercise', 'Start over');
    await visitor.seesExactly([PAGES, 'resplay-files', '[role=tab]'], ['limit.lua', 'limit2.lua']);
    await visitor.sees([PAGES, '.cm-content'], 'INCR');
    await press(visitor, PAGES, 'limit2.lua');
    await visitor.sees([PAGES, '.cm-content'], 'mine');
  });

  test('never overwrites the progress of a later release, and says that it is not saving', async (t) => {
    const later = SAMPLE.replace('"version": 1', '"version": 3');
    const prepare = (page) => page.addInitScript((text) => localStorage.setItem('resplay-course', text), later);
    const visitor = await openLesson(t, 'queue', { prepare });
    await press(visitor, MENU, `Lesson 1 of ${FOLDERS.length} ▾`);
    await visitor.sees(MENU, 'not saving your progress');
    assert.equal(await visitor.page.evaluate(() => localStorage.getItem('resplay-course')), later);
  });

  test('follows the browser’s language and the switch, and names a lesson that it lacks', async (t) => {
    const visitor = await openLesson(t, 'transactions', { locale: 'zh-TW' });
    await visitor.seesExactly([PAGES, 'h2[tabindex]'], ['交易']);
    await visitor.page.locator(PAGES).getByRole('combobox').selectOption('zh-Hans');
    await visitor.seesExactly([PAGES, 'h2[tabindex]'], ['事务']);
    await visitor.page.goto(linkTo('<b>x'));
    await visitor.sees(MENU, '没有名为“<b>x”的课');
  });

  test('opens a teacher’s files however they were saved, and names the line of a mistake', async (t) => {
    const visitor = await open(t);
    await press(visitor, MENU, 'Lessons ▾');
    const files = ownLesson();
    await pick(visitor, 1, { ...files, 'en.md': files['en.md'].replace('## hint', '## hnit') });
    await visitor.sees(MENU, 'en.md, line 18: the transcripts have no section `hnit`');
    await pick(visitor, 1, { ...files, 'notes.txt': ' '.repeat(1_000_000) });
    await visitor.sees(MENU, 'a lesson has 1000000 characters at most');
    files['notes.txt'] = ' '.repeat(990_000);
    const asSaved = (text) =>
      `\ufeff${text.replace('\n\n---', '\n---').replace('## count', '## Count').replaceAll('\n', '\r\n')}`;
    files['en.md'] = files['en.md'].replace('A missing key', '<img src=x> [A](javascript:1) missing key');
    await pick(visitor, 1, Object.fromEntries(Object.entries(files).map(([name, text]) => [name, asSaved(text)])));
    await arrive(visitor);
    await playPart(visitor, 'ann> INCR visits\n(integer) 1', files['en.md']);
    await visitor.sees([PAGES, '.after'], '<img src=x> A missing key');
    await visitor.seesCount([PAGES, '.after :is(img, a)'], 0);
    await goToExercise(visitor);
    await run(visitor, 'ann', 'SET visits 10');
    await check(visitor, 'Passed');
  });

  test('fetches a teacher’s files, and tells the parent of an iframe about a pass', async (t) => {
    for (const [name, text] of Object.entries(ownLesson())) writeFileSync(join(site.folder, name), text);
    const lesson = site.page(
      '<resplay-lesson name="count" files="steps.redis exercise.redis en.md" exercise></resplay-lesson>',
      { script },
    );
    const url = site.page(`<iframe src="${lesson}" width="1200" height="700"></iframe>`, { script, isFile: true });
    const { page } = await open(t, { url, isReady: false });
    const frame = page.frameLocator('iframe');
    await frame.locator('textarea').fill('SET visits 10');
    await page.keyboard.press('Enter');
    await frame.getByRole('button', { name: 'Check' }).click();
    await eventually(async () =>
      assert.deepEqual(await page.evaluate('heard'), [{ type: 'resplay-passed', lesson: 'count' }]),
    );
  });

  for (const [colorScheme, width] of [
    ['light', 1440],
    ['dark', 360],
  ]) {
    test(`has no fault that axe-core finds, when ${colorScheme} and ${width} px wide`, async (t) => {
      const visitor = await openLesson(t, 'channels', { colorScheme, viewport: { width, height: 800 } });
      const isClean = async () => {
        await assertAccessible(visitor);
        assert.equal(await visitor.page.evaluate('document.documentElement.scrollWidth'), width);
      };
      await press(visitor, PAGES, 'Part 2 of 7');
      await arrive(visitor);
      await playPart(visitor, 'bob> SUBSCRIBE news', '- [ ]\n- [x]');
      await isClean();
      await goToExercise(visitor);
      await check(visitor, 'Then ann got nothing.');
      await isClean();
      await press(visitor, MENU, `Lesson 2 of ${FOLDERS.length} ▾`);
      await isClean();
    });
  }
});

for (const [browser, useBrowser] of Object.entries(BROWSERS)) {
  describe(`an embedded exercise, in ${browser}`, () => {
    const open = useBrowser();

    test('tells its host when it is passed, and not before', async (t) => {
      const inline = Object.entries(ownLesson()).map(
        ([name, text]) => `<script type="text/plain" data-file="${name}">\n${text.replace(/^/gm, '    ')}</script>`,
      );
      for (const [element, line, name] of [
        ['<resplay-lesson name="transactions" exercise>', 'MSET buyer 55 seller 90 fees 5', 'transactions'],
        [`<resplay-lesson name="count" exercise>${inline.join('')}`, 'SET visits 10', 'count'],
      ]) {
        const visitor = await open(t, {
          url: site.page(`${element}</resplay-lesson>`, { script, isFile: true }),
          isReady: false,
        });
        await arrive(visitor);
        await check(visitor, 'Not yet');
        assert.deepEqual(await visitor.page.evaluate('heard'), []);
        await run(visitor, 'ann', line);
        await check(visitor, 'Passed');
        assert.deepEqual(await visitor.page.evaluate('heard'), [name]);
      }
    });
  });
}
