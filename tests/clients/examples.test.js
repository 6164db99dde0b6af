// The programs that the manual shows.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { commandFor, runProgram, startProgram } from './programs.js';
import { testOnBoth } from './servers.js';

const example = (file) => new URL(`../../docs/examples/watch/${file}`, import.meta.url);

// The first compilation of go-redis may take longer than a test is given.
await commandFor(example('publisher.go'));

testOnBoth("the Jedis subscriber gets the go-redis publisher's message", async ({ t, port, atEnd }) => {
  const subscriber = await startProgram(t, example('Subscriber.java'), port);
  atEnd(() => subscriber.kill());
  const heard = once(createInterface(subscriber.stdout), 'line');
  assert.deepEqual(await runProgram(example('publisher.go'), port), { stdout: 'copies: 1\n', stderr: '' });
  assert.deepEqual(await heard, ['news: hello from Go']);
});

test('the Java programs ask jbang for the Jedis that they are tested with', () => {
  const text = (file) => readFileSync(new URL(file, import.meta.url), 'utf8');
  const [, version] = /jedis<\/artifactId>\s*<version>(.+?)</.exec(text('pom.xml'));
  const lessons = '../../www/course/lessons/';
  const apps = readdirSync(new URL(lessons, import.meta.url), { recursive: true }).filter((file) =>
    file.endsWith('.java'),
  );
  assert.ok(apps.length > 0);
  for (const file of [example('Subscriber.java'), ...apps.map((app) => lessons + app)]) {
    assert.ok(text(file).includes(`//DEPS redis.clients:jedis:${version}\n`), String(file));
  }
});
