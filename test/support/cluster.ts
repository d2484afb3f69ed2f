import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PROJECT_ROOT } from "./cli.js";
import { freePort, hasPostgres, Postgres, queryPostgres } from "./postgres.js";
import { serveInProcess } from "./served.js";
import { until } from "./server.js";

const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };

export const isInstalled = (program: string) => spawnSync("which", [program], { env }).status === 0;
export const CLUSTER_NEEDS = "Postgres, redis-server, nginx and openssl";
export const canRunCluster = hasPostgres && ["redis-server", "nginx", "openssl"].every(isInstalled);

async function listenOn(port: number, program: string, args: string[]) {
  const child = spawn(program, args, { env, stdio: ["ignore", "ignore", "pipe"] });
  let stderr = "";
  child.stderr.on("data", (text) => {
    stderr += text;
  });
  await until(async () => {
    if (child.exitCode !== null) throw new Error(`${program} did not start: ${stderr}`);
    const socket = connect(port, "127.0.0.1");
    const listens = await once(socket, "connect").then(Boolean, () => false);
    socket.destroy();
    return listens;
  }, 25);
  return child;
}

export function startRedis(port: number, folder: string) {
  return listenOn(port, "redis-server", ["--port", `${port}`, "--bind", "127.0.0.1", "--save", "", "--dir", folder]);
}

async function stop(child: ChildProcess, signal: NodeJS.Signals) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}

/** nginx on the shipped files, with their variables filled in as its Docker image does. Only the log's path differs. */
export async function startProxy(
  folder: string,
  serverPorts: number[],
  templates = ["servers", "http", "tls"],
  more = {},
) {
  const [port, tlsPort] = [await freePort(), await freePort()];
  const variables: Record<string, string> = {
    PROXY_LISTEN: `127.0.0.1:${port}`,
    PROXY_TLS_LISTEN: `127.0.0.1:${tlsPort}`,
    PROXY_SERVER_1: `127.0.0.1:${serverPorts[0]}`,
    PROXY_SERVER_2: `127.0.0.1:${serverPorts[1]}`,
    PROXY_TLS_SUBFOLDER: ".",
    ...more,
  };
  const shipped = (name: string) => join(PROJECT_ROOT, "deploy/nginx", name);
  for (const name of ["conf.d", "tls"]) mkdirSync(join(folder, name));
  for (const name of templates) {
    const template = readFileSync(shipped(`${name}.conf.template`), "utf8");
    const filled = template.replace(/\$\{(\w+)\}/g, (_, variable) => variables[variable]);
    writeFileSync(join(folder, "conf.d", `${name}.conf`), filled);
  }
  copyFileSync(shipped("routes.conf"), join(folder, "routes.conf"));
  writeFileSync(
    join(folder, "nginx.conf"),
    readFileSync(shipped("nginx.conf"), "utf8").replace("/var/log/nginx", folder),
  );
  const certificate = join(folder, "tls/fullchain.pem");
  const request = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  const outputs = ["-out", certificate, "-keyout", join(folder, "tls/privkey.pem")];
  execFileSync("openssl", [...request.split(" "), ...outputs], { stdio: "ignore" });
  const directives = `daemon off; pid ${folder}/nginx.pid;`;
  const child = await listenOn(port, "nginx", ["-e", "stderr", "-c", join(folder, "nginx.conf"), "-g", directives]);
  const accessLog = () => readFileSync(join(folder, "access.log"), "utf8");
  return { child, url: `http://127.0.0.1:${port}`, tlsUrl: `https://127.0.0.1:${tlsPort}`, certificate, accessLog };
}

/** Two server processes, Redis, Postgres and the shipped proxy, all on loopback. */
export async function startCluster(settings: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "lixrace-cluster-"));
  chmodSync(folder, 0o755);
  const postgres = await Postgres.start();
  const redisPort = await freePort();
  let redis = await startRedis(redisPort, folder);
  const shared = {
    DATABASE_URL: await postgres.createDatabase(),
    REDIS_URL: `redis://127.0.0.1:${redisPort}`,
    LIXRACE_TRUST_PROXY: "127.0.0.1",
    ...settings,
  };
  const servers = await Promise.all(
    ["p1", "p2"].map((name) => serveInProcess(["--node-name", name, "--port", "0"], shared)),
  );
  const ports = servers.map(({ url }) => Number(new URL(url).port));
  const proxy = await startProxy(folder, ports);
  return {
    proxy,
    servers,
    /** Waits until a column of the database holds a text. A crash may lose the changes of the last moment. */
    async hasStored(table: string, column: string, text: string) {
      const query = `select 1 from ${table} where ${column} like '%${text}%'`;
      await until(async () => (await queryPostgres(shared.DATABASE_URL, query)).length > 0, 20);
    },
    stopRedis: () => stop(redis, "SIGKILL"),
    async startRedis() {
      redis = await startRedis(redisPort, folder);
    },
    /** The index of the process that last opened or rebuilt a room. */
    ownerOf(roomId: string) {
      const since = servers.map(({ log }) => {
        const taken = log.findLast((line) => line.roomId === roomId && /^room (opened|rebuilt)$/.test(`${line.msg}`));
        return Number(taken?.time ?? 0);
      });
      return since.indexOf(Math.max(...since));
    },
    async remove() {
      await Promise.all([...servers.map((server) => server.kill()), stop(proxy.child, "SIGTERM")]);
      await Promise.all([stop(redis, "SIGKILL"), postgres.remove()]);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;
