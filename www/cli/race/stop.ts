// The ways in which a race ends, and the exit status of each.

export const STATUS = { proof: 0, bad: 1, unfit: 2, noProof: 3 } as const;

/** The search cannot go on. */
export class Stop extends Error {
  constructor(
    readonly status: typeof STATUS.unfit | typeof STATUS.noProof,
    message: string,
  ) {
    super(message);
  }
}
