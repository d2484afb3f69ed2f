import type { Logger } from "pino";
import { FAULTS, type Failure } from "./failure.js";
import { LEASE_MS } from "./writes.js";

const HANGING_AFTER_MS = 3000;

/** Heartbeats further apart than this mean an outage. A shorter one cannot have cost a live owner its leases. */
const OUTAGE_GAP_MS = LEASE_MS / 2;

/** What the journal's writes show of the database. There is one at least every second. */
export class Health {
  private failure: Failure | undefined;
  private writingSince: number | undefined;
  private lastSuccessAt = performance.now();
  private steadySince = this.lastSuccessAt;

  constructor(private readonly logger: Logger) {}

  get failing(): boolean {
    return this.failure !== undefined;
  }

  fault(now: number): string | undefined {
    if (this.failure) return this.failure.kind === "full" ? FAULTS.full : FAULTS.down;
    return now - (this.writingSince ?? now) > HANGING_AFTER_MS ? FAULTS.hanging : undefined;
  }

  /** Whether the database has worked for a whole lease, so that an owner that has not renewed has no excuse. */
  isSteady(now: number): boolean {
    return now - this.lastSuccessAt < OUTAGE_GAP_MS && now - this.steadySince >= LEASE_MS;
  }

  writeBegan(now: number): void {
    this.writingSince = now;
  }

  writeEnded(now: number, failure: Failure | undefined): void {
    if (failure && failure.kind !== this.failure?.kind) {
      this.logger.error({ cause: failure.detail }, "storage fails; matches wait until it is back");
    }
    if (!failure) {
      if (this.failure) this.logger.info("storage is back");
      if (now - this.lastSuccessAt >= OUTAGE_GAP_MS) this.steadySince = now;
      this.lastSuccessAt = now;
    }
    this.failure = failure;
    this.writingSince = undefined;
  }
}
