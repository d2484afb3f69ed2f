import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Crowd } from "../../../client-sdk/load/crowd.js";
import type { LoadPlan } from "../../../client-sdk/load/plan.js";
import {
  type Benchmark,
  cpuMsPerRoomSecond,
  faultOf,
  type Rig,
  type Server,
  sampleFor,
  USUAL_PLAYERS,
  USUAL_SECONDS,
} from "./rig.js";
import { type Row, ratioAtMost, rounded, valueAtMost } from "./row.js";

const SCRAPE_EVERY_MS = 15_000;

export interface Load {
  readonly server: Server;
  readonly rooms: number;
  readonly plan?: Partial<LoadPlan>;
}

/** Runs the loads at the same time, so that the machine's moods are the same for all. In ms of CPU a room-second. */
export async function costsSideBySide(
  rig: Rig,
  loads: readonly Load[],
  seconds: number,
): Promise<{ costs: number[]; fault?: string }> {
  const crowds = await Promise.all(loads.map(() => rig.crowd()));
  const rampSeconds = Math.max(...loads.map(({ rooms }) => rooms)) / 25;
  const fill = ({ server, rooms, plan }: Load, index: number): Promise<void> =>
    rig.fill(crowds[index], { ...rig.usualPlan(server.url), ...plan }, rooms, rampSeconds);
  await Promise.all(loads.map(fill));
  const samples = await Promise.all(loads.map(({ server }) => sampleFor(server, seconds)));
  return { costs: samples.map(cpuMsPerRoomSecond), fault: await firstFault(crowds) };
}

async function firstFault(crowds: readonly Crowd[]): Promise<string | undefined> {
  await Promise.all(crowds.map((crowd) => crowd.look()));
  return crowds.map((crowd) => faultOf(crowd)).find(Boolean);
}

export const room: Benchmark = {
  name: "room",
  async measure(rig) {
    const rooms = rig.size(50, 2);
    const [server, bare, silent] = await Promise.all([rig.server(), rig.bareServer(), rig.bareServer()]);
    const scraper = setInterval(
      () => fetch(`${server.url}/metrics`).then((page) => page.text(), String),
      SCRAPE_EVERY_MS,
    );
    rig.afterward(() => clearInterval(scraper));
    const loads = [
      { server, rooms },
      { server: bare, rooms },
      { server: silent, rooms, plan: { inputsPerMinute: 0 } },
    ];
    const { costs, fault } = await costsSideBySide(rig, loads, rig.size(USUAL_SECONDS, 1));
    const [value, baseline, silentCost] = costs;
    const note = `baseline: the bare room; with clients that send no inputs it costs ${rounded(silentCost)}`;
    return [{ name: "room", value, baseline, unit: "ms CPU/room-second", target: ratioAtMost(1.5), note, fault }];
  },
};

/** A relay that counts what the server sends over TCP, so WebSocket's own frames and pings are in the figure. */
async function meterBefore(rig: Rig, { url }: Server): Promise<{ url: string; bytes: number }> {
  const relay = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: "127.0.0.1", port: Number(new URL(url).port), noDelay: true });
    server.on("data", ({ length }) => {
      meter.bytes += length;
    });
    client.on("error", () => server.destroy()).pipe(server);
    server.on("error", () => client.destroy()).pipe(client);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  rig.afterward(() => relay.close());
  const meter = { url: `http://127.0.0.1:${(relay.address() as AddressInfo).port}`, bytes: 0 };
  return meter;
}

export const bandwidth: Benchmark = {
  name: "bandwidth",
  async measure(rig) {
    const seconds = rig.size(USUAL_SECONDS, 1);
    const [server, bare, crowd] = await Promise.all([rig.server(), rig.bareServer(), rig.crowd()]);
    const meters = await Promise.all([server, server, bare].map((target) => meterBefore(rig, target)));
    const plans = meters.map(({ url }, index) => ({ ...rig.usualPlan(url), thin: index === 1 ? 1 : 0 }));
    // The bare room runs at once, and the two matches after the same countdown.
    await rig.fill(crowd, plans[2], 1);
    crowd.play(plans[1], 1, 0).catch(() => {});
    await rig.fill(crowd, plans[0], 1);
    await rig.until("both matches run", async () => (await crowd.look()) && crowd.total.counts.playing === 3);
    for (const meter of meters) meter.bytes = 0;
    await sleep(seconds * 1000);
    const [replica, thin, baseline] = meters.map(({ bytes }) => bytes / seconds / USUAL_PLAYERS);
    const fault = await firstFault([crowd]);
    const row = (name: string, value: number, limit: number, client: string): Row => {
      const note = `to ${client}, with WebSocket's framing; baseline: the bare room`;
      return { name, value, baseline, unit: "B/s", target: valueAtMost(limit), note, fault };
    };
    return [row("bandwidth", replica, 500, "a replica"), row("bandwidth/thin", thin, 12_000, "a thin client")];
  },
};
