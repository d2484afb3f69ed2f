import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Child } from "../client-sdk/load/child.js";
import { ClientPool } from "../client-sdk/load/client-pool.js";
import type { LoadPlan } from "../client-sdk/load/plan.js";
import { spreadOf } from "../client-sdk/load/timings.js";
import { LixraceClient, type Match, type MatchOptions, TICKS_PER_SECOND } from "../client-sdk/sdk/index.js";
import { readSettings, type Settings } from "../server/settings.js";
import type { Row } from "./row.js";
import type { Sample, ServerOperations } from "./server-process.js";

export const TICK_MS = 1000 / TICKS_PER_SECOND;
export const USUAL_PLAYERS = 8;
export const USUAL_SECONDS = 120;
export const USUAL_INPUT_EVERY_SECONDS = 2;

/** Each takes eight new identities and eight joins, and all servers and clients of a benchmark may share two cores. */
export const ROOMS_OPENED_PER_SECOND = 8;

const WAIT_SECONDS_MAX = 100;

/** What all benchmarks of one run share. */
export interface BenchSetup {
  /** Small and short: the figures mean nothing, and show only that the benchmark works. */
  readonly quick: boolean;
  readonly lix?: string;
  /** A folder like `lix`, with only the two maps below, so that no server has a thousand to index. */
  readonly lixInUse?: string;
  /** The recordings of Lix: their tables, `matches`, and `proofs` once those are fetched. */
  readonly conformance?: string;
  /** A built checkout of release e2f8bb8. */
  readonly release?: string;
  readonly redisUrl?: string;
  readonly databaseUrl?: string;
  /** Where the capacity's chart is to go. */
  readonly chart?: string;
  readonly usualMap: string;
  readonly largestMap: string;
  /** A folder that is removed afterward. */
  readonly scratch: string;
  say(progress: string): void;
}

export interface Benchmark {
  readonly name: string;
  /** What it needs and this run lacks, if anything. */
  lacks?(setup: BenchSetup): string | undefined;
  measure(harness: Harness): Promise<Row[]>;
}

type ServerProcess = Child<ServerOperations> & { readonly isPinned: boolean };
export type Server = ServerProcess & { readonly url: string };

/** Starts the processes and the clients of one benchmark, all on loopback, and ends them afterward. */
export class Harness {
  private readonly cleanUps: (() => unknown)[] = [];

  constructor(readonly setup: BenchSetup) {}

  /** The size to use, in a full run and in a quick one. */
  size<T>(full: T, quick: T): T {
    return this.setup.quick ? quick : full;
  }

  folder(): string {
    return mkdtempSync(join(this.setup.scratch, "part-"));
  }

  /** With the journal, the log and the metrics on, and by default with no limit on rooms. */
  async server(given: Partial<Settings> = {}, speed: number = 1, core?: number): Promise<Server> {
    const { lixInUse: lix, quick } = this.setup;
    const settings = { port: 0, data: this.folder(), lix, roomsMax: 1_000_000, busyLatenessMs: 0, ...given };
    const child = this.serverProcess(core);
    const url = await child.call("start", { ...(quick && { countdownTicks: 0 }), ...settings }, speed);
    await (await fetch(`${url}/metrics`)).text();
    // This waits for the index of maps, whose cost is no part of any figure.
    await new LixraceClient(url).api.maps();
    return Object.assign(child, { url });
  }

  /** As `lixrace serve` runs with no flags, so it refuses rooms when it is busy. */
  defaultServer(core: number): Promise<Server> {
    const { roomsMax, busyLatenessMs } = readSettings({});
    return this.server({ roomsMax, busyLatenessMs }, 1, core);
  }

  /** A process of a cluster tells the others its address, so it must know its port before it listens. */
  async clusterServer(given: Partial<Settings> = {}): Promise<Server> {
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const { port } = probe.address() as AddressInfo;
    await once(probe.close(), "close");
    const { redisUrl, databaseUrl } = this.setup;
    return this.server({ redisUrl, databaseUrl, port, ...given });
  }

  async bareServer(core?: number): Promise<Server> {
    const child = this.serverProcess(core);
    return Object.assign(child, { url: await child.call("startBare") });
  }

  async clientPool(worker?: URL): Promise<ClientPool> {
    const pool = await ClientPool.start(1, worker);
    this.afterward(() => pool.kill());
    return pool;
  }

  /** Usual matches that go on for as long as they are measured. */
  usualPlan(url: string): LoadPlan {
    const pace = {
      matchSeconds: 1800,
      inputsPerMinute: 60 / USUAL_INPUT_EVERY_SECONDS,
      dropsPerHour: 0,
      awaySeconds: 0,
    };
    const shares = { spectators: 0, thin: 0, replicas: 0, identities: 1, botRooms: 0, returns: 0, autoplay: false };
    return { url, map: this.setup.usualMap, players: USUAL_PLAYERS, ...pace, ...shares };
  }

