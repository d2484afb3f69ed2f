import { existsSync } from "node:fs";
import { join } from "node:path";
import { isFolder, walkFolder } from "../maps/disk.js";
import { FOLDERS_WITHOUT_MAPS } from "../maps/folders.js";
import { formatOfMapName, MAP_EXTENSIONS } from "../maps/formats.js";
import { CommandFailure, EXIT_WRONG_CALL } from "./exit.js";
import { printable } from "./terminal.js";

interface FileSearch {
  /** Whether a file in a folder is wanted. One that is named in the command always is. */
  readonly wanted: (path: string) => boolean;
  readonly skipFolders: readonly string[];
  /** What is looked for, for the message when there is none. */
  readonly what: string;
}

/** The files that a command's paths stand for, each once, in the order given. */
export function findFiles(paths: readonly string[], { wanted, skipFolders, what }: FileSearch): string[] {
  const files = paths.flatMap((given) => {
    if (!existsSync(given)) throw wrongPath(given, "does not exist");
    if (!isFolder(given)) return [given];
    const { files, skipped } = walkFolder(given, { skipFolders, followAllLinks: true });
    // What cannot be read is taken along, so that it fails in the open.
    const found = [...files.filter(({ path }) => wanted(path)), ...skipped].map(({ path }) => join(given, path));
    if (found.length === 0) throw wrongPath(given, `holds no ${what}`);
    return found;
  });
  return [...new Set(files)];
}

export function findMapFiles(paths: readonly string[]): string[] {
  return findFiles(paths, {
    wanted: (path) => formatOfMapName(path) !== undefined,
    skipFolders: FOLDERS_WITHOUT_MAPS,
    what: `maps (${MAP_EXTENSIONS.join(", ")})`,
  });
}

export function requireFile(given: string): void {
  if (!existsSync(given)) throw wrongPath(given, "does not exist");
  if (isFolder(given)) throw wrongPath(given, "is a folder, and a file is needed");
}

function wrongPath(given: string, cause: string): CommandFailure {
  return new CommandFailure(`"${printable(given)}" ${cause}`, EXIT_WRONG_CALL);
}
