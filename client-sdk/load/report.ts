import { TICKS_PER_SECOND } from "../sdk/index.js";
import { CLIENT_KINDS, type ClientKind } from "./plan.js";
import type { Tally } from "./tally.js";
import { type Spread, spreadOf } from "./timings.js";

/** With more lag than half a tick, the times in a report are as much the load test's as the server's. */
const OWN_LAG_MS_MAX = 500 / TICKS_PER_SECOND;

/** Times are in milliseconds, and null if there was nothing to time. */
export interface LoadReport {
  readonly ok: boolean;
  readonly seconds: number;
  readonly rooms: number;
  readonly clients: number;
  readonly matchesFinished: number;
  readonly ratedMatches: number;
  readonly botMatches: number;
  /** How often a group left and came back. */
  readonly returns: number;
  readonly inputs: number;
  readonly lateInputs: number;
  readonly drops: number;
  readonly checksums: number;
  readonly desyncs: number;
  readonly errors: Readonly<Record<string, number>>;
  readonly joinMs: Spread | null;
  readonly answerMs: Spread | null;
  readonly tickLatenessMs: Spread | null;
  readonly ownLagMs: Spread | null;
  /** True if the load test itself could not keep up. */
  readonly botsAreBottleneck: boolean;
  /** To one client of each kind that took part. */
  readonly bytesPerSecond: Partial<Record<ClientKind, number>>;
}

export function reportOf(tally: Tally, seconds: number): LoadReport {
  const { playing: _, matches, rooms, clients, ...counts } = tally.counts;
  const { errors, bytes, clientSeconds } = tally;
  const ownLag = spreadOf(tally.ownLag);
  const kinds = CLIENT_KINDS.filter((kind) => clientSeconds[kind] > 0);
  return {
    ok: counts.desyncs === 0 && Object.keys(errors).length === 0,
    seconds: Math.round(seconds),
    rooms,
    clients,
    matchesFinished: matches,
    ...counts,
    errors,
    joinMs: spreadOf(tally.join) ?? null,
    answerMs: spreadOf(tally.answer) ?? null,
    tickLatenessMs: spreadOf(tally.lateness) ?? null,
    ownLagMs: ownLag ?? null,
    botsAreBottleneck: (ownLag?.p99 ?? 0) > OWN_LAG_MS_MAX,
    bytesPerSecond: Object.fromEntries(kinds.map((kind) => [kind, Math.round(bytes[kind] / clientSeconds[kind])])),
  };
}
