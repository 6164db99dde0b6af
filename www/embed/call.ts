// Types a command for the host page, and picks its reply out of all that the terminals show.

import type { Lab, LabOutput, TerminalId } from '../engine/load';
import type { SharedSession } from './shared-session';

/** What a transcript's unnamed prompts stand for. */
export const DEFAULT_CLIENT = 'redis';

const lastCalls = new WeakMap<SharedSession, Map<string, Promise<unknown>>>();

/** A client connects when it is first named. */
export const terminalOf = (lab: Lab, client: string): TerminalId =>
  lab.snapshot().terminals.find(({ name }) => name === client)?.id ?? lab.addTerminal(client);

/** Calls for one client wait for each other, so that the next line which its terminal takes is this command. */
export function call(shared: SharedSession, client: string, command: string, prepare: () => void): Promise<string> {
  const calls = lastCalls.get(shared) ?? new Map<string, Promise<unknown>>();
  lastCalls.set(shared, calls);
  const send = () => sendNow(shared, client, command, prepare);
  const reply = (calls.get(client) ?? Promise.resolve()).then(send, send);
  calls.set(client, reply);
  return reply;
}

async function sendNow(shared: SharedSession, client: string, command: string, prepare: () => void): Promise<string> {
  const hasBacklog = () => shared.session.snapshot().terminals.some((it) => it.name === client && it.pendingLines > 0);
  await shared.until(() => shared.frame.time.isPast || !hasBacklog());
  let [isTaken, reply] = [false, undefined as { text: string } | undefined];
  const stop = shared.listen((name, output) => {
    if (name !== client || reply) return;
    if (output.type === 'input') isTaken = true;
    else if (output.type === 'reply' && isTaken && !output.isPush) reply = output;
    else if (meansNoReply(output, isTaken)) reply = { text: '' };
  });
  try {
    prepare();
    await shared.give((lab) => lab.apply({ type: 'submit', terminal: terminalOf(lab, client), text: command }));
    return (await shared.until(() => reply)).text;
  } finally {
    stop();
  }
}

/** The terminal dealt with the line itself, as with CLEAR, or gave it up, as at Ctrl-C. */
function meansNoReply(output: LabOutput, isTaken: boolean): boolean {
  if (output.type !== 'notice') return output.type === 'removed' || (isTaken && output.type === 'clear');
  const { type } = output.notice;
  return type === 'linesDropped' || type === 'pasteTooLarge' || (isTaken && type !== 'reconnected');
}
