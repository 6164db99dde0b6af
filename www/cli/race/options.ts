// The arguments of `resplay race`.

import { parseArgs } from 'node:util';
import { STATUS, Stop } from './stop';

const NAMES = ['ann', 'bob', 'cy', 'dee', 'eve', 'fay', 'gus', 'hal'];
const USUAL_CLIENTS = 2;
const USUAL_TIMEOUT_SECONDS = 15;
const LONGEST_TIMEOUT_SECONDS = 3600;

export const RACE_OPTIONS = `Options of race:
  --clients N           How many copies run: ${NAMES.slice(0, 3).join(', ')} and so on. By default ${USUAL_CLIENTS}, at most ${NAMES.length}
  --setup FILE          A transcript that makes the starting data
  --condition FILE      A Lua script that returns true if the data is right at the end
  --all                 Go on after the first bad schedule, and count them all
  --out FILE            Write the bad schedule as a transcript
  --timeout SECONDS     How long a copy may take to send a command or exit. By default ${USUAL_TIMEOUT_SECONDS}`;

const USAGE = `Usage: resplay race [OPTION...] -- COMMAND...

Runs copies of your program, and tries every order in which their commands can reach Redis.
Each copy gets REDIS_URL, REDIS_HOST and REDIS_PORT, and its name in RESPLAY_CLIENT.

${RACE_OPTIONS}

Exit status: 0 if no schedule is bad, 1 if one is, 2 for a bad argument or a program that
fails even alone, and 3 if the search was cut short. Only 0 is a proof.`;

const OPTIONS = {
  clients: { type: 'string' },
  setup: { type: 'string' },
  condition: { type: 'string' },
  out: { type: 'string' },
  timeout: { type: 'string' },
  all: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
} as const;

export interface Options {
  command: string[];
  names: string[];
  setup: string | undefined;
  condition: string | undefined;
  out: string | undefined;
  timeoutSeconds: number;
  triesAll: boolean;
}

const badUsage = (message: string) => new Stop(STATUS.unfit, `${message}\nTry resplay race --help`);

/** There are none if only the usage was asked for, which is then printed. */
export function readOptions(args: string[]): Options | undefined {
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  // All that follows the program's name is the program's. npm and PowerShell swallow a `--`, so it may be missing.
  const end = tokens.find(({ kind }) => kind !== 'option');
  const command = end ? args.slice(end.index + Number(end.kind === 'option-terminator')) : [];
  const values = new Map<string, string>();
  for (const token of tokens.slice(0, end && tokens.indexOf(end))) {
    if (token.kind !== 'option') continue;
    const { name, rawName, value } = token;
    if (!Object.hasOwn(OPTIONS, name)) throw badUsage(`unknown option ${rawName}`);
    const needsValue = OPTIONS[name as keyof typeof OPTIONS].type === 'string';
    if (needsValue && (!value || value.startsWith('--'))) throw badUsage(`${rawName} needs a value`);
    if (!needsValue && value !== undefined) throw badUsage(`${rawName} takes no value`);
    if (values.has(name)) throw badUsage(`${rawName} is given twice`);
    values.set(name, value ?? '');
  }
  if (values.has('help')) return void console.log(USAGE);
  if (!command[0]) throw badUsage('race needs a command, as in: resplay race -- python buy.py');

  const count = (name: string, usual: number, most: number) => {
    const text = values.get(name) ?? `${usual}`;
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= most) return Number(text);
    throw badUsage(`--${name} needs a whole number from 1 to ${most}, not "${text}"`);
  };
  return {
    command,
    names: NAMES.slice(0, count('clients', USUAL_CLIENTS, NAMES.length)),
    setup: values.get('setup'),
    condition: values.get('condition'),
    out: values.get('out'),
    timeoutSeconds: count('timeout', USUAL_TIMEOUT_SECONDS, LONGEST_TIMEOUT_SECONDS),
    triesAll: values.has('all'),
  };
}
