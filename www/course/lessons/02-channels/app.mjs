// npm install redis
// node app.mjs
import { createClient } from 'redis';

const port = Number(process.env.REDIS_PORT ?? 6379);
const client = await createClient({ socket: { host: '127.0.0.1', port } }).connect();
console.log('copies:', await client.publish('news', 'first'));

const listener = await client.duplicate().connect();
let hear;
const heard = new Promise((resolve) => (hear = resolve));
await listener.subscribe('news', (message) => hear(message));

console.log('copies:', await client.publish('news', 'second'));
console.log('heard:', await heard);
await Promise.all([listener.close(), client.close()]);
