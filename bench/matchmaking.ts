import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { LixraceClient } from "../client-sdk/sdk/index.js";
import { MATCH_ROOM } from "../shared/protocol/messages.js";
import { lacksCluster, watchRedis } from "./cluster.js";
import type { Benchmark, Harness, Server } from "./harness.js";
import { LightClient } from "./light-client.js";
import { type Row, ratioAtMost, rounded, valueUnder } from "./row.js";
import type { Sample } from "./server-process.js";

const PROCESSES = 2;
const OPENED_AT_ONCE = 16;
/** Less than it takes to so much as look at a lobby. */
const IDLE_MICROSECONDS_A_LOBBY = 0.004;

interface Cost {
  /** Of the servers and of Redis. */
  readonly cpuMs: number;
  readonly redisCpuMs: number;
  /** Into Redis and out of it. */
  readonly bytes: number;
}

interface Spent extends Cost {
  readonly seconds: number;
  /** The median, of all processes. */
  readonly tickMicroseconds: number;
}

/** Four stored players: one opens a room, one joins it by its code, one asks for a quick match, and one reads the list. */
async function playRound(players: readonly LixraceClient[]): Promise<void> {
  const [host, friend, stranger, reader] = players;
  const options = { simulate: false };
  const own = await host.create(options);
  const seats = [own, await friend.join(own.state.code, options), await stranger.quickMatch(options)];
  await reader.api.rooms();
  await Promise.all(seats.map((seat) => seat.leave()));
}

class Service {
  private readonly lobbies: LightClient[] = [];
  private readonly readRedis: ReturnType<typeof watchRedis>;

  constructor(
    private readonly harness: Harness,
    private readonly servers: readonly Server[],
  ) {
    this.readRedis = watchRedis(harness);
    harness.afterward(() => this.lobbies.map(({ socket }) => socket.destroy()));
  }

  get lostLobbies(): number {
    return this.lobbies.filter(({ socket }) => socket.destroyed).length;
  }

  /** Public lobbies, each with a player who waits. */
  async growTo(rooms: number): Promise<void> {
    const open = async (number: number): Promise<void> => {
      const held = this.lobbies.push(await LightClient.enter(this.urlFor(number), `create/${MATCH_ROOM}`));
      if (held % 2000 === 0) this.harness.setup.say(`matchmaking: ${held} of ${rooms} rooms`);
    };
    const opening = Array.from({ length: rooms - this.lobbies.length }, (_, number) => () => open(number));
    await new PQueue({ concurrency: OPENED_AT_ONCE }).addAll(opening);
  }

  /** What a round costs, beyond what the same time costs with none: the lobbies' sockets are pinged all the while. */
  async measure(rounds: number, idleSeconds: number): Promise<Cost & { idle: Spent }> {
    const players = Array.from({ length: 5 }, (_, number) => new LixraceClient(this.urlFor(number)));
    const play = async (): Promise<void> => {
      for (let round = 0; round < rounds; round++) await playRound(players.slice(round % PROCESSES));
    };
    // The first time is for the compiler, and for what opening the lobbies has left to do.
    await play();
    const idle = await this.spentOn(() => sleep(idleSeconds * 1000));
    const busy = await this.spentOn(play);
    const each = (what: keyof Cost): number => (busy[what] - (idle[what] * busy.seconds) / idle.seconds) / rounds;
    return { cpuMs: each("cpuMs"), redisCpuMs: each("redisCpuMs"), bytes: each("bytes"), idle };
  }

  private urlFor(number: number): string {
    return this.servers[number % PROCESSES].url;
  }

  private async spentOn(work: () => Promise<void>): Promise<Spent> {
    const sampleAll = (): Promise<[Record<string, number>, ...Sample[]]> =>
      Promise.all([this.readRedis(), ...this.servers.map((server) => server.call("sample"))]);
    const [before] = await sampleAll();
    await work();
    const [after, ...samples] = await sampleAll();
    const rise = (...names: string[]): number => names.reduce((sum, name) => sum + after[name] - before[name], 0);
    const ticks = samples.flatMap(({ tickMs }) => tickMs).sort((a, b) => a - b);
    const redisCpuMs = rise("used_cpu_sys", "used_cpu_user") * 1000;
    return {
      redisCpuMs,
      seconds: samples[0].seconds,
      cpuMs: samples.reduce((sum, { cpuMs }) => sum + cpuMs, redisCpuMs),
      bytes: rise("total_net_input_bytes", "total_net_output_bytes"),
      tickMicroseconds: (ticks[ticks.length >> 1] ?? 0) * 1000,
    };
  }
}

export const matchmaking: Benchmark = {
  name: "matchmaking",
  lacks: lacksCluster,
  async measure(harness) {
    const [few, many, rounds, idleSeconds] = harness.size([100, 10_000, 200, 9], [2, 10, 2, 0.3]);
    const servers = await Promise.all(Array.from({ length: PROCESSES }, () => harness.clusterServer()));
    const service = new Service(harness, servers);
    harness.afterward(new LixraceClient(servers[0].url).watchRooms(() => {}));
    await service.growTo(few);
    // Opening thousands of rooms warms the code up too, and the baseline must not be the colder of the two.
    await service.measure(rounds, 0.1);
    const small = await service.measure(rounds, idleSeconds);
    await service.growTo(many);
    const large = await service.measure(rounds, idleSeconds);
    const fault = service.lostLobbies > 0 ? `${service.lostLobbies} lobbies lost their player` : undefined;
    // Or their listings would stay in Redis.
    await Promise.all(servers.map((server) => server.call("close")));

    const note = `among ${many} rooms; baseline: among ${few}`;
    const perSecond = (what: keyof Cost): string =>
      `${note}; left out: ${[large, small].map(({ idle }) => rounded(idle[what] / idle.seconds)).join(" and ")} a second when idle`;
    const round = (name: string, what: keyof Cost, unit: string): Row => {
      return {
        name,
        value: large[what],
        baseline: small[what],
        unit,
        target: ratioAtMost(1.5),
        note: perSecond(what),
        fault,
      };
    };
    const baseline = small.idle.tickMicroseconds;
    const target = valueUnder(baseline + (IDLE_MICROSECONDS_A_LOBBY * (many - few)) / PROCESSES);
    return [
      round("matchmaking", "cpuMs", "ms CPU/round"),
      round("matchmaking/redis", "bytes", "B/round"),
      round("matchmaking/redis-cpu", "redisCpuMs", "ms CPU/round"),
      { name: "matchmaking/idle", value: large.idle.tickMicroseconds, baseline, unit: "µs/tick", target, note, fault },
    ];
  },
};
