import { spawn } from "node:child_process";
import { join } from "node:path";

export const PROJECT_ROOT = join(import.meta.dirname, "../..");

const built = process.env.LIXRACE_TEST_CLI;

/** Node's arguments for the `lixrace` command: the build that vitest.config.ts or the caller names, or the source. */
export const CLI_ARGS = built
  ? [built]
  : ["--import", join(PROJECT_ROOT, "node_modules/tsx/dist/loader.mjs"), join(PROJECT_ROOT, "server/cli/main.ts")];

export function spawnCli(args: string[], options: { env?: Record<string, string>; cwd?: string } = {}) {
  return spawn(process.execPath, [...CLI_ARGS, ...args], {
    cwd: options.cwd ?? PROJECT_ROOT,
    env: { ...process.env, ...options.env },
    stdio: ["ignore", "pipe", "pipe"],
  });
}

/** Runs a command to its end. */
export function runCli(...call: Parameters<typeof spawnCli>) {
  const child = spawnCli(...call);
  const output = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      output[stream] += text;
    });
  }
  return new Promise<typeof output & { status: number | null }>((resolve) =>
    child.on("close", (status) => resolve({ ...output, status })),
  );
}

/** What a command has printed with `--json`. */
export function jsonLines(stdout: string) {
  return stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}
