// The `resplay` command.

import { parseArgs } from 'node:util';
import { Refusal } from './listen';
import { servePage } from './page';
import { serveResp } from './serve';

/** The build puts in the version from package.json. */
declare const RESPLAY_VERSION: string;

const USAGE = `Resplay: a Redis you can watch.

Usage:
  resplay [--port N]         Serve the page, and print its address
  resplay serve [--port N]   Be a Redis server for redis-cli and any other client

Options:
  -p, --port N    The port, on 127.0.0.1 only; 0 picks a free one.
                  By default 7379 for the page, and 6379 for serve
  -h, --help      Print this text
  -v, --version   Print the version`;

const OPTIONS = {
  port: { type: 'string', short: 'p' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

class BadUsage extends Error {}

async function main(): Promise<void> {
  // In strict mode, Node's own messages would advise things that do not apply here.
  const { values, positionals, tokens } = parseArgs({ options: OPTIONS, strict: false, tokens: true });
  for (const token of tokens) {
    if (token.kind === 'option' && !Object.hasOwn(OPTIONS, token.name)) {
      throw new BadUsage(`unknown option ${token.rawName}`);
    }
  }
  if (values.help) return console.log(USAGE);
  if (values.version) return console.log(RESPLAY_VERSION);

  const [command, extra] = positionals;
  if (command !== undefined && command !== 'serve') throw new BadUsage(`unknown command "${command}"`);
  if (extra !== undefined) throw new BadUsage(`unexpected argument "${extra}"`);
  const port = values.port === undefined ? undefined : parsePort(values.port);
  await (command === 'serve' ? serveResp(port) : servePage(port));
}

function parsePort(text: string | boolean): number {
  if (typeof text === 'string' && /^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new BadUsage(`--port needs a number from 0 to 65535${typeof text === 'string' ? `, not "${text}"` : ''}`);
}

try {
  await main();
} catch (error) {
  if (!(error instanceof BadUsage || error instanceof Refusal)) throw error;
  console.error(`resplay: ${error.message}`);
  if (error instanceof BadUsage) console.error('Try resplay --help');
  process.exitCode = error instanceof BadUsage ? 2 : 1;
}
