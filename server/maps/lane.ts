import { Piscina } from "piscina";
import { Refusal } from "../refusal.js";
import { threadEntry } from "../threads.js";
import { fileError } from "./checking.js";
import type * as jobs from "./jobs.js";

type Jobs = typeof jobs;

/** An earlier one always goes first. */
const PRIORITIES = ["high", "normal", "low"] as const;
export type Priority = (typeof PRIORITIES)[number];

const JOB_MS_MAX = 20_000;
const WAITING_JOBS_MAX = 1000;
const HEAP_MB_MAX = 128;
const IDLE_MS_MAX = 30_000;

/** One worker thread with its own queue. Piscina's has no priorities, and would count waiting against the time limit. */
export class Lane {
  private readonly pool: Piscina;
  private readonly waiting: Record<Priority, (() => void)[]> = { high: [], normal: [], low: [] };
  private busy = false;
  private closed = false;

  constructor(private readonly jobMsMax: number = JOB_MS_MAX) {
    const { url, execArgv } = threadEntry(new URL("./jobs.js", import.meta.url));
    this.pool = new Piscina({
      filename: url.href,
      name: "scan",
      execArgv,
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: IDLE_MS_MAX,
      // A thread that sleeps in Atomics.wait collects no garbage.
      atomics: "disabled",
      recordTiming: false,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB_MAX, maxYoungGenerationSizeMb: 16 },
    });
    // A thread that dies between jobs is replaced with the next one.
    this.pool.on("error", () => {});
  }

  async run<Name extends keyof Jobs>(
    priority: Priority,
    name: Name,
    argument: Parameters<Jobs[Name]>[0],
  ): Promise<ReturnType<Jobs[Name]>> {
    await this.takeTurn(priority);
    const timeLimit = new AbortController();
    const timer = setTimeout(() => timeLimit.abort(), this.jobMsMax);
    try {
      if (this.closed) throw stopping();
      return await this.pool.run(argument, { name, signal: timeLimit.signal });
    } catch (error) {
      if (this.closed) throw stopping();
      if (timeLimit.signal.aborted) throw tooCostly(`more than ${this.jobMsMax / 1000} seconds`);
      const outOfMemory = (error as NodeJS.ErrnoException).code === "ERR_WORKER_OUT_OF_MEMORY";
      throw outOfMemory ? tooCostly(`more than ${HEAP_MB_MAX} MB`) : error;
    } finally {
      clearTimeout(timer);
      this.passTurn();
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.pool.destroy();
  }

  private async takeTurn(priority: Priority): Promise<void> {
    const queue = this.waiting[priority];
    if (queue.length >= WAITING_JOBS_MAX)
      throw new Refusal("maps/busy", "too many maps wait to be loaded; try again soon");
    if (this.busy) await new Promise<void>((resolve) => queue.push(resolve));
    this.busy = true;
  }

  private passTurn(): void {
    const next = PRIORITIES.map((priority) => this.waiting[priority])
      .find((queue) => queue.length > 0)
      ?.shift();
    if (next) next();
    else this.busy = false;
  }
}

function stopping(): Refusal {
  return new Refusal("maps/closed", "the server is stopping");
}

function tooCostly(cost: string): Refusal {
  const message = `the file takes ${cost} to load`;
  return new Refusal("map/broken", message, { problems: [fileError("file/too-costly", message)] });
}
