// Tells the engine's refusal of an input from every other error, such as a trap, which is no fault of the input.

export const isRefusal = (error: unknown): error is Error =>
  error instanceof Error && 'type' in error && error.type === 'refusal';

/** Any other error is thrown on. */
export function causeOf(error: unknown): string {
  if (isRefusal(error)) return error.message;
  throw error;
}

/** There is no result if the engine refuses. */
export function unlessRefused<Result>(ask: () => Result): Result | undefined {
  try {
    return ask();
  } catch (error) {
    return void causeOf(error);
  }
}
