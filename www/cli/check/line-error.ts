import type { Problem } from '../../engine/load';

/** A problem that the command line finds itself, in the shape of those that the engine throws. */
export class LineError extends Error implements Problem {
  readonly type = 'refusal';

  constructor(
    message: string,
    readonly line = 1,
  ) {
    super(message);
  }
}
