export const EXIT_FAILED = 1;
export const EXIT_WRONG_CALL = 2;

/** Ends a command with one line on standard error, and no stack trace. */
export class CommandFailure extends Error {
  constructor(
    message: string,
    readonly status: typeof EXIT_FAILED | typeof EXIT_WRONG_CALL,
  ) {
    super(message);
  }
}
