// What a reader makes of each kind of step.

import type { EmbedStep as EngineStep } from '../../engine/load';

/**
 * A `gap` is time that passed while a shared link was recorded. It passes again, unseen, with the step after it.
 * The time between the last step and the sharing is `skipped`.
 * A `cut` says that the next step came in the middle of the last one's work, so the two are played together.
 */
export type EmbedStep = Omit<EngineStep, 'kind'> & {
  kind: Exclude<EngineStep['kind'], 'jump'> | 'gap' | 'skipped';
  /** What a lecture says of it. */
  comment?: string;
};

/** The reader plays these. */
export const isPressed = ({ kind }: EmbedStep): boolean => ['command', 'wait', 'directive'].includes(kind);

/** As soon as its turn comes. */
export const goesByItself = (embedStep: EmbedStep): boolean => !isPressed(embedStep) && embedStep.kind !== 'gap';

/** These are seen, but leave no line in a terminal. */
export const isNote = ({ kind }: EmbedStep): boolean => ['wait', 'directive', 'file'].includes(kind);

export const isListed = (embedStep: EmbedStep): boolean => embedStep.kind === 'command' || isNote(embedStep);

/** The client whose connection this step drops. */
export const leaverIn = ({ kind, text }: EmbedStep): string | undefined =>
  kind === 'directive' ? /^@disconnect\s+(\S+)$/i.exec(text)?.[1] : undefined;

export function embedStepsOf(all: EngineStep[], isRecording: boolean): EmbedStep[] {
  const lastPressed = all.findLastIndex(({ kind }) => ['command', 'jump', 'directive'].includes(kind));
  const kindOf = ({ kind }: EngineStep, index: number): EmbedStep['kind'] => {
    if (kind !== 'wait' || !isRecording) return kind === 'jump' ? 'wait' : kind;
    if (index < lastPressed) return 'gap';
    return all.slice(index + 1).every((later) => ['file', 'race'].includes(later.kind)) ? 'skipped' : 'unseen';
  };
  return all.map((embedStep, index) => ({ ...embedStep, kind: kindOf(embedStep, index) }));
}
