import { REFUSALS, type RefusalCode } from "../shared/protocol/refusals.js";
import type { Problem } from "../shared/race/index.js";

/** An error that is meant for a client: its message holds no path and no secret. */
export class Refusal extends Error {
  readonly status: number;
  readonly problems?: readonly Problem[];

  constructor(
    readonly code: RefusalCode,
    message: string = REFUSALS[code].meaning,
    { status = REFUSALS[code].status, problems }: { status?: number; problems?: readonly Problem[] } = {},
  ) {
    super(message);
    this.status = status;
    this.problems = problems;
  }
}

export function hasCode(error: unknown, code: RefusalCode): error is Refusal {
  return error instanceof Refusal && error.code === code;
}
