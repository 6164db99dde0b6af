// Has the engine grade a lab's work, in slices.

import type { Miss } from '../engine/load';
import { Slices } from '../engine/slices';
import type { Session } from '../session/session';

export type Outcome = Miss | 'passed';

/** Rejects if the exercise has a mistake. After `signal` it stops, and gives nothing. */
export function grade(exercise: string, session: Session, signal: AbortSignal): Promise<Outcome | undefined> {
  return new Promise((resolve, reject) => {
    const lab = session.presentLab;
    if (!lab) return resolve(undefined);
    const grading = new session.engine.Grading(exercise, lab, session.work.documents.written);
    const run = (fuel: number) => {
      try {
        const outcome = signal.aborted ? undefined : grading.run(fuel);
        if (!outcome && !signal.aborted) return true;
        grading.free();
        resolve(outcome);
      } catch (error) {
        reject(error instanceof Error ? error : new Error(String(error)));
      }
      return false;
    };
    new Slices({ run, flush: () => undefined, idleFor: () => undefined }).wake();
  });
}
