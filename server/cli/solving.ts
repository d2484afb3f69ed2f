// What `solve`, `check --solve` and the benchmarks do with one starting position.
import { existsSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { SingleBar } from "cli-progress";
import { courseKind } from "../../shared/courses.js";
import {
  type CourseMap,
  InputSchedule,
  NUKE,
  plainLineup,
  type Recording,
  type Run,
  TICKS_PER_SECOND,
} from "../../shared/race/index.js";
import { decodeText } from "../../shared/text/decode.js";
import { readBytes } from "../maps/disk.js";
import { ROUTES_FOLDER } from "../maps/folders.js";
import { count, printable } from "./terminal.js";

export const SECONDS_MAX = 86_400;
const WORK_BETWEEN_LOOKS = 5000;

export interface SearchTerms {
  readonly colors: number;
  readonly position: number;
  /** Of this process's CPU. */
  readonly seconds: number;
  readonly seed?: number;
  readonly routes?: string;
  /** It stops at the first run that solves the map. */
  readonly first?: boolean;
}

export interface SearchResult {
  /** The best run that scores, which on a puzzle may still fall short. */
  readonly run?: Run;
  readonly seconds: number;
  /** The CPU time until the first run that solved the map. */
  readonly firstSeconds?: number;
}

export function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

export function searchRun(map: CourseMap, terms: SearchTerms, show?: (sofar: SearchResult) => void): SearchResult {
  const { colors, position, seed, routes } = terms;
  const began = cpuSeconds();
  const lineup = plainLineup(colors);
  const solver = courseKind(map.kind).createSolver(map.start(lineup), {
    color: lineup.players[position].color,
    seed,
    routes,
  });
  let result: SearchResult = { seconds: 0 };
  while (!solver.isFinished && result.seconds < terms.seconds && !(terms.first && result.run?.solved)) {
    solver.advance(WORK_BETWEEN_LOOKS);
    const seconds = cpuSeconds() - began;
    result = {
      run: solver.best,
      seconds,
      firstSeconds: result.firstSeconds ?? (solver.best?.solved ? seconds : undefined),
    };
    show?.(result);
  }
  return result;
}

/** The same, with its progress on standard error: a bar in a terminal, and else a line now and then. */
export function searchRunInView(label: string, map: CourseMap, terms: SearchTerms): SearchResult {
  const bar = new SingleBar({
    format: "{bar} {label}: {found}",
    barCompleteChar: "█",
    barIncompleteChar: "░",
    barsize: 20,
    clearOnComplete: true,
    // Cut the bar to the terminal's width. The default turns wrapping off, and Ctrl-C would leave it so.
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: 1000,
  });
  bar.start(terms.seconds, 0, { label: printable(label), found: "searching" });
  try {
    return searchRun(map, terms, ({ run, seconds }) => {
      bar.update(Math.min(seconds, terms.seconds), { found: run ? describeRun(map, terms.colors, run) : "searching" });
    });
  } finally {
    bar.stop();
  }
}

export function describeRun({ info }: CourseMap, colors: number, { points, tick, inputs }: Run): string {
  if (tick === undefined) return `${points} of the ${info.requiredPoints} points needed`;
  const time = `tick ${tick} (${(tick / TICKS_PER_SECOND).toFixed(1)} s)`;
  const outcome = colors === 1 ? `solved in ${time}` : `${count(points, "point")}, the first in ${time}`;
  return `${outcome}, with ${count(inputs.length, "input")}`;
}

/** A run as a whole match. With several colors, all nuke once its last point is in, so that the match has an end. */
export function recordRun(
  map: CourseMap,
  { colors, position }: SearchTerms,
  run: Run,
): { recording: Recording; points: number } {
  const lineup = plainLineup(colors);
  const endTick = run.lastPointTick + 1;
  const nukes =
    colors === 1 ? [] : lineup.players.map(({ number }) => ({ tick: endTick, player: number, action: NUKE }));
  const inputs = [...run.inputs.filter(({ tick }) => tick < endTick), ...nukes];
  const [course, schedule] = [map.start(lineup), new InputSchedule(inputs)];
  while (!course.isOver && course.race.solvedTick === undefined && course.race.tick < endTick) {
    course.step(schedule.at(course.race.tick + 1));
  }
  return { recording: { lineup, inputs }, points: course.race.points(position) };
}

/** The routes file beside a map, if it has one. */
export function readRoutes(mapFile: string): string | undefined {
  const file = join(dirname(mapFile), ROUTES_FOLDER, `${basename(mapFile, extname(mapFile))}.json`);
  return existsSync(file) ? decodeText(readBytes(file)).text : undefined;
}
