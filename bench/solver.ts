import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Child } from "../client-sdk/load/child.js";
import { findMapFiles } from "../server/cli/given-files.js";
import { packagePath } from "../server/paths.js";
import { BOT_LEVELS } from "../shared/race/index.js";
import { type Benchmark, type BenchSetup, faultOf, type Harness, latenessOf, sampleFor, TICK_MS } from "./harness.js";
import { type Row, ratioAtLeast, rounded, valueAtLeast, valueAtMost, valueUnder } from "./row.js";
import type { SolverOperations } from "./solver-process.js";

const RACES = "network/races";
const BATTLES = "network/2p";
const PUZZLES = "single/lemforum/Lovely";
const PROCESSES_MAX = 8;
const TRIAL = "baseline: a plain search that restarts from saved worlds";

type Call = Child<SolverOperations>["call"];

const lacks = ({ lix, quick }: BenchSetup): string | undefined => (lix || quick ? undefined : "--lix");
const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** A quick run plays one small bundled map in the place of each folder. */
function mapsIn({ setup }: Harness, folder: string): string[] {
  if (setup.quick || !setup.lix) return [packagePath(`maps/${folder === BATTLES ? "tug-of-war" : "first-steps"}.txt`)];
  return findMapFiles([join(setup.lix, "levels", folder)]);
}

/** Does the jobs on a process for each core. The results are in their order. */
async function inProcesses<Job, Result>(
  harness: Harness,
  jobs: readonly Job[],
  run: (call: Call, job: Job) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  const queue = jobs.entries();
  const work = async (): Promise<void> => {
    const child = new Child<SolverOperations>(new URL("./solver-process.js", import.meta.url));
    harness.afterward(() => child.kill());
    for (const [index, job] of queue) results[index] = await run(child.call, job);
  };
  await Promise.all(Array.from({ length: harness.size(Math.min(availableParallelism(), PROCESSES_MAX), 1) }, work));
  return results;
}

export const solveRaces: Benchmark = {
  name: "solve-races",
  lacks,
  async measure(harness) {
    const { lix } = harness.setup;
    // The target allows 20 s for the tick. The best run only gets faster with time, so less is the harder test.
    const [firstSeconds, tickSeconds] = [3, harness.size(5, 1.5)];
    const jobs = mapsIn(harness, RACES).flatMap((file) => [
      { file, colors: 2, position: 0, seconds: tickSeconds, first: false },
      ...harness.size([2, 8], [2]).flatMap((colors) =>
        Array.from({ length: colors }, (_, position) => ({
          file,
          colors,
          position,
          seconds: firstSeconds,
          first: true,
        })),
      ),
    ]);
    const results = await inProcesses(harness, jobs, (call, { file, ...terms }) => call("search", file, lix, terms));
    const [firsts, bests] = [true, false].map((first) => results.filter((_, index) => jobs[index].first === first));
    const slowest = Math.max(...firsts.map((result) => result?.firstSeconds ?? Infinity));
    return [
      {
        name: "solve-races",
        value: slowest,
        baseline: 3.2,
        unit: "s of CPU to the first save, at worst",
        target: valueAtMost(firstSeconds),
        note: `found from ${firsts.filter(Boolean).length} of ${firsts.length} positions; ${TRIAL}, from one position of each map`,
      },
      {
        name: "solve-races/tick",
        value: mean(bests.map((result) => result?.tick ?? Infinity)),
        baseline: 2022,
        unit: "ticks to the save, in the mean",
        target: valueAtMost(1700),
        note: `after ${tickSeconds} s for each map; ${TRIAL}, after 12 s`,
      },
    ];
  },
};

/** How many of a folder's maps are solved in time, from the first position. */
async function countSolved(
  harness: Harness,
  folder: string,
  colors: number,
  seconds: number,
): Promise<[number, number]> {
  const files = mapsIn(harness, folder);
  const terms = { colors, position: 0, seconds, first: true };
  const results = await inProcesses(harness, files, (call, file) => call("search", file, harness.setup.lix, terms));
  for (const [index, file] of files.entries()) if (!results[index]) harness.setup.say(`None found on ${file}.`);
  return [results.filter(Boolean).length, files.length];
}

export const solveBattles: Benchmark = {
  name: "solve-battles",
  lacks,
  async measure(harness) {
    const [solved, total] = await countSolved(harness, BATTLES, 2, 10);
    const note = `${solved} of ${total} maps, within 10 s each; ${TRIAL}, on 31 of them within 5 s`;
    const [value, baseline] = [(100 * solved) / total, (100 * 26) / 31];
    return [{ name: "solve-battles", value, baseline, unit: "% of maps with a point", target: valueAtLeast(95), note }];
  },
};

