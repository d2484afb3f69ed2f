import { performance as nodePerformance } from "node:perf_hooks";
import { TICKS_PER_SECOND } from "../../shared/race/index.js";

const TICK_MS = 1000 / TICKS_PER_SECOND;

/** The time of all matches of a process. They tick together, so that one wake-up serves them all. */
export interface Clock {
  /** Monotonic time in ticks, with a fraction. */
  now(): number;
  /** Ticks in a second of real time. */
  readonly rate: number;
  /** Calls back whenever `now` has passed a whole number, until the returned function is called. */
  onTick(callback: () => void): () => void;
}

/** Real time, or with a `speed` above 1, that many times as fast. */
export function systemClock(speed: number = 1): Clock {
  const tickMs = TICK_MS / speed;
  const now = (): number => performance.now() / tickMs;
  return {
    now,
    rate: TICKS_PER_SECOND * speed,
    onTick(callback) {
      let due = 0;
      let timer: NodeJS.Timeout;
      // Each wait is worked out afresh from the monotonic time, so errors never add up.
      const wait = (): void => {
        timer = setTimeout(wake, Math.ceil((due - now()) * tickMs));
      };
      const wake = (): void => {
        const arrived = now() >= due;
        if (arrived) due = Math.floor(now()) + 1;
        wait();
        if (arrived) callback();
      };
      due = Math.floor(now()) + 1;
      wait();
      return () => clearTimeout(timer);
    },
  };
}

/** A clock that moves only when told to, for tests. */
export class ManualClock implements Clock {
  readonly rate = TICKS_PER_SECOND;
  private time = 0;
  private readonly callbacks = new Set<() => void>();

  now(): number {
    return this.time;
  }

  onTick(callback: () => void): () => void {
    this.callbacks.add(callback);
    return () => this.callbacks.delete(callback);
  }

  advance(ticks: number): void {
    const end = this.time + ticks;
    while (Math.floor(this.time) + 1 <= end) {
      this.time = Math.floor(this.time) + 1;
      for (const callback of this.callbacks) callback();
    }
    this.time = end;
  }
}

/** Gives a function that tells how long this thread has worked without a pause. Call that one often. */
export function watchIdle(): () => number {
  let [idleMs, seenAt] = [0, 0];
  return () => {
    const { idleTime } = nodePerformance.nodeTiming;
    if (idleTime > idleMs + 1) [idleMs, seenAt] = [idleTime, performance.now()];
    return performance.now() - seenAt;
  };
}
