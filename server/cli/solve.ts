import { mkdirSync, writeFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import type { Command } from "commander";
import { PLAYER_COLORS, type Problem } from "../../shared/race/index.js";
import { fileError, problemOf } from "../maps/checking.js";
import { formatOfKind } from "../maps/formats.js";
import { CommandFailure, EXIT_FAILED, EXIT_WRONG_CALL } from "./exit.js";
import { findMapFiles } from "./given-files.js";
import { positiveNumber, wholeNumber } from "./numbers.js";
import { letters } from "./seating-table.js";
import { describeRun, readRoutes, recordRun, SECONDS_MAX, searchRunInView } from "./solving.js";
import { count, printable, printLines, problemLines } from "./terminal.js";
import { type FolderOptions, Workspace } from "./workspace.js";

interface SolveOptions extends FolderOptions {
  readonly colors?: number;
  readonly position: number;
  readonly seconds: number;
  readonly seed: number;
  readonly first?: boolean;
  readonly out: string;
  readonly json?: boolean;
}

interface SolveReport {
  readonly file: string;
  readonly solved: boolean;
  readonly points: number;
  readonly tick: number | null;
  readonly seconds: number;
  readonly replay: string | null;
  readonly problems: readonly Problem[];
  /** For a person. */
  readonly summary: string;
}

export function define(command: Command): void {
  const colorsMax = PLAYER_COLORS.length;
  command
    .description("search maps for a way to the exit, and write it as a replay")
    .argument("<MAP...>", "map files, or folders that hold them at any depth")
    .option("--colors <N>", "the number of colors (default: what the map was made for)", wholeNumber(1, colorsMax))
    .option("--position <P>", "the starting position to play, from 0", wholeNumber(0, colorsMax - 1), 0)
    .option("--seconds <S>", "CPU time for each map", positiveNumber(SECONDS_MAX), 10)
    .option("--seed <N>", "another seed gives another search", wholeNumber(0, 2 ** 32 - 1), 0)
    .option("--first", "stop at the first run that solves a map")
    .option("--out <DIR>", "where the replays go", "solutions")
    .option("--json", "print one JSON object for each map")
    .action(solve);
}

function solve(paths: string[], options: SolveOptions): void {
  const { colors, position, out, json } = options;
  if (colors !== undefined && position >= colors)
    throw new CommandFailure(noSuchPosition(position, colors), EXIT_WRONG_CALL);
  const workspace = new Workspace(options);
  const files = findMapFiles(paths);
  writing(() => mkdirSync(out, { recursive: true }));
  const replays = new Set<string>();
  let solved = 0;
  for (const file of files) {
    const { summary, ...report } = solveFile(file, workspace, options, replays);
    printLines(json ? [JSON.stringify(report)] : [...problemLines(file, report.problems), `${file}: ${summary}`]);
    if (report.solved) solved++;
  }
  if (!json && files.length > 1) printLines(["", `Found a way on ${solved} of ${count(files.length, "map")}.`]);
  if (solved < files.length) process.exitCode = EXIT_FAILED;
}

/** @param replays The files written so far, as maps of different folders may have one name. */
function solveFile(file: string, workspace: Workspace, options: SolveOptions, replays: Set<string>): SolveReport {
  const unsolved = { file, solved: false, points: 0, tick: null, seconds: 0, replay: null };
  const refused = (problems: readonly Problem[]): SolveReport => ({ ...unsolved, problems, summary: "not searched" });
  let checked: ReturnType<Workspace["checkFile"]>;
  let routes: string | undefined;
  try {
    checked = workspace.checkFile(file);
    routes = readRoutes(file);
  } catch (error) {
    return refused([problemOf(error)]);
  }
  if (!("source" in checked) || !checked.map) return refused(checked.problems);
  const { map, source } = checked;
  const { colors = map.info.players, position } = options;
  if (position >= colors) return refused([fileError("solve/no-such-position", noSuchPosition(position, colors))]);
  const terms = { ...options, colors, routes };
  const result = searchRunInView(file, map, terms);
  const { run } = result;
  const searched = { ...unsolved, seconds: Number(result.seconds.toFixed(2)), problems: [] };
  if (!run?.solved) {
    const nearest = run ? ` The best run has ${describeRun(map, colors, run)}.` : "";
    const summary = `none found in ${searched.seconds} s, though there may be a way.${nearest}`;
    return { ...searched, points: run?.points ?? 0, summary };
  }
  const { recording, points } = recordRun(map, terms, run);
  const format = formatOfKind(source.kind);
  const stem = join(options.out, `${basename(file, extname(file))}-${colors}${letters([position])}`);
  let replay = stem + format.replayExtension;
  for (let twin = 2; replays.has(replay); twin++) replay = `${stem}-${twin}${format.replayExtension}`;
  replays.add(replay);
  const bytes = format.writeReplay(source, recording, {
    finalTick: run.lastPointTick,
    mapPath: workspace.lixPath(file),
  });
  writing(() => writeFileSync(replay, bytes));
  const summary = `${describeRun(map, colors, { ...run, points })}: ${replay}`;
  return { ...searched, solved: true, points, tick: run.tick ?? null, replay, summary };
}

function noSuchPosition(position: number, colors: number): string {
  return `--position counts from 0, so with ${count(colors, "color")} there is no position ${position}`;
}

function writing(write: () => void): void {
  try {
    write();
  } catch (error) {
    throw new CommandFailure(printable(`--out cannot be written: ${(error as Error).message}`), EXIT_WRONG_CALL);
  }
}
