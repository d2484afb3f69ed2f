import { type CourseMap, hasErrors, type Problem, type Recording } from "../../shared/race/index.js";
import { fileError, problemOf, tileWarnings } from "../maps/checking.js";
import { readBytes } from "../maps/disk.js";
import type { MapFormat, MapSource, ReplayFile } from "../maps/format.js";
import { formatOfContent, formatOfMapName, formatOfReplayName } from "../maps/formats.js";
import { hashSource, markTiles } from "../maps/hash.js";
import { CommandFailure, EXIT_FAILED } from "./exit.js";
import { requireFile } from "./given-files.js";
import { printable, printLines, problemLines } from "./terminal.js";
import { type FolderOptions, Workspace } from "./workspace.js";

export interface ReplayOptions extends FolderOptions {
  readonly level?: string;
}

interface PlayableReplay {
  readonly format: MapFormat;
  readonly source: MapSource;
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

    const level = chooseLevel(workspace, file, format, replay, levelFile);
    const problems = [...replay.problems, ...(level?.path === undefined ? pointerProblems(replay) : [])];
    if (!level) return { kind, problems };
    const check = workspace.loadForReplay(format, level.bytes, level.location);
    problems.push(...levelErrors(level, check.problems));
    if (check.map && replay.playedOn && levelFile === undefined) {
      problems.push(...tileWarnings(replay.playedOn.tileMarks, markTiles(check.source)));
    }
    const playable = check.map && { format, source: check.source, map: check.map, recording: replay.recording };
    return { kind, level: level.path, problems, playable: hasErrors(problems) ? undefined : playable };
  } catch (error) {
    return { problems: [problemOf(error)] };
  }
}

function chooseLevel(
  workspace: Workspace,
  file: string,
  format: MapFormat,
  { mapPath, embeddedMap, playedOn }: ReplayFile,
  levelFile?: string,
): ChosenLevel | undefined {
  const location = levelFile ?? (mapPath === undefined ? undefined : workspace.pointedMap(mapPath)?.location);
  const inside = embeddedMap && { bytes: embeddedMap, location: file };
  if (location === undefined) return inside;
  const named = { bytes: readBytes(location), location, path: workspace.levelPath(location) };
  if (levelFile !== undefined || !playedOn || !inside) return named;
  // lixrace's own replay says which version was played, and the file may have been edited since.
  return hashSource(format.gather(named.bytes, workspace.tilesFor(location))) === playedOn.hash ? named : inside;
}

/** What to say when no level file was found. */
function pointerProblems({ mapPath, embeddedMap, playedOn }: ReplayFile): Problem[] {
  if (playedOn && embeddedMap) return [];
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
