import { exec, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { LixraceClient } from "../../client-sdk/sdk/index.js";
import { PROJECT_ROOT } from "../support/cli.js";
import { isInstalled } from "../support/cluster.js";
import { freePort } from "../support/postgres.js";
import { describeNeeding } from "../support/reference.js";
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
const read = (name: string) => readFileSync(join(PROJECT_ROOT, name), "utf8");

/** A new folder with what .dockerignore lets into a build. */
function copyOfSource(name: string) {
  const folder = join(scratch, name);
  for (const [, path] of read(".dockerignore").matchAll(/^!(.+)$/gm)) {
    cpSync(join(PROJECT_ROOT, path), join(folder, path), { recursive: true });
  }
  return folder;
}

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
  return { ...env, ...settings };
}

test("the Dockerfile's own commands build, start and check the server in clean folders", LONG, async () => {
  const [, build, image] = read("Dockerfile").split(/^FROM .*$/m);
  const argumentsOf = (stage: string, word: string) =>
    [...stage.matchAll(new RegExp(`^${word} (.+)$`, "gm"))].map(([, rest]) => rest);
  const source = copyOfSource("build");
  for (const command of argumentsOf(build, "RUN")) await run(command, source);

  const app = join(scratch, "app");
  for (const copy of argumentsOf(image, "COPY --from=build")) {
    const [from, to] = copy.split(" ");
    cpSync(from.replace("/build", source), join(app, to), { recursive: true, verbatimSymlinks: true });
  }
  rmSync(source, { recursive: true });
  const variables = Object.fromEntries(
    argumentsOf(image, "ENV")[0]
      .split(" ")
      .map((pair) => pair.split("=")),
  );
  const start = ["ENTRYPOINT", "CMD"].flatMap((word) => JSON.parse(argumentsOf(image, word)[0]));
  const running = await serveAndUse(start, app, { ...variables, LIXRACE_DATA: join(scratch, "data") });

  const [program, ...args] = JSON.parse(argumentsOf(image, "HEALTHCHECK")[0].split(" CMD ")[1]);
  const checkHealth = (more = {}) => promisify(execFile)(program, args, { env: { ...running, ...more } });
  await checkHealth();
  await expect(checkHealth({ LIXRACE_PORT: `${await freePort()}` })).rejects.toMatchObject({ code: 1 });
  expect(argumentsOf(image, "USER")).toEqual(["node"]);
});

test("installed from its tarball, the package runs the demo, serves, and imports with its types", LONG, async () => {
  const source = copyOfSource("source");
  symlinkSync(join(PROJECT_ROOT, "node_modules"), join(source, "node_modules"));
  const user = join(scratch, "user");
  mkdirSync(user);
  await run(`npm pack --pack-destination "${user}"`, source);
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

describeNeeding(isInstalled("docker-compose"), "docker-compose", "the compose files", () => {
  async function configured(flags: string, variables = "") {
    return parse((await run(`${variables} docker-compose -f docker-compose.yml ${flags} config`, PROJECT_ROOT)).stdout)
      .services;
  }

  test("are valid, publish only the proxy's port, and take the public address from one setting", async () => {
    const services = await configured("--profile bots", "LIXRACE_PUBLIC_URL=https://race.example");
    expect(Object.keys(services).sort()).toEqual(["bots", "postgres", "proxy", "redis", "server1", "server2"]);
    expect(Object.keys(services).filter((name) => services[name].ports)).toEqual(["proxy"]);
    for (const number of [1, 2]) {
      const { environment, networks } = services[`server${number}`];
      expect(environment).toMatchObject({
        LIXRACE_PUBLIC_URL: "https://race.example",
        LIXRACE_NODE_NAME: `p${number}`,
        LIXRACE_TRUST_PROXY: services.proxy.networks.front.ipv4_address,
      });
      expect(services.proxy.environment[`PROXY_SERVER_${number}`]).toBe(`${networks.front.ipv4_address}:2567`);
    }
  });

  test("add TLS and a Lix folder", async () => {
    const more = "-f deploy/docker-compose.tls.yml -f deploy/docker-compose.lix.yml";
    const { proxy, server2 } = await configured(more, "TLS_FOLDER=/srv/tls LIX_FOLDER=/srv/lix");
    expect(JSON.stringify(proxy.volumes)).toMatch(/routes\.conf.*\/srv\/tls|\/srv\/tls.*routes\.conf/);
    expect([server2.environment.LIXRACE_LIX, JSON.stringify(server2.volumes)]).toEqual([
      "/lix",
      expect.stringContaining("/srv/lix"),
    ]);
  });
});
