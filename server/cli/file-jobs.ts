// What `check` and `verify` do with one file, in this thread or in a worker. Results are plain data.
import type { MapInfo, Problem } from "../../shared/race/index.js";
import { type CheckedMap, checkMap, fileError, problemOf } from "../maps/checking.js";
import { readBytes } from "../maps/disk.js";
import type { MapCheck, Verdict } from "../maps/format.js";
import { formatOfContent, formatOfMapName, MAP_EXTENSIONS } from "../maps/formats.js";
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
    const check = loadMapFile(file, options);
    if (!check) {
      const message = `this is no map of a known kind; a map's name ends in ${MAP_EXTENSIONS.join(" or ")}`;
      return { file, problems: [fileError("map/unknown-kind", message)] };
    }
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
  const bytes = readBytes(file);
  const format = formatOfMapName(file) ?? formatOfContent(bytes);
  return format && checkMap(format, bytes, workspaceFor(options).tilesFor(file));
}

export function verifyFile({ file, options }: FileJob<ReplayOptions>): VerifyReport {
  const { playable, ...report } = readReplay(workspaceFor(options), file, options.level);
  try {
    return { ...report, file, verdict: playable?.format.verify(playable.map, playable.recording) };
  } catch (error) {
    return { ...report, file, problems: [...report.problems, problemOf(error)] };
  }
}
