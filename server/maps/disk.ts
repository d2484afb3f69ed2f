import { lstatSync, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, sep } from "node:path";

/** No file is read past this. Each format has a lower limit of its own, with a better message. */
const FILE_BYTES_MAX = 32 * 2 ** 20;
/** Hidden files, and the notes that come with a pack of maps or replays. */
const IGNORED_NAME = /^\.|^(readme|licen[cs]e|copying)\.txt$/i;

export interface FoundFile {
  /** Below the folder that was walked, with forward slashes. */
  readonly path: string;
  readonly location: string;
  /** Changes whenever the file does, also when an editor renames another file over it. */
  readonly stamp: string;
  readonly changedMs: number;
}

export interface Walk {
  /** Sorted by name within each folder. */
  readonly files: FoundFile[];
  readonly skipped: { readonly path: string; readonly cause: string }[];
}

interface WalkOptions {
  readonly skipFolders?: readonly string[];
  /** For folders that a person names in a command: their links may lead anywhere. */
  readonly followAllLinks?: boolean;
}

/** Its message names the cause and never the path. */
export class UnreadableFile extends Error {}

/** The regular files at any depth, without hidden ones. A folder that does not exist has none. */
export function walkFolder(folder: string, { skipFolders = [], followAllLinks }: WalkOptions = {}): Walk {
  const walk: Walk = { files: [], skipped: [] };
  if (!isFolder(folder)) return walk;
  const root = realpathSync(folder);

  function visit(path: string, listed: string, ancestors: readonly string[]): void {
    try {
      let location = listed;
      let stats = lstatSync(location);
      if (stats.isSymbolicLink()) {
        location = realpathSync(location);
        if (!followAllLinks && !isInside(root, location)) {
          walk.skipped.push({ path, cause: "it is a link that leads out of its folder" });
          return;
        }
        stats = statSync(location);
      }
      if (stats.isFile()) walk.files.push({ path, location, stamp: stampOf(stats), changedMs: stats.ctimeMs });
      if (!stats.isDirectory() || ancestors.includes(location)) return;
      for (const name of readdirSync(location).sort()) {
        if (IGNORED_NAME.test(name) || skipFolders.includes(name)) continue;
        visit(path === "" ? name : `${path}/${name}`, join(location, name), [...ancestors, location]);
      }
    } catch (error) {
      // Files come and go while an editor saves.
      if (errorCode(error) !== "ENOENT") walk.skipped.push({ path, cause: causeOf(error) });
    }
  }

  visit("", root, []);
  return walk;
}

/** The bytes own their whole buffer, so that sending them to another thread copies nothing else. */
export function readBytes(location: string): Uint8Array {
  try {
    const stats = statSync(location);
    if (!stats.isFile()) throw new UnreadableFile("it is not a regular file");
    if (stats.size > FILE_BYTES_MAX) {
      throw new UnreadableFile(`it has ${stats.size} bytes, and no file over ${FILE_BYTES_MAX} bytes is read`);
    }
    return new Uint8Array(readFileSync(location));
  } catch (error) {
    throw error instanceof UnreadableFile ? error : new UnreadableFile(causeOf(error));
  }
}

export function isFolder(location: string): boolean {
  try {
    return statSync(location).isDirectory();
  } catch {
    return false;
  }
}

/** Both must be real paths. */
export function isInside(folder: string, location: string): boolean {
  return location === folder || location.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}

function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

function causeOf(error: unknown): string {
  const code = errorCode(error);
  if (code === "ENOENT") return "it does not exist";
  if (code === "EACCES" || code === "EPERM") return "permission to read it is denied";
  return `the system answers ${code}`;
}
