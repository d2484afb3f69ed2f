import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { Redis } from "ioredis";
import { type Benchmark, cpuMsPerRoomSecond, faultOf, type Rig, sampleFor } from "./rig.js";
import { ratioAtMost, rounded, valueUnder } from "./row.js";

/** A process of a cluster tells the others its address, so it must know its port before it listens. */
async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

interface ClusterCosts {
  readonly cpuMsPerRoomSecond: number;
  /** Of Redis, a second. */
  readonly commands: { readonly idle: number; readonly playing: number };
  readonly ticksPerSecond: number;
  readonly fault?: string;
}

async function runCluster(rig: Rig, redis: Redis, processes: number): Promise<ClusterCosts> {
  const { redisUrl, databaseUrl } = rig.setup;
  const [roomsEach, seconds] = rig.size([50, 30], [1, 1]);
  const operatorToken = randomUUID();
  const start = async (): ReturnType<Rig["server"]> =>
    rig.server({ redisUrl, databaseUrl, operatorToken, port: await freePort() });
  const servers = await Promise.all(Array.from({ length: processes }, start));
  const commandsSoFar = async (): Promise<number> =>
    Number(/total_commands_processed:(\d+)/.exec(await redis.info("stats"))?.[1]);
  const watch = async (span: number, playing: boolean): Promise<{ cpuMs: number; ticks: number; commands: number }> => {
    const before = await commandsSoFar();
    const samples = await Promise.all(servers.map((server) => sampleFor(server, span, playing)));
    const sum = (what: "cpuMs" | "ticks"): number => samples.reduce((total, sample) => total + sample[what], 0);
    // The first question was a command too.
    return { cpuMs: sum("cpuMs"), ticks: sum("ticks"), commands: ((await commandsSoFar()) - before - 1) / span };
  };

  // A process that has any room checks its listings with each heartbeat.
  for (const { url } of servers) await rig.lobby(url, rig.setup.usualMap, 1);
  const idle = await watch(seconds / 5, false);
  const crowd = await rig.crowd();
  await rig.fill(crowd, { ...rig.usualPlan(servers[0].url), operatorToken }, roomsEach * processes);
  const { cpuMs, ticks, commands } = await watch(seconds, true);
  // A match that was left unfinished would be rebuilt by the next server on this database.
  await crowd.stop();
  await rig.until("the matches have ended", async () => (await crowd.look()) && crowd.total.counts.playing === 0);
  await Promise.all(servers.map((server) => server.call("close")));
  await rig.clear();
  return {
    cpuMsPerRoomSecond: cpuMsPerRoomSecond({ cpuMs, ticks }),
    commands: { idle: idle.commands, playing: commands },
    ticksPerSecond: ticks / seconds,
    fault: faultOf(crowd),
  };
}

export const cluster: Benchmark = {
  name: "cluster",
  lacks: ({ redisUrl, databaseUrl }) => (redisUrl && databaseUrl ? undefined : "--redis-url and --database-url"),
  async measure(rig) {
    const redis = new Redis(rig.setup.redisUrl ?? "", { lazyConnect: true }).on("error", () => {});
    try {
      const one = await runCluster(rig, redis, 1);
      const two = await runCluster(rig, redis, 2);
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
    } finally {
      redis.disconnect();
    }
  },
};
