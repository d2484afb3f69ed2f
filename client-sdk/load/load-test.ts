import { setTimeout as sleep } from "node:timers/promises";
import { LixraceClient } from "../sdk/index.js";
import { ClientPool } from "./client-pool.js";
import type { LoadPlan } from "./plan.js";
import { type LoadReport, reportOf } from "./report.js";
import { noteError, type Tally } from "./tally.js";

const LOOK_EVERY_MS = 1000;
/** Once the time is up, a server that says nothing for this long is not waited for. */
const SILENT_SECONDS_MAX = 10;

export interface LoadTest extends Omit<LoadPlan, "map"> {
  /** Without one, the server's default. */
  readonly map?: string;
  readonly rooms: number;
  readonly seconds: number;
  readonly rampSeconds: number;
  readonly processes: number;
}

export interface Progress {
  readonly seconds: number;
  readonly total: Tally;
  /** The last second alone. */
  readonly latest: Tally;
}

/** Rejects with a `LixraceError` if the server or the map is not there. `interrupt` ends the test early. */
export async function runLoadTest(
  { rooms, seconds, rampSeconds, processes, ...wanted }: LoadTest,
  onProgress: (progress: Progress) => void,
  interrupt: AbortSignal,
): Promise<LoadReport> {
  const { api } = new LixraceClient(wanted.url, { operatorToken: wanted.operatorToken });
  const map = await api.map(wanted.map ?? (await api.info()).defaultMap);
  const routes = wanted.autoplay ? await api.routes(map.hash) : undefined;
  const pool = await ClientPool.start(Math.min(processes, rooms));
  try {
    const began = performance.now();
    const elapsed = (): number => (performance.now() - began) / 1000;
    const ended = pool.play({ ...wanted, map: map.id }, rooms, rampSeconds, routes).then(() => true);
    let heardAt = 0;
    while (!(await Promise.race([ended, sleep(LOOK_EVERY_MS, false, { ref: false })]))) {
      const latest = await pool.look();
      onProgress({ latest, total: pool.total, seconds: elapsed() });
      if (Object.values(latest.bytes).some(Boolean)) heardAt = elapsed();
      if (elapsed() < seconds && !interrupt.aborted) continue;
      await pool.stop();
      if (elapsed() - heardAt > SILENT_SECONDS_MAX) {
        noteError(pool.total, "link/unreachable");
        break;
      }
    }
    await pool.look();
    return reportOf(pool.total, elapsed());
  } finally {
    await pool.kill();
  }
}
