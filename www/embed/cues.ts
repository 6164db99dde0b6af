// What a reader makes of each kind of step.

import type { Cue as EngineCue } from '../engine/load';

/**
 * A `gap` is time that passed while a shared link was recorded. It passes again, unseen, with the step after it.
 * The time between the last step and the sharing is `skipped`.
 * A `cut` says that the next step came in the middle of the last one's work, so the two are played together.
 */
export type Cue = Omit<EngineCue, 'kind'> & { kind: Exclude<EngineCue['kind'], 'jump'> | 'gap' | 'skipped' };

/** The reader plays these. */
export const isPressed = ({ kind }: Cue): boolean => ['command', 'wait', 'directive'].includes(kind);

/** As soon as its turn comes. */
export const goesByItself = (cue: Cue): boolean => !isPressed(cue) && cue.kind !== 'gap';

/** These are seen, but leave no line in a terminal. */
export const isAside = ({ kind }: Cue): boolean => ['wait', 'directive', 'file'].includes(kind);

export const isListed = (cue: Cue): boolean => cue.kind === 'command' || isAside(cue);

/** The client whose connection this cue drops. */
export const leaverIn = ({ kind, text }: Cue): string | undefined =>
  kind === 'directive' ? /^@disconnect\s+(\S+)$/i.exec(text)?.[1] : undefined;

export function cuesOf(all: EngineCue[], isRecording: boolean): Cue[] {
  const lastPressed = all.findLastIndex(({ kind }) => ['command', 'jump', 'directive'].includes(kind));
  const kindOf = ({ kind }: EngineCue, index: number): Cue['kind'] => {
    if (kind !== 'wait' || !isRecording) return kind === 'jump' ? 'wait' : kind;
    if (index < lastPressed) return 'gap';
    return all.slice(index + 1).every((later) => ['file', 'race'].includes(later.kind)) ? 'skipped' : 'unseen';
  };
  return all.map((cue, index) => ({ ...cue, kind: kindOf(cue, index) }));
}
