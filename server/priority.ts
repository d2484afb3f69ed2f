import { readdirSync } from "node:fs";
import { availableParallelism, constants, getPriority, setPriority } from "node:os";

/** Only Linux keeps a priority for each thread. 0 is the calling one. */
export function giveWayToTicks(threadId: number = 0): void {
  if (process.platform !== "linux") return;
  setPriority(threadId, Math.max(getPriority(threadId), constants.priority.PRIORITY_BELOW_NORMAL));
}

/**
 * V8 collects garbage in four threads at once, which on a single core leave the ticks a fifth of it for up to half a
 * second. Call this before any worker has started.
 */
export function putTicksFirst(): void {
  if (process.platform !== "linux" || availableParallelism() > 1) return;
  for (const id of readdirSync("/proc/self/task").map(Number)) if (id !== process.pid) giveWayToTicks(id);
}
