import { type ChildProcess, execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";

const DEBIAN_ROOT = "/usr/lib/postgresql";
const USER = "lixrace";

const programs = (existsSync(DEBIAN_ROOT) ? readdirSync(DEBIAN_ROOT) : [])
  .sort((a, b) => Number(b) - Number(a))
  .map((version) => join(DEBIAN_ROOT, version, "bin"))
  .find((folder) => existsSync(join(folder, "initdb")));

export const hasPostgres = programs !== undefined;

/** Postgres refuses to run as root. */
export function postgresAccount(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Runs SQL on a connection of its own. */
export async function queryPostgres(url: string, text: string) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** A real Postgres from Debian's packages, on a free loopback port, in a temporary folder. */
export class Postgres {
  private server: ChildProcess | undefined;
  private databaseCount = 0;
  private readonly stopOnExit = () => this.server?.kill("SIGQUIT");

  private constructor(
    /** Its data, and its socket. */
    readonly folder: string,
    readonly port: number,
  ) {}

  static async start() {
    const folder = mkdtempSync(join(tmpdir(), "lixrace-postgres-"));
    const { uid, gid } = postgresAccount();
    if (uid !== undefined) chownSync(folder, uid, gid!);
    const options = ["--no-sync", "--auth=trust", "--encoding=UTF8", "--no-locale", `--username=${USER}`];
    await promisify(execFile)(join(programs!, "initdb"), [...options, folder], { uid, gid, cwd: folder });
    const postgres = new Postgres(folder, await freePort());
    process.once("exit", postgres.stopOnExit);
    await postgres.restart();
    return postgres;
  }

  url(database = "postgres") {
    return `postgres://${USER}@127.0.0.1:${this.port}/${database}`;
  }

  /** The URL of a new, empty database. */
  async createDatabase() {
    const name = `test_${++this.databaseCount}`;
    await queryPostgres(this.url(), `create database ${name}`);
    return this.url(name);
  }

  /** Drops every connection and shuts down. With `crash`, it does not even write a checkpoint. */
  async stop({ crash = false } = {}) {
    const { server } = this;
    this.server = undefined;
    if (!server || server.exitCode !== null) return;
    server.kill(crash ? "SIGQUIT" : "SIGINT");
    await once(server, "exit");
  }

  /** Stops it if it runs, and starts it on the same port with the same data. */
  async restart() {
    await this.stop();
    // Without fsync, commits still survive a crash of Postgres; only a power cut would lose them.
    const settings = [
      `port=${this.port}`,
      "listen_addresses=127.0.0.1",
      `unix_socket_directories=${this.folder}`,
      "fsync=off",
    ];
    const server = spawn(
      join(programs!, "postgres"),
      ["-D", this.folder, ...settings.flatMap((text) => ["-c", text])],
      {
        ...postgresAccount(),
        cwd: this.folder,
        stdio: ["ignore", "ignore", "pipe"],
      },
    );
    this.server = server;
    let log = "";
    server.stderr.on("data", (text) => {
      log = (log + text).slice(-2000);
    });
    while (!(await queryPostgres(this.url(), "select 1").catch(() => false))) {
      if (server.exitCode !== null) throw new Error(`Postgres did not start:\n${log}`);
      await sleep(25);
    }
  }

  async remove() {
    await this.stop({ crash: true });
    process.off("exit", this.stopOnExit);
    rmSync(this.folder, { recursive: true, force: true });
  }
}
