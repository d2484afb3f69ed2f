// What `lixrace/files` exports: maps and replays on disk, with no server.
import { writeFileSync } from "node:fs";
import { type CourseMap, explainProblem, type Problem, type Recording } from "../shared/race/index.js";
import { readReplay as readReplayFile } from "./cli/open-replay.js";
import { Workspace } from "./cli/workspace.js";
import { orBroken } from "./maps/checking.js";
import { defaultLixFolder } from "./maps/fetched-lix.js";
import type { MapSource } from "./maps/format.js";
import { formatOfKind } from "./maps/formats.js";

export interface FileOptions {
  /** A folder with Lix's `levels` and `images`. By default that of `LIXRACE_LIX`, or what `lixrace get-lix` fetched. */
  readonly lix?: string;
  /** A folder with maps and tiles of your own. */
  readonly maps?: string;
}

/** A replay with the map that it is to be played on. */
export interface Replay extends Recording {
  readonly map: CourseMap;
  /** Warnings only. */
  readonly problems: readonly Problem[];
}

/** A map or replay that cannot be played. The message has a line for each error. */
export class FileError extends Error {
  override readonly name = "FileError";

  constructor(
    readonly path: string,
    readonly problems: readonly Problem[],
  ) {
    const errors = problems.filter(({ severity }) => severity === "error");
    super(errors.map((problem) => explainProblem(path, problem)).join("\n"));
  }
}

/** A replay carries its map's file, which a `CourseMap` does not hold. */
const origins = new WeakMap<CourseMap, { readonly source: MapSource; readonly mapPath?: string }>();

/** Loads a Lix level or a world, with its tiles found as `lixrace check` finds them. Throws a `FileError`. */
export function loadMap(path: string, options: FileOptions = {}): CourseMap {
  const workspace = workspaceOf(options);
  const checked = orBroken(() => workspace.checkFile(path));
  if (!("source" in checked) || !checked.map) throw new FileError(path, checked.problems);
  origins.set(checked.map, { source: checked.source, mapPath: workspace.lixPath(path) });
  return checked.map;
}

/** Reads a replay, and loads the map that `lixrace verify` would play it on. Throws a `FileError`. */
export function readReplay(path: string, options: FileOptions & { readonly level?: string } = {}): Replay {
  const { playable, problems } = readReplayFile(workspaceOf(options), path, options.level);
  if (!playable) throw new FileError(path, problems);
  const { map, source, recording } = playable;
  origins.set(map, { source });
  return { map, ...recording, problems };
}

/**
 * Writes a replay that carries its map, which `loadMap` or `readReplay` must have given. With `finalTick`, a verifier
 * plays that far, however long before it the last input was.
 */
export function writeReplay(
  path: string,
  map: CourseMap,
  recording: Recording & { readonly finalTick?: number },
): void {
  const origin = origins.get(map);
  if (!origin) throw new TypeError("writeReplay needs a map that loadMap or readReplay gave");
  const { source, mapPath } = origin;
  const { finalTick } = recording;
  writeFileSync(path, formatOfKind(source.kind).writeReplay(source, recording, { finalTick, mapPath }));
}

function workspaceOf({ lix = defaultLixFolder(), maps }: FileOptions): Workspace {
  return new Workspace({ lix, maps });
}
