import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { CLI_ARGS, jsonLines, runCli } from "../../support/cli.js";
import { SAMPLES, scratchFolders, tinyImages, tinyLevel } from "../../support/map-files.js";
import { describeNeeding } from "../../support/reference.js";

const WINNABLE = tinyLevel();
/** The lix falls past the floor's end. */
const HOPELESS = WINNABLE.replace(":tiny/floor: 0 120", ":tiny/floor: 100 120");
const PLAYER = "+PLAYER 0 Garden Ann\n";

const cwd = scratchFolders()({
  ...Object.fromEntries(Object.entries(tinyImages()).map(([path, bytes]) => [`lix/${path}`, bytes])),
  "lix/levels/single/Won Already.txt": WINNABLE,
  "outside/level.txt": WINNABLE,
  "replays/embedded.txt": PLAYER + WINNABLE,
  "replays/failing.txt": PLAYER + HOPELESS,
  "replays/garbage.json": "{",
  "replays/pointed.txt": `$FILENAME single/Won Already.txt\n${PLAYER}${HOPELESS}`,
  "replays/pointed from windows.txt": `$FILENAME Single\\won already.TXT\r\n${PLAYER}`,
  "replays/pointer lost.txt": `$FILENAME single/gone.txt\n${PLAYER}${WINNABLE}`,
  "replays/up and out.txt": `$FILENAME ../../outside/level.txt\n${PLAYER}`,
  "replays/via linked file.txt": `$FILENAME linked.txt\n${PLAYER}`,
  "replays/via linked folder.txt": `$FILENAME linked/level.txt\n${PLAYER}`,
});
symlinkSync("../../outside", join(cwd, "lix/levels/linked"));
symlinkSync("../../outside/level.txt", join(cwd, "lix/levels/linked.txt"));
const verify = (...args: string[]) => runCli(["verify", "--lix", "lix", ...args], { cwd });

describe("a folder with --json", () => {
  let run: Awaited<ReturnType<typeof verify>>;
  beforeAll(async () => {
    run = await verify("replays", "--json");
  });
  const reports = () => jsonLines(run.stdout);
  const noLevel = { ok: false, problems: [{ code: "replay/no-level" }] };

  test("gives one object for each file, and fails as some do", () => {
    expect(reports()).toHaveLength(9);
    expect(run).toMatchObject({ status: 1, stderr: "" });
  });

  test.each([
    { file: "embedded.txt", report: { ok: true, verdict: "solved", saved: 1, problems: [] } },
    { file: "failing.txt", report: { ok: false, verdict: "failed", saved: 0 } },
    { file: "garbage.json", report: { ok: false, kind: "party", problems: [{ severity: "error" }] } },
    { file: "pointed.txt", report: { ok: true, level: "single/Won Already.txt" } },
    { file: "pointed from windows.txt", report: { ok: true, level: "single/Won Already.txt" } },
    { file: "pointer lost.txt", report: { ok: true, problems: [{ code: "replay/level-not-found" }] } },
    { file: "up and out.txt", report: noLevel },
    { file: "via linked file.txt", report: noLevel },
    { file: "via linked folder.txt", report: noLevel },
  ])("$file", ({ file, report }) => {
    expect(reports().find((candidate) => candidate.file === `replays/${file}`)).toMatchObject(report);
  });
});

test("prints each verdict, for both kinds, and a summary", async () => {
  const solutions = SAMPLES.map(({ solutionPath }) => solutionPath);
  const { stdout, status } = await verify("replays/garbage.json", "replays/failing.txt", ...solutions);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^ERROR {3}replays\/garbage.json: cannot be played\nreplays\/garbage.json.* error: /);
  expect(stdout).toContain("\nFAILED  replays/failing.txt: ");
  for (const solution of solutions) expect(stdout).toContain(`\nok      ${solution}: `);
  expect(stdout).toContain("\n4 replays: 2 ok, 1 failed, 1 cannot be played.\n");
});

test("--level comes before the level that a replay names or holds", async () => {
  const { status, stdout } = await verify(
    "replays/failing.txt",
    "replays/up and out.txt",
    "--level",
    "outside/level.txt",
  );
  expect(stdout).toContain("2 replays: 2 ok");
  expect(status).toBe(0);
});

test("a missing --level is a wrong call", async () => {
  expect(await verify("replays", "--level", "gone.txt")).toEqual({
    status: 2,
    stdout: "",
    stderr: 'lixrace: "gone.txt" does not exist\n',
  });
});

const hasScript = `${spawnSync("script", ["--version"]).stdout}`.includes("util-linux");
describeNeeding(hasScript, "util-linux's script, for a terminal", "on a terminal", () => {
  test("a bar shows the progress", () => {
    const words = [process.execPath, ...CLI_ARGS, "verify", "replays", "--lix", "lix"].map((word) => `'${word}'`);
    const { stdout } = spawnSync("script", ["-qc", `stty cols 100; ${words.join(" ")}`, "/dev/null"], {
      cwd,
      encoding: "utf8",
    });
    expect(stdout).toMatch(/█+░+ 33% \(3 of 9\)/);
    expect(stdout).toContain("9 replays: 4 ok, 1 failed, 4 cannot be played.");
  });
});
