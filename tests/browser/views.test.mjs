// The Transactions, Scripts and Pub/Sub views, in every browser.

import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { describe, test } from 'node:test';
import { BROWSERS } from './browsers.mjs';
import { CAPTION, log } from './visitor.mjs';
import { fill, openScript, press } from './workbench.mjs';

const MARKUP = '<img/src=x>';
const ROWS = ['resplay-transactions', '.row'];
const MESSAGES = ['resplay-message-log', 'li'];
const SHA = ['resplay-launcher', '.sha'];
const sha1 = (source) => createHash('sha1').update(source).digest('hex');

for (const [browser, use] of Object.entries(BROWSERS)) {
  describe(`the views in ${browser}`, () => {
    const open = use();

    test('a watch breaks at its place in the queue, and markup stays text', async (t) => {
      const visitor = await open(t);
      await visitor.run('ann', `CLIENT SETNAME ${MARKUP}`);
      await visitor.run('bob', `WATCH ${MARKUP} other`, 'MULTI', 'INCR a');
      await visitor.run('ann', `SET ${MARKUP} 1`);
      await visitor.run('bob', 'INCR b', 'EXEC');
      await visitor.sees(ROWS, `✗ ${MARKUP} broken by ann with SET ${MARKUP} 1 ✓ other`);
      await visitor.sees(
        ['resplay-transactions', '.queue'],
        /^1 INCR a did not run The watch on <img\/src=x> broke here 2 INCR b did not run$/,
      );
      await visitor.seesCount('img', 0);
    });

    test('markup cannot be a terminal’s name', async (t) => {
      const visitor = await open(t);
      await press(visitor, 'resplay-terminals', 'Rename ann');
      await fill(visitor, ['resplay-terminals', 'input'], MARKUP);
      await visitor.page.keyboard.press('Enter');
      await visitor.sees('[role=alert]', 'name');
      await visitor.seesCount(log('ann'), 1);
      await visitor.seesCount('img', 0);
    });

    test('EXECABORT stands beside a run-time error that undid nothing', async (t) => {
      const visitor = await open(t);
      await visitor.run(
        'ann',
        'MULTI',
        'SET a 1',
        'LPUSH l',
        'EXEC',
        'MULTI',
        'SET a 1',
        'LPUSH a v',
        'INCR a',
        'EXEC',
      );
      await visitor.seesCount(ROWS, 2);
      await visitor.sees(
        ROWS,
        /SET a 1 → OK 2 LPUSH a v ✗ WRONGTYPE.*INCR a → \(integer\) 2.* \| .*not run.*EXECABORT/,
      );
    });

    test('a file runs with its KEYS and ARGV, and lists its calls, log and instructions', async (t) => {
      const visitor = await open(t);
      const source = "redis.log(redis.LOG_NOTICE, ARGV[1])\nreturn redis.call('APPEND', KEYS[1], ARGV[1])\n";
      await openScript(visitor, '<img src=x>.lua', source);
      await visitor.sees('resplay-launcher', `${sha1(source)} not cached`);
      await fill(visitor, ['resplay-launcher', '[placeholder^=key]'], MARKUP);
      await fill(visitor, ['resplay-launcher', '[placeholder^=a]'], '"b c');
      await visitor.sees('resplay-launcher', 'A quote is not closed');
      await fill(visitor, ['resplay-launcher', '[placeholder^=a]'], '"b c"');
      await press(visitor, 'resplay-launcher', 'Run');
      await visitor.sees(log('ann'), '(integer) 3');
      await visitor.sees(
        'resplay-script-run',
        /\d+ instructions.*line 2 APPEND <img\/src=x> "b c" → \(integer\) 3.*notice b c/,
      );
      await press(visitor, 'resplay-launcher', 'EVALSHA');
      await visitor.sees(log('ann'), '(integer) 6');
      await press(visitor, 'resplay-scripts', 'Cache · 1');
      await visitor.sees('resplay-script-store', `${sha1(source)} <img src=x>.lua`);
      await visitor.seesCount('img', 0);
      await visitor.run('bob', 'SCRIPT FLUSH');
      await visitor.sees('resplay-launcher', 'not cached');
    });

    test('errors of syntax and of a run are marked on their line', async (t) => {
      const visitor = await open(t);
      await openScript(visitor, 'syntax.lua', 'local a = 1\nlocal b = = 2\nreturn a');
      await visitor.seesExactly('.faulty', ['local b = = 2']);
      await visitor.sees('.fault', "Line 2 does not compile: unexpected symbol near '='");
      await openScript(visitor, 'pasted.lua', 'return redis.call(“PING”)');
      await visitor.sees('.fault', '“ (U+201C) is a curly or full-width quote');
      await openScript(visitor, 'run.lua', 'local a\n\nreturn a.b');
      await visitor.seesCount('.faulty', 0);
      await visitor.run('ann', 'redis-cli --eval run.lua');
      await visitor.seesExactly('.faulty', ['return a.b']);
      await visitor.sees('.fault', /failed on line 3: .*attempt to index local 'a'/);
    });

    test('a file from disk keeps its line ends and so its SHA, and loses only a BOM', async (t) => {
      const visitor = await open(t);
      const source = '-- 你好\r\nreturn 1\r\n';
      await openScript(visitor, 'windows.lua', source);
      await visitor.seesExactly(SHA, [sha1(source)]);
      await press(visitor, 'resplay-launcher', 'SCRIPT LOAD');
      await visitor.sees(log('ann'), sha1(source));
      await visitor.focusOn('.cm-content');
      await visitor.page.keyboard.press('Enter');
      await visitor.seesExactly(SHA, [sha1(`\r\n${source}`)]);

      await openScript(visitor, 'marked.lua', '\uFEFFreturn 2');
      await visitor.sees('.opening', 'marked.lua began with a BOM');
      await visitor.seesExactly(SHA, [sha1('return 2')]);
      await openScript(visitor, 'wide.lua', Buffer.from('\uFEFFreturn 3', 'utf16le'), { isRefused: true });
      await visitor.sees('.opening', 'wide.lua was not opened: it is not UTF-8 text');
    });

    test('a library is loaded from its file, listed and called', async (t) => {
      const visitor = await open(t);
      await openScript(
        visitor,
        'lib.lua',
        "#!lua name=mine\nredis.register_function('answer', function() return 42 end)",
      );
      await press(visitor, 'resplay-launcher', 'Load');
      await visitor.sees('resplay-script-store', 'mine lib.lua answer');
      await press(visitor, 'resplay-launcher', 'Call');
      await visitor.sees(log('ann'), '> FCALL answer 0 (integer) 42');
    });

    test('the message log filters and clears, and says why a pattern missed', async (t) => {
      const visitor = await open(t);
      await visitor.run('ann', `CLIENT SETNAME ${MARKUP}`);
      await visitor.run('bob', 'PSUBSCRIBE news-* <img?');
      await visitor.run('ann', 'PUBLISH news-sport goal', `PUBLISH ${MARKUP} ${MARKUP}`);
      await visitor.sees(MESSAGES, new RegExp(`^ann ${MARKUP} ${MARKUP} .* \\| ann news-sport goal`));
      await fill(visitor, ['resplay-message-log', 'input'], 'IMG');
      await visitor.seesCount(MESSAGES, 1);
      await visitor.focusOn([...MESSAGES, 'button']);
      await visitor.page.keyboard.press('Enter');
      await visitor.sees('resplay-explanation', /✗ <img\? .*“src=x>”/);
      await fill(visitor, ['resplay-explanation', 'input'], '<*>');
      await visitor.sees('.attempt', /✓ <\*> .*\* matched “img\/src=x”/);
      await visitor.seesCount('img', 0);
      await visitor.focusOn('button.back');
      await visitor.page.keyboard.press('Enter');
      await press(visitor, 'resplay-message-log', 'Clear');
      await visitor.seesCount(MESSAGES, 0);
    });

    test('a slow reader falls behind a simulated publisher, and catches up when it is let go', async (t) => {
      const visitor = await open(t);
      await visitor.run('ann', 'SUBSCRIBE news');
      await visitor.sees(CAPTION, 'news');
      await press(visitor, 'resplay-messages', 'Simulated clients');
      await press(visitor, 'resplay-simulated', 'Start reading slowly');
      await press(visitor, 'resplay-simulated', 'Start repeating');
      await visitor.sees(['resplay-pubsub', '.backlog'], /^([3-9]|\d\d+) unread/);
      await visitor.sees(CAPTION, 'bob published to news');
      await press(visitor, 'resplay-simulated', 'Stop bob’s repeating');
      await visitor.seesCount(['resplay-simulated', 'li'], 1);
      await press(visitor, 'resplay-simulated', 'Stop ann’s slow reading');
      await visitor.seesCount(['resplay-pubsub', '.backlog'], 0);
      const [sent, received] = (await visitor.texts('.client')).map((text) => /\d+/.exec(text)[0]);
      assert.equal(received, sent);
    });
  });
}
