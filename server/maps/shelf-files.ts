import { join } from "node:path";
import { type FoundFile, type Walk, walkFolder } from "./disk.js";
import { FOLDERS_WITHOUT_MAPS, ROUTES_FOLDER, type Shelf, UPLOAD_PREFIX } from "./folders.js";
import { formatOfMapName } from "./formats.js";

export interface MapFile extends FoundFile {
  readonly id: string;
  readonly kind: string;
  /** Where its stored routes for bots are, if it has any. The stamp covers them. */
  readonly routesLocation?: string;
}

export interface ShelfFiles {
  readonly maps: MapFile[];
  readonly skipped: Walk["skipped"];
}

const PREFIXES_NOT_FOR_LIX = ["local/", "lixrace/", UPLOAD_PREFIX];

export function listShelf(shelf: Shelf): ShelfFiles {
  const { files, skipped } = walkFolder(shelf.mapsDir, { skipFolders: FOLDERS_WITHOUT_MAPS });
  const allRoutes = new Map(walkFolder(join(shelf.mapsDir, ROUTES_FOLDER)).files.map((file) => [file.path, file]));
  const maps = new Map<string, MapFile>();
  for (const file of files) {
    const format = formatOfMapName(file.path);
    if (!format) continue;
    const id = idOf(shelf, file.path);
    const routes = allRoutes.get(`${withoutExtension(file.path)}.json`);
    const stamp = routes ? `${file.stamp} ${routes.stamp}` : file.stamp;
    if (maps.has(id)) {
      skipped.push({ path: file.path, cause: `"${maps.get(id)?.path}" has the same id; rename one of them` });
    } else if (shelf.name === "lix" && PREFIXES_NOT_FOR_LIX.some((prefix) => id.startsWith(prefix))) {
      skipped.push({ path: file.path, cause: "its folder's name is kept for other maps' ids" });
    } else {
      maps.set(id, { ...file, id, kind: format.kind, stamp, routesLocation: routes?.location });
    }
  }
  return { maps: [...maps.values()], skipped };
}

/** Accents are composed, as people type them; macOS stores them apart. */
export function idOf(shelf: Shelf, path: string): string {
  return shelf.prefix + (formatOfMapName(path) ? withoutExtension(path) : path).normalize("NFC");
}

/**
 * The map that a replay points to: by its path below a shelf, Lix's first, or by its id with the extension.
 * The pointer is only compared with the files that were listed, so it can lead nowhere else.
 */
export function findPointedMap(files: Iterable<MapFile>, pointer: string): MapFile | undefined {
  const wanted = pointer
    .normalize("NFC")
    .split(/[/\\]/)
    .filter((part) => part !== "" && part !== ".")
    .join("/");
  const ids = ["", "local/", "lixrace/"].map((prefix) => prefix + withoutExtension(wanted));
  const kind = formatOfMapName(wanted)?.kind;
  const lowerCaseIds = ids.map((id) => id.toLowerCase());
  const candidates = [...files].filter((file) => file.kind === kind && lowerCaseIds.includes(file.id.toLowerCase()));
  return ids.map((id) => candidates.find((file) => file.id === id)).find(Boolean) ?? candidates[0];
}

function withoutExtension(path: string): string {
  return path.replace(/\.[^./]*$/, "");
}
