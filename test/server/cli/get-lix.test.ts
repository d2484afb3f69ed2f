import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCli } from "../../support/cli.js";
import { scratchFolders, tinyImages, tinyLevel, writeFiles } from "../../support/map-files.js";

const folder = scratchFolders();

function repository(files: Record<string, string | Uint8Array>, tag: string) {
  const cwd = folder(files);
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "core.autocrlf=false"];
  const git = (...args: string[]) => execFileSync("git", [...identity, ...args], { cwd, stdio: "ignore" });
  git("init");
  git("add", ".");
  git("commit", "-m", "Tagged");
  git("tag", tag);
  writeFiles(cwd, { "levels/later.txt": tinyLevel() });
  git("add", ".");
  git("commit", "-m", "Later");
  return cwd;
}

const LIX_FILES = { ...tinyImages(), "levels/walk.txt": tinyLevel(), "doc/copying.txt": "CC0", "src/main.d": "" };

test("fetches the tag's maps and tiles with progress, once, and commands then find them with no flag", async () => {
  const downloads = folder();
  const cwd = folder({ "run.txt": "$FILENAME walk.txt\n+PLAYER 0 Garden Ann\n", config: "[core]\nautocrlf = true\n" });
  const env = { LIXRACE_DOWNLOADS: downloads, LIXRACE_LIX: "", GIT_CONFIG_GLOBAL: join(cwd, "config") };
  const getLix = (from: string) => runCli(["get-lix", "--from", from], { env });

  expect(await getLix(repository(LIX_FILES, "v0.10.33"))).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("100%"),
  });
  const lix = join(downloads, "lix-0.10.33");
  expect([downloads, lix, join(lix, "levels")].map((path) => readdirSync(path).sort())).toEqual([
    ["lix-0.10.33"],
    ["copying.txt", "images", "levels"],
    ["walk.txt"],
  ]);
  expect(readFileSync(join(lix, "levels/walk.txt"), "utf8")).toBe(tinyLevel());
  expect((await runCli(["verify", "run.txt"], { cwd, env })).stdout).toContain("1 replay: 1 ok");
  expect(await getLix(folder())).toMatchObject({ status: 0, stdout: expect.stringContaining("already") });
});

test.each([
  { fault: "no such tag", files: LIX_FILES, tag: "v0.9", present: {}, words: "could not fetch v0.10.33" },
  { fault: "no tiles", files: { "levels/a.txt": "" }, tag: "v0.10.33", present: {}, words: 'no folder "images"' },
  { fault: "a folder in use", files: LIX_FILES, tag: "v0.10.33", present: { "lix/mine.txt": "" }, words: "in the way" },
])("with $fault it says so, and changes nothing", async ({ files, tag, present, words }) => {
  const cwd = folder(present);
  const before = readdirSync(cwd, { recursive: true });
  const { status, stderr } = await runCli(["get-lix", "--from", repository(files, tag), "--lix", "lix"], { cwd });
  expect([status === 0, stderr]).toEqual([false, expect.stringContaining(words)]);
  expect(readdirSync(cwd, { recursive: true })).toEqual(before);
});
