/** The store cannot be opened. The message is for the operator, and holds no password. */
export class StoreError extends Error {}

/** `refused` is the fault of one write's data; the others are the whole database's. */
export type FailureKind = "down" | "full" | "refused";

/** An error in a form that crosses threads. */
export interface Failure {
  readonly kind: FailureKind;
  /** For the operator's log, never for a client. */
  readonly detail: string;
}

export class DatabaseFailure extends Error implements Failure {
  constructor(
    readonly kind: FailureKind,
    readonly detail: string,
  ) {
    super(detail);
  }
}

/** What players are told. */
export const FAULTS = {
  down: "The server cannot reach its database.",
  hanging: "The server's database is not answering.",
  full: "The server's disk is full or cannot be written to.",
  refused: "The server cannot save this match.",
  lapsed: "The server was held up, and is checking that this match is still its own.",
  moved: "This match is moving to another server.",
} as const;

// SQLite's result codes and Postgres's SQLSTATEs. A quota or a limit on file size reaches SQLite as a write error.
const FULL_CODES = /^(SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE)|ENOSPC$|53100$)/;
const REFUSED_CODES = /^(SQLITE_(CONSTRAINT|TOOBIG|MISMATCH|ERROR)|(22|23|54|P0)[0-9A-Z]{3}$)/;

export function errorCode(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

export function failureOf(error: unknown): Failure {
  if (error instanceof DatabaseFailure) return { kind: error.kind, detail: error.detail };
  const code = errorCode(error);
  // A connection that failed at several addresses has a code, but no message.
  const detail = (error instanceof Error ? error.message : String(error)) || code;
  if (FULL_CODES.test(code)) return { kind: "full", detail };
  const badData = [TypeError, RangeError, SyntaxError].some((type) => error instanceof type);
  return { kind: badData || REFUSED_CODES.test(code) ? "refused" : "down", detail };
}
