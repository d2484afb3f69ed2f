import type { Problem } from "../shared/race/index.js";

/** An error that is meant for a client: its message holds no path and no secret. */
export class Refusal extends Error {
  constructor(
    /** Stable, for programs: `map/unknown`. */
    readonly code: string,
    message: string,
    /** The HTTP status, when it answers a request. */
    readonly status: number = 400,
    readonly problems?: readonly Problem[],
  ) {
    super(message);
  }
}
