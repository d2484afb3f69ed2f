import type { MapEntry, MapFilter } from "../../shared/protocol/http.js";
import { searchKey } from "../../shared/text/search.js";

const searchTexts = new WeakMap<MapEntry, string>();

/** Gives the same array back if the filter is empty. */
export function filterEntries(entries: readonly MapEntry[], { kind, players, q = "" }: MapFilter): readonly MapEntry[] {
  const words = searchKey(q).split(/\s+/).filter(Boolean);
  if (kind === undefined && players === undefined && words.length === 0) return entries;
  return entries.filter(
    (entry) =>
      (kind === undefined || entry.kind === kind) &&
      (players === undefined || entry.players === players) &&
      words.every((word) => searchText(entry).includes(word)),
  );
}

function searchText(entry: MapEntry): string {
  const text = searchTexts.get(entry) ?? searchKey(`${entry.id} ${entry.title} ${entry.author}`);
  searchTexts.set(entry, text);
  return text;
}
