import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { PROJECT_ROOT } from "./support/cli.js";

const read = (file: string) => readFileSync(join(PROJECT_ROOT, file), "utf8");
const filesIn = (folders: string[], kind: RegExp) =>
  folders.flatMap((folder) =>
    readdirSync(join(PROJECT_ROOT, folder), { recursive: true, encoding: "utf8" })
      .filter((name) => kind.test(name))
      .map((name) => join(folder, name)),
  );
const pages = ["README.md", ...filesIn(["docs", "test"], /\.md$/)];
const sources = filesIn(["shared", "server", "client-sdk", "bench", "scripts", "test"], /\.tsx?$/);

/** Each match of the pattern in the files, with where it stands. */
const findAll = (files: string[], pattern: RegExp, within = (text: string) => text) =>
  files.flatMap((file) => [...within(read(file)).matchAll(pattern)].map((match) => ({ file, found: match[1] })));

test("every rule that is cited is in docs/rules, once", () => {
  const labels = findAll(filesIn(["docs/rules"], /\.md$/), /^\s*- \*\*([A-Z]+\d+)\*\*/gm).map(({ found }) => found);
  expect(labels).toHaveLength(new Set(labels).size);
  const series = [...new Set(labels.map((label) => label.replace(/\d+/, "")))].join("|");
  // A label stands among words. A drawing's path and a color are told by what follows or goes before.
  const cited = findAll(
    [...sources, ...pages],
    new RegExp(`(?<=[\\s("])((?:${series})[1-9]\\d*)(?![\\w$-]|[ .,]\\d| \\$)`, "g"),
  );
  expect(cited.length).toBeGreaterThan(500);
  expect(cited.filter(({ found }) => !labels.includes(found))).toEqual([]);
});

test("no comment is only a label", () => {
  expect(findAll(sources, /(?:\/\*\*|\/\/) ((?:[A-Z]+\d+(?: to |, | and )?)+)\.?(?: \*\/)?\r?$/gm)).toEqual([]);
});

test("every link in the docs leads to a file, and to a heading that it has", () => {
  const withoutCode = (text: string) => text.replace(/```.*?```|`[^`\n]*`/gs, "code");
  const anchorsOf = (file: string) =>
    findAll([file], /^#+ (.*?)\r?$/gm).map(({ found }) =>
      found
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, "")
        .replaceAll(" ", "-"),
    );
  const broken = findAll(pages, /\]\((?!\w+:)([^)]+)\)/g, withoutCode).filter(({ file, found }) => {
    const [path, anchor] = found.split("#");
    const target = path ? join(dirname(file), path) : file;
    return !existsSync(join(PROJECT_ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("docs/api.md is what `npm run api-docs` writes", async () => {
  const args = ["--import", "tsx", "scripts/api-docs.ts", "--print"];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: PROJECT_ROOT });
  expect(read("docs/api.md").split(/\r?\n/)).toEqual(stdout.split("\n"));
});

test("no documented command needs the -- that PowerShell drops", () => {
  expect(findAll(pages, /(\bnp[mx] [^\n`]* -- .*)/g)).toEqual([]);
});
