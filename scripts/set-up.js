// Lets `npm start` and `npm test` work on a fresh clone: installs and builds whatever is out of date.
import { execSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** @param {string} path */
function changedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** @param {string} folder */
function filesBelow(folder) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => join(folder, name));
}

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error", { stdio: "inherit" });
}

const builtAt = changedAt("dist/.built");
const sources = [
  "package-lock.json",
  "vite.config.ts",
  ...["shared", "server", "client-sdk", "bench", "docs"].flatMap(filesBelow),
];
if (sources.some((path) => changedAt(path) > builtAt)) {
  execSync("npm run --silent build", { stdio: "inherit" });
}
