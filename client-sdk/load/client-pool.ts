import { Child } from "./child.js";
import type { LoadPlan } from "./plan.js";
import { addTally, emptyTally, type Tally } from "./tally.js";
import type { WorkerOperations } from "./worker.js";

/** The clients of a load test, spread over processes. */
export class ClientPool {
  /** All that `look` has gathered. */
  readonly total: Tally = emptyTally();
  private roomCount = 0;

  private constructor(private readonly workers: readonly Child<WorkerOperations>[]) {}

  /** Resolves once the processes are up. */
  static async start(processes: number, file: URL = new URL("./worker.js", import.meta.url)): Promise<ClientPool> {
    const pool = new ClientPool(Array.from({ length: processes }, () => new Child<WorkerOperations>(file)));
    await pool.look();
    return pool;
  }

  get pids(): (number | undefined)[] {
    return this.workers.map(({ pid }) => pid);
  }

  /** Opens more rooms, evenly over the ramp. Resolves when they have all ended, by `stop` or by an error. */
  async play(plan: LoadPlan, rooms: number, rampSeconds: number, routes?: string): Promise<void> {
    const starts = Array.from({ length: rooms }, (_, index) => ({
      number: this.roomCount++,
      afterMs: (index * rampSeconds * 1000) / rooms,
    }));
    const { workers } = this;
    const shareOf = (index: number): typeof starts => starts.filter(({ number }) => number % workers.length === index);
    await Promise.all(workers.map((worker, index) => worker.call("play", plan, shareOf(index), routes)));
  }

  /** What has happened since the last look. */
  async look(): Promise<Tally> {
    const latest = emptyTally();
    for (const tally of await Promise.all(this.workers.map((worker) => worker.call("takeTally")))) {
      addTally(latest, tally);
    }
    addTally(this.total, latest);
    return latest;
  }

  /** Has every room end its match and leave. */
  async stop(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.call("stop")));
  }

  async kill(): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.kill()));
  }
}
