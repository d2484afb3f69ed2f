import { Worker } from "node:worker_threads";
import { type BirpcReturn, createBirpc } from "birpc";
import pTimeout from "p-timeout";
import type { Logger } from "pino";
import { threadEntry } from "../threads.js";
import { DatabaseFailure, type Failure } from "./failure.js";
import type { DatabasePlace } from "./sql/open.js";
import type { Operations, ThreadEvents, ThreadFunctions } from "./worker.js";

const EXIT_WAIT_MS = 2000;
/** Several times what the longest match takes. Without a limit, V8 lets such a match's garbage pile up. */
const HEAP_LIMITS = { maxOldGenerationSizeMb: 256, maxYoungGenerationSizeMb: 8 };

export type Operation = keyof Operations;
export type ParametersOf<N extends Operation> =
  Parameters<Operations[N]> extends [unknown, ...infer Rest] ? Rest : never;
export type AnswerOf<N extends Operation> = Awaited<ReturnType<Operations[N]>>;

interface Running {
  readonly worker: Worker;
  readonly rpc: BirpcReturn<ThreadFunctions, ThreadEvents>;
}

/** Calls the operations of worker.ts. If the thread dies, its calls fail and the next one starts another. */
export class DatabaseThread {
  private running: Running | undefined;
  private closed = false;

  constructor(
    private readonly place: DatabasePlace,
    private readonly logger: Logger,
  ) {}

  /** Rejects with a `DatabaseFailure`. */
  async call<N extends Operation>(operation: N, ...parameters: ParametersOf<N>): Promise<AnswerOf<N>> {
    if (this.closed) throw new DatabaseFailure("down", "the store is closed");
    this.running ??= this.start();
    return (await this.running.rpc.run(operation, parameters).catch((error: Error | Failure) => {
      throw error instanceof Error ? error : new DatabaseFailure(error.kind, error.detail);
    })) as AnswerOf<N>;
  }

  /** Asks the thread to end itself: ending it from outside, in the middle of a call to libsql, could abort the process. */
  async close(): Promise<void> {
    this.closed = true;
    if (!this.running) return;
    const { worker, rpc } = this.running;
    const exited = new Promise((resolve) => worker.once("exit", resolve));
    await rpc.close.asEvent();
    await pTimeout(exited, { milliseconds: EXIT_WAIT_MS, fallback: () => worker.unref() });
    rpc.$close(new DatabaseFailure("down", "the store is closed"));
  }

  private start(): Running {
    const { url, execArgv } = threadEntry(new URL("./worker.js", import.meta.url));
    const worker = new Worker(url, { execArgv, workerData: this.place, resourceLimits: HEAP_LIMITS });
    const rpc = createBirpc<ThreadFunctions, ThreadEvents>(
      { damaged: (table, key) => this.logger.error({ table, key }, "a row of the database is damaged") },
      { post: (message) => worker.postMessage(message), on: (hear) => worker.on("message", hear), timeout: -1 },
    );
    let cause = "the database thread has ended";
    worker
      .on("error", (error) => {
        cause = `the database thread failed: ${error.message}`;
      })
      .on("exit", () => {
        this.running = undefined;
        rpc.$close(new DatabaseFailure("down", cause));
      });
    return { worker, rpc };
  }
}
