import { isUtf8 } from "node:buffer";
import { LRUCache } from "lru-cache";
import { type Api, LixraceError, type MapDetails, type MapRef } from "../sdk/index.js";
import { Declined } from "./declined.js";

/** Several times the largest of Lix's own. It holds both ways. */
export const LEVEL_BYTES_MAX = 1024 * 1024;
const LEVELS_KEPT = 64;
const FIRST_MAP_MS = 60_000;
const FIRST_MAP_TRIES = 5;

export interface LevelFile {
  readonly hash: string;
  /** As the server writes it, so that Lix reads it alike. */
  readonly file: Uint8Array;
  readonly lixTilesOnly: boolean;
}

/** The server's maps as Lix needs them, fetched once for all clients. Each fetch counts against whoever asks first. */
export class LevelFiles {
  private readonly levels = new LRUCache<string, LevelFile, { api: Api; id: string }>({
    max: LEVELS_KEPT,
    ignoreFetchAbort: true,
    fetchMethod: (hash, _, { context: { api, id } }) => fetchLevel(api, id, hash),
  });
  private readonly firstMaps = new LRUCache<"first", string, Api>({
    max: 1,
    ttl: FIRST_MAP_MS,
    fetchMethod: (_key, _stale, { context }) => findFirstMap(context),
  });

  of(api: Api, { id, hash }: Pick<MapRef, "id" | "hash">): Promise<LevelFile> {
    return this.levels.forceFetch(hash, { context: { api, id } });
  }

  /** The id of the map for a new room: one of Lix's own tiles, if the server has any. */
  firstMap(api: Api): Promise<string> {
    return this.firstMaps.forceFetch("first", { context: api });
  }
}

export function isUpload(mapId: string): boolean {
  return mapId.startsWith("upload/");
}

async function fetchLevel(api: Api, id: string, hash: string): Promise<LevelFile> {
  const [file, newest] = await Promise.all([api.content(hash, "level.txt"), detailsOf(api, id)]);
  if (file.length > LEVEL_BYTES_MAX) throw new Declined("Its file is larger than 1 MiB.");
  // The client would keep the level before, and be started on that (NET32).
  if (!isUtf8(file)) throw new Declined("Its file is not UTF-8.");
  // NET59. The large maps in the server's folders are the operator's choice, and not a stranger's.
  if (isUpload(id) && newest?.problems.some(({ code }) => code.endsWith("too-large")) !== false) {
    throw new Declined("It is so large that Lix may run out of memory.");
  }
  return { hash, file, lixTilesOnly: newest?.hash === hash && newest.lixTilesOnly };
}

async function findFirstMap(api: Api): Promise<string> {
  const [{ defaultMap }, duels] = await Promise.all([api.info(), api.maps({ kind: "lix", players: 2 })]);
  const lixOwn = duels
    .filter(({ id }) => id.startsWith("network/"))
    .toSorted((a, b) => Number(b.botsKnowRoute) - Number(a.botsKnowRoute));
  let anyLevel: string | undefined;
  for (const id of [defaultMap, ...lixOwn.slice(0, FIRST_MAP_TRIES).map(({ id }) => id)]) {
    const details = await detailsOf(api, id);
    if (details?.lixTilesOnly) return id;
    if (details?.kind === "lix") anyLevel ??= id;
  }
  return anyLevel ?? duels[0]?.id ?? defaultMap;
}

/** A room keeps its map when the file is changed, broken or removed. */
async function detailsOf(api: Api, id: string): Promise<MapDetails | undefined> {
  try {
    return await api.map(id);
  } catch (error) {
    if (error instanceof LixraceError && error.code.startsWith("map/") && !error.retry) return undefined;
    throw error;
  }
}
