// Types a command for the host page, and picks its reply out of all that the terminals show.

import type { Lab, LabOutput, TerminalId } from '../engine/load';
import type { Room } from './room';

/** What a transcript's unnamed prompts stand for. */
export const DEFAULT_CLIENT = 'redis';

const lastCalls = new WeakMap<Room, Map<string, Promise<unknown>>>();

/** A client connects when it is first named. */
export const terminalOf = (lab: Lab, client: string): TerminalId =>
  lab.snapshot().terminals.find(({ name }) => name === client)?.id ?? lab.addTerminal(client);

/** Calls for one client wait for each other, so that the next line which its terminal takes is this command. */
export function call(room: Room, client: string, command: string, prepare: () => void): Promise<string> {
  const calls = lastCalls.get(room) ?? new Map<string, Promise<unknown>>();
  lastCalls.set(room, calls);
  const send = () => sendNow(room, client, command, prepare);
  const reply = (calls.get(client) ?? Promise.resolve()).then(send, send);
  calls.set(client, reply);
  return reply;
}

async function sendNow(room: Room, client: string, command: string, prepare: () => void): Promise<string> {
  const hasBacklog = (lab: Lab) => lab.snapshot().terminals.some((it) => it.name === client && it.pendingLines > 0);
  await room.until(() => room.frame.time.isPast || !room.frame.ask(hasBacklog));
  let [isTaken, reply] = [false, undefined as { text: string } | undefined];
  const stop = room.listen((name, output) => {
    if (name !== client || reply) return;
    if (output.type === 'input') isTaken = true;
    else if (output.type === 'reply' && isTaken && !output.isPush) reply = output;
    else if (meansNoReply(output, isTaken)) reply = { text: '' };
  });
  try {
    prepare();
    await room.give((lab) => lab.submit(terminalOf(lab, client), command));
    return (await room.until(() => reply)).text;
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
