import { Worker } from "node:worker_threads";
import type { Logger } from "pino";
import { threadEntry } from "../threads.js";
import type { Order, Report } from "./messages.js";

const HEAP_MEGABYTES_MAX = 160;

/** A search or a match in a thread. */
export interface Task {
  hear(report: Report): void;
  /** The thread no longer works on it. */
  lose(): void;
}

/** One thread for bots. It starts with its first task, and again after it has failed. */
export class BotThread {
  private worker?: Worker;
  private readonly tasks = new Map<number, Task>();
  private nextId = 0;
  private isClosed = false;

  constructor(private readonly logger: Logger) {}

  get load(): number {
    return this.tasks.size;
  }

  /** Returns the task's id. */
  add(task: Task): number {
    this.tasks.set(this.nextId, task);
    return this.nextId++;
  }

  send(order: Order): void {
    if (this.isClosed || !this.tasks.has(order.id)) return;
    if (order.type === "stop") this.tasks.delete(order.id);
    this.worker ??= this.start();
    this.worker.postMessage(order);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.worker?.terminate();
  }

  private start(): Worker {
    const { url, execArgv } = threadEntry(new URL("./worker.js", import.meta.url));
    const worker = new Worker(url, {
      execArgv,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES_MAX, maxYoungGenerationSizeMb: 24 },
    });
    worker.on("message", (report: Report) => {
      const task = this.tasks.get(report.id);
      if (report.type !== "failed") return task?.hear(report);
      this.logger.error({ err: report.error }, "a match's bots or their search failed");
      this.tasks.delete(report.id);
      task?.lose();
    });
    worker.on("error", (error) => {
      this.logger.error({ err: error }, "the bots' thread failed");
      this.worker = undefined;
      const lost = [...this.tasks.values()];
      this.tasks.clear();
      for (const task of lost) task.lose();
    });
    worker.unref();
    return worker;
  }
}
