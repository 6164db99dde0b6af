// Completes the members of `redis`, and the names of commands from the engine's table.

import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import { Facet } from '@codemirror/state';
import type { Ask } from '../../session/frame';

const FUNCTIONS = {
  call: '(command, …)',
  pcall: '(command, …)',
  error_reply: '(text)',
  status_reply: '(text)',
  log: '(level, message)',
  sha1hex: '(text)',
  setresp: '(version)',
  register_function: '(name, callback)',
  acl_check_cmd: '(command, …)',
  set_repl: '(targets)',
  replicate_commands: '()',
  breakpoint: '()',
  debug: '(value, …)',
};
const CONSTANTS =
  'LOG_DEBUG LOG_VERBOSE LOG_NOTICE LOG_WARNING REDIS_VERSION REDIS_VERSION_NUM REPL_ALL REPL_AOF REPL_NONE REPL_REPLICA REPL_SLAVE';

/** The most used come first. */
const MEMBERS: Completion[] = [
  ...Object.entries(FUNCTIONS).map(([label, detail], place) => ({ label, detail, boost: -place })),
  ...CONSTANTS.split(' ').map((label) => ({ label, boost: -99 })),
];

const MEMBER = /\bredis\.(\w*)$/;
/** Each captures the command before a subcommand, if there is one, and the word that is being typed. */
const NAME_IN_CALL = /\bredis\.(?:p?call|acl_check_cmd)\s*\(\s*["'](?:(\w+)["']\s*,\s*["'])?([\w-]*)$/;
const NAME_IN_LINE = /^\s*(?:(\w+) +)?([\w-]*)$/;

/** What the editor asks the engine through. */
export const engine = Facet.define<Ask, Ask | undefined>({ combine: ([ask]) => ask });

function completeName(context: CompletionContext, pattern: RegExp): CompletionResult | null {
  const [, parent, typed] = pattern.exec(context.matchBefore(pattern)?.text ?? '') ?? [];
  if (typed === undefined || (!typed && !context.explicit)) return null;
  const prefix = parent ? `${parent.toUpperCase()} ` : '';
  const options = new Map<string, Completion>();
  for (const { name, syntax } of context.state.facet(engine)?.({ type: 'commandTable' }) ?? []) {
    const [label = '', subcommand] = name.slice(prefix.length).split(' ');
    if (name.startsWith(prefix)) options.set(label, { label, detail: subcommand ? '…' : syntax });
  }
  return { from: context.pos - typed.length, options: [...options.values()], validFor: /^[\w-]+$/ };
}

export function completeLua(context: CompletionContext): CompletionResult | null {
  const inside = syntaxTree(context.state).resolveInner(context.pos, -1).name;
  if (inside === 'comment') return null;
  if (inside === 'string') return completeName(context, NAME_IN_CALL);
  const member = context.matchBefore(MEMBER);
  return member && { from: member.from + 'redis.'.length, options: MEMBERS, validFor: /^\w*$/ };
}

export const completeCommands = (context: CompletionContext): CompletionResult | null =>
  completeName(context, NAME_IN_LINE);
