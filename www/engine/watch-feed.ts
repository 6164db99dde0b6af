// What `resplay watch` and its page agree on, beyond the engine's own bytes.

export const FEED = {
  runHeader: 'resplay-run',
  progressHeader: 'resplay-progress',
  /** The server has had no state that could be copied for as long as its history goes back. */
  noImage: 409,
  tooFarBehind: 410,
  otherRun: 412,
  refused: 422,
} as const;
