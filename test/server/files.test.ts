import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, onTestFinished, test } from "vitest";
import { FileError, loadMap, readReplay, writeReplay } from "../../server/files.js";
import { runCli } from "../support/cli.js";
import { createProject, printedIn } from "../support/examples.js";
import { SAMPLES, scratchFolders, solidPng, tinyImages, tinyLevel, writeFiles } from "../support/map-files.js";

const folder = scratchFolders();

test("the example in the docs writes a replay that verify confirms", async () => {
  const project = createProject();
  onTestFinished(project.remove);
  const example = ts.transpile(printedIn("files.md", "ts")[0], { target: ts.ScriptTarget.ESNext });
  const { stdout } = await project.run("example.js", example);
  expect(stdout).toMatch(/^solved at tick \d+\n$/);
  const verified = await runCli(["verify", "run.txt"], { cwd: project.folder });
  expect(verified).toMatchObject({ status: 0, stdout: expect.stringContaining(`run.txt: ${stdout.trim()}:`) });
});

test.each(SAMPLES)("a $kind replay reads back as it was written", ({ path, solutionPath, replayExtension }) => {
  const { lineup, inputs } = readReplay(solutionPath);
  const file = join(folder(), `run${replayExtension}`);
  const map = loadMap(path);
  writeReplay(file, map, { lineup, inputs });
  expect(readReplay(file)).toMatchObject({ lineup, inputs, problems: [], map: { info: map.info } });
});

test.each(SAMPLES)("a broken $kind map throws with its line", ({ brokenText, brokenLineNumber, extension }) => {
  const file = join(folder({ [`map${extension}`]: brokenText }), `map${extension}`);
  expect(() => loadMap(file)).toThrow(FileError);
  expect(() => loadMap(file)).toThrow(`${file}:${brokenLineNumber}: error: `);
  expect(() => loadMap(`${file}.gone`)).toThrow("it does not exist");
});

test("a replay of one of Lix's maps names it, outlasts an edit of it, and tells of an edited tile", () => {
  const lix = folder({ ...tinyImages(), "levels/single/a b.txt": tinyLevel({ title: "Played" }) });
  const file = join(folder(), "run.txt");
  const { lineup } = readReplay(SAMPLES[0].solutionPath);
  writeReplay(file, loadMap(join(lix, "levels/single/a b.txt"), { lix }), { lineup, inputs: [] });
  expect(readFileSync(file, "utf8")).toMatch(/^\$FILENAME single\/a b.txt\n/);

  writeFiles(lix, { "levels/single/a b.txt": tinyLevel({ title: "Edited" }) });
  expect(readReplay(file, { lix })).toMatchObject({ map: { info: { title: "Played" } }, problems: [] });
  writeFiles(lix, { "images/tiny/floor.png": solidPng(8, 8) });
  expect(readReplay(file, { lix }).problems).toMatchObject([
    { code: "replay/other-tiles", message: expect.stringContaining('"tiny/floor.png"') },
  ]);
});
