import { type MapEntry, type MapRef, searchKey } from "../../sdk/index.js";
import { kindOf } from "../kinds.js";

/** Of the player's own uploads, the server lists only the names. */
export type ListedMap = MapEntry | MapRef;

/** An empty or zero part lets every map through. */
export interface MapSearch {
  readonly words: string;
  readonly style: string;
  readonly players: number;
  /** The start of the maps' ids: `single/lemforum`. */
  readonly folder: string;
}

export const EVERY_MAP: MapSearch = { words: "", style: "", players: 0, folder: "" };

const searchTexts = new WeakMap<ListedMap, string>();

function searchText(map: ListedMap): string {
  const text = searchTexts.get(map) ?? searchKey(`${map.id} ${map.title} ${map.author}`);
  searchTexts.set(map, text);
  return text;
}

export function styleOf(map: ListedMap): string {
  return "players" in map ? kindOf(map).styleOf(map) : "Upload";
}

export function folderOf(path: string): string {
  return path.split("/").slice(0, -1).join("/");
}

/** The folders right below one, each with all its maps, in the order of the list. */
export function foldersBelow(folder: string, maps: readonly ListedMap[]): Map<string, ListedMap[]> {
  const start = folder === "" ? "" : `${folder}/`;
  const folders = new Map<string, ListedMap[]>();
  for (const map of maps) {
    const end = map.id.indexOf("/", start.length);
    if (!map.id.startsWith(start) || end < 0) continue;
    const path = map.id.slice(0, end);
    if (!folders.get(path)?.push(map)) folders.set(path, [map]);
  }
  return folders;
}

/** In the page and not on the server, so that the list follows each key at once. */
export function searchMaps(maps: readonly ListedMap[], search: MapSearch): ListedMap[] {
  const words = searchKey(search.words).split(/\s+/);
  return maps.filter(
    (map) =>
      (search.style === "" || styleOf(map) === search.style) &&
      (search.players === 0 || ("players" in map && map.players === search.players)) &&
      (search.folder === "" || map.id.startsWith(`${search.folder}/`)) &&
      words.every((word) => searchText(map).includes(word)),
  );
}
