import { start } from '../../dist/index.mjs';

/** A server that lasts as long as the test, with two clients. */
export async function started(t, options) {
  const server = await start(options);
  t.after(() => server.close());
  return { server, ann: server.connect('ann'), bob: server.connect('bob') };
}

/** The list that gathers the client's events of one kind. */
export function heard(client, event) {
  const events = [];
  client.on(event, (detail) => events.push(detail));
  return events;
}
