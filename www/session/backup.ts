// A copy of the work that is kept outside the engine, whose memory cannot be read after a trap.

import type { Lab } from '../engine/load';

/** After more traps than this with nothing done between them, the lab starts afresh. One more stops it for good. */
const MOST_REBUILDS = 3;

/** The engine trapped, and the lab was rebuilt. */
export interface Crash {
  /** The error, and the steps that led to it. */
  report: string;
  /** Leaving steps out did not help, so none were kept. */
  isAfresh: boolean;
}

/** A replay stops before the step with this index. */
export type Before = number | 'last';

export class Backup {
  crash: Crash | undefined;
  /** It leads up to whatever the engine is doing. */
  #transcript = '';
  #suspect: Before = 'last';
  #settled: { lab: Lab; text: string; mark: number } | undefined;
  #trapsInARow = 0;

  /** Call before an input. Until it is noted, no step in the transcript is to blame. */
  expectInput(): void {
    this.#suspect = Infinity;
    this.#trapsInARow = 0;
  }

  /** Call after an input, and before the work on it. It copies only what is new. */
  note(lab: Lab): void {
    const known = this.#settled?.lab === lab ? this.#settled : { text: '', mark: 0 };
    const news = lab.transcriptAfter(known.mark);
    if (!news) return;
    const [settled, mark, ending] = news;
    this.#settled = { lab, text: known.text + settled, mark };
    this.noteOpening(this.#settled.text + ending, 'last');
  }

  noteOpening(transcript: string, step: Before): void {
    this.#transcript = transcript;
    this.#suspect = step;
  }

  /** Returns what to rebuild the lab from, if anything. It throws the error on when rebuilding is of no use. */
  noteTrap(error: unknown): { transcript: string; before: Before } | undefined {
    if (++this.#trapsInARow > MOST_REBUILDS + 1) throw error;
    const transcript = this.#transcript;
    const comment = `Resplay's engine stopped during these steps.\n${String(error)}`.replace(/^/gm, '# ');
    const report = (this.#trapsInARow > 1 && this.crash?.report) || `${comment}\n${transcript}`;
    this.crash = { report, isAfresh: this.#trapsInARow > MOST_REBUILDS };
    return transcript && !this.crash.isAfresh ? { transcript, before: this.#suspect } : undefined;
  }
}
