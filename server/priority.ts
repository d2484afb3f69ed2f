import { readdirSync } from "node:fs";
import { availableParallelism, constants, getPriority, setPriority } from "node:os";

const FEW_CORES = 2;

/** Only Linux keeps a priority for each thread. 0 is the calling one. */
export function giveWayToTicks(threadId: number = 0): void {
  if (process.platform !== "linux") return;
  setPriority(threadId, Math.max(getPriority(threadId), constants.priority.PRIORITY_BELOW_NORMAL));
}

/**
 * V8 collects garbage and compiles in four threads at once, which on one or two cores leave the ticks a fifth of one
 * for seconds. Call this before any worker has started.
 */
export function putTicksFirst(): void {
  if (process.platform !== "linux" || availableParallelism() > FEW_CORES) return;
  for (const id of readdirSync("/proc/self/task").map(Number)) if (id !== process.pid) giveWayToTicks(id);
}
