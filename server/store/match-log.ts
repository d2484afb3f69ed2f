import type { RatingChange } from "../../shared/protocol/messages.js";
import type { MapSource } from "../maps/format.js";
import type { MatchHeader } from "../match/header.js";
import type { JournaledInput, MatchLog, MatchOutcome } from "../match/journal.js";
import { FAULTS } from "./failure.js";
import type { Health } from "./health.js";
import { resultOf } from "./result.js";
import { type ClaimedMatch, FIRST_EPOCH, LEASE_MS, type MatchEnd, type MatchWrite } from "./writes.js";

/** An owner stops trusting its lease this long after it asked for it, safely before the database lets it go. */
const TRUSTED_MS = LEASE_MS - 1000;

export interface LogHost {
  readonly health: Health;
  /** Whether an `onResult` hook waits for results. */
  readonly delivers: boolean;
  /** The log has something new to write. */
  queue(log: QueuedLog): void;
  /** A match waits for what is queued. */
  hurry(): void;
}

/** Holds what a match has to write until the database has confirmed it. */
export class QueuedLog implements MatchLog {
  begun = false;
  durableInputs = 0;
  finished = false;
  lost = false;
  ratings: readonly RatingChange[] | undefined;
  onProgress = (): void => {};
  /** Nothing more will be written. */
  closed = false;
  /** The last write failed through a fault of its own. */
  refused = false;

  private epoch = FIRST_EPOCH;
  private tick = 0;
  private failures = 0;
  private readonly inputs: JournaledInput[] = [];
  private end: MatchEnd | undefined;

  constructor(
    private readonly host: LogHost,
    readonly header: MatchHeader,
    /** Absent in a match that was claimed, whose map is stored already. */
    readonly source: MapSource | undefined,
    /** When the latest lease was asked for, by the monotonic clock. */
    private leasedAt: number,
  ) {}

  resume({ epoch, tick, failures, inputCount }: ClaimedMatch): void {
    this.begun = true;
    this.epoch = epoch;
    this.tick = tick;
    this.failures = failures;
    this.durableInputs = inputCount;
  }

  get fault(): string | undefined {
    if (this.finished) return undefined;
    if (this.closed) return FAULTS.moved;
    const now = performance.now();
    const fault = this.host.health.fault(now);
    if (fault) return fault;
    if (this.refused) return FAULTS.refused;
    return now - this.leasedAt > TRUSTED_MS ? FAULTS.lapsed : undefined;
  }

  append(input: JournaledInput): void {
    if (this.end || this.closed) return;
    this.inputs.push(input);
    this.host.queue(this);
  }

  hurry(): void {
    this.host.hurry();
  }

  confirm(tick: number): void {
    if (!this.end) this.tick = tick;
  }

  finish(outcome: MatchOutcome): void {
    this.endWith({ type: "finish", result: resultOf(this.header, outcome, this.host.delivers) });
  }

  noteFailure(): void {
    if (!this.end) this.failures++;
  }

  setAside(reason: string): void {
    this.endWith({ type: "set-aside", reason });
  }

  release(): void {
    this.endWith({ type: "release" });
  }

  discard(): void {
    this.endWith({ type: "discard" });
  }

  private endWith(end: MatchEnd): void {
    if (this.end || this.closed) return;
    this.end = end;
    this.host.queue(this);
    this.host.hurry();
  }

  /** All that is not yet known to be durable. */
  nextWrite(heartbeat: boolean): MatchWrite {
    const { epoch, end, begun } = this;
    const { matchId } = this.header;
    // Without its header and inputs, which may be the very thing that the database refuses.
    if (end?.type === "discard") return { matchId, epoch, tick: 0, end };
    return {
      matchId,
      epoch,
      ...((heartbeat || end || !begun) && { tick: this.tick, failures: this.failures }),
      header: begun ? undefined : this.header,
      inputs: this.inputs.length > 0 ? { first: this.durableInputs, list: this.inputs.slice() } : undefined,
      end,
    };
  }

  written({ tick, inputs, end }: MatchWrite, sentAt: number, ratings?: readonly RatingChange[]): void {
    this.ratings = ratings;
    this.begun = true;
    this.refused = false;
    if (tick !== undefined) this.leasedAt = sentAt;
    if (inputs) this.durableInputs += this.inputs.splice(0, inputs.list.length).length;
    this.finished = end?.type === "finish";
    this.closed = end !== undefined;
  }

  /** The lease is not this process's. For a match that it was giving up anyway, that is no loss. */
  fencedOff({ end }: MatchWrite): void {
    this.closed = true;
    this.lost = end === undefined || end.type === "finish";
  }
}
