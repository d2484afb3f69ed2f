import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { RUNS_FROM_SOURCE } from "./paths.js";

/**
 * Where a worker thread's code is, and the `execArgv` that lets the thread load it.
 * Name the built file: `threadEntry(new URL("./worker.js", import.meta.url))`.
 */
export function threadEntry(builtFile: URL): { url: URL; execArgv: string[] } {
  if (!RUNS_FROM_SOURCE) return { url: builtFile, execArgv: [] };
  // Node 20 does not pass a loader on to worker threads, so the thread registers it again.
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx/esm/api")).href.replace(/\.cjs$/, ".mjs");
  const register = `import { register } from ${JSON.stringify(tsx)}; register();`;
  return {
    url: new URL(builtFile.href.replace(/\.js$/, ".ts")),
    execArgv: ["--import", `data:text/javascript,${encodeURIComponent(register)}`],
  };
}