export const solvePuzzles: Benchmark = {
  name: "solve-puzzles",
  lacks,
  async measure(harness) {
    const [value, total] = await countSolved(harness, PUZZLES, 1, 20);
    const note = `of ${total}, within 20 s each; ${TRIAL}, within 8 s`;
    return [{ name: "solve-puzzles", value, baseline: 10, unit: "puzzles solved", target: valueAtLeast(25), note }];
  },
};

export const botBattles: Benchmark = {
  name: "bot-battles",
  lacks,
  async measure(harness) {
    const { lix } = harness.setup;
    const all = mapsIn(harness, BATTLES);
    const total = harness.size(100, 1);
    const files = Array.from({ length: total }, (_, index) => all[Math.floor((index * all.length) / total)]);
    const results = await inProcesses(harness, [...files.entries()], async (call, [seed, file]) => {
      const idle = await call("play", file, lix, ["hard", undefined], seed);
      if (idle.outcome <= 0) harness.setup.say(`Hard did not beat an idle player on ${file}.`);
      return { idle, easy: await call("play", file, lix, ["hard", "easy"], seed) };
    });
    const times = (rival: "idle" | "easy", outcome: number): number =>
      results.filter((result) => result[rival].outcome === outcome).length;
    const note = `of ${total} battles; baseline: the ties`;
    const idle = { baseline: times("idle", 0), note };
    return [
      {
        name: "bot-battles",
        value: times("idle", 1),
        unit: "wins of hard over an idle player",
        target: valueAtLeast(85),
        ...idle,
      },
      {
        name: "bot-battles/lost",
        value: times("idle", -1),
        unit: "losses to an idle player",
        target: valueAtMost(2),
        ...idle,
      },
      {
        name: "bot-battles/easy",
        value: times("easy", 1),
        baseline: times("easy", -1),
        unit: "wins of hard over easy",
        target: ratioAtLeast(3),
        note: `of ${total} battles; baseline: its losses`,
      },
    ];
  },
};

export const botRaces: Benchmark = {
  name: "bot-races",
  lacks,
  async measure(harness) {
    const results = await inProcesses(harness, [...mapsIn(harness, RACES).entries()], async (call, [seed, file]) => {
      const ticks: number[] = [];
      for (const level of BOT_LEVELS) {
        const { tick } = await call("play", file, harness.setup.lix, [level, undefined], seed);
        if (tick === undefined) harness.setup.say(`The ${level} bot did not finish ${file}.`);
        ticks.push(tick ?? Infinity);
      }
      return ticks;
    });
    const unfinished = results.flat().filter((tick) => tick === Infinity).length;
    const against = (level: number): Row => {
      const [value, baseline] = [level, level - 1].map((index) => mean(results.map((ticks) => ticks[index])));
      const faster = results.filter((ticks) => ticks[level] < ticks[level - 1]).length;
      return {
        name: level === BOT_LEVELS.length - 1 ? "bot-races" : `bot-races/${BOT_LEVELS[level]}`,
        value,
        baseline,
        unit: `ticks for ${BOT_LEVELS[level]}, in the mean`,
        target: { of: "ratio", is: "<", limit: 1 },
        note: `faster on ${faster} of ${results.length} maps; baseline: ${BOT_LEVELS[level - 1]}`,
        fault: unfinished > 0 ? `${unfinished} races were not finished` : undefined,
      };
    };
    return [against(2), against(1)];
  },
};

export const botRooms: Benchmark = {
  name: "bot-rooms",
  async measure(harness) {
    const { usualMap, largestMap } = harness.setup;
    const [rooms, botRoomCount, calmSeconds, seconds] = harness.size([50, 20, 5, 20], [1, 1, 0.3, 0.5]);
    const [server, pool] = await Promise.all([harness.server(), harness.clientPool()]);
    await harness.fill(pool, harness.usualPlan(server.url), rooms);
    const calm = await sampleFor(server, calmSeconds);
    const maps = [usualMap, largestMap, "lixrace/dungeon-crawl", "lixrace/boiler-room"];
    const open = async (_: unknown, index: number): Promise<void> => {
      const [host] = await harness.lobby(server.url, maps[index % maps.length], 1);
      const bots = harness.size(1 + (index % 7), 1);
      for (let bot = 0; bot < bots; bot++) host.addBot("hard");
      await host.until(() => host.state.players.size > bots);
      host.ready();
      await host.until(() => host.phase === "running");
    };
    await Promise.all(Array.from({ length: botRoomCount }, open));
    await sleep(seconds * 1000);
    const busy = await server.call("sample");
    await pool.look();
    return [
      {
        name: "bot-rooms",
        value: latenessOf(busy),
        baseline: latenessOf(calm),
        unit: "ms p99 lateness",
        target: valueUnder(TICK_MS),
        note: `over ${rounded(busy.seconds)} s, worst ${latenessOf(busy, "worst")} ms; baseline: the same matches just before`,
        fault: faultOf(pool),
      },
    ];
  },
};
