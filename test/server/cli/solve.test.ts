import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { jsonLines, runCli } from "../../support/cli.js";

const folder = mkdtempSync(join(tmpdir(), "lixrace-test-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

const firstSteps = readFileSync("maps/first-steps.txt", "utf8");
const hopeless = join(folder, "hopeless.txt");
writeFileSync(hopeless, firstSteps.replace(/^#DIGGER .*$/m, "#DIGGER 0"));

test("solve writes replays that verify confirms, with the points that it reports", async () => {
  const twin = join(folder, "twin", "first-steps.txt");
  mkdirSync(join(folder, "twin"));
  writeFileSync(twin, firstSteps);
  const maps = ["maps/first-steps.txt", twin, "maps/four-furnaces.txt", "maps/port-run.yaml"];
  const solved = await runCli(["solve", ...maps, "--position", "1", "--first", "--out", join(folder, "out"), "--json"]);
  const rows = jsonLines(solved.stdout);
  expect(rows).toMatchObject(maps.map((file) => ({ file, solved: true, tick: expect.any(Number) })));
  const verified = await runCli(["verify", "--json", ...rows.map(({ replay }) => replay)]);
  expect(jsonLines(verified.stdout).map(({ ok, saved }) => [ok, saved[1]])).toEqual(
    rows.map(({ points }) => [true, points]),
  );
  expect([solved.status, verified.status]).toEqual([0, 0]);
});

test("solve goes on past a map that it cannot search, and never calls one impossible", async () => {
  writeFileSync(join(folder, "broken.txt"), "no level");
  const maps = [join(folder, "broken.txt"), hopeless];
  const { status, stdout, stderr } = await runCli(["solve", ...maps, "--seconds", "0.1", "--out", folder]);
  expect(stdout).toMatch(/broken.txt: not searched.*hopeless.txt: none found in .* there may be a way.*0 of 2 maps/s);
  expect(stderr).toContain("hopeless.txt: searching");
  expect(status).toBe(1);
});

test.each([
  { flags: ["--colors", "2", "--position", "2"], words: "no position 2" },
  { flags: ["--seconds", "0"], words: "above 0" },
  { flags: ["--out", hopeless], words: "--out cannot be written" },
])("solve explains a wrong call: $words", async ({ flags, words }) => {
  const result = await runCli(["solve", "maps/first-steps.txt", ...flags]);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
});

test("check --solve has a line for each starting position", async () => {
  const { status, stdout } = await runCli(["check", "--solve", "--seconds", "1.5", "maps/first-steps.txt", hopeless]);
  expect(stdout).toMatch(
    /A +1 point, the first in tick \d+ .*B +1 point.*A +none found\n +B +none found\n +A way may exist/s,
  );
  expect(status).toBe(0);
});
