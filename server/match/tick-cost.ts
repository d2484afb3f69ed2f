import { TICKS_PER_SECOND } from "../../shared/race/index.js";
import type { MatchServices } from "./services.js";

/** What one match may take of the thread that all matches share, in a tick or in a burst of catching up. */
export const TICK_MS_MAX = 10;
const COSTLY_TICKS_MAX = 3 * TICKS_PER_SECOND;

/** Tells when a match keeps costing too much. A busy machine makes ticks slow too, so it is CPU time that counts. */
export class TickCost {
  private costlyTicks = 0;
  private wasSlow = false;

  constructor(private readonly services: Pick<MatchServices, "clock" | "cpuMs">) {}

  get isTooHigh(): boolean {
    return this.costlyTicks >= COSTLY_TICKS_MAX;
  }

  msSince(time: number): number {
    const { clock } = this.services;
    return ((clock.now() - time) / clock.rate) * 1000;
  }

  measure<T>(tick: () => T): T {
    const { clock, cpuMs } = this.services;
    // Asking for the CPU time costs as much as a small tick, so that is done only after a slow one.
    const cpuBefore = this.wasSlow ? cpuMs() : undefined;
    const began = clock.now();
    const result = tick();
    this.wasSlow = this.msSince(began) > TICK_MS_MAX;
    const isCostly = this.wasSlow && cpuBefore !== undefined && cpuMs() - cpuBefore > TICK_MS_MAX;
    this.costlyTicks = Math.max(0, this.costlyTicks + (isCostly ? 1 : -1));
    return result;
  }
}
