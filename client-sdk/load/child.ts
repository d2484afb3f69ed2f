import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";

type Operations = Record<string, (...parameters: never[]) => unknown>;
type Request = readonly [id: number, operation: string, parameters: never[]];
type Reply = readonly [id: number, value: unknown, failure?: string];

/** A process that runs a module which has called `answerParent`. It ends when this process does. */
export class Child<O extends Operations> {
  private readonly process: ChildProcess;
  private readonly exited: Promise<unknown>;
  private readonly waiting = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  private nextId = 0;

  /** Name the built file: `new URL("./worker.js", import.meta.url)`. */
  constructor(builtFile: URL, nodeFlags: readonly string[] = []) {
    const file = import.meta.url.endsWith(".ts") ? new URL(builtFile.href.replace(/\.js$/, ".ts")) : builtFile;
    this.process = fork(file, {
      execArgv: [...process.execArgv, ...nodeFlags],
      serialization: "advanced",
      // Standard output is kept for the report.
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    this.process.on("message", ([id, value, failure]: Reply) => {
      if (failure === undefined) this.waiting.get(id)?.resolve(value as never);
      else this.waiting.get(id)?.reject(new Error(failure));
      this.waiting.delete(id);
    });
    this.exited = once(this.process, "exit").finally(() => {
      for (const { reject } of this.waiting.values()) reject(new Error(`process ${this.pid} has ended`));
    });
  }

  get pid(): number | undefined {
    return this.process.pid;
  }

  call<N extends keyof O & string>(name: N, ...parameters: Parameters<O[N]>): Promise<Awaited<ReturnType<O[N]>>> {
    return new Promise((resolve, reject) => {
      const id = this.nextId++;
      this.waiting.set(id, { resolve, reject });
      this.process.send([id, name, parameters] satisfies Request, (error) => error && reject(error));
    });
  }

  async kill(): Promise<void> {
    this.process.kill("SIGKILL");
    await this.exited;
  }
}

export function answerParent(operations: Operations): void {
  process.on("message", async ([id, name, parameters]: Request) => {
    let reply: Reply;
    try {
      reply = [id, await operations[name](...parameters)];
    } catch (error) {
      reply = [id, undefined, error instanceof Error ? error.message : `${error}`];
    }
    process.send?.(reply, () => {});
  });
  process.on("disconnect", () => process.exit());
  // Ctrl-C reaches the whole process group, and the parent decides what comes of it.
  process.on("SIGINT", () => {});
}
