// What the page says of each thing that can happen: under the picture, in a view and under a reply.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { useChromium } from './browsers.mjs';
import { useSite } from './site.mjs';
import { CAPTION, eventually, terminal } from './visitor.mjs';
import { openScript, press } from './workbench.mjs';

const GROUP = 'bob> XGROUP CREATE s g $ MKSTREAM';
const READ = 'ann> XREADGROUP GROUP g me BLOCK 0 STREAMS s >';
const BUSY = 'cy> CONFIG SET lua-time-limit 1\ncy> EVAL "while true do end" 0\n@until busy';
const EXEC = 'ann> MULTI\nann> EXEC';
const WORKERS = [...'abcdefghijklmn'].map((name) => `${name}> BLPOP q 0`).join('\n');

/**
 * Steps, and what is said after the last. `caption` is the whole sentence, `cause` the grey lines of ann's terminal,
 * and `queues`, `transactions` and `scripts` a match for that view's text.
 */
const CASES = {
  'a group’s stream is deleted': {
    steps: [GROUP, READ, 'bob> DEL s'],
    caption: /^ann’s wait for s ended with an error: NOGROUP /,
    queues: /^Nobody is waiting for a key/,
  },
  'a group’s stream expires': {
    steps: [GROUP, 'bob> EXPIRE s 1', READ, '@wait 2s'],
    caption: /^ann’s wait for s ended with an error: NOGROUP /,
  },
  'a group is destroyed': {
    steps: [GROUP, READ, 'bob> XGROUP DESTROY s g'],
    caption: /^ann’s wait for s ended with an error: NOGROUP /,
  },
  'a move wakes up to a target of another type': {
    steps: ['bob> SET t 1', 'ann> BLMOVE q t LEFT LEFT 0', 'bob> RPUSH q x'],
    caption: /^ann’s wait for q ended with an error: WRONGTYPE /,
    queues: /^Nobody is waiting for a key/,
  },
  'a transaction feeds two keys': {
    steps: ['ann> BLPOP a 0', 'cy> BLPOP b 0', 'bob> MULTI', 'bob> RPUSH a 1', 'bob> RPUSH b 2', 'bob> EXEC'],
    caption: '2 waiting clients were served, each from a key that it waited for.',
    queues: /^bob pushed a nobody left ann ✓ served bob pushed b nobody left cy ✓ served$/,
  },
  'a transaction feeds both keys of one client, the second first': {
    steps: ['ann> BLPOP a b 0', 'bob> MULTI', 'bob> RPUSH b 2', 'bob> RPUSH a 1', 'bob> EXEC'],
    caption: 'bob added to a. ann was first in line, and was served.',
    queues: /^bob pushed a nobody left ann ✓ served$/,
  },
  'a move feeds the next line': {
    steps: ['ann> BLMOVE a b LEFT LEFT 0', 'cy> BLPOP b 0', 'bob> RPUSH a 1'],
    caption: '2 waiting clients were served, each from a key that it waited for.',
    queues: /bob pushed a .* ann pushed b /,
  },
  'the first in line waits for another type': {
    steps: ['cy> BZPOPMIN q 0', 'ann> BLPOP q 0', 'bob> RPUSH q x'],
    caption: 'bob added to q. ann was served: those ahead wait for something else.',
  },
  'more are served than are drawn': {
    steps: [WORKERS, 'bob> RPUSH q 1 2 3 4 5 6 7 8 9 10 11 12 13 14'],
    caption: 'bob added to q. 14 clients were served in order of arrival, a first.',
  },
  'a swap of databases brings the key': {
    steps: ['ann> BLPOP q 0', 'bob> SELECT 1', 'bob> RPUSH q x', 'bob> SWAPDB 0 1'],
    caption: 'There was something to take from q. ann was first in line, and was served.',
    queues: /^q nobody left ann ✓ served$/,
  },
  'an entry becomes old enough to claim': {
    steps: [
      GROUP,
      'bob> XADD s * f v',
      'bob> XREADGROUP GROUP g other STREAMS s >',
      'ann> XREADGROUP GROUP g me BLOCK 0 CLAIM 500 STREAMS s >',
      '@wait 1s',
    ],
    caption: 'There was something to take from s. ann was first in line, and was served.',
  },
  'a reader waits on a stream that has entries': {
    steps: ['bob> XADD s * f v', 'ann> XREAD BLOCK 0 STREAMS s $'],
    caption: 'ann found nothing new in s, and waits for more.',
  },
  'a client waits for replicas': {
    steps: ['ann> WAIT 1 0'],
    caption: 'ann waits for replicas, and this server has none.',
  },
  'a wait for replicas times out': {
    steps: ['ann> WAITAOF 0 1 100', '@wait 1s'],
    caption: 'ann’s wait ended, and no replica had answered.',
    cause: ['The timeout passed. This server has no replicas to wait for.'],
  },

  'a watched key expires': {
    steps: ['ann> SET k v EX 1', 'ann> WATCH k', '@wait 2s'],
    caption: 'k expired, which broke ann’s watch.',
  },
  'a field of a watched key expires': {
    steps: ['ann> HSET h a 1 b 2', 'ann> HEXPIRE h 1 FIELDS 1 a', 'ann> WATCH h', '@wait 2s'],
    caption: 'A field of h expired, which broke ann’s watch.',
    transactions: /✗ h a field expired/,
  },
  'a watched key was evicted': {
    steps: [
      'ann> SET k v',
      'ann> WATCH k',
      'bob> CONFIG SET maxmemory-policy allkeys-lru maxmemory 1',
      'bob> CONFIG SET maxmemory 0',
      EXEC,
    ],
    cause: ['Nothing ran: Redis evicted the watched key k.'],
    transactions: /✗ k evicted/,
  },
  'a client only watches': { steps: ['ann> WATCH k'], transactions: /It would be an error: MULTI comes first.$/ },
  'a watching client runs a script': {
    steps: ['ann> WATCH k', 'ann> EVAL "while true do end" 0', '@until running'],
    transactions: /It would be an error: MULTI comes first.$/,
  },
  'a transaction is open while the server is BUSY': {
    steps: ['ann> MULTI', 'ann> GET k', BUSY],
    transactions: /Redis would refuse EXEC itself.$/,
  },
  'EXEC itself is refused': {
    steps: ['ann> MULTI', 'ann> SET k v', 'bob> CONFIG SET maxmemory 1', 'ann> EXEC'],
    caption: 'Redis refused ann’s EXEC and dropped the transaction. Nothing in it ran.',
    transactions: /Redis refused EXEC itself, so nothing ran.$/,
  },

  'a script ends after the server was BUSY': {
    steps: ['ann> CONFIG SET lua-time-limit 1', 'ann> EVAL "for i = 1, 1e5 do end" 0'],
    caption: 'ann’s script went over its budget, and still ran to its end.',
  },
  'a script has no limit': {
    steps: ['bob> BLPOP q 0', 'ann> CONFIG SET lua-time-limit 0', 'ann> EVAL "while true do end" 0', '@until running'],
    scripts: /Cannot be killed. It will never be BUSY, so SCRIPT KILL would only wait.$/,
  },
  'a script catches one error and fails with another': {
    steps: [
      'ann> RPUSH l x',
      `ann> EVAL "redis.pcall('GET', 'l') error('late')" 0`,
      `ann> EVAL "redis.call('GET', 'l')" 0`,
    ],
    cause: ['l holds a list. A command works only on its own type.'],
  },

  'a key is renamed or moved': {
    steps: ['bob> MSET a 1 m 1', 'bob> RENAME a b', 'bob> MOVE m 2', 'ann> GET a', 'ann> GET m'],
    cause: ['bob gave a another name.', 'm is in database 2. This client is in 0.'],
  },
  'nobody hears a keyspace notification': {
    steps: ['bob> CONFIG SET notify-keyspace-events KA', 'bob> SET k v'],
    caption: 'bob created the key k.',
  },
  'somebody hears a keyspace notification': {
    steps: ['bob> CONFIG SET notify-keyspace-events KA', 'ann> SUBSCRIBE __keyspace@0__:k', 'bob> SET k v'],
    caption: 'Redis published to __keyspace@0__:k. ann was subscribed, and got it.',
  },
  'a client leaves a channel that its pattern fits': {
    steps: ['ann> PSUBSCRIBE n*', 'ann> SUBSCRIBE news', 'ann> UNSUBSCRIBE news'],
    caption: 'ann unsubscribed from news.',
  },
  'FLUSHALL saves by the way': { steps: ['ann> FLUSHALL'], caption: 'ann emptied or swapped a whole database.' },
  'a server that never saved restarts': {
    steps: ['ann> RPUSH l a b c', 'ann> SHUTDOWN NOSAVE'],
    caption: 'ann shut the server down. It restarted with what had been saved, and lost 3 changes.',
  },
};

