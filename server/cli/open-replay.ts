import { type CourseMap, hasErrors, type Problem, type Recording } from "../../shared/race/index.js";
import { checkMap, fileError, problemOf } from "../maps/checking.js";
import { readBytes } from "../maps/disk.js";
import type { MapFormat, ReplayFile } from "../maps/format.js";
import { formatOfContent, formatOfMapName, formatOfReplayName } from "../maps/formats.js";
import { CommandFailure, EXIT_FAILED } from "./exit.js";
import { requireFile } from "./given-files.js";
import { printable, printLines, problemLines } from "./terminal.js";
import { type FolderOptions, Workspace } from "./workspace.js";

export interface ReplayOptions extends FolderOptions {
  readonly level?: string;
}

interface PlayableReplay {
  readonly format: MapFormat;
  readonly map: CourseMap;
  readonly recording: Recording;
}

interface ReadReplay {
  /** The replay's own problems, and its level's errors. */
  readonly problems: readonly Problem[];
  readonly kind?: string;
  /** The level's path, unless it is the one inside the replay. */
  readonly level?: string;
  /** Absent if a problem is an error. */
  readonly playable?: PlayableReplay;
}

interface ChosenLevel {
  readonly bytes: Uint8Array;
  /** The file that holds it. */
  readonly location: string;
  readonly path?: string;
}

/** For a command that plays one replay: prints its problems on standard error, and fails if one is an error. */
export function openReplay(file: string, options: ReplayOptions): PlayableReplay {
  const workspace = new Workspace(options);
  requireFile(file);
  if (options.level !== undefined) requireFile(options.level);
  const { problems, playable } = readReplay(workspace, file, options.level);
  printLines(problemLines(file, problems), process.stderr);
  if (!playable) throw new CommandFailure(`${printable(file)} cannot be played`, EXIT_FAILED);
  return playable;
}

/** Reads a replay and loads its level: `levelFile`, else the one that it points to, else the one inside it. */
export function readReplay(workspace: Workspace, file: string, levelFile?: string): ReadReplay {
  try {
    const bytes = readBytes(file);
    const format = formatOfReplayName(file) ?? formatOfContent(bytes);
    if (!format) return { problems: [fileError("replay/unknown-kind", "this is no replay of any kind of course")] };
    const { kind } = format;
    const replay = format.readReplay(bytes);
    if (!replay.recording) return { kind, problems: replay.problems };
    if (levelFile !== undefined && (formatOfMapName(levelFile) ?? format) !== format) {
      return {
        kind,
        problems: [fileError("replay/other-kind", `this is a ${kind} replay, and --level is no ${kind} map`)],
      };
    }

    const level = chooseLevel(workspace, file, replay, levelFile);
    const problems = [...replay.problems, ...(level?.path === undefined ? pointerProblems(replay) : [])];
    if (!level) return { kind, problems };
    const check = checkMap(format, level.bytes, workspace.tilesFor(level.location));
    problems.push(...levelErrors(level, check.problems));
    const playable = check.map && { format, map: check.map, recording: replay.recording };
    return { kind, level: level.path, problems, playable: hasErrors(problems) ? undefined : playable };
  } catch (error) {
    return { problems: [problemOf(error)] };
  }
}

function chooseLevel(
  workspace: Workspace,
  file: string,
  { mapPath, embeddedMap }: ReplayFile,
  levelFile?: string,
): ChosenLevel | undefined {
  const location = levelFile ?? (mapPath === undefined ? undefined : workspace.pointedMap(mapPath)?.location);
  if (location !== undefined) return { bytes: readBytes(location), location, path: workspace.levelPath(location) };
  return embeddedMap && { bytes: embeddedMap, location: file };
}

/** What to say when no level file was found. */
function pointerProblems({ mapPath, embeddedMap }: ReplayFile): Problem[] {
  if (mapPath === undefined) {
    return embeddedMap ? [] : [fileError("replay/no-level", "it neither names a level nor holds one; give --level")];
  }
  const missing = `its level "${mapPath}" is not among the maps of --lix and --maps`;
  if (!embeddedMap) return [fileError("replay/no-level", `${missing}, and it holds no copy`)];
  return [{ severity: "warning", code: "replay/level-not-found", message: `${missing}, so the copy inside is played` }];
}

/** A level's warnings are for `lixrace check`. Its lines are not the replay's, so they go into the message. */
function levelErrors({ path }: ChosenLevel, problems: readonly Problem[]): Problem[] {
  const name = path === undefined ? "the level inside it" : `its level ${path}`;
  return problems
    .filter(({ severity }) => severity === "error")
    .map(({ code, line, message }) => fileError(code, `${name}${line ? `, line ${line}` : ""}: ${message}`));
}
