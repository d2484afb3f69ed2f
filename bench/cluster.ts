import { randomUUID } from "node:crypto";
import { Redis } from "ioredis";
import { TICKS_PER_SECOND } from "../client-sdk/sdk/index.js";
import { type Benchmark, faultOf, type Harness, roomSecondsOf, sampleFor } from "./harness.js";
import { ratioAtMost, rounded, valueUnder } from "./row.js";

export const lacksCluster: Benchmark["lacks"] = ({ redisUrl, databaseUrl }) =>
  redisUrl && databaseUrl ? undefined : "--redis-url and --database-url";

/** Returns a function that reads Redis's own figures, by their names in `INFO`. */
export function watchRedis(harness: Harness): () => Promise<Record<string, number>> {
  const redis = new Redis(harness.setup.redisUrl ?? "", { lazyConnect: true }).on("error", () => {});
  harness.afterward(() => redis.disconnect());
  return async () =>
    Object.fromEntries(
      [...(await redis.info()).matchAll(/^(\w+):(.*)/gm)].map(([, name, value]) => [name, Number(value)]),
    );
}

interface ClusterCosts {
  readonly cpuMsPerRoomSecond: number;
  /** Of Redis, a second. */
  readonly commands: { readonly idle: number; readonly playing: number };
  readonly ticksPerSecond: number;
  readonly fault?: string;
}

async function runCluster(harness: Harness, processes: number): Promise<ClusterCosts> {
  const readRedis = watchRedis(harness);
  const [roomsEach, seconds] = harness.size([50, 30], [1, 1]);
  const operatorToken = randomUUID();
  const servers = await Promise.all(Array.from({ length: processes }, () => harness.clusterServer({ operatorToken })));
  const commandsSoFar = async (): Promise<number> => (await readRedis()).total_commands_processed;
  const watch = async (span: number): Promise<{ cpuMs: number; commands: number }> => {
    const before = await commandsSoFar();
    const samples = await Promise.all(servers.map((server) => sampleFor(server, span)));
    const cpuMs = samples.reduce((total, sample) => total + sample.cpuMs, 0);
    // The first question was a command too.
    return { cpuMs, commands: ((await commandsSoFar()) - before - 1) / span };
  };

  // A process that has any room checks its listings with each heartbeat.
  for (const { url } of servers) await harness.lobby(url, harness.setup.usualMap, 1);
  const idle = await watch(seconds / 5);
  const pool = await harness.clientPool();
  await harness.fill(pool, { ...harness.usualPlan(servers[0].url), operatorToken }, roomsEach * processes);
  const [{ cpuMs, commands }, roomSeconds] = await Promise.all([watch(seconds), roomSecondsOf(pool, seconds)]);
  // A match that was left unfinished would be rebuilt by the next server on this database.
  await pool.stop();
  await harness.until("the matches have ended", async () => (await pool.look()) && pool.total.counts.playing === 0);
  await Promise.all(servers.map((server) => server.call("close")));
  await harness.clear();
  return {
    cpuMsPerRoomSecond: cpuMs / roomSeconds,
    commands: { idle: idle.commands, playing: commands },
    ticksPerSecond: (roomSeconds * TICKS_PER_SECOND) / seconds,
    fault: faultOf(pool),
  };
}

export const cluster: Benchmark = {
  name: "cluster",
  lacks: lacksCluster,
  async measure(harness) {
    const one = await runCluster(harness, 1);
    const two = await runCluster(harness, 2);
    const { idle, playing } = two.commands;
    return [
      {
        name: "cluster",
        value: two.cpuMsPerRoomSecond,
        baseline: one.cpuMsPerRoomSecond,
        unit: "ms CPU/room-second",
        target: ratioAtMost(1.15),
        note: "two processes, each as loaded as the baseline: one process",
        fault: one.fault ?? two.fault,
      },
      {
        name: "cluster/redis",
        value: playing,
        baseline: idle,
        unit: "commands/s",
        // One command in a thousand ticks is within the error of counting the heartbeats.
        target: valueUnder(idle + two.ticksPerSecond / 1000),
        note: `while matches play ${rounded(two.ticksPerSecond)} ticks a second; baseline: with a lobby in each process`,
      },
    ];
  },
};