  /** Adds rooms, and waits until they all run. */
  async fill(
    pool: ClientPool,
    plan: LoadPlan,
    rooms: number,
    rampSeconds: number = rooms / ROOMS_OPENED_PER_SECOND,
  ): Promise<void> {
    await this.offer(pool, plan, rooms, rampSeconds);
    const fault = faultOf(pool);
    if (fault) throw new Error(fault);
  }

  /** Asks for more rooms, and waits until each one runs or has met an error. Returns how many run in all. */
  async offer(pool: ClientPool, plan: LoadPlan, rooms: number, rampSeconds: number): Promise<number> {
    const { counts, errors } = pool.total;
    const settled = (): number =>
      Object.values(errors).reduce((sum, count) => sum + count, counts.playing + counts.matches);
    const wanted = settled() + rooms;
    // It ends only with the pool's process.
    pool.play(plan, rooms, rampSeconds).catch(() => {});
    await sleep(rampSeconds * 1000);
    await this.until("each room runs or is refused", async () => (await pool.look()) && settled() >= wanted);
    return counts.playing;
  }

  /** A room of clients in this process, ready but for the host. They do not run the rules unless told to. */
  async lobby(url: string, map: string, players: number, options: MatchOptions = {}): Promise<Match[]> {
    const client = new LixraceClient(url, { anonymous: true });
    const seats = [this.keep(await client.create({ map, simulate: false, ...options }))];
    while (seats.length < players) seats.push(await this.join(url, seats[0].roomId, options));
    for (const seat of seats.slice(1)) seat.ready();
    return seats;
  }

  async join(url: string, roomId: string, options: MatchOptions = {}): Promise<Match> {
    return this.keep(await new LixraceClient(url, { anonymous: true }).join(roomId, { simulate: false, ...options }));
  }

  async until(what: string, condition: () => boolean | Promise<boolean>): Promise<void> {
    const deadline = performance.now() + WAIT_SECONDS_MAX * 1000;
    while (!(await condition())) {
      if (performance.now() > deadline) throw new Error(`gave up waiting until ${what}`);
      await sleep(100);
    }
  }

  afterward(cleanUp: () => unknown): void {
    this.cleanUps.push(cleanUp);
  }

  /** Ends all that has been started so far. */
  async clear(): Promise<void> {
    for (const cleanUp of this.cleanUps.splice(0).reverse()) await cleanUp();
  }

  private keep(match: Match): Match {
    this.afterward(() => void match.leave());
    return match;
  }

  /** With `core`, it starts as on a machine that has no other. */
  private serverProcess(core?: number): ServerProcess {
    const child = new Child<ServerOperations>(new URL("./server-process.js", import.meta.url), ["--expose-gc"]);
    this.afterward(() => child.kill());
    return Object.assign(child, { isPinned: core !== undefined && !this.setup.quick && pin(child.pid, core) });
  }
}

export async function sampleFor(server: Child<ServerOperations>, seconds: number): Promise<Sample> {
  await server.call("sample");
  await sleep(seconds * 1000);
  return server.call("sample");
}

export function cpuShareOf({ cpuMs, seconds }: Sample): number {
  return cpuMs / 1000 / seconds;
}

/** The time that the pool's matches run within the next seconds, so that one that ends makes nothing look cheaper. */
export async function roomSecondsOf(pool: ClientPool, seconds: number): Promise<number> {
  const end = performance.now() + seconds * 1000;
  let roomSeconds = 0;
  for (let last = performance.now(); last < end; ) {
    await sleep(Math.min(1000, end - last));
    await pool.look();
    const now = performance.now();
    roomSeconds += (pool.total.counts.playing * (now - last)) / 1000;
    last = now;
  }
  return roomSeconds;
}

/** Infinite if no tick was played. */
export function latenessOf({ lateness }: Sample, which: "median" | "p99" | "worst" = "p99"): number {
  return spreadOf(lateness)?.[which] ?? Number.POSITIVE_INFINITY;
}

/** The errors that the clients have met, other than the expected one. */
export function faultOf({ total }: ClientPool, expected?: string): string | undefined {
  const errors = Object.entries(total.errors).filter(([code]) => code !== expected);
  return errors.length === 0
    ? undefined
    : `clients met ${errors.map(([code, count]) => `${code} (${count})`).join(", ")}`;
}

/** Keeps all threads of a process on one core. False where Linux's `taskset` cannot. */
export function pin(pid: number | undefined, core: number): boolean {
  return spawnSync("taskset", ["--all-tasks", "--cpu-list", "--pid", `${core}`, `${pid}`]).status === 0;
}
