// Lets `npm start` and `npm test` work on a fresh clone: installs and builds whatever is out of date.
import { execSync, spawnSync } from "node:child_process";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @param {string} path */
function changedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** @param {string} folder */
function filesBelow(folder) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
}

const sources = [
  "package-lock.json",
  "vite.config.ts",
  ...["shared", "server", "client-sdk", "bench", "docs"].flatMap(filesBelow),
];
const needsBuild = sources.some((path) => changedAt(path) > changedAt("dist/.built"));

// npm runs `prepare` after an install of its own, and before each `npx lixrace` in a clone.
if (process.env.npm_lifecycle_event !== "prepare") {
  const isStale = changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json");
  // An install on too old a Node leaves out the bundler's native part, and npm never adds it later.
  const lacksBundler = () => spawnSync(process.execPath, ["-e", 'import("vite")']).status !== 0;
  if (isStale || (needsBuild && lacksBundler())) {
    execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error", { stdio: "inherit" });
  }
  // `npm start` says `exec`, or a signal to npm would end only the shell in between. Windows has no such command.
  if (process.platform === "win32") writeFileSync("node_modules/.bin/exec.cmd", "@%*\r\n");
}

if (needsBuild) await import("./build.js");
