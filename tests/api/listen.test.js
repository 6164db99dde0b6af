import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { networkInterfaces } from 'node:os';
import { test } from 'node:test';
import { launchResplay, resp, Wire } from './sockets.js';
import { started } from './started.js';

const hasIpv6 = Object.values(networkInterfaces()).some((addresses) =>
  addresses.some(({ address }) => address === '::1'),
);
const LOOPBACK = hasIpv6 ? ['127.0.0.1', '::1'] : ['127.0.0.1'];

test('a socket and a client of the API share the server, whose clock the test moves', async (t) => {
  const { server, ann } = await started(t, { now: 1_800_000_000_000 });
  const wire = await Wire.open(t, await server.listen(0));
  assert.equal(await wire.ask('SET', 'session', 'ann', 'EX', 3600), '+OK\r\n');
  assert.equal(await ann.call('TTL', 'session'), 3600);
  await wire.write(resp('PING') + resp('BLPOP', 'jobs', 7200));
  assert.equal(await wire.read(), '+PONG\r\n');
  server.advance(7_200_000);
  assert.equal(await wire.read(), '*-1\r\n');
  assert.equal(await wire.ask('GET', 'session'), '$-1\r\n');
});

test('close ends the sockets and frees the port', async (t) => {
  const { server } = await started(t);
  const port = await server.listen(0);
  const wire = await Wire.open(t, port);
  await wire.ask('PING');
  server.close();
  assert.equal(await wire.readUntilClosed(), '');
  await assert.rejects(server.listen(port), /The server is closed/);
  assert.equal(await (await started(t)).server.listen(port), port);
});

test('a bad port is refused, and so is one that is taken on either address of localhost', async (t) => {
  const { server } = await started(t);
  await assert.rejects(server.listen('6379'), TypeError);
  await assert.rejects(server.listen(65536), RangeError);
  for (const address of LOOPBACK) {
    const holder = createServer().listen(0, address);
    t.after(() => holder.close());
    await once(holder, 'listening');
    await assert.rejects(server.listen(holder.address().port), { code: 'EADDRINUSE' });
  }
});

test('serve answers on each address of localhost, and names its clients as Redis does', async (t) => {
  const { port } = await launchResplay(t, 'serve');
  for (const address of LOOPBACK) {
    const wire = await Wire.open(t, port, address);
    const shown = `${address === '::1' ? '[::1]' : address}:${wire.socket.localPort}`;
    assert.ok((await wire.ask('CLIENT', 'INFO')).includes(` addr=${shown} `));
  }
});
