import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism, getPriority } from "node:os";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { packagePath } from "../../server/paths.js";

const PROGRAM = `
  import { readdirSync } from "node:fs";
  import { getPriority } from "node:os";
  import { putTicksFirst } from "${pathToFileURL(packagePath("dist/server/priority.js"))}";
  putTicksFirst();
  const others = readdirSync("/proc/self/task").map(Number).filter((id) => id !== process.pid);
  console.log(JSON.stringify({ main: getPriority(), others: [...new Set(others.map((id) => getPriority(id)))] }));`;

function prioritiesOn(cores: string) {
  const node = [process.execPath, "--input-type=module", "--eval", PROGRAM];
  return JSON.parse(execFileSync("taskset", ["--cpu-list", cores, ...node], { encoding: "utf8" }));
}

test.runIf(process.platform === "linux")("Node's own threads give way to the ticks, but only on few cores", () => {
  const allowed = /Cpus_allowed_list:\s*(\S+)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
  const [main, lowered] = [getPriority(), Math.max(10, getPriority())];
  expect(prioritiesOn(`${Number.parseInt(allowed, 10)}`)).toEqual({ main, others: [lowered] });
  expect(prioritiesOn(allowed)).toEqual({ main, others: [availableParallelism() > 2 ? main : lowered] });
});
