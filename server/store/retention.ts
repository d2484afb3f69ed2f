import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { failureOf } from "./failure.js";
import type { Visibility } from "./sql/database.js";
import type { DatabaseThread } from "./thread.js";

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const FIRST_SWEEP_MS = 1000;
const SWEEP_EVERY_MS = HOUR_MS / 6;
/** Leaves the database to the journal between batches. */
const BATCH_PAUSE_MS = 50;
const LOAD_TEST_KEPT_MS = HOUR_MS;
/** A lobby or an opened replay may need a map that no stored match refers to. */
const UNUSED_MAP_KEPT_MS = DAY_MS;

/** Removes old matches and unused maps, soon after the start and then now and again, until the signal ends it. */
export async function keepSweeping(
  thread: DatabaseThread,
  retentionDays: number | undefined,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  const pause = (ms: number): Promise<void> => sleep(ms, undefined, { signal });
  for (let wait = FIRST_SWEEP_MS; !signal.aborted; wait = SWEEP_EVERY_MS) {
    try {
      await pause(wait);
      const removed = await sweep(thread, keptMs(retentionDays), () => pause(BATCH_PAUSE_MS));
      if (removed.matches + removed.maps > 0) logger.info(removed, "removed old matches and unused maps");
    } catch (error) {
      if (!signal.aborted) logger.warn({ cause: failureOf(error).detail }, "could not remove old matches this time");
    }
  }
}

function keptMs(retentionDays: number | undefined): Map<Visibility, number> {
  const kept = new Map<Visibility, number>([["load-test", LOAD_TEST_KEPT_MS]]);
  if (retentionDays) kept.set("listed", retentionDays * DAY_MS).set("private", retentionDays * DAY_MS);
  return kept;
}

async function sweep(
  thread: DatabaseThread,
  kept: ReadonlyMap<Visibility, number>,
  pause: () => Promise<void>,
): Promise<{ matches: number; maps: number }> {
  const total = { matches: 0, maps: 0 };
  for (const [visibility, ageMs] of kept) {
    for (let after: number | undefined = 0; after !== undefined; await pause()) {
      const batch: { removed: number; next?: number } = await thread.call("removeOldMatches", visibility, ageMs, after);
      total.matches += batch.removed;
      after = batch.next;
    }
  }
  for (; ; await pause()) {
    const removed = await thread.call("removeUnusedMaps", UNUSED_MAP_KEPT_MS);
    if (removed === 0) return total;
    total.maps += removed;
  }
}
