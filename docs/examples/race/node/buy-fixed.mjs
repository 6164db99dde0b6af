// Fixed: a script looks at the stock and takes the ticket in one step.
import { Redis } from 'ioredis';

const redis = new Redis(process.env.REDIS_URL);
const buyer = process.env.RESPLAY_CLIENT;

redis.defineCommand('buy', {
  numberOfKeys: 2,
  lua: `
    if tonumber(redis.call('GET', KEYS[1])) <= 0 then return 0 end
    redis.call('DECR', KEYS[1])
    redis.call('RPUSH', KEYS[2], ARGV[1])
    return 1`,
});
await redis.buy('stock', 'buyers', buyer);
await redis.quit();
