import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { failureOf } from "./failure.js";
import { DAY_MS, HOUR_MS, type Visibility } from "./sql/database.js";
import type { DatabaseThread } from "./thread.js";

const FIRST_SWEEP_MS = 1000;
const SWEEP_EVERY_MS = HOUR_MS / 6;
/** Leaves the database to the journal between batches. */
const BATCH_PAUSE_MS = 50;
const LOAD_TEST_KEPT_MS = HOUR_MS;

export interface Retention {
  /** Without it, matches are kept for ever. */
  readonly retentionDays?: number;
  /** Without it, groups are. */
  readonly groupHours?: number;
}

/** Removes what is too old, soon after the start and then now and again, until the signal ends it. */
export async function keepSweeping(
  thread: DatabaseThread,
  retention: Retention,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal });
  for (let wait = FIRST_SWEEP_MS; !signal.aborted; wait = SWEEP_EVERY_MS) {
    try {
      await pause(wait);
      const removed = await sweep(thread, retention, () => pause(BATCH_PAUSE_MS));
      if (Object.values(removed).some(Boolean)) logger.info(removed, "removed old matches, groups and unused maps");
    } catch (error) {
      if (!signal.aborted) logger.warn({ cause: failureOf(error).detail }, "could not remove old matches this time");
    }
  }
}

async function sweep(
  thread: DatabaseThread,
  { retentionDays, groupHours }: Retention,
  pause: () => Promise<void>,
): Promise<{ matches: number; groups: number; maps: number }> {
  const kept = new Map<Visibility, number>([["load-test", LOAD_TEST_KEPT_MS]]);
  if (retentionDays) kept.set("listed", retentionDays * DAY_MS).set("private", retentionDays * DAY_MS);
  let matches = 0;
  for (const [visibility, ageMs] of kept) {
    for (let after: number | undefined = 0; after !== undefined; await pause()) {
      const batch: { removed: number; next?: number } = await thread.call("removeOldMatches", visibility, ageMs, after);
      matches += batch.removed;
      after = batch.next;
    }
  }

  async function inBatches(remove: () => Promise<number>): Promise<number> {
    for (let total = 0; ; await pause()) {
      const removed = await remove();
      if (removed === 0) return total;
      total += removed;
    }
  }
  await thread.call("removeExpired");
  const groups = groupHours ? await inBatches(() => thread.call("removeUnusedGroups", groupHours * HOUR_MS)) : 0;
  return { matches, groups, maps: await inBatches(() => thread.call("removeUnusedMaps")) };
}
