// Real programs under `resplay watch`, as a browser shows them.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { Queue, Worker } from 'bullmq';
import { launchWatch } from '../api/sockets.js';
import { useChromium } from '../browser/browsers.mjs';
import { CAPTION } from '../browser/visitor.mjs';
import { press } from '../browser/workbench.mjs';
import { runProgram, startProgram } from './programs.js';

const EXAMPLES = new URL('../../docs/examples/watch/', import.meta.url);
const open = useChromium();

async function watching(t) {
  let visitor;
  // A page that outlives its server logs that as an error.
  t.after(() => visitor?.page.goto('about:blank'));
  const { port, url } = await launchWatch(t);
  visitor = await open(t, { url, prompts: 1 });
  return { port, visitor };
}

test('a Jedis subscriber is seen to get a go-redis publisher’s message', async (t) => {
  const { port, visitor } = await watching(t);
  const subscriber = await startProgram(t, new URL('Subscriber.java', EXAMPLES), port);
  await runProgram(new URL('publisher.go', EXAMPLES), port);
  assert.deepEqual(await once(subscriber.stdout, 'data'), ['news: hello from Go\n']);
  await visitor.sees(['resplay-pubsub', '.disc'], /^go-redis-\d+ \| jedis-\d+$/);
  await visitor.sees(['resplay-pubsub', '.resting'], 'hello from Go');
  await visitor.sees(CAPTION, /go-redis-\d+ .*news/);
});

test('a script that BullMQ sent is stepped through, on the data that it found', async (t) => {
  const { port, visitor } = await watching(t);
  const connection = { host: '127.0.0.1', port };
  const queue = new Queue('mail', { connection });
  for (const to of ['ann', 'bob']) await queue.add('greet', { to });
  const worker = new Worker('mail', async () => 'sent', { connection });
  await once(worker, 'drained');
  await Promise.all([worker.close(), queue.close()]);

  await visitor.page.getByRole('searchbox', { name: 'Command', exact: true }).fill('evalsha');
  // The first job came with the script's source.
  await visitor.page.getByRole('searchbox', { name: 'Key or channel' }).fill('bull:mail:id');
  await visitor.page.locator('resplay-traffic li').first().getByRole('button').click();
  await visitor.sees('resplay-debugger', 'Stopped before line');
  await visitor.sees(['resplay-debugger', '.variables'], 'bull:mail:wait');
  const standing = async () => (await visitor.texts(['resplay-debugger', '.standing']))[0];
  for (let steps = 0; steps < 3; steps++) {
    const before = await standing();
    await press(visitor, 'resplay-debugger', 'Over');
    await visitor.sees(['resplay-debugger', '.standing'], new RegExp(`^(?!${/.*line \d+ /.exec(before)})Stopped`));
  }
  await press(visitor, 'resplay-debugger', 'Continue');
  // It was the second job, and so it is again.
  await visitor.sees(['resplay-debugger', '.standing'], /"2"/);
});
