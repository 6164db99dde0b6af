// Inputs at the limits that all clients share. They are cases as in limit-cases.js, each made by a function of the server.

import { edge } from './limit-cases.js';

const MEGABYTE = 2 ** 20;

const connect = (server, count) => Array.from({ length: count }, () => server.connect());
/** The last client's answer, or its error, once all have theirs. */
const lastOf = async (clients, ask) => (await Promise.all(clients.map((client) => ask(client).catch(String)))).at(-1);
const ping = (client) => client.call('PING');

export const CLIENT_CASES = {
  ...edge('# clients', 10_000, (count) => (server) => lastOf(connect(server, count - 2), ping), {
    reply: 'PONG',
    error: /max number of clients reached/,
  }),
  ...edge(
    '# clients, with maxclients lifted',
    20_000,
    (count) => (server) => lastOf(connect(server, count - 2), ping),
    {
      given: [['CONFIG', 'SET', 'maxclients', 1_000_000]],
      reply: 'PONG',
      error: /max number of clients reached/,
    },
  ),
  ...edge(
    'a message of 8 MB to # subscribers',
    32,
    (count) => async (server) => {
      const subscribers = connect(server, count);
      await lastOf(subscribers, (client) => client.call('SUBSCRIBE', 'news'));
      await server.connect().call('PUBLISH', 'news', new Uint8Array(8 * MEGABYTE));
      return String(await lastOf(subscribers, ping));
    },
    { reply: 'pong,', error: /is closed$/, step: 968 },
  ),
  ...edge(
    'a stream entry of 8 MB to # blocked readers',
    32,
    (count) => async (server) => {
      const read = (client) => client.bytes.call('XREAD', 'BLOCK', 0, 'STREAMS', 'log', '$').then(() => 'read');
      const outcome = lastOf(connect(server, count), read);
      await server.connect().call('XADD', 'log', '*', 'field', new Uint8Array(8 * MEGABYTE));
      return outcome;
    },
    { reply: 'read', keepsWrites: true, error: /is closed$/, step: 968 },
  ),
  'a list of 40 times 8 MB to 40 blocked clients, of whom 8 are closed and take nothing': {
    given: [['EVAL', "for n = 1, 40 do redis.call('RPUSH', 'full', ARGV[1]) end", 0, new Uint8Array(8 * MEGABYTE)]],
    command: async (server) => {
      const outcome = lastOf(connect(server, 40), (client) => client.bytes.call('BLPOP', 'jobs', 0));
      const other = server.connect();
      await other.call('RENAME', 'full', 'jobs');
      return [await outcome, await other.call('LLEN', 'jobs')];
    },
    reply: ['Error: Connection is closed', 8],
  },
  ...edge(
    '# transactions that each queue 50 MB',
    10,
    (count) => (server) => {
      const commands = [['MULTI'], ['SET', 'other', new Uint8Array(50 * MEGABYTE)]];
      const queue = async (client) => (await client.call(...commands[0]), client.call(...commands[1]));
      return lastOf(connect(server, count), queue);
    },
    { reply: 'QUEUED', error: /the input exceeds Resplay's limit of 512 MB$/ },
  ),
};
