import { posix } from "node:path";
import { courseKind } from "../../shared/courses.js";
import type { MapEntry, MapFilter, MapRef } from "../../shared/protocol/http.js";
import { type MapInfo, TICKS_PER_SECOND } from "../../shared/race/index.js";
import { searchKey } from "../../shared/text/search.js";
import { UPLOAD_PREFIX } from "./folders.js";

const searchTexts = new WeakMap<MapEntry, string>();

/** `info` is absent for a file that is no map at all. */
export function entryOf(
  { id, kind, hash }: Pick<MapRef, "id" | "kind" | "hash">,
  info: MapInfo | undefined,
  routes?: string,
): MapEntry {
  const { title = "", author = "", players = 1, hatchCount = 0, exitCount = 0, overtimeTicks = 0 } = info ?? {};
  return {
    id,
    title: title || (id.startsWith(UPLOAD_PREFIX) ? "Untitled" : posix.basename(id)),
    author,
    kind,
    hash,
    players,
    hatches: hatchCount,
    exits: exitCount,
    overtimeSeconds: overtimeTicks / TICKS_PER_SECOND,
    botsKnowRoute: courseKind(kind).botsKnowRoute(routes),
  };
}

export function refOf({ id, title, author, kind, hash }: MapRef): MapRef {
  return { id, title, author, kind, hash };
}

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
