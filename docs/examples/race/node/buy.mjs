// Wrong: two buyers can both see the last ticket before either takes it.
import { Redis } from 'ioredis';

const redis = new Redis(process.env.REDIS_URL);
const buyer = process.env.RESPLAY_CLIENT;

if (Number(await redis.get('stock')) > 0) {
  await redis.decr('stock');
  await redis.rpush('buyers', buyer);
}
await redis.quit();
