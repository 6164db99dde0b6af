// npm install redis
// node app.mjs
import { createClient } from 'redis';

const MULTIPLY = `
local n = redis.call('GET', KEYS[1]) * ARGV[1]
redis.call('SET', KEYS[1], n)
return n`;

const port = Number(process.env.REDIS_PORT ?? 6379);
const client = await createClient({ socket: { host: '127.0.0.1', port } }).connect();
const sha = await client.scriptLoad(MULTIPLY);

async function multiply(key, factor) {
  const input = { keys: [key], arguments: [String(factor)] };
  try {
    return await client.evalSha(sha, input);
  } catch (error) {
    if (!error.message.startsWith('NOSCRIPT')) throw error;
    return client.eval(MULTIPLY, input);
  }
}

await client.set('price', '7');
console.log('price:', await multiply('price', 6));
await client.scriptFlush();
console.log('price:', await multiply('price', 2));
await client.close();
