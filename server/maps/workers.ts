import PQueue from "p-queue";
import { Piscina } from "piscina";
import { Refusal } from "../refusal.js";
import { threadEntry } from "../threads.js";
import { fileError } from "./checking.js";
import type * as jobs from "./jobs.js";

type Jobs = typeof jobs;

const THREADS = 2;
/** Each may hold a map's files in memory while it waits for a thread. */
const TASKS_UNDER_WAY_MAX = 4;
const WAITING_TASKS_MAX = 1000;
/** The limits of a file bound its work to seconds, so only a machine that is too busy gets here. */
const JOB_MS_MAX = 60_000;
const HEAP_MB_MAX = 128;
const IDLE_MS_MAX = 30_000;

/** The queue of all that no room waits for, which therefore never has more than one thread. */
export const BULK_QUEUE = "bulk";

/** The threads that read, check and draw maps. */
export class MapWorkers {
  private readonly pool: Piscina;
  private readonly underWay = new PQueue({ concurrency: TASKS_UNDER_WAY_MAX });
  private readonly queues = new Map<string, PQueue>();
  private closed = false;

  constructor(private readonly jobMsMax: number = JOB_MS_MAX) {
    const { url, execArgv } = threadEntry(new URL("./jobs.js", import.meta.url));
    this.pool = new Piscina({
      filename: url.href,
      name: "list",
      execArgv,
      // One stays, so that a room on a quiet server need not wait for a thread to start.
      minThreads: 1,
      maxThreads: THREADS,
      idleTimeout: IDLE_MS_MAX,
      // A thread that sleeps in Atomics.wait collects no garbage.
      atomics: "disabled",
      recordTiming: false,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB_MAX, maxYoungGenerationSizeMb: 16 },
    });
    // A thread that dies between jobs is replaced with the next one.
    this.pool.on("error", () => {});
  }

  /**
   * The tasks of one queue run one at a time, so whoever fills it holds up nobody else. A queue is named by its
   * caller's address; a caller without one is exempt. A task must not wait for another task.
   */
  async inTurn<T>(name: string | undefined, task: () => Promise<T>, priority: number = 0): Promise<T> {
    const queue = name === undefined ? this.underWay : this.queueNamed(name);
    if (queue.size >= WAITING_TASKS_MAX && queue.sizeBy({ priority }) >= WAITING_TASKS_MAX) {
      throw new Refusal("maps/busy", "too many maps wait to be loaded; try again soon");
    }
    return queue.add(name === undefined ? task : () => this.underWay.add(task), { priority });
  }

  async run<Name extends keyof Jobs>(name: Name, argument: Parameters<Jobs[Name]>[0]): Promise<ReturnType<Jobs[Name]>> {
    const timeLimit = new AbortController();
    const timer = setTimeout(() => timeLimit.abort(), this.jobMsMax);
    try {
      if (this.closed) throw stopping();
      return await this.pool.run(argument, { name, signal: timeLimit.signal });
    } catch (error) {
      if (this.closed) throw stopping();
      if (timeLimit.signal.aborted) throw new Refusal("maps/busy", "the server is too busy for this; try again soon");
      if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
      const message = `the file takes more than ${HEAP_MB_MAX} MB to load`;
      throw new Refusal("map/broken", message, { problems: [fileError("file/too-costly", message)] });
    } finally {
      clearTimeout(timer);
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.pool.destroy();
  }

  private queueNamed(name: string): PQueue {
    const queue = this.queues.get(name) ?? new PQueue({ concurrency: 1 }).on("idle", () => this.queues.delete(name));
    this.queues.set(name, queue);
    return queue;
  }
}

function stopping(): Refusal {
  return new Refusal("maps/closed", "the server is stopping");
}
