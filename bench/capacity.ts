import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { ClientPool } from "../client-sdk/load/client-pool.js";
import type { Settings } from "../server/settings.js";
import { type Curve, drawChart, type Point } from "./chart.js";
import {
  type Benchmark,
  type BenchSetup,
  cpuShareOf,
  faultOf,
  type Harness,
  latenessOf,
  pin,
  type Server,
  sampleFor,
  TICK_MS,
  USUAL_INPUT_EVERY_SECONDS,
  USUAL_PLAYERS,
} from "./harness.js";
import { ratioAtLeast, rounded, valueUnder } from "./row.js";

const FULL = "server/full";
const CORES = { server: 0, clients: 1 };
const STEP_SHARE_MIN = 0.07;
/** A server counts matches that have just begun as dearer, so it may take more a little later. */
const REFUSED_STEPS_MAX = 3;
const ROOMS_OPENED_PER_SECOND = 20;
/** With fewer of their inputs than this, the clients are not giving the server the usual match. */
const INPUT_SHARE_MIN = 0.9;

interface Climb extends Curve {
  /** The most players with whom the ticks were on time, and how much of the core they took. */
  readonly best: Point & { readonly cpuShare: number };
  /** Why the climb ended, if it was not for late ticks or a refusal. */
  readonly endedBy?: string;
  /** The server refused more rooms, while its ticks were on time. */
  readonly isFull?: boolean;
}

/** The server has one core, and its clients get another. */
async function poolBeside(harness: Harness, server: Server): Promise<{ pool: ClientPool; pinned: boolean }> {
  const pool = await harness.clientPool(new URL("./light-worker.js", import.meta.url));
  return { pool, pinned: server.isPinned && pin(pool.pids[0], CORES.clients) };
}

/** Undefined for the bare room, which has no metrics and accepts nothing. */
async function acceptedInputs({ url }: Server): Promise<number | undefined> {
  const total = /^lixrace_inputs_total (\d+)/m.exec(await (await fetch(`${url}/metrics`)).text())?.[1];
  return total === undefined ? undefined : Number(total);
}

/** Adds rooms until the ticks are late twice running, or whole steps are refused. The steps shrink on the way. */
async function climb(harness: Harness, name: string, server: Server): Promise<Climb & { pinned: boolean }> {
  const { pool, pinned } = await poolBeside(harness, server);
  const [seconds, stepsMax] = harness.size([5, 30], [0.5, 2]);
  const points: Point[] = [];
  let best = { players: 0, latenessMs: 0, cpuShare: 0 };
  let endedBy: string | undefined = "the steps ran out";
  for (let rooms = 0, refusedSteps = 0, more = harness.size(50, 1); points.length < stepsMax; ) {
    const running = await harness.offer(pool, harness.usualPlan(server.url), more, more / ROOMS_OPENED_PER_SECOND);
    refusedSteps = running === rooms && !faultOf(pool, FULL) ? refusedSteps + 1 : 0;
    if (refusedSteps === REFUSED_STEPS_MAX) return { name, points, best, isFull: true, pinned };
    rooms = running;
    const players = rooms * USUAL_PLAYERS;
    const before = await acceptedInputs(server);
    let sample = await sampleFor(server, seconds);
    const sent = (await pool.look()).counts.inputs;
    const inputs = before === undefined ? sent : ((await acceptedInputs(server)) ?? 0) - before;
    const isStarved =
      !harness.setup.quick && inputs < (INPUT_SHARE_MIN * players * seconds) / USUAL_INPUT_EVERY_SECONDS;
    if (latenessOf(sample) >= TICK_MS) sample = await sampleFor(server, seconds);
    const point = { players, latenessMs: latenessOf(sample) };
    const cpuShare = cpuShareOf(sample);
    harness.setup.say(
      `${name}: ${players} players, p99 ${point.latenessMs} ms late, ${Math.round(cpuShare * 100)}% CPU`,
    );
    const isLate = point.latenessMs >= TICK_MS;
    const trouble = faultOf(pool, FULL) ?? (isStarved ? "the clients could not keep their pace" : undefined);
    if (isLate || !trouble) points.push(point);
    if (isLate || trouble) {
      endedBy = isLate ? undefined : trouble;
      break;
    }
    best = { ...point, cpuShare };
    const headroom = 1 / Math.max(cpuShare, point.latenessMs / TICK_MS) - 1;
    more = Math.ceil(rooms * Math.min(harness.size(3, 1), Math.max(STEP_SHARE_MIN, headroom / 3)));
  }
  return { name, points, best, endedBy, pinned };
}

/** A quick run may share its machine, where the guard would refuse even one room. */
const serverOf = (harness: Harness, quick: Partial<Settings> = {}): Promise<Server> =>
  harness.setup.quick ? harness.server(quick) : harness.defaultServer(CORES.server);

/** `overload` needs the capacity too, and one run measures it once. */
const climbs = new WeakMap<BenchSetup, Climb & { pinned: boolean }>();

async function climbOfLixrace(harness: Harness): Promise<Climb & { pinned: boolean }> {
  const known = climbs.get(harness.setup) ?? (await climb(harness, "lixrace", await serverOf(harness)));
  await harness.clear();
  climbs.set(harness.setup, known);
  return known;
}

export const capacity: Benchmark = {
  name: "capacity",
  async measure(harness) {
    const own = await climbOfLixrace(harness);
    const bare = await climb(harness, "bare room", await harness.bareServer(CORES.server));
    if (harness.setup.chart) writeFileSync(harness.setup.chart, drawChart([own, bare], TICK_MS));
    const told = ({ name, best, endedBy, isFull }: Climb): string =>
      `${name} at ${Math.round(best.cpuShare * 100)}% CPU${isFull ? ", refusing more rooms" : ""}${endedBy ? `, and not full: ${endedBy}` : ""}`;
    return [
      {
        name: "capacity",
        value: own.best.players,
        baseline: bare.best.players,
        unit: "players",
        target: ratioAtLeast(0.8),
        note: `${told(own)}; baseline: ${told(bare)}${own.pinned ? "" : "; not held to one core"}`,
        fault: bare.endedBy && !harness.setup.quick ? "the bare room's limit was not reached" : undefined,
      },
    ];
  },
};

export const overload: Benchmark = {
  name: "overload",
  async measure(harness) {
    const { best } = harness.setup.quick
      ? { best: { players: 2 * USUAL_PLAYERS, latenessMs: TICK_MS } }
      : await climbOfLixrace(harness);
    const offered = (2 * best.players) / USUAL_PLAYERS;
    const [rampSeconds, seconds] = harness.size([offered / 25, 30], [0, 1]);
    const server = await serverOf(harness, { roomsMax: offered / 2 });
    const { pool } = await poolBeside(harness, server);
    await server.call("sample");
    await harness.offer(pool, harness.usualPlan(server.url), offered, rampSeconds);
    const { counts, errors } = pool.total;
    await sleep(seconds * 1000);
    const sample = await server.call("sample");
    await pool.look();
    const refused = errors[FULL] ?? 0;
    return [
      {
        name: "overload",
        value: latenessOf(sample),
        baseline: best.latenessMs,
        unit: "ms p99 lateness",
        target: valueUnder(TICK_MS),
        note:
          `of ${offered} rooms, ${counts.rooms} ran and ${refused} were refused with server/full; ` +
          `worst ${rounded(latenessOf(sample, "worst"))} ms; baseline: at the capacity`,
        fault: faultOf(pool, FULL) ?? (refused === 0 ? "no room was refused" : undefined),
      },
    ];
  },
};
