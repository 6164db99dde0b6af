// The `resplay` command.

import { parseArgs } from 'node:util';
import { check } from './check/check';
import type { Address } from './check/connection';
import { grade } from './grade/grade';
import { handout } from './grade/handout';
import { servePage } from './page';
import { RACE_OPTIONS } from './race/options';
import { race } from './race/race';
import { Refusal } from './refusal';
import { serveResp } from './serve';
import { watch } from './watch/watch';

/** The build puts in the version from package.json. */
declare const RESPLAY_VERSION: string;

const USAGE = `Resplay: a Redis you can watch.

Usage:
  resplay [--port N]         Serve the page, and print its address
  resplay serve [--port N]   Be a Redis server for redis-cli and any other client
  resplay watch [--port N]   The same, with a page that shows what your program does
  resplay check FILE...      Run transcripts, and the redis blocks of Markdown files,
                             and fail if an expected output does not hold.
                             A folder stands for the .redis and .md files under it
  resplay race -- COMMAND... Run copies of your program in every order of their commands,
                             and show a schedule that goes wrong
  resplay grade FILE...      Mark the homework that students have handed in.
                             A folder stands for the .json files under it
  resplay handout DIR OUT    Write a lesson's copy for students into the folder OUT,
                             without its solution and its hidden checks

Options:
  -p, --port N          The port, on this machine only; 0 picks a free one.
                        By default 7379 for the page, and 6379 for serve and watch
  --load FILE           For serve and watch: start with the data of this RDB snapshot.
                        The file is only read
  -h, --help            Print this text
  -v, --version         Print the version

Options of grade:
  --lesson DIR          Mark against your own lesson, or a folder of them,
                        and not against the course
  --csv                 Print a row for each student and lesson

Options of check:
  --notes               Also take the sessions in blocks fenced bash, shell, text or not
                        at all, and let blocks go on from those above
  --update              Write the true output into the files
  --against HOST:PORT   Run on a real Redis, which must hold no data. Steps that
                        reach past what their transcript made are refused
  --flush               With --against: the whole server is yours. Erase all that it
                        holds before each transcript, and send those steps too

${RACE_OPTIONS}`;

const CHECK_OPTIONS = {
  notes: { type: 'boolean' },
  update: { type: 'boolean' },
  against: { type: 'string' },
  flush: { type: 'boolean' },
} as const;

const GRADE_OPTIONS = { lesson: { type: 'string' }, csv: { type: 'boolean' } } as const;

const OPTIONS = {
  ...GRADE_OPTIONS,
  ...CHECK_OPTIONS,
  port: { type: 'string', short: 'p' },
  load: { type: 'string' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean', short: 'v' },
} as const;

class BadUsage extends Error {}

async function main(): Promise<void> {
  // Its arguments end in another program's, and it has exit statuses of its own.
  if (process.argv[2] === 'race') return void (process.exitCode = await race(process.argv.slice(3)));
  // In strict mode, Node's own messages would advise things that do not apply here.
  const { values, positionals, tokens } = parseArgs({ options: OPTIONS, strict: false, tokens: true });
  const options = tokens.filter((token) => token.kind === 'option');
  for (const { name, rawName } of options) {
    if (!Object.hasOwn(OPTIONS, name)) throw new BadUsage(`unknown option ${rawName}`);
  }
  if (values.help) return console.log(USAGE);
  if (values.version) return console.log(RESPLAY_VERSION);

  const [command, ...paths] = positionals;
  if (command === 'grade' || command === 'handout') return homework(command, paths, options);
  const stray = options.find(({ name }) => Object.hasOwn(GRADE_OPTIONS, name));
  if (stray) throw new BadUsage(`${stray.rawName} is only an option of grade`);
  const { load } = values;
  if (load !== undefined && command !== 'serve' && command !== 'watch')
    throw new BadUsage('--load is only an option of serve and watch');
  if (typeof load === 'boolean' || load === '' || load?.startsWith('--')) throw new BadUsage('--load needs a file');
  if (options.filter(({ name }) => name === 'load').length > 1) throw new BadUsage('--load takes one file');
  const isCheck = command === 'check';
  if (command !== undefined && !['serve', 'watch', 'check'].includes(command))
    throw new BadUsage(`unknown command "${command}"`);
  for (const { name, rawName, value } of options) {
    if (Object.hasOwn(CHECK_OPTIONS, name) !== isCheck) {
      throw new BadUsage(`${rawName} is ${isCheck ? 'not' : 'only'} an option of check`);
    }
    // `--flush=false` must not pass for leave to flush.
    if (value !== undefined && ['notes', 'update', 'flush'].includes(name))
      throw new BadUsage(`${rawName} takes no value`);
  }
  if (isCheck) {
    const against = values.against === undefined ? undefined : parseAddress(values.against);
    if (paths.length === 0) throw new BadUsage('check needs a file');
    if (values.flush && !against) throw new BadUsage('--flush needs --against');
    if (
      !(await check(paths, {
        isUpdate: !!values.update,
        readsNotes: !!values.notes,
        against,
        mayFlush: !!values.flush,
      }))
    )
      process.exitCode = 1;
    return;
  }
  if (paths.length > 0) throw new BadUsage(`unexpected argument "${paths[0]}"`);
  const port = values.port === undefined ? undefined : parsePort(values.port);
  await (command ? (command === 'serve' ? serveResp : watch)(port, load) : servePage(port));
}

type Option = { name: string; rawName: string; value?: string };

async function homework(command: 'grade' | 'handout', paths: string[], options: Option[]): Promise<void> {
  for (const { name, rawName, value } of options) {
    if (command !== 'grade' || !Object.hasOwn(GRADE_OPTIONS, name))
      throw new BadUsage(`${rawName} is not an option of ${command}`);
    if (name === 'csv' && value !== undefined) throw new BadUsage(`${rawName} takes no value`);
    if (name === 'lesson' && (!value || value.startsWith('--'))) throw new BadUsage(`${rawName} needs a folder`);
  }
  if (command === 'handout') {
    const [from, to, more] = paths;
    if (!from || !to || more) throw new BadUsage('handout needs the folder of a lesson, and a folder to write to');
    return handout(from, to);
  }
  if (paths.length === 0) throw new BadUsage('grade needs a file');
  const folders = options.flatMap(({ value }) => value ?? []);
  const isCsv = options.some(({ name }) => name === 'csv');
  if (!(await grade(paths, folders, isCsv))) process.exitCode = 1;
}

function parsePort(text: string | boolean): number {
  if (typeof text === 'string' && /^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new BadUsage(`--port needs a number from 0 to 65535${typeof text === 'string' ? `, not "${text}"` : ''}`);
}

function parseAddress(text: string | boolean): Address {
  const [, name, ipv6, port] = /^(?:([\w.-]+)|\[([\da-f:.]+)\]):(\d+)$/i.exec(String(text)) ?? [];
  const host = name ?? ipv6;
  if (host && Number(port) >= 1 && Number(port) <= 65535) return { host, port: Number(port) };
  throw new BadUsage(`--against needs HOST:PORT${typeof text === 'string' ? `, not "${text}"` : ''}`);
}

try {
  await main();
} catch (error) {
  if (!(error instanceof BadUsage || error instanceof Refusal)) throw error;
  console.error(`resplay: ${error.message}`);
  if (error instanceof BadUsage) console.error('Try resplay --help');
  process.exitCode = error instanceof BadUsage ? 2 : 1;
}
