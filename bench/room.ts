import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { ClientPool } from "../client-sdk/load/client-pool.js";
import type { LoadPlan } from "../client-sdk/load/plan.js";
import {
  type Benchmark,
  faultOf,
  type Harness,
  ROOMS_OPENED_PER_SECOND,
  roomSecondsOf,
  type Server,
  sampleFor,
  USUAL_PLAYERS,
  USUAL_SECONDS,
} from "./harness.js";
import { type Row, ratioAtMost, rounded, valueAtMost } from "./row.js";

const SCRAPE_EVERY_MS = 15_000;

export interface Load {
  readonly server: Server;
  readonly rooms: number;
  readonly plan?: Partial<LoadPlan>;
}

/** Runs the loads at the same time, so that the machine's moods are the same for all. In ms of CPU a room-second. */
export async function costsSideBySide(
  harness: Harness,
  loads: readonly Load[],
  seconds: number,
): Promise<{ costs: number[]; fault?: string }> {
  const pools = await Promise.all(loads.map(() => harness.clientPool()));
  const rampSeconds = Math.max(...loads.map(({ rooms }) => rooms)) / ROOMS_OPENED_PER_SECOND;
  const fill = ({ server, rooms, plan }: Load, index: number): Promise<void> =>
    harness.fill(pools[index], { ...harness.usualPlan(server.url), ...plan }, rooms, rampSeconds);
  await Promise.all(loads.map(fill));
  const cost = async ({ server }: Load, index: number): Promise<number> => {
    const [{ cpuMs }, roomSeconds] = await Promise.all([
      sampleFor(server, seconds),
      roomSecondsOf(pools[index], seconds),
    ]);
    return cpuMs / roomSeconds;
  };
  return { costs: await Promise.all(loads.map(cost)), fault: await firstFault(pools) };
}

async function firstFault(pools: readonly ClientPool[]): Promise<string | undefined> {
  await Promise.all(pools.map((pool) => pool.look()));
  return pools.map((pool) => faultOf(pool)).find(Boolean);
}

export const room: Benchmark = {
  name: "room",
  async measure(harness) {
    const rooms = harness.size(50, 2);
    const [server, bare, silent] = await Promise.all([harness.server(), harness.bareServer(), harness.bareServer()]);
    const scraper = setInterval(
      () => fetch(`${server.url}/metrics`).then((page) => page.text(), String),
      SCRAPE_EVERY_MS,
    );
    harness.afterward(() => clearInterval(scraper));
    const loads = [
      { server, rooms },
      { server: bare, rooms },
      { server: silent, rooms, plan: { inputsPerMinute: 0 } },
    ];
    const { costs, fault } = await costsSideBySide(harness, loads, harness.size(USUAL_SECONDS, 1));
    const [value, baseline, silentCost] = costs;
    const note = `baseline: the bare room; with clients that send no inputs it costs ${rounded(silentCost)}`;
    return [{ name: "room", value, baseline, unit: "ms CPU/room-second", target: ratioAtMost(1.35), note, fault }];
  },
};

/** A relay that counts what the server sends over TCP, so WebSocket's own frames and pings are in the figure. */
async function meterBefore(harness: Harness, { url }: Server): Promise<{ url: string; bytes: number }> {
  const relay = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: "127.0.0.1", port: Number(new URL(url).port), noDelay: true });
    server.on("data", ({ length }) => {
      meter.bytes += length;
    });
    client.on("error", () => server.destroy()).pipe(server);
    server.on("error", () => client.destroy()).pipe(client);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  harness.afterward(() => relay.close());
  const meter = { url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`, bytes: 0 };
  return meter;
}

export const bandwidth: Benchmark = {
  name: "bandwidth",
  async measure(harness) {
    const seconds = harness.size(USUAL_SECONDS, 1);
    const [server, bare, pool] = await Promise.all([harness.server(), harness.bareServer(), harness.clientPool()]);
    const meters = await Promise.all([server, server, bare].map((target) => meterBefore(harness, target)));
    const plans = meters.map(({ url }, index) => ({ ...harness.usualPlan(url), thin: index === 1 ? 1 : 0 }));
    // The bare room runs at once, and the two matches after the same countdown.
    await harness.fill(pool, plans[2], 1);
    pool.play(plans[1], 1, 0).catch(() => {});
    await harness.fill(pool, plans[0], 1);
    await harness.until("both matches run", async () => (await pool.look()) && pool.total.counts.playing === 3);
    for (const meter of meters) meter.bytes = 0;
    await sleep(seconds * 1000);
    const [replica, thin, baseline] = meters.map(({ bytes }) => bytes / seconds / USUAL_PLAYERS);
    const fault = await firstFault([pool]);
    const row = (name: string, value: number, limit: number, client: string): Row => {
      const note = `to ${client}, with WebSocket's framing; baseline: the bare room`;
      return { name, value, baseline, unit: "B/s", target: valueAtMost(limit), note, fault };
    };
    return [row("bandwidth", replica, 500, "a replica"), row("bandwidth/thin", thin, 12_000, "a thin client")];
  },
};
