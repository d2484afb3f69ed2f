import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { packagePath } from "../paths.js";
import { isFolder } from "./disk.js";

/** A folder of maps, and how their ids begin. */
export interface MapFolder {
  readonly name: "local" | "bundled" | "lix";
  readonly prefix: string;
  readonly mapsDir: string;
  readonly imagesDir: string;
}

export const UPLOAD_PREFIX = "upload/";
export const IMAGES_FOLDER = "images";
export const ROUTES_FOLDER = "routes";
export const FOLDERS_WITHOUT_MAPS: readonly string[] = [IMAGES_FOLDER, ROUTES_FOLDER, "solutions"];

/** A wrong `--lix` or `--maps`. Its message is for the operator. */
export class FolderError extends Error {}

/** In the order in which tiles are looked up. */
export function findMapFolders({ lixDir, mapsDir }: { lixDir?: string; mapsDir?: string }): MapFolder[] {
  const folders: MapFolder[] = [];
  if (mapsDir !== undefined) folders.push(ownFolder("local", "local/", realFolder("--maps", mapsDir)));
  const bundled = packagePath("maps");
  folders.push(ownFolder("bundled", "lixrace/", isFolder(bundled) ? realpathSync(bundled) : bundled));
  if (lixDir !== undefined) folders.push(lixFolder(lixDir));
  return folders;
}

function ownFolder(name: MapFolder["name"], prefix: string, folder: string): MapFolder {
  return { name, prefix, mapsDir: folder, imagesDir: join(folder, IMAGES_FOLDER) };
}

function lixFolder(given: string): MapFolder {
  const folder = realFolder("--lix", given);
  const [levels, imagesDir] = [join(folder, "levels"), join(folder, IMAGES_FOLDER)];
  if (!isFolder(levels) && !isFolder(imagesDir)) {
    const isOneOfThem = ["levels", IMAGES_FOLDER].includes(basename(folder));
    const hint = isOneOfThem ? `; try "${dirname(given)}"` : "";
    throw new FolderError(`--lix "${given}" must hold Lix's folders "levels" and "images", and has neither${hint}`);
  }
  return { name: "lix", prefix: "", mapsDir: isFolder(levels) ? realpathSync(levels) : levels, imagesDir };
}

function realFolder(flag: string, given: string): string {
  if (isFolder(given)) return realpathSync(given);
  throw new FolderError(`${flag} "${given}" ${existsSync(given) ? "is not a folder" : "does not exist"}`);
}
