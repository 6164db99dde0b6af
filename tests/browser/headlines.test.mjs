// The three things that the page is for, in every browser, opened from a file.

import { describe, test } from 'node:test';
import { BROWSERS } from './browsers.mjs';
import { CAPTION, log } from './visitor.mjs';

for (const [name, use] of Object.entries(BROWSERS)) {
  describe(name, () => {
    const open = use();

    test('a message is delivered, and its path stays lit', async (t) => {
      const visitor = await open(t);
      await visitor.run('ann', 'SUBSCRIBE news');
      await visitor.run('cy', 'publish news 你好呀');
      await visitor.sees(log('ann'), '1) "message" 2) "news" 3) "你好呀"');
      await visitor.sees(log('cy'), '(integer) 1');
      await visitor.sees(CAPTION, 'cy published to news. ann was subscribed, and got it.');
      await visitor.seesCount('path.lit', 1);
      await visitor.seesExactly('.message.resting', ['你好呀']);
    });

    test('a broken WATCH names who broke it and with what', async (t) => {
      const visitor = await open(t);
      await visitor.run('ann', 'WATCH seats', 'MULTI', 'DECR seats');
      await visitor.sees(['resplay-transactions', '.queue'], 'DECR seats');
      await visitor.run('bob', 'SET seats 5');
      await visitor.sees(CAPTION, 'bob changed seats with SET seats 5, which broke ann’s watch.');
      await visitor.run('ann', 'EXEC', 'GET seats');
      await visitor.sees(log('ann'), /> EXEC \(nil\) Nothing ran: bob changed .* > GET seats "5"/);
      await visitor.sees('resplay-transactions', /broken by bob with SET seats 5.*EXEC answered nil/);
    });

    test('a runaway script makes others BUSY until it is killed', async (t) => {
      const visitor = await open(t);
      await visitor.run('ann', 'CONFIG SET lua-time-limit 300', "eval 'while(true) do end' 0");
      await visitor.sees('resplay-script-run', 'Can be killed.');
      await visitor.run('bob', 'GET k');
      await visitor.sees(log('bob'), '(error) BUSY');
      await visitor.sees('resplay-script-run', 'bob got BUSY');
      await visitor.run('bob', 'SCRIPT KILL');
      await visitor.sees(log('ann'), 'Script killed by user');
      await visitor.sees(CAPTION, 'bob killed ann’s script.');
      await visitor.run('cy', 'PING');
      await visitor.sees(log('cy'), 'PONG');
    });
  });
}
