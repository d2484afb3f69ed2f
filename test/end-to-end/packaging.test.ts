import { exec, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { LixraceClient } from "../../client-sdk/sdk/index.js";
import { PROJECT_ROOT } from "../support/cli.js";
import { freePort } from "../support/postgres.js";
import { until } from "../support/server.js";

const LONG = { timeout: 420_000 };
const scratch = mkdtempSync(join(tmpdir(), "lixrace-packaging-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Without what the `npm test` around this one has set, such as its own folder as the prefix. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|NODE_ENV$)/.test(name)),
  ),
  npm_config_prefer_offline: "true",
};
const run = (command: string, cwd: string) => promisify(exec)(command, { cwd, env });

/** Starts a server, and uses each kind of thing that it serves. */
async function serveAndUse([program, ...args]: string[], cwd: string, variables: Record<string, string> = {}) {
  const port = `${await freePort()}`;
  const settings = { ...variables, LIXRACE_PORT: port, LIXRACE_HOST: "127.0.0.1", LIXRACE_BUSY_LATENESS_MS: "0" };
  const child = spawn(program, args, {
    cwd,
    env: { ...env, ...settings },
    stdio: ["ignore", "ignore", "inherit"],
    detached: true,
  });
  onTestFinished(async () => {
    if (child.exitCode !== null || child.signalCode !== null) return;
    process.kill(-child.pid!, "SIGINT");
    await once(child, "exit");
  });
  const url = `http://127.0.0.1:${port}/`;
  const page = await until(
    () =>
      fetch(url).then(
        (answer) => answer.text(),
        () => "",
      ),
    100,
  );
  const script = await fetch(url + /<script[^>]* src="([^"]+)"/.exec(page)![1]);
  expect([script.status, script.headers.get("content-type")]).toEqual([200, expect.stringContaining("javascript")]);
  const client = new LixraceClient(url);
  const maps = await client.api.maps();
  expect(new Set(maps.map(({ kind }) => kind))).toEqual(new Set(["lix", "party"]));
  expect(maps.filter(({ botsKnowRoute }) => !botsKnowRoute)).toEqual([]);
  const match = await client.create({ solo: true });
  expect((await fetch(client.api.contentUrl(match.state.map.hash, "land.png"))).status).toBe(200);
  await match.leave();
  return { url, child };
}

test("the two commands say at once which Node they need", async () => {
  const statusOn = (version: string) => {
    const pretend = `data:text/javascript,Object.defineProperty(process.versions, "node", { value: "${version}" })`;
    return spawnSync(process.execPath, ["--import", pretend, "scripts/check-node.cjs"], {
      cwd: PROJECT_ROOT,
      encoding: "utf8",
    });
  };
  for (const version of ["20.19.0", "22.12.1", "24.0.0", "26.1.0"]) expect(statusOn(version).status, version).toBe(0);
  for (const version of ["18.20.0", "20.12.2", "21.7.0", "22.11.0", "23.5.0"]) {
    expect(statusOn(version)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("20.19+, 22.12+, or 24 and later"),
    });
  }
});

test("npm start hands SIGTERM to the server, and ends when that has", LONG, async () => {
  const { url, child } = await serveAndUse(["npm", "start"], PROJECT_ROOT, { LIXRACE_DATA: join(scratch, "data") });
  child.kill("SIGTERM");
  await once(child, "exit");
  await expect(fetch(url)).rejects.toThrow();
});

test("installed from its tarball, the package runs the demo, serves, and imports with its types", LONG, async () => {
  const user = join(scratch, "user");
  mkdirSync(user);
  await run(`npm pack --pack-destination "${user}"`, PROJECT_ROOT);
  writeFileSync(join(user, "package.json"), '{ "type": "module" }');
  await run("npm install --no-audit --no-fund ./lixrace-*.tgz", user);

  expect((await run("npx lixrace demo --speed 8", user)).stdout).toContain("Winner");
  await serveAndUse(["npx", "lixrace", "serve"], user);

  writeFileSync(
    join(user, "use.ts"),
    `import { LixraceClient } from "lixrace/client";
     import { seat } from "lixrace/rules";
     import { startServer } from "lixrace/server";
     const server = await startServer({ port: 0, data: "other-data", logLevel: "silent", busyLatenessMs: 0 });
     const match = await new LixraceClient(server.url).create();
     const tick: number = match.state.tick;
     console.log(match.state.phase, tick, seat(3, 2, 6).exitsKept);
     // @ts-expect-error: no such skill
     void (() => match.assign(0, "swimmer"));
     // @ts-expect-error: no such field
     void match.state.teams.get("red")?.goals;
     await match.leave();
     await server.close();`,
  );
  const tsc = join(PROJECT_ROOT, "node_modules/typescript/bin/tsc");
  await run(`node "${tsc}" --strict --skipLibCheck --module nodenext --target es2023 use.ts`, user);
  expect((await run("node use.js", user)).stdout).toBe("lobby 0 2\n");
});
