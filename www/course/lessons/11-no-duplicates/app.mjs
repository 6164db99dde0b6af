// npm install redis
// node app.mjs
import { createClient } from 'redis';

const ADD_ONCE = `
if redis.call('SISMEMBER', KEYS[1], ARGV[1]) == 0 then
  redis.call('SADD', KEYS[1], ARGV[1])
  redis.call('RPUSH', KEYS[2], ARGV[1])
end`;

const port = Number(process.env.REDIS_PORT ?? 6379);
const client = await createClient({ socket: { host: '127.0.0.1', port } }).connect();

async function addSongs() {
  const own = await client.duplicate().connect();
  for (const song of ['jazz', 'folk', 'soul']) {
    await own.eval(ADD_ONCE, { keys: ['seen', 'playlist'], arguments: [song] });
  }
  await own.close();
}

await client.del(['seen', 'playlist']);
await Promise.all(Array.from({ length: 8 }, addSongs));
console.log('playlist:', ...(await client.lRange('playlist', 0, -1)));
await client.close();
