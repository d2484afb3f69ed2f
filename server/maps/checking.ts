import { quote } from "../../shared/lix/files/report.js";
import type { Problem } from "../../shared/race/index.js";
import { UnreadableFile } from "./disk.js";
import type { MapCheck, MapFormat, MapSource, TileFiles } from "./format.js";

const TILES_NAMED_MAX = 5;

export interface CheckedMap extends MapCheck {
  readonly source: MapSource;
}

/** What a job gives in place of its result. */
export interface Broken {
  readonly problems: readonly Problem[];
}

export function checkMap(format: MapFormat, file: Uint8Array, tiles: TileFiles): CheckedMap {
  const source = format.gather(file, tiles);
  const check = format.check(source, tiles);
  return { ...check, columns: () => check.columns(), source };
}

export function fileError(code: string, message: string): Problem {
  return { severity: "error", code, message };
}

export function unreadable(cause: string): Problem {
  return fileError("file/unreadable", `the file cannot be read: ${cause}`);
}

/** Whatever goes wrong with one file is that file's problem, and stops no other. */
export function problemOf(error: unknown): Problem {
  if (error instanceof UnreadableFile) return unreadable(error.message);
  return fileError("file/failed", `lixrace failed on this file: ${error instanceof Error ? error.message : error}`);
}

export function orBroken<T>(work: () => T): T | Broken {
  try {
    return work();
  } catch (error) {
    return { problems: [problemOf(error)] };
  }
}

/** A warning if a replay says that it was played with other tiles than these. */
export function tileWarnings(playedMarks: readonly string[], atHand: ReadonlyMap<string, string>): Problem[] {
  const played = new Set(playedMarks);
  const others = [...atHand].filter(([mark]) => !played.has(mark)).map(([, path]) => quote(path));
  if (others.length === 0 && played.size === atHand.size) return [];
  const more = others.length > TILES_NAMED_MAX ? ` and ${others.length - TILES_NAMED_MAX} more` : "";
  const which = others.length > 0 ? `: ${others.slice(0, TILES_NAMED_MAX).join(", ")}${more}` : "";
  const message = `it may end otherwise, as the tiles at hand differ from those that it was played with${which}`;
  return [{ severity: "warning", code: "replay/other-tiles", message }];
}

/** The first error with its line, and how many more there are, for a one-line message. */
export function firstError(problems: readonly Problem[]): string {
  const errors = problems.filter(({ severity }) => severity === "error");
  const [{ line, message }] = errors;
  const others = errors.length > 1 ? ` (and ${errors.length - 1} more)` : "";
  return `${line === undefined ? "" : `line ${line}: `}${message}${others}`;
}
