// Fixed: SADD looks and adds in one step, and tells only one copy that the job is new.
import { Redis } from 'ioredis';

const redis = new Redis(process.env.REDIS_URL);

if ((await redis.sadd('seen', 'job')) === 1) {
  await redis.lpush('queue', 'job');
}
await redis.quit();
