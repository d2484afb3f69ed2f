import { exec, execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "vite";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { systemClock } from "../../../server/index.js";
import { PROJECT_ROOT } from "../../support/cli.js";
import { createProject, printedIn } from "../../support/examples.js";
import { startTestServer } from "../../support/server.js";

const project = createProject();
afterAll(project.remove);

test("the bot in the docs has at most 30 lines, and saves a lix as printed", async () => {
  const bot = printedIn("sdk.md", "js")[0];
  expect(bot.trimEnd().split("\n").length).toBeLessThanOrEqual(30);
  const server = await startTestServer({ clock: systemClock(3) });
  onTestFinished(server.close);
  const { stdout } = await project.run("bot.mjs", bot, [server.url]);
  expect(stdout).toMatch(/^red saved a lix in tick \d+\n1\. red: 1\n/);
});

test("the docs' examples compile in a fresh project, with the settings that the docs name", async () => {
  const examples = ["sdk.md", "moderation.md", "embedding.md"].flatMap((page) => [
    ...printedIn(page, "js"),
    ...printedIn(page, "ts"),
  ]);
  for (const [index, example] of examples.entries())
    writeFileSync(join(project.folder, `example-${index}.ts`), example);
  const mistakes = [
    'match.setColor("pink");',
    'match.phase === "over";',
    'match.state.map.kind === "chess";',
    'match.me?.color === "pink";',
    'error.code === "room/gone";',
    'match.on("view", (view) => view.score);',
    'match.request("lock", { locked: 1 });',
  ];
  const head = 'import type * as sdk from "lixrace/client"; declare const match: sdk.Match, error: sdk.LixraceError;';
  writeFileSync(join(project.folder, "mistakes.ts"), [head, ...mistakes].join("\n"));
  writeFileSync(join(project.folder, "tsconfig.json"), printedIn("sdk.md", "json")[0]);
  const tsc = join(PROJECT_ROOT, "node_modules/typescript/bin/tsc");
  const { stdout } = await promisify(execFile)(process.execPath, [tsc, "--noEmit"], { cwd: project.folder }).catch(
    (failure) => failure,
  );
  const places = [...new Set(stdout.match(/^\S+\(\d+|^error.*/gm))];
  expect(places, stdout).toEqual(mistakes.map((_, index) => `mistakes.ts(${index + 2}`));
});

test("the commands in the docs generate the state classes for Unity and Godot", async () => {
  for (const command of printedIn("protocol.md", "sh")[0].trim().split("\n")) {
    await promisify(exec)(command.replace("generated/", `${project.folder}/`), { cwd: PROJECT_ROOT });
  }
  expect(readFileSync(join(project.folder, "unity/MatchState.cs"), "utf8")).toMatch(/MapSchema<.*TeamState> teams/);
  expect(readFileSync(join(project.folder, "godot/MatchState.gd"), "utf8")).toContain('Field.new("overtime"');
});

test("a browser bundle of the SDK imports nothing of Node", async () => {
  const input = join(PROJECT_ROOT, "client-sdk/sdk/index.ts");
  const modules: string[] = [];
  await build({
    configFile: false,
    logLevel: "silent",
    build: { write: false, lib: { entry: input, formats: ["es"] } },
    plugins: [{ name: "list modules", moduleParsed: ({ id }) => void modules.push(id) }],
  });
  expect(modules).toContain(input);
  expect(modules.filter((id) => /^node:|browser-external|\/server\//.test(id))).toEqual([]);
});
