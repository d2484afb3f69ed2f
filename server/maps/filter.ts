import type { MapEntry, MapFilter } from "../../shared/protocol/http.js";

const searchTexts = new WeakMap<MapEntry, string>();

/** Gives the same array back if the filter is empty. */
export function filterEntries(entries: readonly MapEntry[], { kind, players, q = "" }: MapFilter): readonly MapEntry[] {
  const words = plain(q).split(/\s+/).filter(Boolean);
  if (kind === undefined && players === undefined && words.length === 0) return entries;
  return entries.filter(
    (entry) =>
      (kind === undefined || entry.kind === kind) &&
      (players === undefined || entry.players === players) &&
      words.every((word) => searchText(entry).includes(word)),
  );
}

function searchText(entry: MapEntry): string {
  const text = searchTexts.get(entry) ?? plain(`${entry.id} ${entry.title} ${entry.author}`);
  searchTexts.set(entry, text);
  return text;
}

/** In lower case and without accents. */
function plain(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}
