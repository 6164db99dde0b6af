// One way through a user's steps, from the start. Branches that begin alike make up the tree.

import type { StoredBranch } from './stored-work';

export interface Branch {
  transcript: string;
  /** Unknown until it has been played to its end. */
  steps?: number;
  /** When it was last the open one. */
  leftAt: number;
  /** The clock is paused while it is open. */
  isPaused?: boolean;
}

/** The transcript up to the last thing that the user did. The time that passed after it is not work. */
function withoutIdleEnd(transcript: string): string {
  let end = transcript.length;
  for (;;) {
    const start = transcript.lastIndexOf('\n', end - 2) + 1;
    if (!/^@(wait|until) [\w ]+\n$/.test(transcript.slice(start, end))) return transcript.slice(0, end);
    end = start;
  }
}

/** Whether the longer has every step of the shorter, at the same time and in the same order. */
export const continues = (longer: string, shorter: string): boolean => longer.startsWith(withoutIdleEnd(shorter));

/** The length of the whole lines that both begin with. */
function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a.charCodeAt(length) === b.charCodeAt(length)) length++;
  return length && a.lastIndexOf('\n', length - 1) + 1;
}

/** The commands of a transcript, from where it parts from another. */
export const commandsIn = (transcript: string, apartFrom = ''): string[] =>
  transcript.slice(sharedLength(transcript, apartFrom)).match(/^[^\s@>]+> .{0,200}/gm) ?? [];

/** In the order of their text, neighbours share the most, so the steps before a fork are stored about once. */
export function packBranches(open: string, branches: readonly Branch[]): StoredBranch[] {
  const sorted = branches.toSorted((a, b) => (a.transcript < b.transcript ? -1 : 1));
  return sorted.map(({ transcript, steps, leftAt }, place) => {
    const shared = sharedLength(transcript, sorted[place - 1]?.transcript ?? open);
    return { shared, rest: transcript.slice(shared), steps, leftAt };
  });
}

export function unpackBranches(open: string, stored: StoredBranch[]): Branch[] {
  let transcript = open;
  return stored.map(({ shared, rest, ...facts }) => ({
    ...facts,
    transcript: (transcript = transcript.slice(0, shared) + rest),
  }));
}
