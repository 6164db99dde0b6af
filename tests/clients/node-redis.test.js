import assert from 'node:assert/strict';
import { createClient, WatchError } from 'redis';
import { until } from '../api/sockets.js';
import { HOST, testOnBoth } from './servers.js';

for (const RESP of [2, 3]) {
  async function connect({ port, atEnd }) {
    const client = await createClient({ RESP, socket: { host: HOST, port } }).connect();
    atEnd(() => client.destroy());
    return client;
  }

  testOnBoth(`node-redis keeps a leaderboard in RESP${RESP}`, async (server) => {
    const [client, rival] = [await connect(server), await connect(server)];
    assert.equal((await client.clientInfo()).resp, RESP);
    await client.multi().hSet('ann', { level: 3 }).zAdd('board', { value: 'ann', score: 1.5 }).exec();
    assert.deepEqual({ ...(await client.hGetAll('ann')) }, { level: '3' });

    await client.watch('board');
    assert.equal(await rival.zIncrBy('board', 2.25, 'bob'), 2.25);
    await assert.rejects(client.multi().del('board').exec(), WatchError);
    assert.deepEqual(await client.zRangeWithScores('board', 0, -1, { REV: true }), [
      { value: 'bob', score: 2.25 },
      { value: 'ann', score: 1.5 },
    ]);

    await client.functionLoad(`#!lua name=board
      redis.register_function('best', function(keys) return redis.call('ZRANGE', keys[1], -1, -1)[1] end)`);
    assert.equal(await client.fCall('best', { keys: ['board'] }), 'bob');
  });

  testOnBoth(`node-redis hears channels, patterns and an expiry in RESP${RESP}`, async (server) => {
    const [subscriber, client] = [await connect(server), await connect(server)];
    const heard = [];
    const listener = (message, channel) => heard.push(`${channel} ${message}`);
    await subscriber.subscribe(['a', 'b'], listener);
    await subscriber.pSubscribe('__keyevent@*', listener);
    await subscriber.unsubscribe('b');
    await client.configSet('notify-keyspace-events', 'Ex');
    assert.deepEqual([await client.publish('a', 'one'), await client.publish('b', 'two')], [1, 0]);
    await client.pSetEx('session', 20, 'v');
    await until(() => heard.length === 2);
    assert.deepEqual(heard, ['a one', '__keyevent@0__:expired session']);
  });

  testOnBoth(`node-redis works through a stream in RESP${RESP}`, async (server) => {
    const [worker, client] = [await connect(server), await connect(server)];
    await client.xGroupCreate('orders', 'packers', '$', { MKSTREAM: true });
    const reading = worker.xReadGroup('packers', 'ann', { key: 'orders', id: '>' }, { BLOCK: 0 });
    const id = await client.xAdd('orders', '*', { item: 'tea' });
    const [{ messages }] = await reading;
    assert.deepEqual([messages[0].id, messages[0].message.item], [id, 'tea']);
    assert.equal((await client.xAutoClaim('orders', 'packers', 'bob', 0, '0')).messages[0].id, id);
    assert.equal(await client.xAck('orders', 'packers', id), 1);
    assert.equal((await client.xPending('orders', 'packers')).pending, 0);
  });
}
