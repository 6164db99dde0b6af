// Files for the user to take away.

import type { Export, Hazard } from '../../engine/load';
import { Slices } from '../../engine/slices';

/** Long enough for any browser to have begun the download. */
const URL_LIFE_MILLIS = 60_000;

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MILLIS);
}

interface Outcome {
  /** There is none if it is too large or refused, or once the export is aborted. */
  text: string | undefined;
  hazard: Hazard | undefined;
}

/** Runs an export in slices, and frees it. */
export function finish(job: Export, signal: AbortSignal): Promise<Outcome> {
  const done = new Promise<Outcome>((resolve, reject) => {
    const run = (fuel: number) => {
      try {
        if (!signal.aborted && job.run(fuel)) return true;
        resolve({ text: job.takeText(), hazard: job.hazard() });
      } catch (error) {
        reject(error instanceof Error ? error : new Error(String(error)));
      }
      return false;
    };
    new Slices({ run, flush: () => undefined, idleFor: () => undefined }).wake();
  });
  return done.finally(() => job.free());
}
