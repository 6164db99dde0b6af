// `<resplay-lab>` as a host page's script meets it: its methods, its events and its life.

import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { useChromium } from './browsers.mjs';
import { useSite } from './site.mjs';
import { eventually, log } from './visitor.mjs';

/** Counts compilations, and holds each engine's memory weakly. */
const COUNTERS = `<script>
  const { compile, instantiate } = WebAssembly;
  const counts = { compiled: 0, memories: [] };
  WebAssembly.compile = (bytes) => (counts.compiled++, compile(bytes));
  WebAssembly.instantiate = async (...given) => {
    const instance = await instantiate(...given);
    const isEngine = given[0] instanceof WebAssembly.Module;
    if (isEngine) counts.memories.push(new WeakRef(instance.exports.memory));
    return instance;
  };
</script><script src="resplay.js"></script>`;

describe('the element', () => {
  const openPage = useChromium();
  const site = useSite();
  const open = (test, body, prompts = 1) => openPage(test, { url: site.page(body, { script: COUNTERS }), prompts });

  it('runs commands and steps for its host, and tells of them', async (test) => {
    const { page } = await open(test, '', 0);
    const outcome = await page.evaluate(async () => {
      const heard = [];
      for (const name of ['command', 'reply', 'step'])
        document.addEventListener(`resplay-${name}`, ({ detail }) => heard.push(Object.values(detail).join(' ')));
      const lab = document.createElement('resplay-lab');
      lab.source = '@setup\nann> SET n 1\n@end\nann> INCR n\nbob> SUBSCRIBE news';
      document.body.append(lab);
      await lab.step();
      await lab.play();
      const replies = [await lab.run('PUBLISH news hi'), await lab.run('LPOP n', 'cy')];
      return { heard, replies, transcript: await lab.transcript() };
    });
    const wrongType = '(error) WRONGTYPE Operation against a key holding the wrong kind of value';
    assert.deepEqual(outcome.replies, ['(integer) 1', wrongType]);
    assert.deepEqual(outcome.heard.slice(0, 7), [
      '0 2',
      'ann INCR n',
      'ann (integer) 2 false false',
      '1 2',
      'bob SUBSCRIBE news',
      'bob 1) "subscribe"\n2) "news"\n3) (integer) 1 false false',
      '2 2',
    ]);
    assert.ok(outcome.heard.includes('bob 1) "message"\n2) "news"\n3) "hi" false true'));
    assert.equal(outcome.heard.at(-1), `cy ${wrongType} true false`);
    assert.match(outcome.transcript, /ann> SET n 1\n.*cy> LPOP n\n/s);
  });

  it('gives each call its own reply, and rejects those that can have none', async (test) => {
    const { page } = await open(test, '<resplay-lab></resplay-lab>');
    const outcome = await page.evaluate(async () => {
      const lab = document.querySelector('resplay-lab');
      const calls = [['BLPOP q 0'], ['ECHO after'], ['2000 INCR n', 'bob'], ['GET n', 'bob'], ['RPUSH q job', 'bob']];
      const replies = await Promise.all([...calls, ['CLEAR']].map((call) => lab.run(...call)));
      const faults = [[''], ['PING\nPING'], ['PING', 'no name'], ['BLPOP q 0']].map((call) =>
        lab.run(...call).catch(({ name }) => name),
      );
      await lab.run('PING', 'bob');
      await lab.reset();
      return [...replies, ...(await Promise.all(faults)), await lab.run('GET n')];
    });
    const replies = ['1) "q"\n2) "job"', '"after"', '(integer) 1', '"2000"', '(integer) 1', ''];
    assert.deepEqual(outcome, [...replies, 'TypeError', 'TypeError', 'Error', 'Error', '(nil)']);
  });

  it('keeps its state when it is moved, and starts over when its text changes', async (test) => {
    const visitor = await open(test, '<resplay-lab>ann> PING</resplay-lab><aside></aside>');
    await visitor.run('ann', 'SET k kept');
    await visitor.page.evaluate(async () => {
      document.querySelector('aside').append(document.querySelector('resplay-lab'));
      await new Promise((resolve) => setTimeout(resolve, 20));
    });
    await visitor.run('ann', 'GET k');
    await visitor.sees(log('ann'), 'OK > GET k "kept"');
    await visitor.page.evaluate(() => (document.querySelector('resplay-lab').textContent = 'bob> PING'));
    await visitor.seesCount('section[aria-label=bob]', 1);
    await visitor.run('bob', 'GET k');
    await visitor.sees(log('bob'), '(nil)');
  });

  it('keeps what the reader did when an option changes', async (test) => {
    const visitor = await open(test, '<resplay-lab>ann> INCR n</resplay-lab>');
    await visitor.run('ann', 'SET n 41');
    const set = (name, value) =>
      visitor.page.locator('resplay-lab').evaluate((lab, it) => lab.setAttribute(...it), [name, value]);
    await set('clients', 'bob');
    await set('pause', '');
    await set('play', 'all');
    await set('page', '');
    await visitor.sees(['resplay-large-embed', ...log('ann')], '> SET n 41 OK > INCR n (integer) 42');
    await visitor.seesCount('section[aria-label=bob]', 1);
    await visitor.sees('resplay-clock', 'Resume');
  });

  it('does the set-up of a joined lab before the reader types there', async (test) => {
    const labs = ['ann> PING', '@setup\nann> SET k ready\n@end'].map(
      (text) => `<resplay-lab join="a">${text}</resplay-lab>`,
    );
    const { page } = await open(test, labs.join(''), 2);
    const reply = await page.evaluate(async () => {
      const [first, second] = document.querySelectorAll('resplay-lab');
      await first.play();
      return second.run('GET k');
    });
    assert.equal(reply, '"ready"');
  });

  it('as a page lets go of the playground when it is given a transcript', async (test) => {
    const visitor = await open(test, '<resplay-lab page><h2 slot="intro">A lesson</h2></resplay-lab>', 3);
    const { page } = visitor;
    await page.evaluate(() => (document.querySelector('resplay-lab').source = 'dee> SET k v'));
    await page.getByRole('heading', { name: 'A lesson' }).waitFor();
    await page.getByRole('button', { name: 'Play', exact: true }).click();
    await visitor.sees(log('dee'), 'OK');
    await eventually(async () => {
      await page.requestGC();
      const alive = await page.evaluate('counts.memories.map((memory) => Boolean(memory.deref()))');
      assert.deepEqual(alive, [false, true]);
    });
    assert.equal(await page.evaluate(() => localStorage.length), 0);
  });

  it('compiles once for fifty labs, starts them as they come into view, and frees them when removed', async (test) => {
    const busy = 'ann> SUBSCRIBE a\nbob> PING\n@repeat bob 2/s "PUBLISH a b"';
    const texts = Array.from({ length: 50 }, (_, at) => (at % 10 === 1 ? busy : `ann> ECHO ${at}`));
    const labs = texts.map((text) => `<resplay-lab play="all">${text}</resplay-lab>`);
    const visitor = await openPage(test, { url: site.page(labs.join(''), { script: COUNTERS }), isReady: false });
    const { page } = visitor;
    await visitor.sees(log('ann'), '"0"');
    assert.ok((await page.evaluate('counts.memories.length')) < 15);
    await page.locator('resplay-lab').last().scrollIntoViewIfNeeded();
    await visitor.sees(log('ann'), '"49"');

    await page.evaluate(async () => {
      // The host still holds the elements, so each must let go of its engine by itself.
      window.labs = [...document.querySelectorAll('resplay-lab')];
      await Promise.all(window.labs.map((lab) => lab.play()));
    });
    assert.deepEqual(await page.evaluate('[counts.compiled, counts.memories.length]'), [1, 50]);
    await page.evaluate(() => window.labs.forEach((lab) => lab.remove()));
    await eventually(async () => {
      await page.requestGC();
      assert.equal(await page.evaluate('counts.memories.filter((memory) => memory.deref()).length'), 0);
    });
    await page.evaluate(() => document.querySelector('main').append(window.labs[7]));
    await visitor.sees(log('ann'), '"7"');
  });
});
