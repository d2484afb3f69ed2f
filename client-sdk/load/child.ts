import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { type BirpcReturn, createBirpc } from "birpc";

/** A process that runs a module which has called `answerParent`. It ends when this process does. */
export class Child<Operations extends object> {
  readonly call: BirpcReturn<Operations, object, false>["$call"];
  private readonly process: ChildProcess;
  private readonly exited: Promise<unknown>;

  /** Name the built file: `new URL("./worker.js", import.meta.url)`. */
  constructor(builtFile: URL, nodeFlags: readonly string[] = []) {
    const file = import.meta.url.endsWith(".ts") ? new URL(builtFile.href.replace(/\.js$/, ".ts")) : builtFile;
    this.process = fork(file, {
      execArgv: [...process.execArgv, ...nodeFlags],
      serialization: "advanced",
      // Standard output is kept for the report.
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    const rpc = createBirpc<Operations, object, false>(
      {},
      {
        // A call that cannot be sent fails when the process is seen to end.
        post: (message) => this.process.send(message, () => {}),
        on: (receive) => this.process.on("message", receive),
        timeout: -1,
        proxify: false,
      },
    );
    this.call = rpc.$call;
    this.exited = once(this.process, "exit").finally(() => rpc.$close(new Error(`process ${this.pid} has ended`)));
  }

  get pid(): number | undefined {
    return this.process.pid;
  }

  async kill(): Promise<void> {
    this.process.kill("SIGKILL");
    await this.exited;
  }
}

export function answerParent(operations: object): void {
  createBirpc(operations, {
    post: (message) => process.send?.(message, () => {}),
    on: (receive) => process.on("message", receive),
  });
  process.on("disconnect", () => process.exit());
  // Ctrl-C reaches the whole process group, and the parent decides what comes of it.
  process.on("SIGINT", () => {});
}
