import type { RatingChange } from "../../shared/protocol/messages.js";
import type { MatchHeader } from "../match/header.js";
import type { JournaledInput } from "../match/journal.js";
import type { Failure } from "./failure.js";
import type { NewResult } from "./result.js";

/** How long a match stays its owner's after a renewal, by the database's clock. */
export const LEASE_MS = 6000;

/** The epoch of the process that began a match. Each claim and each release adds one. */
export const FIRST_EPOCH = 1;

/** All that one match has waiting. Writing it twice is the same as writing it once. */
export interface MatchWrite {
  readonly matchId: string;
  readonly epoch: number;
  /** The confirmed tick. Present in every write that must renew the lease, and so is `failures`. */
  readonly tick?: number;
  readonly failures?: number;
  /** Until the match is known to have begun. */
  readonly header?: MatchHeader;
  /** `first` is the place of the first of these among all of the match's inputs. */
  readonly inputs?: { readonly first: number; readonly list: readonly JournaledInput[] };
  readonly end?: MatchEnd;
}

export type MatchEnd =
  | { readonly type: "finish"; readonly result: NewResult }
  | { readonly type: "set-aside"; readonly reason: string }
  | { readonly type: "release" | "discard" };

/**
 * With `needs-map` nothing was written: the archive lacks the map, and the header has to wait for it.
 * The result of a match that counts is answered with its ratings.
 */
export type WriteAnswer = "written" | { readonly ratings: readonly RatingChange[] } | "lost" | "needs-map" | Failure;

export interface ClaimedMatch {
  readonly header: MatchHeader;
  readonly epoch: number;
  readonly tick: number;
  readonly failures: number;
  readonly inputCount: number;
}
