import type { Problem } from "../../shared/race/index.js";
import { UnreadableFile } from "./disk.js";
import type { MapCheck, MapFormat, MapSource, TileFiles } from "./format.js";

export interface CheckedMap extends MapCheck {
  readonly source: MapSource;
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

/** The first error with its line, and how many more there are, for a one-line message. */
export function firstError(problems: readonly Problem[]): string {
  const errors = problems.filter(({ severity }) => severity === "error");
  const [{ line, message }] = errors;
  const others = errors.length > 1 ? ` (and ${errors.length - 1} more)` : "";
  return `${line === undefined ? "" : `line ${line}: `}${message}${others}`;
}
