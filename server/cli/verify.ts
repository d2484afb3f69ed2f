import type { Command } from "commander";
import { IMAGES_FOLDER, ROUTES_FOLDER } from "../maps/folders.js";
import { formatOfReplayName, REPLAY_EXTENSIONS } from "../maps/formats.js";
import { eachFile } from "./each-file.js";
import { EXIT_FAILED } from "./exit.js";
import { type VerifyReport, workspaceFor } from "./file-jobs.js";
import { findFiles, requireFile } from "./given-files.js";
import type { ReplayOptions } from "./open-replay.js";
import { count, printLines, problemLines } from "./terminal.js";

interface VerifyOptions extends ReplayOptions {
  readonly json?: boolean;
}

/** With more replays than this, those that are not ok are listed again at the end. */
const REPLAYS_ON_A_SCREEN = 20;

export function define(command: Command): void {
  command
    .description("play replays, and say how each ends")
    .argument("<PATH...>", "replay files, or folders that hold them at any depth")
    .option("--level <FILE>", "play on this map, whichever the replay names or holds")
    .option("--json", "print one JSON object for each replay")
    .action(verify);
}

async function verify(paths: string[], options: VerifyOptions): Promise<void> {
  workspaceFor(options);
  if (options.level !== undefined) requireFile(options.level);
  const files = findFiles(paths, {
    wanted: (path) => formatOfReplayName(path) !== undefined,
    skipFolders: [IMAGES_FOLDER, ROUTES_FOLDER],
    what: `replays (${REPLAY_EXTENSIONS.join(", ")})`,
  });
  const notOk: VerifyReport[] = [];
  const show = (report: VerifyReport): string[] => {
    if (!report.verdict?.ok) notOk.push(report);
    return options.json ? [jsonLine(report)] : [verdictLine(report), ...problemLines(report.file, report.problems)];
  };
  // Each thread compiles the physics and decodes the tiles again. That pays only for the hashes of --json.
  await eachFile("verifyFile", files, options, show, options.json ? undefined : 1);
  if (!options.json) printLines(summaryLines(files.length, notOk));
  if (notOk.length > 0) process.exitCode = EXIT_FAILED;
}

function jsonLine({ file, kind, level, problems, verdict }: VerifyReport): string {
  return JSON.stringify({ file, kind, level, ok: verdict?.ok ?? false, ...verdict?.columns, problems });
}

function verdictLine({ file, verdict }: VerifyReport): string {
  if (!verdict) return `ERROR   ${file}: cannot be played`;
  return `${verdict.ok ? "ok    " : "FAILED"}  ${file}: ${verdict.summary}`;
}

function summaryLines(total: number, notOk: readonly VerifyReport[]): string[] {
  const failed = notOk.filter(({ verdict }) => verdict).length;
  const again = total > REPLAYS_ON_A_SCREEN && notOk.length > 0 ? ["", "Not ok:", ...notOk.map(verdictLine)] : [];
  const tally = `${total - notOk.length} ok, ${failed} failed, ${notOk.length - failed} cannot be played`;
  return [...again, "", `${count(total, "replay")}: ${tally}.`];
}
