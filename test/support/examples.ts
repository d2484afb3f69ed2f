import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { PROJECT_ROOT } from "./cli.js";

/** The code blocks of one language in a page of the docs. */
export function printedIn(page: string, language: string) {
  const text = readFileSync(join(PROJECT_ROOT, "docs", page), "utf8").replaceAll("\r\n", "\n");
  return [...text.matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, "gs"))].map(([, code]) => code);
}

/** A reader's project, in which the built lixrace and the packages that the docs name are installed. */
export function createProject() {
  const folder = mkdtempSync(join(tmpdir(), "lixrace-docs-"));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(PROJECT_ROOT, join(folder, "node_modules/lixrace"), "junction");
  for (const name of ["@types", "@colyseus"]) {
    symlinkSync(join(PROJECT_ROOT, "node_modules", name), join(folder, "node_modules", name), "junction");
  }
  return {
    folder,
    run(name: string, source: string, args: string[] = [], env: Record<string, string> = {}) {
      writeFileSync(join(folder, name), source);
      return promisify(execFile)(process.execPath, [name, ...args], { cwd: folder, env: { ...process.env, ...env } });
    },
    remove: () => rmSync(folder, { recursive: true }),
  };
}
