import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Argument, type Command } from "commander";
import { BENCHMARKS } from "../../bench/benchmarks.js";
import { type Benchmark, type BenchSetup, Harness } from "../../bench/harness.js";
import { holds, type Row, ratioOf, rounded } from "../../bench/row.js";
import { isFolder } from "../maps/disk.js";
import { packagePath } from "../paths.js";
import { CommandFailure, EXIT_FAILED, EXIT_WRONG_CALL } from "./exit.js";
import { printLines } from "./terminal.js";
import { type FolderOptions, Workspace } from "./workspace.js";

const LIX_MAPS = { usualMap: "network/8p/rubix/Stoppack", largestMap: "network/6p/rubix/EpicAdv2" };
const BUNDLED_MAPS = { usualMap: "lixrace/four-furnaces", largestMap: "lixrace/crystal-spire" };
const COLUMN_WIDTHS = [21, 8, 8, 6, 14, 5, 0];

interface BenchFlags extends FolderOptions {
  readonly conformance?: string;
  readonly release?: string;
  readonly redisUrl?: string;
  readonly databaseUrl?: string;
  readonly chart?: string;
  readonly quick: boolean;
  readonly json?: boolean;
}

export function define(command: Command): void {
  const names = BENCHMARKS.flat().map(({ name }) => name);
  command
    .description("run the benchmarks, each beside its baseline")
    .addArgument(new Argument("[NAME...]", "the benchmarks to run, by default all").choices(names))
    .option("--conformance <DIR>", "the recordings of Lix (default: conformance beside --lix, or a clone's own)")
    .option("--release <DIR>", "a built checkout of release e2f8bb8, the baseline of verify and first-room")
    .option("--redis-url <URL>", "for cluster and matchmaking: a Redis that nothing else uses")
    .option("--database-url <URL>", "for cluster and matchmaking: a Postgres database that nothing else uses")
    .option("--chart <FILE>", "for capacity: draw tick lateness against players, as SVG")
    .option("--quick", "run a small form of each, which shows only that it works", false)
    .option("--json", "print one JSON object for each row")
    .action(bench);
}

async function bench(names: string[], flags: BenchFlags): Promise<void> {
  const setup = setUp(flags);
  process.on("exit", () => rmSync(setup.scratch, { recursive: true, force: true, maxRetries: 3 }));
  process.on("SIGINT", () => process.exit(EXIT_FAILED)).on("SIGTERM", () => process.exit(EXIT_FAILED));
  if (!flags.json) printLines([columns(["name", "value", "baseline", "ratio", "target", "holds", "unit"])]);
  for (const stage of BENCHMARKS) {
    const wanted = stage.filter(({ name }) => names.length === 0 || names.includes(name));
    for (const rows of await Promise.all(wanted.map((benchmark) => run(benchmark, setup)))) {
      for (const row of rows) printRow(row, flags);
      if (!flags.quick && !rows.every(holds)) process.exitCode = EXIT_FAILED;
    }
  }
}

function setUp(flags: BenchFlags): BenchSetup {
  const { lix, quick, redisUrl, databaseUrl, chart } = flags;
  const say = (progress: string): void => printLines([progress], process.stderr);
  // It refuses folders that are not there.
  new Workspace(flags);
  const hasSpeeds = (folder: string): boolean => existsSync(join(folder, "speed.tsv"));
  if (flags.conformance !== undefined && !hasSpeeds(flags.conformance)) {
    throw new CommandFailure("the folder of --conformance has no speed.tsv", EXIT_WRONG_CALL);
  }
  if (chart !== undefined && (isFolder(chart) || !isFolder(dirname(chart)))) {
    throw new CommandFailure("--chart must name a file in a folder that exists", EXIT_WRONG_CALL);
  }
  const release = flags.release && resolve(flags.release);
  if (release && !existsSync(join(release, "dist/server/cli/main.js"))) {
    throw new CommandFailure("the folder of --release is not built: run npm ci in it", EXIT_WRONG_CALL);
  }
  const usualPlaces = [...(lix ? [resolve(lix, "../conformance")] : []), packagePath("test/recordings")];
  const conformance = flags.conformance ?? usualPlaces.find(hasSpeeds);
  const scratch = mkdtempSync(join(tmpdir(), "lixrace-bench-"));
  const lixInUse = lix && pickLixMaps(lix, join(scratch, "lix"));
  if (!lixInUse) say(`Without Lix's maps (--lix), the usual match is played on ${BUNDLED_MAPS.usualMap}.`);
  const maps = lixInUse ? { lixInUse, ...LIX_MAPS } : BUNDLED_MAPS;
  return { lix, conformance, release, quick, redisUrl, databaseUrl, chart, scratch, say, ...maps };
}

function pickLixMaps(lix: string, folder: string): string | undefined {
  const files = Object.values(LIX_MAPS).map((id) => join("levels", `${id}.txt`));
  if (!files.every((file) => existsSync(join(lix, file)))) return undefined;
  for (const file of files) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), readFileSync(join(lix, file)));
  }
  symlinkSync(resolve(lix, "images"), join(folder, "images"), "junction");
  return folder;
}

/** One that is left out or fails gives no rows, and the others still run. */
async function run({ name, lacks, measure }: Benchmark, setup: BenchSetup): Promise<Row[]> {
  const lack = lacks?.(setup);
  setup.say(lack ? `Left out ${name}: it needs ${lack}.` : `Measuring ${name}...`);
  const harness = new Harness(setup);
  try {
    return lack ? [] : await measure(harness);
  } catch (error) {
    setup.say(`lixrace: ${name} failed: ${error instanceof Error ? error.message : error}`);
    process.exitCode = EXIT_FAILED;
    return [];
  } finally {
    await harness.clear();
  }
}

function printRow(row: Row, { json, quick }: BenchFlags): void {
  const { name, unit, note, fault } = row;
  const [value, baseline, ratio] = [row.value, row.baseline, ratioOf(row)].map(rounded);
  const target = `${row.target.of} ${row.target.is} ${rounded(row.target.limit)}`;
  if (json) {
    printLines([
      JSON.stringify({ name, value, baseline, ratio, target, holds: quick ? null : holds(row), unit, note, fault }),
    ]);
    return;
  }
  const verdict = holds(row) ? "yes" : "NO";
  const remarks = [`${unit} (${note})`, ...(fault ? [fault] : [])].join("; ");
  printLines([columns([name, `${value}`, `${baseline}`, `${ratio}`, target, quick ? "-" : verdict, remarks])]);
}

/** Rows are printed as they come, so the widths are fixed. */
function columns(cells: readonly string[]): string {
  return cells.map((cell, column) => cell.padEnd(COLUMN_WIDTHS[column])).join("  ");
}
