import type { Problem } from "../../shared/race/index.js";

/** Every failure that the SDK throws or reports. */
export class LixraceError extends Error {
  override readonly name = "LixraceError";

  constructor(
    /** Stable, for programs: `map/unknown`, `link/unreachable`. */
    readonly code: string,
    message: string,
    /** The checker's report, when a file was refused. */
    readonly problems?: readonly Problem[],
  ) {
    super(message);
  }
}

export function asLixraceError(error: unknown, fallbackCode: string): LixraceError {
  if (error instanceof LixraceError) return error;
  return new LixraceError(fallbackCode, error instanceof Error ? error.message : String(error));
}
