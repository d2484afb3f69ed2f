import { TICKS_PER_SECOND } from "../../shared/race/index.js";
import { Refusal } from "../refusal.js";

/**
 * It is synchronous and takes the time as an argument, which rate-limiter-flexible does not: an input cannot wait
 * for a promise, and a match has its own clock.
 */
export class TokenBucket {
  private left: number;
  private countedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly burst: number,
    private readonly perUnitOfTime: number,
  ) {
    this.left = burst;
  }

  /** Whether one more is allowed at this time. */
  take(now: number): boolean {
    this.left = Math.min(this.burst, this.left + (now - this.countedAt) * this.perUnitOfTime);
    this.countedAt = now;
    if (this.left < 1) return false;
    this.left--;
    return true;
  }

  /** The same, but refuses. */
  spend(now: number): void {
    if (!this.take(now)) throw new Refusal("message/too-fast", TOO_FAST);
  }
}

export const TOO_FAST = "Too fast: slow down.";

/** A bucket whose time is in ticks. */
export function perSecond(burst: number, rate: number): TokenBucket {
  return new TokenBucket(burst, rate / TICKS_PER_SECOND);
}

/** How often a member may do each thing. A bot or a frantic player stays well below these. */
export class RateLimits {
  readonly inputs = perSecond(60, 30);
  /** Apart from the other inputs, so that whoever has used those up can still resign. */
  readonly nukes = perSecond(10, 5);
  readonly requests = perSecond(40, 10);
  readonly chat = perSecond(5, 1);
  readonly snapshots = perSecond(3, 1);
  readonly mapLoads = perSecond(5, 1);
  readonly reports = perSecond(3, 1 / 60);
}
