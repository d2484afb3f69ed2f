import type { ClientKind } from "./plan.js";
import type { Timings } from "./timings.js";

const COUNTS = [
  "rooms",
  "playing",
  "clients",
  "matches",
  "ratedMatches",
  "botMatches",
  "returns",
  "inputs",
  "lateInputs",
  "drops",
  "checksums",
  "desyncs",
] as const;

/** What clients have seen in some span of time. Every part is a table of sums, so tallies add up. */
export interface Tally {
  /** `playing` is the change in the number of matches that run. */
  readonly counts: Record<(typeof COUNTS)[number], number>;
  readonly errors: Record<string, number>;
  readonly bytes: Record<ClientKind, number>;
  readonly clientSeconds: Record<ClientKind, number>;
  readonly join: Timings;
  readonly answer: Timings;
  readonly lateness: Timings;
  /** How late the load test's own timers fired. */
  readonly ownLag: Timings;
}

export function emptyTally(): Tally {
  return {
    counts: Object.fromEntries(COUNTS.map((count) => [count, 0])) as Tally["counts"],
    // A server names the codes, and could name one `constructor`.
    errors: Object.create(null),
    bytes: { replica: 0, follower: 0, thin: 0 },
    clientSeconds: { replica: 0, follower: 0, thin: 0 },
    join: {},
    answer: {},
    lateness: {},
    ownLag: {},
  };
}

export function addTally(total: Tally, more: Tally): void {
  for (const part of Object.keys(total) as (keyof Tally)[]) {
    const sums: Record<string, number> = total[part];
    for (const [key, amount] of Object.entries(more[part])) sums[key] = (sums[key] ?? 0) + amount;
  }
}

export function noteError({ errors }: Tally, code: string): void {
  errors[code] = (errors[code] ?? 0) + 1;
}
