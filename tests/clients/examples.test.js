// The programs that the manual shows.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { runProgram, startProgram } from './programs.js';
import { testOnBoth } from './servers.js';

const example = (file) => new URL(`../../docs/examples/watch/${file}`, import.meta.url);

testOnBoth("the Jedis subscriber gets the go-redis publisher's message", async ({ t, port, atEnd }) => {
  const subscriber = await startProgram(t, example('Subscriber.java'), port);
  atEnd(() => subscriber.kill());
  const heard = once(createInterface(subscriber.stdout), 'line');
  assert.deepEqual(await runProgram(example('publisher.go'), port), { stdout: 'copies: 1\n', stderr: '' });
  assert.deepEqual(await heard, ['news: hello from Go']);
});
