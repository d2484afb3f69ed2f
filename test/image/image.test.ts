// Builds the real Dockerfile and uses the image, with buildah and no Docker engine. `npm run test:image` runs it, as root.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { LixraceClient } from "../../client-sdk/sdk/index.js";
import { PROJECT_ROOT } from "../support/cli.js";
import { WatchedMatch } from "../support/watched-match.js";

const IMAGE = `localhost/lixrace-test:${process.pid}`;
const DOCKER_STOP_MS = 10_000;
const scratch = mkdtempSync(join(tmpdir(), "lixrace-image-"));
const backups = join(scratch, "backups");
const containers: Record<string, string> = {};
let config: { User: string; Entrypoint: string[]; Cmd: string[]; Env: string[]; Healthcheck: { Test: string[] } };

async function run(program: string, ...args: string[]) {
  return (await promisify(execFile)(program, args, { cwd: PROJECT_ROOT, maxBuffer: 2 ** 24 })).stdout.trim();
}

/** buildah's arguments for a command in a container. Each has a /data of its own, and all share /backups. */
function inContainer(name: string, command: string[], variables: string[] = []) {
  // In a chroot, /dev/shm is this machine's.
  const all = ["LIXRACE_URL_FILE=/tmp/url", ...variables];
  return [
    ...["run", "--isolation", "chroot", ...all.flatMap((variable) => ["--env", variable])],
    ...["--volume", `${backups}:/backups`, containers[name], "--", ...command],
  ];
}

const lixrace = (name: string, ...args: string[]) =>
  run("buildah", ...inContainer(name, [...config.Entrypoint, ...args]));
const checkHealth = (name: string) => run("buildah", ...inContainer(name, config.Healthcheck.Test.slice(1)));

async function serve(name: string, port = "0") {
  const command = [...config.Entrypoint, ...config.Cmd, "--host", "127.0.0.1", "--port", port];
  const variables = ["LIXRACE_BUSY_LATENESS_MS=0", "LIXRACE_COUNTDOWN_TICKS=3"];
  const child = spawn("buildah", inContainer(name, command, variables), { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit").then(([status]) => status);
  const { url, pid } = await new Promise<{ url: string; pid: number }>((resolve, reject) => {
    createInterface({ input: child.stdout }).on(
      "line",
      (line) => line.includes('"listening"') && resolve(JSON.parse(line)),
    );
    void exited.then((status) => reject(new Error(`the container exited with ${status}`)));
  });
  const stop = (signal: NodeJS.Signals) => {
    if (child.exitCode === null) process.kill(pid, signal);
    return exited;
  };
  onTestFinished(async () => void (await stop("SIGINT")));
  return { url, stop };
}

beforeAll(async () => {
  const base = await run(".ci/base-image");
  // The build installs as this machine does: from its cache, its registry and its certificates.
  const [cache, registry] = await Promise.all(["cache", "registry"].map((key) => run("npm", "config", "get", key)));
  const settings = [`registry=${registry}`, "prefer-offline=true", "cafile=/run/certificates.crt"];
  writeFileSync(join(scratch, "npmrc"), settings.join("\n"));
  const mounts = [
    `${cache}:/root/.npm`,
    `${join(scratch, "npmrc")}:/root/.npmrc:ro`,
    "/etc/ssl/certs/ca-certificates.crt:/run/certificates.crt:ro",
  ];
  await run(
    ...["buildah", "bud", "--isolation", "chroot", "--pull-never", "--format", "docker"],
    ...["--build-arg", `BASE=${base}`, ...mounts.flatMap((mount) => ["--volume", mount]), "--tag", IMAGE, "."],
  );
  for (const name of ["play", "stop", "old", "new"])
    containers[name] = await run("buildah", "from", "--pull-never", IMAGE);
  mkdirSync(backups);
  chmodSync(backups, 0o777);
  config = JSON.parse(await run("buildah", "inspect", "--type", "image", IMAGE)).Docker.config;
}, 900_000);

afterAll(async () => {
  if (containers.play)
    await run("buildah", "rm", ...Object.values(containers)).then(() => run("buildah", "rmi", IMAGE));
  rmSync(scratch, { recursive: true, force: true });
});

test("it holds no compiler, and its user is not root and owns /data", async () => {
  const script = "id -un; ls node_modules | grep -cxE 'typescript|vite|tsx' || true";
  const root = await run("buildah", "mount", containers.play);
  expect(statSync(join(root, "data")).uid).toBe(1000);
  expect(await run("buildah", ...inContainer("play", ["sh", "-c", script]))).toBe("node\n0");
});

test("it serves the page, plays a match of each kind, and is healthy just while it listens at its --port", async () => {
  await expect(checkHealth("play")).rejects.toMatchObject({ code: 1 });
  const { url, stop } = await serve("play");
  expect(JSON.parse(await checkHealth("play"))).toEqual({ ok: true });
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text())!;
  expect((await fetch(`${url}/${script}`)).headers.get("content-type")).toContain("javascript");
  await Promise.all(["lix", "party"].map(async (kind) => (await WatchedMatch.start(url, kind)).finish()));
  expect(await stop("SIGTERM")).toBe(0);
  await expect(checkHealth("play")).rejects.toMatchObject({ code: 1 });
});

test("stopped in a match, it drains for less than Docker waits, and the next container takes the match up", async () => {
  const drainSeconds = Number(config.Env.find((pair) => pair.startsWith("LIXRACE_DRAIN_SECONDS="))!.split("=")[1]);
  expect(drainSeconds * 1000).toBeLessThan(DOCKER_STOP_MS / 2);
  const { url, stop } = await serve("stop");
  const match = await WatchedMatch.start(url, "lix");
  expect(await stop("SIGTERM")).toBe(0);
  await serve("stop", new URL(url).port);
  await match.isPlayedAgain();
  await match.finish();
});

test("a backup taken while it plays fills an empty volume", async () => {
  const first = await serve("old");
  const stored = await (await WatchedMatch.start(first.url, "party")).finish();
  const playing = await WatchedMatch.start(first.url, "lix");
  await lixrace("old", "backup", "/backups/lixrace.backup");
  await playing.leave();
  expect(statSync(join(backups, "lixrace.backup")).mode & 0o777).toBe(0o600);
  await lixrace("new", "restore", "/backups/lixrace.backup");
  const second = await serve("new");
  expect(await new LixraceClient(second.url).api.match(stored.matchId)).toEqual(stored);
});