const VIEWS = { queues: 'resplay-lines', transactions: 'resplay-transactions', scripts: 'resplay-script-run' };

describe('what the page says', () => {
  const open = useChromium();
  const site = useSite();

  test('is true of each event', async (t) => {
    const visitor = await open(t, { url: site.page('<resplay-lab></resplay-lab>'), prompts: 1 });
    for (const [name, { steps, caption, cause, ...views }] of Object.entries(CASES)) {
      await t.test(name, async () => {
        const [view = 'keys', expected] = Object.entries(views)[0] ?? [];
        // A step that is left over keeps the clock and any script where they are.
        const source = `@views ${view}\n${steps.join('\n')}\nann> PING`;
        await visitor.page.locator('resplay-lab').evaluate(
          async (lab, [text, count]) => {
            lab.source = text;
            for (let step = 0; step < count; step++) await lab.step();
          },
          [source, source.match(/^(\w+>|@wait)/gm).length - 1],
        );
        if (caption) await visitor.sees(CAPTION, caption);
        if (typeof caption === 'string') await visitor.seesExactly(CAPTION, [caption]);
        if (cause) await visitor.seesExactly([terminal('ann'), '.cause'], cause);
        if (expected) await visitor.sees(VIEWS[view], expected);
      });
    }
  });

  test('is nothing while a script is paused in the debugger', async (t) => {
    const visitor = await open(t);
    const caption = visitor.page.locator(`resplay-stage ${CAPTION}`);
    await openScript(visitor, 'one.lua', 'local n = 1\nreturn n');
    await press(visitor, 'resplay-files', 'Run');
    await visitor.sees(CAPTION, 'from start to finish');
    assert.ok(await caption.isVisible());
    await press(visitor, 'resplay-files', 'Debug');
    await visitor.seesCount('resplay-debugger', 1);
    await eventually(async () => assert.ok(await caption.isHidden()));
  });
});
