import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readReplay } from "../server/cli/open-replay.js";
import { Workspace } from "../server/cli/workspace.js";
import type { LixWorld } from "../shared/lix/index.js";
import { InputSchedule } from "../shared/race/index.js";
import type { Benchmark, Harness } from "./harness.js";
import { ratioAtLeast, ratioAtMost, rounded } from "./row.js";
import { dugUpWorld } from "./stress-level.js";

const TRIES = 5;
/** The calibration loop took this long, for a billion rounds, on the machine that timed Lix. */
const CALIBRATION = { seconds: 2.08, rounds: 1e9 };
/** About as far as a client predicts. */
const TICKS_AFTER_A_CLONE = 10;

/** The least CPU time of a few tries, in seconds. */
function bestOf(tries: number, work: () => void): number {
  const once = (): number => {
    const before = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1e6;
  };
  return Math.min(...Array.from({ length: tries }, once));
}

/** How many times as long this machine takes. The loop runs as a script, as it did there: V8 treats a function differently. */
function slownessOfMachine(tries: number, rounds: number): number {
  const loop = `let h=0x811c9dc5;const t=process.cpuUsage();for(let i=0;i<${rounds};i++){h=Math.imul(h^(i&255),16777619)}`;
  const once = (): number =>
    JSON.parse(
      execFileSync(process.execPath, ["-p", `${loop};JSON.stringify([process.cpuUsage(t).user,h])`], {
        encoding: "utf8",
      }),
    )[0];
  const seconds = Math.min(...Array.from({ length: tries }, once)) / 1e6;
  return (seconds * (CALIBRATION.rounds / rounds)) / CALIBRATION.seconds;
}

interface TimedMatch {
  readonly lixTicks: number;
  readonly lixSeconds: number;
  play(): void;
}

function readTimedMatches(lix: string | undefined, conformance: string, most: number): TimedMatch[] {
  const [head, ...lines] = readFileSync(join(conformance, "speed.tsv"), "utf8").trim().split(/\r?\n/);
  const workspace = new Workspace({ lix });
  return lines.slice(0, most).map((line) => {
    const cell = (column: string): string => line.split("\t")[head.split("\t").indexOf(column)];
    const { playable } = readReplay(workspace, join(conformance, "matches", cell("replay")));
    if (!playable) throw new Error(`${cell("replay")} cannot be played`);
    const schedule = new InputSchedule(playable.recording.inputs);
    const ticks = Number(cell("ticks"));
    const play = (): void => {
      const course = playable.map.start(playable.recording.lineup);
      for (let tick = 1; tick <= ticks; tick++) course.step(schedule.at(tick));
      if (course.race.tick !== ticks || !course.isOver) throw new Error(`${cell("replay")} does not end as in Lix`);
    };
    return { lixTicks: Number(cell("lix_ticks")), lixSeconds: Number(cell("lix_seconds")), play };
  });
}

export const physics: Benchmark = {
  name: "physics",
  lacks: ({ lix, conformance }) => (lix && conformance ? undefined : "--lix and the conformance data"),
  async measure(harness) {
    const { lix, conformance = "" } = harness.setup;
    const tries = harness.size(TRIES, 1);
    const matches = readTimedMatches(lix, conformance, harness.size(Number.POSITIVE_INFINITY, 2));
    // Each try plays all matches in turn, as V8 goes on compiling until it has seen them all.
    const rounds = Array.from({ length: tries }, () => matches.map(({ play }) => bestOf(1, play)));
    const total = { lixTicks: 0, seconds: 0, lixSeconds: 0 };
    for (const [index, { lixTicks, lixSeconds }] of matches.entries()) {
      total.seconds += Math.min(...rounds.map((seconds) => seconds[index]));
      total.lixTicks += lixTicks;
      total.lixSeconds += lixSeconds;
    }
    const slowness = slownessOfMachine(tries, harness.size(CALIBRATION.rounds, CALIBRATION.rounds / 20));
    return [
      {
        name: "physics",
        value: total.lixTicks / total.seconds / 1e6,
        baseline: total.lixTicks / (total.lixSeconds * slowness) / 1e6,
        unit: "million lix-ticks/s",
        target: ratioAtLeast(5),
        note: `baseline: Lix itself, scaled by a calibration loop of ${rounded(slowness * CALIBRATION.seconds)} s`,
      },
    ];
  },
};

/** In microseconds of CPU. Each tick's cost takes in the copies of terrain that a clone has put off. */
export function costsOf(harness: Harness, world: LixWorld): { clone: number; tick: number } {
  const [tries, clones] = harness.size([TRIES, 1000], [1, 100]);
  const cloneAndRun = (ticks: number, times: number): number => {
    const seconds = bestOf(tries, () => {
      for (let time = 0; time < times; time++) {
        const copy = world.clone();
        for (let tick = 0; tick < ticks; tick++) copy.step([]);
      }
    });
    return (seconds * 1e6) / times;
  };
  const clone = cloneAndRun(0, clones * TICKS_AFTER_A_CLONE);
  return { clone, tick: (cloneAndRun(TICKS_AFTER_A_CLONE, clones) - clone) / TICKS_AFTER_A_CLONE };
}

export const rollback: Benchmark = {
  name: "rollback",
  async measure(harness) {
    const world = dugUpWorld(harness.folder(), 100);
    const { clone, tick } = costsOf(harness, world);
    const changed = world.terrain.changedChunks(world.map.terrain).length;
    const note = `baseline: one tick of that world, with ${world.allLix().length} lix and ${changed} changed chunks`;
    return [{ name: "rollback", value: clone, baseline: tick, unit: "µs", target: ratioAtMost(1), note }];
  },
};
