// The quiet line under an error or a nil, and the hint for characters that only look like ASCII.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { useChromium } from './browsers.mjs';
import { log, terminal } from './visitor.mjs';

const causes = (name) => [terminal(name), '.cause'];
const HINT = [terminal('ann'), '.lookalike'];

describe('the line under a reply', () => {
  const open = useChromium();

  test('says why a transaction ran nothing, or only in part', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'WATCH <b>k</b>\nMULTI');
    await visitor.run('bob', 'SET <b>k</b> x');
    await visitor.run('ann', 'EXEC\nMULTI\nGET\nEXEC\nMULTI\nINCR <b>k</b>\nEXEC');
    await visitor.seesExactly(causes('ann'), [
      'Nothing ran: bob changed the watched key <b>k</b> with SET <b>k</b> x.',
      'Not queued, so EXEC will now run nothing. DISCARD starts over.',
      'Nothing ran: GET was refused while queueing.',
      '1 failed while running. Any others ran, and nothing is undone.',
    ]);
    await visitor.seesCount(causes('bob'), 0);
  });

  test('says what became of a key, and is silent about one that never was', async (t) => {
    const visitor = await open(t);
    await visitor.run('bob', 'RPUSH l x\nSET brief 1 EX 50\nSET old 1\nDEL old');
    await visitor.page.getByRole('button', { name: '+1 min' }).click();
    const caught = `EVAL "redis.pcall('GET', 'l') return 1" 0`;
    await visitor.run('ann', `GET never\nGET l\n${caught}\nSET l 1 NX\nGET brief\nGET old\nSELECT 1\nLPOP l\nLPOP`);
    await visitor.run('ann', 'BLPOP l 0.01\nEVALSHA 0123456789012345678901234567890123456789 0\nSUBSCRIBE c\nGET l');
    await visitor.seesExactly(causes('ann'), [
      'l holds a list. A command works only on its own type.',
      'l exists already, so NX stored nothing.',
      'brief has expired.',
      'old is gone: bob removed it.',
      'l is in database 0. This client is in 1.',
      'The form is LPOP key [count]',
      'The timeout passed before anything came.',
      'No cached script has this SHA. A restart or SCRIPT FLUSH empties the cache; EVAL or SCRIPT LOAD fills it.',
      'A subscribed client only listens. Use another terminal, or leave with Ctrl-C.',
    ]);
  });

  test('names whose script is in the way, and who killed it', async (t) => {
    const visitor = await open(t);
    await visitor.run('ann', 'CONFIG SET lua-time-limit 10\nEVAL "while true do end" 0');
    await visitor.sees(log('ann'), 'EVAL');
    await visitor.run('bob', 'GET k\nSCRIPT KILL');
    await visitor.seesExactly(causes('ann'), ['bob killed this script.']);
    await visitor.run('cy', `EVAL "redis.call('INCR', 'n') while true do end" 0`);
    await visitor.run('bob', 'SCRIPT KILL');
    await visitor.sees(causes('bob'), /^ann’s script is over its budget.* \| cy’s script has written/);
  });

  test('names a lookalike character before and after it is sent, and leaves Chinese prose alone', async (t) => {
    const visitor = await open(t);
    const field = visitor.page.getByRole('textbox', { name: 'Command for ann' });
    for (const [typed, named, mended] of [
      ['SET k “你好，world”', '“ (U+201C) is a curly', 'SET k "你好，world"'],
      ['LRANGE l 0 –1', '– (U+2013) is a typographic dash', 'LRANGE l 0 -1'],
      ['SET user：1 "a：b"', '： (U+FF1A) is a full-width character', 'SET user:1 "a：b"'],
      ['SET\u3000名字\u3000v', 'U+3000 is a full-width', 'SET 名字 v'],
      ['GET k\u200b', 'U+200B is an invisible', 'GET k'],
    ]) {
      await field.fill(typed);
      await visitor.sees(HINT, named);
      await visitor.page.getByRole('button', { name: 'Replace' }).click();
      assert.equal(await field.inputValue(), mended);
      await visitor.seesCount(HINT, 0);
    }
    await field.fill('');
    await visitor.run('ann', 'ECHO 他说：“你好，世界！”\nECHO O’Brien\nECHO "“a”"\nEVAL "return ‘a’" 0\nECHO ＊');
    await visitor.seesExactly(causes('ann'), [
      "‘ (U+2018) is a curly or full-width quote. Redis needs the straight '",
      '＊ (U+FF0A) is a full-width character. To Redis it is not *',
    ]);
    await visitor.run('bob', 'ECHO\u00a0"a\u00a0b"\nEVAL\u00a0"return (" 0\nEVAL "return\u00a0(1)" 0');
    await visitor.seesExactly(causes('bob'), [
      'U+00A0 is a full-width or typographic space. Redis does not split words at it.',
    ]);
  });
});
