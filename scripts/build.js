// Compiles the server, the SDK and the rules into dist/, and bundles the browser client into dist/web.
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { build } from "vite";

rmSync("dist", { recursive: true, force: true });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json"], { stdio: "inherit" });
await build({ configFile: "vite.config.ts", logLevel: "warn" });
chmodSync("dist/server/cli/main.js", 0o755);
writeFileSync("dist/.built", "");
