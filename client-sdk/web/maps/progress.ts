import type { MapEntry, MapRef, SolvedMap } from "../../sdk/index.js";
import { api, client } from "../server.js";
import { folderOf } from "./search.js";

/** By a map's hash, the player's best run on it: a time trial if there is one, and otherwise practice. */
export type Progress = ReadonlyMap<string, SolvedMap>;

export async function fetchProgress(): Promise<Progress> {
  const solved = await client.account.solvedMaps();
  const trialsLast = solved.toSorted((a, b) => Number(b.practice) - Number(a.practice));
  return new Map(trialsLast.map((run) => [run.map.hash, run]));
}

export function isPuzzle(map: MapRef | MapEntry): boolean {
  return "players" in map && map.players === 1;
}

/** The next unsolved puzzle after this one in its pack, which goes on from one rank into the next. */
export async function nextPuzzle(mapId: string): Promise<MapEntry | undefined> {
  const [maps, progress] = await Promise.all([api.maps(), fetchProgress()]);
  const pack = folderOf(folderOf(mapId)) || folderOf(mapId);
  const later = maps.slice(maps.findIndex(({ id }) => id === mapId) + 1);
  return later.find((map) => map.id.startsWith(`${pack}/`) && isPuzzle(map) && !progress.has(map.hash));
}
