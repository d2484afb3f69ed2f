/**
 * A token bucket. It is synchronous and takes the time as an argument, which rate-limiter-flexible does not:
 * an input cannot wait for a promise, and a match has its own clock.
 */
export class Allowance {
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
}
