import { once } from "node:events";
import { createInterface } from "node:readline";
import { spawnCli } from "./cli.js";

/** `lixrace serve` in a process of its own, once it listens. Without `--port`, on a free one. */
export async function serveInProcess(args: string[], env: Record<string, string> = {}) {
  const child = spawnCli(["serve", ...args], { env: { LIXRACE_PORT: "0", LIXRACE_BUSY_LATENESS_MS: "0", ...env } });
  const log: Record<string, unknown>[] = [];
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  const exited = once(child, "exit").then(([status]) => status as number | null);
  const url = await new Promise<string>((resolve, reject) => {
    createInterface({ input: child.stdout }).on("line", (line) => {
      const entry = JSON.parse(line);
      log.push(entry);
      if (entry.msg === "listening") resolve(entry.url);
    });
    void exited.then((status) => reject(new Error(`serve exited with ${status}: ${stderr}`)));
  });
  const kill = (signal: NodeJS.Signals = "SIGKILL") => {
    child.kill(signal);
    return exited;
  };
  return { url, child, log, exited, kill };
}
