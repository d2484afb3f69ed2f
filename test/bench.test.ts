import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { BENCHMARKS } from "../bench/benchmarks.js";
import { holds, type Row, ratioAtLeast, ratioAtMost, valueUnder } from "../bench/row.js";
import { jsonLines, runCli } from "./support/cli.js";
import { CLUSTER_NEEDS, canRunCluster, startRedis } from "./support/cluster.js";
import { freePort, Postgres } from "./support/postgres.js";
import { describeNeeding, describeWithReference, LIX_DIR, RECORDINGS_DIR } from "./support/reference.js";

const folder = mkdtempSync(join(tmpdir(), "lixrace-test-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** Runs the quick form, checks that each row has its figures, and returns the rows' names. */
async function quickBench(...args: string[]) {
  const { status, stdout, stderr } = await runCli(["bench", "--quick", "--json", ...args], {
    env: { LIXRACE_LIX: "" },
  });
  expect(status, stderr).toBe(0);
  const rows = jsonLines(stdout);
  const figure = expect.any(Number);
  for (const row of rows) {
    expect(row).toMatchObject({ value: figure, baseline: figure, target: expect.any(String), holds: null });
    expect([row.name, row.fault, "ratio" in row]).toEqual([row.name, undefined, true]);
  }
  return { names: rows.map(({ name }) => name).join(" "), rows, stderr };
}

test("without Lix's data it runs on bundled maps, and names what it leaves out", { timeout: 400_000 }, async () => {
  const chart = join(folder, "chart.svg");
  const { names, stderr } = await quickBench("--chart", chart);
  const further = "bandwidth/thin growth/rooms growth/matches growth/records soak/timers soak/sockets".split(" ");
  const run = BENCHMARKS.flat().filter(({ lacks }) => !lacks?.({ quick: true, conformance: RECORDINGS_DIR }));
  expect(names.split(" ")).toEqual(expect.arrayContaining([...run.map(({ name }) => name), ...further]));
  expect(stderr).toMatch(/Left out physics: it needs --lix.*Left out cluster: it needs --redis-url/s);
  expect(readFileSync(chart, "utf8")).toMatch(/^<svg.*<polyline.*lixrace.*<polyline.*bare room/s);
});

test("a wrong call is explained", async () => {
  for (const [args, words] of [
    [["speed"], "physics, rollback"],
    [["--conformance", folder], "speed.tsv"],
    [["--release", folder], "not built"],
  ] as const) {
    expect(await runCli(["bench", ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
  }
});

test.each([
  { value: 5, target: ratioAtLeast(2.5), verdict: true },
  { value: 4.9, target: ratioAtLeast(2.5), verdict: false },
  { value: 3, target: ratioAtMost(1.5), verdict: true },
  { value: 3.1, target: ratioAtMost(1.5), verdict: false },
  { value: 60, target: valueUnder(60), verdict: false },
  { value: Number.NaN, target: valueUnder(60), verdict: false },
  { value: 1, target: valueUnder(60), fault: "clients dropped", verdict: false },
])("$value beside 2 holds $target.of $target.is $target.limit: $verdict", ({ verdict, ...row }) => {
  expect(holds({ baseline: 2, ...row } as Row)).toBe(verdict);
});

describeWithReference("with Lix's data", () => {
  test("it finds the conformance data beside it, and plays Lix's maps", async () => {
    const { names, stderr } = await quickBench("physics", "catch-up", "--lix", LIX_DIR);
    expect(names).toBe("physics catch-up");
    expect(stderr).not.toMatch(/Without|Left out/);
  });
});

describeNeeding(canRunCluster, CLUSTER_NEEDS, "with Redis and Postgres", () => {
  test("it measures a cluster", async () => {
    const [postgres, port] = [await Postgres.start(), await freePort()];
    onTestFinished(() => postgres.remove());
    const redis = await startRedis(port, folder);
    onTestFinished(() => void redis.kill("SIGKILL"));
    const urls = ["--redis-url", `redis://127.0.0.1:${port}`, "--database-url", await postgres.createDatabase()];
    expect((await quickBench("cluster", "matchmaking", ...urls)).names).toBe(
      "cluster cluster/redis matchmaking matchmaking/redis matchmaking/redis-cpu matchmaking/idle",
    );
  });
});
