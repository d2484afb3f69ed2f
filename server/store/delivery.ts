import pTimeout from "p-timeout";
import type { Logger } from "pino";
import type { StoredMatch } from "../../shared/protocol/http.js";
import { failureOf } from "./failure.js";
import type { Delivery } from "./sql/deliveries.js";
import type { DatabaseThread } from "./thread.js";

const POLL_MS = 1000;
/** A result that a process has taken, and has not renewed for this long, is any process's again. */
const HELD_MS = 5000;
const HOOK_MS_MAX = 30_000;
const UNDER_WAY_MAX = 100;
const RETRY_MS_FIRST = 1000;
const RETRY_MS_MAX = 3_600_000;

/** Hears of each stored match at least once. If it throws or takes too long, it is called again later. */
export type OnResult = (match: StoredMatch) => unknown;

/** Calls `onResult` for the results that the database lists as undelivered, which it does as it stores them. */
export class ResultDelivery {
  private readonly underWay = new Map<number, Promise<void>>();
  private readonly timer = setInterval(() => this.wake(), POLL_MS);
  private taking = false;
  private wokenMeanwhile = false;
  private stopped = false;

  constructor(
    private readonly thread: DatabaseThread,
    private readonly onResult: OnResult,
    private readonly logger: Logger,
  ) {}

  wake(): void {
    this.wokenMeanwhile = this.taking;
    if (!this.taking && !this.stopped) void this.take();
  }

  /** Gives the calls that are under way a moment, so that an orderly stop repeats none. */
  async stop(): Promise<void> {
    this.stopped = true;
    clearInterval(this.timer);
    await pTimeout(Promise.all(this.underWay.values()), { milliseconds: POLL_MS, message: false });
  }

  private async take(): Promise<void> {
    this.taking = true;
    try {
      const held = [...this.underWay.keys()];
      for (const due of await this.thread.call("takeDeliveries", held, UNDER_WAY_MAX - held.length, HELD_MS)) {
        this.underWay.set(due.number, this.deliver(due));
      }
    } catch (error) {
      this.logger.debug({ cause: failureOf(error).detail }, "could not look for results to deliver");
    }
    this.taking = false;
    if (this.wokenMeanwhile) this.wake();
  }

  private async deliver({ number, failures, match }: Delivery): Promise<void> {
    const { matchId } = match;
    let retryMs: number | undefined;
    try {
      await pTimeout((async () => this.onResult(match))(), { milliseconds: HOOK_MS_MAX, customTimers: UNREF_TIMERS });
    } catch (err) {
      retryMs = Math.min(RETRY_MS_FIRST * 2 ** failures, RETRY_MS_MAX);
      this.logger.warn({ err, matchId, retryMs }, "onResult failed, and will be called again");
    }
    // If this fails, the result comes due again by itself.
    await this.thread.call("settleDelivery", number, retryMs).catch(() => {});
    this.underWay.delete(number);
  }
}

/** A hook that hangs must not keep a closed server's process alive. */
const UNREF_TIMERS = {
  setTimeout: ((work: () => void, ms: number) => setTimeout(work, ms).unref()) as typeof setTimeout,
  clearTimeout,
};
