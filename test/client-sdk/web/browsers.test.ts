import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";

test("the page and the docs name the browsers that the code is held to", () => {
  const { chrome, safari, firefox } = JSON.parse(readFileSync("client-sdk/web/browsers.json", "utf8"));
  for (const file of ["client-sdk/web/index.html", "docs/playing.md"]) {
    expect(readFileSync(file, "utf8")).toContain(`Chrome or Edge ${chrome}, Safari ${safari} or Firefox ${firefox}`);
  }
});

test("the checker names what those browsers lack, unless the code allows for that", async () => {
  const folder = mkdtempSync(join(tmpdir(), "lixrace-browsers-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const files = {
    "a.ts": `URL.canParse("");\ndocument.body.showPopover();\ndocument.body.hidePopover?.();\nrequestIdleCallback(alert);\n[1].at(0);`,
    "b.css": "p {\n  grid-template-columns: subgrid;\n  color: light-dark(red, blue);\n  display: grid;\n}",
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const args = [
    "--import",
    "tsx",
    "scripts/check-browsers.ts",
    ...Object.keys(files).map((name) => join(folder, name)),
  ];
  const { code, stdout } = await promisify(execFile)(process.execPath, args).catch((failure) => failure);
  expect(code).toBe(1);
  expect(stdout.match(/\w\.\w+:\d: \S+/g)).toEqual([
    "a.ts:1: canParse",
    "a.ts:2: showPopover",
    "a.ts:4: requestIdleCallback",
    "b.css:2: subgrid",
    "b.css:3: light-dark(",
  ]);
});
