import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { expect, test } from "vitest";
import { jsonLines, runCli } from "../../support/cli.js";
import { BUNDLED_DIR, SAMPLES, scratchFolders, tinyImages, tinyLevel } from "../../support/map-files.js";

const folder = scratchFolders();
const cwd = folder({
  ...tinyImages(),
  "deep/down/six.txt": tinyLevel({ title: "Six", players: 6, hatches: 3, goals: 2 }),
  "bad/typo.txt": `#JUGGLER 1\n${tinyLevel()}:tiny/flor: 0 0\n`,
  "bad/world.yaml": SAMPLES[1].brokenText,
  "bad/\x1b[31mred.txt": tinyLevel({ title: "\x1b]0;owned\x07\x9b2J" }),
  "empty/notes.md": "",
  "empty/README.txt": "Maps to come.",
  ...Object.fromEntries(
    Array.from({ length: 40 }, (_, index) => [`many/${10 + index}.txt`, tinyLevel({ hatches: index === 7 ? 0 : 1 })]),
  ),
});
const check = (...args: string[]) => runCli(["check", ...args], { cwd });

test("shows a map's seating for the colors given, and draws it, with the tiles of a folder above", async () => {
  const { stdout, status } = await check("deep/down/six.txt", "--colors", "6", "--png", "six.png");
  expect(status).toBe(0);
  expect(stdout).toContain('deep/down/six.txt: "Six" by Zoë, made for 6 colors: 3 hatches, 2 exits, overtime 0 s');
  expect(stdout).toContain("h1 at 8,40 (line 11)");
  expect(stdout).toContain("With 6 colors it plays as a race.");
  expect(stdout).toContain("1 of 1 map can be played: 0 errors, 0 warnings.");
  expect(PNG.sync.read(readFileSync(join(cwd, "six.png"))).width).toBeGreaterThanOrEqual(320);
});

test("names each problem by file, line and cause, errors first, and passes on no escape", async () => {
  const { stdout, status } = await check("bad");
  expect(status).toBe(1);
  expect(stdout).toMatch(/bad\/typo.txt:13: error: .*tiny\/floor.*\nbad\/typo.txt:1: warning: .*JUGGLER/);
  expect(stdout).toContain(`bad/world.yaml:${SAMPLES[1].brokenLineNumber}: error: `);
  expect(stdout).toContain("bad/\\u001b[31mred.txt: ");
  expect(stdout).toContain("who spawns where");
  expect(stdout).toContain("1 of 3 maps can be played");
  expect(stdout.replaceAll("\n", "")).not.toMatch(/\p{Cc}/u);
});

test("prints only the problems and a summary for a large folder", async () => {
  const { stdout, status } = await check("many");
  expect(status).toBe(1);
  expect(stdout).toMatch(/^many\/17.txt: error: /);
  expect(stdout).toContain("Cannot be played:\n  many/17.txt\n");
  expect(stdout).toContain("39 of 40 maps can be played: 1 error, 0 warnings.");
  expect(stdout).not.toContain("many/18.txt");
});

test("--json gives one object for each map, of either kind, and nothing else", async () => {
  const { stdout, stderr, status } = await check(BUNDLED_DIR, "deep", "--colors", "2", "--json");
  expect({ stderr, status }).toEqual({ stderr: "", status: 0 });
  const reports = jsonLines(stdout);
  for (const { path, kind } of SAMPLES) expect(reports).toContainEqual(expect.objectContaining({ file: path, kind }));
  expect(reports.at(-1)).toMatchObject({
    file: "deep/down/six.txt",
    problems: [],
    width: 320,
    seating: [
      {
        colors: 2,
        race: true,
        hatches_kept: 2,
        exits_kept: 2,
        positions: [
          { hatches: [0], exits: [0] },
          { hatches: [1], exits: [1] },
        ],
      },
    ],
  });
});

test.concurrent.each([
  { args: ["nowhere.txt"], message: '"nowhere.txt" does not exist' },
  { args: ["empty"], message: '"empty" holds no maps' },
  { args: ["deep", "--colors", "9"], message: "from 1 to 8" },
  { args: ["many", "--png", "a.png"], message: "--png draws one map, and 40 were given" },
  { args: ["deep", "--lix", "deep"], message: '--lix "deep" must hold' },
])("is called wrongly: $message", async ({ args, message }) => {
  expect(await check(...args)).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});
