import { join, posix } from "node:path";
import { decodeText } from "../../shared/text/decode.js";
import { orBroken } from "./checking.js";
import { type FoundFile, readBytes, type Walk, walkFolder } from "./disk.js";
import { FOLDERS_WITHOUT_MAPS, type MapFolder, ROUTES_FOLDER, UPLOAD_PREFIX } from "./folders.js";
import { formatOfMapName } from "./formats.js";

export interface MapFile extends FoundFile {
  readonly id: string;
  readonly kind: string;
  /** Where its stored routes for bots are, if it has any. The stamp covers them. */
  readonly routesLocation?: string;
}

export interface FolderFiles {
  readonly maps: MapFile[];
  readonly skipped: Walk["skipped"];
}

const ORDER_FILE = "_order.X.txt";
const PREFIXES_NOT_FOR_LIX = ["local/", "lixrace/", UPLOAD_PREFIX];

export function listFolder(folder: MapFolder): FolderFiles {
  const isLix = folder.name === "lix";
  const { files, skipped } = walkFolder(folder.mapsDir, { skipFolders: isLix ? [] : FOLDERS_WITHOUT_MAPS });
  const allRoutes = new Map(walkFolder(join(folder.mapsDir, ROUTES_FOLDER)).files.map((file) => [file.path, file]));
  const maps = new Map<string, MapFile>();
  for (const file of isLix ? inLixOrder(files) : files) {
    const format = formatOfMapName(file.path);
    if (!format) continue;
    const id = idOf(folder, file.path);
    const routes = allRoutes.get(`${withoutExtension(file.path)}.json`);
    const stamp = routes ? `${file.stamp} ${routes.stamp}` : file.stamp;
    if (maps.has(id)) {
      skipped.push({ path: file.path, cause: `"${maps.get(id)?.path}" has the same id; rename one of them` });
    } else if (isLix && !isLixId(id)) {
      skipped.push({ path: file.path, cause: "its folder's name is kept for other maps' ids" });
    } else {
      maps.set(id, { ...file, id, kind: format.kind, stamp, routesLocation: routes?.location });
    }
  }
  return { maps: [...maps.values()], skipped };
}

/** In each folder: subfolders before files, and first those that its order file names (LF37). */
function inLixOrder(files: readonly FoundFile[]): FoundFile[] {
  const places = new Map<string, number>();
  for (const { path, location } of files.filter(({ path }) => posix.basename(path) === ORDER_FILE)) {
    const names = orBroken(() => decodeText(readBytes(location)).text.split(/[\r\n]+/));
    if (!Array.isArray(names)) continue;
    for (const [place, name] of [...names.entries()].reverse()) {
      places.set(posix.join(path, "..", name.trim().replace(/\/$/, "")), place);
    }
  }
  const keyOf = ({ path }: FoundFile): string =>
    path
      .split("/")
      .map((name, depth, names) => {
        const place = places.get(names.slice(0, depth + 1).join("/"))?.toString();
        return `${depth < names.length - 1 ? 0 : 1}${place?.padStart(9, "0") ?? "~"}${name}`;
      })
      .join("\0");
  const keyed = files.map((file) => ({ file, key: keyOf(file) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ file }) => file);
}

/** Accents are composed, as people type them; macOS stores them apart. */
export function idOf(folder: MapFolder, path: string): string {
  return folder.prefix + (formatOfMapName(path) ? withoutExtension(path) : path).normalize("NFC");
}

/** Whether an id is that of a map below Lix's `levels`. */
export function isLixId(id: string): boolean {
  return !PREFIXES_NOT_FOR_LIX.some((prefix) => id.startsWith(prefix));
}

/**
 * Finds the map that a replay points to: by its path below a map folder, Lix's first, or by its id with the extension.
 * A pointer is only compared with the files that were listed, so it can lead nowhere else.
 */
export function indexPointers(files: readonly MapFile[]): (pointer: string) => MapFile | undefined {
  const exact = new Map(files.map((file) => [`${file.kind} ${file.id}`, file]));
  const folded = new Map([...exact].reverse().map(([key, file]) => [key.toLowerCase(), file]));
  return (pointer) => {
    const wanted = pointer
      .normalize("NFC")
      .split(/[/\\]/)
      .filter((part) => part !== "" && part !== ".")
      .join("/");
    const kind = formatOfMapName(wanted)?.kind;
    const keys = ["", "local/", "lixrace/"].map((prefix) => `${kind} ${prefix}${withoutExtension(wanted)}`);
    return [...keys.map((key) => exact.get(key)), ...keys.map((key) => folded.get(key.toLowerCase()))].find(Boolean);
  };
}

function withoutExtension(path: string): string {
  return path.replace(/\.[^./]*$/, "");
}
