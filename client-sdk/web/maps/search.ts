import type { MapEntry } from "../../sdk/index.js";
import { styleOf } from "../words.js";

/** An empty or zero part lets every map through. */
export interface MapSearch {
  readonly words: string;
  readonly style: string;
  readonly players: number;
  readonly collection: string;
  readonly needsRoute: boolean;
}

export const EVERY_MAP: MapSearch = { words: "", style: "", players: 0, collection: "", needsRoute: false };

const searchTexts = new WeakMap<MapEntry, string>();

/** In lower case and without accents. */
function plain(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

function searchText(map: MapEntry): string {
  const text = searchTexts.get(map) ?? plain(`${map.id} ${map.title} ${map.author}`);
  searchTexts.set(map, text);
  return text;
}

/** The first two folders of a map's id: `lixrace`, `network/races`. */
export function collectionOf({ id }: MapEntry): string {
  return id.split("/").slice(0, -1).slice(0, 2).join("/");
}

/** In the page and not on the server, so that the list follows each key at once. */
export function searchMaps(maps: readonly MapEntry[], search: MapSearch): MapEntry[] {
  const words = plain(search.words).split(/\s+/);
  return maps.filter(
    (map) =>
      (search.style === "" || styleOf(map) === search.style) &&
      (search.players === 0 || map.players === search.players) &&
      (search.collection === "" || collectionOf(map) === search.collection) &&
      (!search.needsRoute || map.botsKnowRoute) &&
      words.every((word) => searchText(map).includes(word)),
  );
}
