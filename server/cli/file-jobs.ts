// What `check` and `verify` do with one file, in this thread or in a worker. Results are plain data.
import type { MapInfo, Problem } from "../../shared/race/index.js";
import { type CheckedMap, problemOf } from "../maps/checking.js";
import type { MapCheck, Verdict } from "../maps/format.js";
import { type ReplayOptions, readReplay } from "./open-replay.js";
import { type FolderOptions, Workspace } from "./workspace.js";

export interface FileReport {
  readonly file: string;
  readonly problems: readonly Problem[];
  readonly kind?: string;
  readonly level?: string;
}

export interface CheckReport extends FileReport, Pick<MapCheck, "landmarks"> {
  /** Absent if a problem is an error. */
  readonly info?: MapInfo;
  readonly columns?: Record<string, unknown>;
}

export interface VerifyReport extends FileReport {
  /** Absent if it cannot be played. */
  readonly verdict?: Verdict;
}

interface FileJob<Options> {
  readonly file: string;
  readonly options: Options;
}

/** A thread serves one command, so its options never change. */
let workspace: Workspace | undefined;

/** Fails as a wrong call if a folder is wrong. */
export function workspaceFor(options: FolderOptions): Workspace {
  workspace ??= new Workspace(options);
  return workspace;
}

export function checkFile({ file, options }: FileJob<FolderOptions & { json?: boolean }>): CheckReport {
  try {
    const check = workspaceFor(options).checkFile(file);
    if (!("source" in check)) return { file, problems: check.problems };
    const { source, problems, map, landmarks } = check;
    const level = workspaceFor(options).levelPath(file);
    const columns = options.json ? check.columns() : undefined;
    return { file, kind: source.kind, level, problems, info: map?.info, landmarks, columns };
  } catch (error) {
    return { file, problems: [problemOf(error)] };
  }
}

/** Undefined if the file is of no known kind. */
export function loadMapFile(file: string, options: FolderOptions): CheckedMap | undefined {
  const check = workspaceFor(options).checkFile(file);
  return "source" in check ? check : undefined;
}

export function verifyFile({ file, options }: FileJob<ReplayOptions & { json?: boolean }>): VerifyReport {
  const { playable, ...report } = readReplay(workspaceFor(options), file, options.level);
  try {
    return {
      ...report,
      file,
      verdict: playable?.format.verify(playable.map, playable.recording, { hashes: !!options.json }),
    };
  } catch (error) {
    return { ...report, file, problems: [...report.problems, problemOf(error)] };
  }
}
