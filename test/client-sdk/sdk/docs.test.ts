import { exec, execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "vite";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { systemClock } from "../../../server/index.js";
import { PROJECT_ROOT } from "../../support/cli.js";
import { startTestServer } from "../../support/server.js";

const scratch = mkdtempSync(join(tmpdir(), "lixrace-docs-"));
afterAll(() => rmSync(scratch, { recursive: true }));

function printedIn(page: string, language: string) {
  const text = readFileSync(join(PROJECT_ROOT, "docs", page), "utf8");
  return new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "s").exec(text)![1];
}

test("the bot in the docs has at most 30 lines, and saves a lix as printed", async () => {
  const bot = printedIn("sdk.md", "js");
  expect(bot.trimEnd().split("\n").length).toBeLessThanOrEqual(30);
  const server = await startTestServer({ clock: systemClock(3) });
  onTestFinished(server.close);
  // Inside the package, its own name leads to its build.
  const file = join(PROJECT_ROOT, "dist", "printed-bot.mjs");
  writeFileSync(file, bot);
  onTestFinished(() => rmSync(file));
  const { stdout } = await promisify(execFile)(process.execPath, [file, server.url]);
  expect(stdout).toMatch(/^red saved a lix in tick \d+\n1\. red: 1\n/);
});

test("the commands in the docs generate the state classes for Unity and Godot", async () => {
  for (const command of printedIn("protocol.md", "sh").trim().split("\n")) {
    await promisify(exec)(command.replace("generated/", `${scratch}/`), { cwd: PROJECT_ROOT });
  }
  expect(readFileSync(join(scratch, "unity/MatchState.cs"), "utf8")).toMatch(/MapSchema<.*TeamState> teams/);
  expect(readFileSync(join(scratch, "godot/MatchState.gd"), "utf8")).toContain('Field.new("overtime"');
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
