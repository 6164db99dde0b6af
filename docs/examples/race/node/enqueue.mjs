// Wrong: two copies can both find the job unseen, and both queue it.
import { Redis } from 'ioredis';

const redis = new Redis(process.env.REDIS_URL);

if (!(await redis.sismember('seen', 'job'))) {
  await redis.sadd('seen', 'job');
  await redis.lpush('queue', 'job');
}
await redis.quit();
