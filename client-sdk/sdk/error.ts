import { isRefusalCode, REFUSALS, type RefusalCode } from "../../shared/protocol/refusals.js";
import type { Problem } from "../../shared/race/index.js";

/** Every failure that the SDK throws or reports. */
export class LixraceError extends Error {
  override readonly name = "LixraceError";
  /** Stable, for programs: `map/unknown`, `link/unreachable`. A later server may send one that is not listed yet. */
  readonly code: RefusalCode;

  constructor(
    code: RefusalCode | (string & {}),
    message: string,
    /** The checker's report, when a file was refused. */
    readonly problems?: readonly Problem[],
  ) {
    super(message);
    this.code = code as RefusalCode;
  }

  /** Whether the very same call may succeed in a moment. */
  get retry(): boolean {
    return isRefusalCode(this.code) && REFUSALS[this.code].retry;
  }
}

export function asLixraceError(error: unknown, fallbackCode: RefusalCode): LixraceError {
  if (error instanceof LixraceError) return error;
  return new LixraceError(fallbackCode, error instanceof Error ? error.message : String(error));
}

export function hasCode(error: unknown, ...codes: RefusalCode[]): error is LixraceError {
  return error instanceof LixraceError && codes.includes(error.code);
}
