import { writeFileSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import { hasErrors, PLAYER_COLORS } from "../../shared/race/index.js";
import { formatOfKind } from "../maps/formats.js";
import { searchPositions, wayLines, waysJson } from "./check-ways.js";
import { eachFile } from "./each-file.js";
import { CommandFailure, EXIT_FAILED, EXIT_WRONG_CALL } from "./exit.js";
import { type CheckReport, loadMapFile, workspaceFor } from "./file-jobs.js";
import { findMapFiles } from "./given-files.js";
import { positiveNumber } from "./numbers.js";
import { describeMap, landmarkLines, overviewLines, positionLines, seatingJson } from "./seating-table.js";
import { SECONDS_MAX } from "./solving.js";
import { count, printable, printLines, problemLines, tableLines } from "./terminal.js";
import type { FolderOptions } from "./workspace.js";

interface CheckOptions extends FolderOptions {
  readonly colors?: number;
  readonly solve?: boolean;
  readonly seconds: number;
  readonly png?: string;
  readonly json?: boolean;
}

const COLOR_COUNTS = PLAYER_COLORS.map((_, index) => index + 1);
/** With more maps than this, the tables would bury the problems. */
const MAPS_WITH_TABLES_MAX = 20;

export function define(command: Command): void {
  command
    .description("check maps and worlds, and show their seating")
    .argument("<PATH...>", "map files, or folders that hold them at any depth")
    .option("--colors <N>", "show the seating for this number of colors only", parseColors)
    .option("--solve", "search a way from each starting position, for --colors or what the map was made for")
    .option("--seconds <S>", "for --solve: CPU time for each position", positiveNumber(SECONDS_MAX), 5)
    .option("--png <FILE>", "draw one map, with its hatches and exits marked by starting position")
    .option("--json", "print one JSON object for each map")
    .action(check);
}

async function check(paths: string[], options: CheckOptions): Promise<void> {
  workspaceFor(options);
  const files = findMapFiles(paths);
  if (options.png !== undefined && files.length > 1) {
    throw new CommandFailure(`--png draws one map, and ${files.length} were given`, EXIT_WRONG_CALL);
  }
  const withTables = files.length <= MAPS_WITH_TABLES_MAX || options.colors !== undefined || options.solve === true;
  const reports: CheckReport[] = [];
  await eachFile("checkFile", files, options, (report) => {
    reports.push(report);
    const map = options.solve && report.info ? loadMapFile(report.file, options)?.map : undefined;
    const ways = map && searchPositions(report.file, map, options.colors ?? map.info.players, options.seconds);
    if (options.json) return [jsonLine(report, options, ways && waysJson(ways))];
    const solving = map && ways ? ["", ...wayLines(map, ways)] : [];
    return withTables ? [...fullLines(report, options), ...solving, ""] : problemLines(report.file, report.problems);
  });
  if (!options.json) printLines(summaryLines(reports, withTables));
  if (reports.some(({ problems }) => hasErrors(problems))) process.exitCode = EXIT_FAILED;
  if (options.png !== undefined) draw(files[0], options.png, reports[0], options);
}

function parseColors(text: string): number {
  const colors = COLOR_COUNTS.find((colorCount) => String(colorCount) === text);
  if (colors === undefined) throw new InvalidArgumentError(`Expected a whole number from 1 to ${COLOR_COUNTS.length}.`);
  return colors;
}

function jsonLine(
  { file, kind, level, problems, info, columns }: CheckReport,
  { colors }: CheckOptions,
  ways?: object,
): string {
  const seating = info && (colors ? [colors] : COLOR_COUNTS).map((colorCount) => seatingJson(info, colorCount));
  return JSON.stringify({ file, kind, level, ...columns, problems, seating, ways });
}

function fullLines({ file, problems, info, landmarks }: CheckReport, { colors }: CheckOptions): string[] {
  if (!info) return problemLines(file, problems);
  return [
    `${file}: ${describeMap(info)}`,
    ...problemLines(file, problems),
    ...(landmarks ? ["", ...landmarkLines(landmarks)] : []),
    "",
    ...(colors ? positionLines(info, colors) : overviewLines(info, COLOR_COUNTS)),
  ];
}

function summaryLines(reports: readonly CheckReport[], withTables: boolean): string[] {
  const problems = reports.flatMap((report) => report.problems);
  const errors = problems.filter(({ severity }) => severity === "error").length;
  const broken = reports.filter((report) => hasErrors(report.problems));
  const playable = `${reports.length - broken.length} of ${count(reports.length, "map")} can be played`;
  const total = `${playable}: ${count(errors, "error")}, ${count(problems.length - errors, "warning")}.`;
  if (reports.length <= MAPS_WITH_TABLES_MAX) return [total];
  return [
    ...(problems.length > 0 ? ["", ...problemKindLines(reports)] : []),
    ...(broken.length > 0 ? ["", "Cannot be played:", ...broken.map(({ file }) => `  ${file}`)] : []),
    "",
    ...(withTables ? [] : ["For the seating, check fewer maps or add --colors N."]),
    total,
  ];
}

/** How many maps have each kind of problem. */
function problemKindLines(reports: readonly CheckReport[]): string[] {
  const kinds = reports.flatMap(({ problems }) => [
    ...new Set(problems.map(({ severity, code }) => `${severity} ${code}`)),
  ]);
  const mapsWith = (kind: string): string => count(kinds.filter((other) => other === kind).length, "map");
  return tableLines([...new Set(kinds)].sort().map((kind) => [...kind.split(" "), mapsWith(kind)]));
}

function draw(file: string, png: string, { info }: CheckReport, options: CheckOptions): void {
  const source = info && loadMapFile(file, options)?.source;
  if (!info || !source) throw new CommandFailure("a map with errors cannot be drawn", EXIT_FAILED);
  const colors = options.colors ?? info.players;
  const picture = formatOfKind(source.kind).drawSeating(source, colors);
  try {
    writeFileSync(png, picture);
  } catch (error) {
    throw new CommandFailure(printable(`--png cannot be written: ${(error as Error).message}`), EXIT_WRONG_CALL);
  }
  if (!options.json) printLines([`The seating for ${count(colors, "color")} is drawn in ${png}.`]);
}
