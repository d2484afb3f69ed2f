import type { Ending, RatingChange } from "../../shared/protocol/messages.js";
import type { Input, Standing } from "../../shared/race/index.js";
import type { MapSource } from "../maps/format.js";
import type { MatchHeader } from "./header.js";

export interface JournaledInput extends Input {
  readonly seq?: number;
  /** By how many ticks it was stamped past the clock's next tick, if it was. */
  readonly lead?: number;
}

export interface MatchOutcome {
  readonly finalTick: number;
  readonly solvedTick?: number;
  readonly standings: readonly Standing[];
  readonly ending: Ending;
  /** The players, by number, who have lost whatever the standings say. */
  readonly forfeits: readonly number[];
  /** Whether it changes ratings. */
  readonly rated: boolean;
}

/** An unfinished match that this process has claimed, to rebuild it. */
export interface SavedMatch {
  readonly header: MatchHeader;
  readonly source: MapSource;
  /** In the order in which they were appended. */
  readonly inputs: readonly JournaledInput[];
  /** The last confirmed tick that was journaled, or 0. */
  readonly tick: number;
  /** How often `noteFailure` has been called for it. */
  readonly failures: number;
  /** Goes on where the last owner stopped: `durableInputs` is `inputs.length`. */
  readonly log: MatchLog;
}

/** One match's part of the journal. No call waits or throws: writes are queued, and tried again until they hold. */
export interface MatchLog {
  /** True once the header and the map are durable. */
  readonly begun: boolean;
  /** How many of the appended inputs are durable, counted from the match's first. */
  readonly durableInputs: number;
  /** True once the result is stored and the match's journal is gone. */
  readonly finished: boolean;
  /** Why the match must not go on just now: the store fails, or the lease has run out and may be another's. */
  readonly fault: string | undefined;
  /** True for good once another process owns the match. */
  readonly lost: boolean;
  /** Set with `finished`, if the match counted. */
  readonly ratings: readonly RatingChange[] | undefined;
  /** Called after a write has changed any of the above. */
  onProgress: () => void;
  /** Waits a few ticks for company, unless `hurry` is called. */
  append(input: JournaledInput): void;
  /** The next tick cannot be played until what has been appended is durable. */
  hurry(): void;
  /** Cheap, and called every tick. The latest value is written once a second. */
  confirm(tick: number): void;
  /** Its recording is made of the appended inputs up to the final tick. */
  finish(outcome: MatchOutcome): void;
  /** Call it before `release`. */
  noteFailure(): void;
  /** Writes what is queued, and keeps the match where an operator can get it. It is never rebuilt. */
  setAside(reason: string): void;
  /** Writes what is queued and gives the match up, so that any process can claim it at once. */
  release(): void;
  /** Removes the match without a result, so that it is never rebuilt. */
  discard(): void;
}

export interface Journal {
  begin(header: MatchHeader, source: MapSource): MatchLog;
}
