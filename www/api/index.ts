// The JS API: a server in this process. `public.d.ts` describes it.

import { Host } from '../engine/host';
import { Client } from './client';
import type { Listening } from './loopback';
import type * as Public from './public';
import { describe } from './request';
import { Sockets } from './sockets';

export { ReplyError } from './reply';

const DEFAULT_SCRIPT_CEILING = 60_000;
/** The latest time that a `Date` can hold. */
const LATEST_TIME = 8.64e15;

export const start: typeof Public.start = async (options = {}) => {
  if (typeof options !== 'object' || options === null) {
    throw new TypeError(`The options must be an object, not ${describe(options)}`);
  }
  const { seed, now, scriptCeiling = DEFAULT_SCRIPT_CEILING, ...others } = options;
  const [unknown] = Object.keys(others);
  if (unknown) throw new TypeError(`Unknown option "${unknown}": start takes seed, now and scriptCeiling`);

  const host = await Host.start({
    seed: seed === undefined ? undefined : wholeNumber('seed', seed, 0),
    manualTime: now === undefined ? undefined : wholeNumber('now', now, 0, LATEST_TIME),
    scriptCeiling: scriptCeiling === Infinity ? undefined : wholeNumber('scriptCeiling', scriptCeiling, 1),
  });
  let time = now;
  let sockets: Sockets | undefined;
  const ports: Listening[] = [];

  return {
    connect(name) {
      if (name !== undefined && typeof name !== 'string') {
        throw new TypeError(`A client's name must be a string, not ${describe(name)}`);
      }
      return new Client(host, name);
    },
    advance(milliseconds) {
      if (time === undefined) throw new Error('advance needs a manual clock: use start({ now: Date.now() })');
      time += wholeNumber('milliseconds', milliseconds, 0, LATEST_TIME - time);
      host.advance(milliseconds);
    },
    async listen(port) {
      // An import would keep this file from loading in a browser, and would trouble the bundlers that build for one.
      const net = globalThis.process?.getBuiltinModule?.('node:net');
      if (!net) throw new Error('listen needs Node 20.16, or 22.3 or later');
      const listening = await (sockets ??= new Sockets(host)).listen(net, wholeNumber('port', port, 0, 65535));
      ports.push(listening);
      if (!host.isClosed) return listening.port;
      listening.close();
      throw new Error('The server is closed');
    },
    close() {
      for (const listening of ports.splice(0)) listening.close();
      host.close();
    },
  };
};

function wholeNumber(name: string, value: number, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const Refusal = typeof value === 'number' ? RangeError : TypeError;
  throw new Refusal(`${name} must be a whole number from ${least} to ${most}, not ${describe(value)}`);
}
