import { Worker } from "node:worker_threads";
import { threadEntry } from "../threads.js";
import { within } from "./deadline.js";
import { DatabaseFailure } from "./failure.js";
import type { DatabasePlace, Operations, Reply, Request } from "./worker.js";

const EXIT_WAIT_MS = 2000;

export type Operation = keyof Operations;
export type ParametersOf<N extends Operation> =
  Parameters<Operations[N]> extends [unknown, ...infer Rest] ? Rest : never;
export type AnswerOf<N extends Operation> = Awaited<ReturnType<Operations[N]>>;

/** Calls the operations of worker.ts. If the thread dies, its calls fail and the next one starts another. */
export class DatabaseThread {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  private nextId = 0;
  private closed = false;

  constructor(private readonly place: DatabasePlace) {}

  /** Rejects with a `DatabaseFailure`. */
  call<N extends Operation>(operation: N, ...parameters: ParametersOf<N>): Promise<AnswerOf<N>> {
    return new Promise((resolve, reject) => {
      if (this.closed) throw new DatabaseFailure("down", "the store is closed");
      const id = this.nextId++;
      this.worker ??= this.start();
      this.worker.postMessage([id, operation, parameters] satisfies Request);
      this.waiting.set(id, { resolve, reject });
    });
  }

  /** Asks the thread to end itself: ending it from outside, in the middle of a call to libsql, could abort the process. */
  async close(): Promise<void> {
    this.closed = true;
    const { worker } = this;
    if (!worker) return;
    worker.postMessage("close" satisfies Request);
    await within(EXIT_WAIT_MS, new Promise((resolve) => worker.once("exit", resolve)), () => worker.unref());
    this.failWaiting("the store is closed");
  }

  private start(): Worker {
    const { url, execArgv } = threadEntry(new URL("./worker.js", import.meta.url));
    let cause = "the database thread has ended";
    return new Worker(url, { execArgv, workerData: this.place })
      .on("message", ([id, value, failure]: Reply) => {
        if (failure) this.waiting.get(id)?.reject(new DatabaseFailure(failure.kind, failure.detail));
        else this.waiting.get(id)?.resolve(value);
        this.waiting.delete(id);
      })
      .on("error", (error) => {
        cause = `the database thread failed: ${error.message}`;
      })
      .on("exit", () => {
        this.worker = undefined;
        this.failWaiting(cause);
      });
  }

  private failWaiting(cause: string): void {
    for (const { reject } of this.waiting.values()) reject(new DatabaseFailure("down", cause));
    this.waiting.clear();
  }
}
