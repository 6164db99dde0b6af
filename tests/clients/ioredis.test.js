// ioredis, and the libraries that stand on it.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { FlowProducer, Queue, QueueEvents, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { RateLimiterRedis } from 'rate-limiter-flexible';
import { Mutex, Semaphore } from 'redis-semaphore';
import { HOST, testOnBoth } from './servers.js';

function connect({ port, atEnd }, options) {
  const redis = new Redis({ host: HOST, port, maxRetriesPerRequest: null, ...options });
  atEnd(() => redis.disconnect());
  return redis;
}

const times = (count, action) => Promise.all(Array.from({ length: count }, (_, index) => action(index)));

testOnBoth('ioredis pipelines, scans and runs a script of its own', async (server) => {
  const redis = connect(server, { db: 3, connectionName: 'shop' });
  await redis.pipeline(Array.from({ length: 500 }, (_, n) => ['hset', `item:${n}`, 'stock', n])).exec();
  const keys = await redis.scanStream({ match: 'item:*', count: 50 }).toArray();
  assert.equal(new Set(keys.flat()).size, 500);

  redis.defineCommand('sell', { numberOfKeys: 1, lua: "return redis.call('HINCRBY', KEYS[1], 'stock', -ARGV[1])" });
  assert.equal(await redis.sell('item:9', 2), 7);
  await redis.script('FLUSH');
  assert.equal(await redis.sell('item:9', 2), 5);
  assert.deepEqual(await redis.hgetall('item:9'), { stock: '5' });
  assert.match(await redis.client('LIST'), /name=shop .*db=3 .*lib-name=ioredis/);
});

testOnBoth('ioredis clients that race with WATCH lose no update', async (server) => {
  await times(4, async () => {
    const redis = connect(server);
    for (let done = 0; done < 25;) {
      await redis.watch('n');
      const next = Number(await redis.get('n')) + 1;
      if (await redis.multi().set('n', next).exec()) done++;
    }
  });
  assert.equal(await connect(server).get('n'), '100');
});

testOnBoth('ioredis subscribes again after it is killed, and monitors', async (server) => {
  const [subscriber, publisher] = [connect(server), connect(server)];
  await subscriber.psubscribe('news.*');
  const monitor = await publisher.monitor();
  server.atEnd(() => monitor.disconnect());
  const seen = once(monitor, 'monitor');
  await publisher.get('a "key"');
  assert.deepEqual((await seen)[1], ['get', 'a "key"']);

  assert.equal(await publisher.client('KILL', 'TYPE', 'pubsub'), 1);
  const heard = once(subscriber, 'pmessageBuffer');
  while ((await publisher.publish('news.eu', Buffer.of(0xff))) === 0) await sleep(10);
  assert.deepEqual((await heard)[2], Buffer.of(0xff));
});

testOnBoth('a mutex and a semaphore admit as many holders as they should', async (server) => {
  async function mostHoldersOf(createLock) {
    let [holders, most] = [0, 0];
    await times(6, async () => {
      const lock = createLock(connect(server), { acquireTimeout: 60_000, lockTimeout: 60_000 });
      await lock.acquire();
      most = Math.max(most, ++holders);
      await sleep(50);
      holders--;
      await lock.release();
    });
    return most;
  }
  assert.equal(await mostHoldersOf((redis, options) => new Mutex(redis, 'door', options)), 1);
  assert((await mostHoldersOf((redis, options) => new Semaphore(redis, 'room', 2, options))) <= 2);
  assert.equal(await connect(server).dbsize(), 0);
});

testOnBoth('a lock whose holder went quiet expires', async (server) => {
  const redis = connect(server);
  await new Mutex(redis, 'door', { lockTimeout: 200, refreshInterval: 0 }).acquire();
  assert(await new Mutex(redis, 'door', { acquireTimeout: 60_000, refreshInterval: 0 }).tryAcquire());
});

testOnBoth('a rate limiter shares one allowance between clients', async (server) => {
  const limiter = () => new RateLimiterRedis({ storeClient: connect(server), points: 10, duration: 600 });
  const limiters = [limiter(), limiter()];
  const results = await Promise.allSettled(Array.from({ length: 30 }, (_, n) => limiters[n % 2].consume('ann')));
  const refusals = results.filter(({ status }) => status === 'rejected');
  assert.equal(refusals.length, 20);
  assert(refusals.every(({ reason }) => reason.msBeforeNext > 0 && reason.msBeforeNext <= 600_000));
  assert.equal((await limiters[0].consume('bob')).remainingPoints, 9);
});

async function openQueue(server) {
  const errors = [];
  server.atEnd(() => assert.deepEqual(errors, []));
  async function open(create) {
    const opened = create({ connection: connect(server) });
    opened.on('error', (error) => errors.push(error));
    server.atEnd(() => opened.close());
    await opened.waitUntilReady();
    return opened;
  }
  return {
    queue: await open((options) => new Queue('mail', options)),
    events: await open((options) => new QueueEvents('mail', { ...options, lastEventId: '0' })),
    flows: await open((options) => new FlowProducer(options)),
    addWorker: (work) => open((options) => new Worker('mail', work, options)),
  };
}

testOnBoth('BullMQ runs jobs by priority, and a delayed one after its delay', async (server) => {
  const { queue, events, addWorker } = await openQueue(server);
  await queue.add('low', {}, { priority: 9 });
  await queue.add('high', {}, { priority: 1 });
  const delayed = await queue.add('delayed', { to: '小明' }, { delay: 500, priority: 10 });
  const order = [];
  await addWorker(async ({ name, data }) => (order.push(name), { ...data, at: Date.now() }));
  const { to, at } = await delayed.waitUntilFinished(events);
  assert.deepEqual(order, ['high', 'low', 'delayed']);
  assert.equal(to, '小明');
  assert(at >= delayed.timestamp + 500);
});

testOnBoth('BullMQ retries a job with backoff, and gives up on another', async (server) => {
  const { queue, events, addWorker } = await openQueue(server);
  await addWorker(async ({ data, attemptsMade }) => {
    if (attemptsMade < data.failures) throw new Error(`failure ${attemptsMade + 1}`);
    return attemptsMade;
  });
  const options = { attempts: 3, backoff: { type: 'exponential', delay: 20 } };
  assert.equal(await (await queue.add('flaky', { failures: 2 }, options)).waitUntilFinished(events), 2);
  await assert.rejects((await queue.add('broken', { failures: 9 }, options)).waitUntilFinished(events), /failure 3/);
  assert.deepEqual(await queue.getJobCounts('completed', 'failed'), { completed: 1, failed: 1 });
});

testOnBoth('BullMQ workers compete for the children of a flow, and each job runs once', async (server) => {
  const { events, flows, addWorker } = await openQueue(server);
  const runs = [];
  await times(3, (worker) =>
    addWorker(async (job) => {
      if (job.name === 'sum') return Object.values(await job.getChildrenValues()).reduce((a, b) => a + b);
      runs.push(worker);
      await sleep(10);
      return job.data.n;
    }),
  );
  const children = Array.from({ length: 60 }, (_, n) => ({ name: 'part', queueName: 'mail', data: { n } }));
  const { job } = await flows.add({ name: 'sum', queueName: 'mail', children });
  assert.equal(await job.waitUntilFinished(events), (59 * 60) / 2);
  assert.equal(runs.length, 60);
  assert(new Set(runs).size > 1);
});
