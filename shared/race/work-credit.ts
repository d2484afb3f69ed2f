import type { Work } from "./solver.js";

/** What a task yields when it has nothing to do before the next tick. */
export const RESTING = 0;

const FIRST_CREDIT = 2000;
/** A bot can save up no more than this. */
const CREDIT_MAX = 30_000;
/** The weight of the latest tick in the mean of the work done. */
const RECENCY = 0.05;
const WORK_PER_TICK_MIN = 10;

/** The search that a bot may do. It is earned by the tick, so a bot plays as well on any machine that keeps up. */
export class WorkCredit {
  private credit = FIRST_CREDIT;
  private tick?: number;
  private earnedPerTick = WORK_PER_TICK_MIN;
  private spentPerTick = 0;
  private spent = 0;
  private isResting = false;
  /** It had work to do and credit for it in the last tick, and was not given the time. */
  private isStarved = false;

  earn(tick: number, workPerTick: number): void {
    const ticks = Math.max(0, tick - (this.tick ?? tick));
    this.isStarved = ticks > 0 && !this.isResting && this.credit > 0;
    if (this.tick === undefined) this.spentPerTick = workPerTick;
    else if (!this.isResting) this.spentPerTick += RECENCY * (this.spent / Math.max(1, ticks) - this.spentPerTick);
    this.credit = Math.min(CREDIT_MAX, this.credit + ticks * workPerTick);
    this.earnedPerTick = workPerTick;
    this.tick = tick;
    this.spent = 0;
    this.isResting = false;
  }

  /** Goes on with a task. Returns the work done. */
  spend(task: Work<never>, workMax: number): number {
    let done = 0;
    while (!this.isResting && this.credit > 0 && done < workMax) {
      const work = task.next().value;
      this.isResting = work === RESTING;
      this.credit -= work;
      done += work;
    }
    this.spent += done;
    return done;
  }

  /** About how many ticks will pass before this much more is done. */
  ticksFor(work: number): number {
    if (this.isStarved) return Math.ceil(work / Math.max(WORK_PER_TICK_MIN, this.spentPerTick));
    return Math.ceil(Math.max(0, work - this.credit) / this.earnedPerTick);
  }
}
