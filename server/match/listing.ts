import { type IRoomCache, matchMaker } from "@colyseus/core";
import type { RoomEntry } from "../../shared/protocol/http.js";
import { MATCH_ROOM } from "../../shared/protocol/messages.js";
import { PLAYER_COLORS } from "../../shared/race/index.js";
import type { Match } from "./match.js";

const LISTED_ROOMS_MAX = 200;

/** A room's metadata in Colyseus's matchmaker, which all processes of a cluster see. Never sent as it is. */
export interface Listing {
  readonly entry: RoomEntry;
  readonly round: number;
  readonly listed: boolean;
  readonly creator: string;
  /** Who finds it by quick match. */
  readonly openTo: "players" | "load-tests" | "nobody";
  readonly mapId: string;
}

export function listingOf(roomId: string, { group, rules, map, phase, movedTo }: Match): Listing {
  const players = group.players.length;
  const isOpen = phase === "lobby" && !rules.private && !rules.solo && players < PLAYER_COLORS.length;
  const audience = rules.loadTest ? "load-tests" : "players";
  return {
    entry: {
      roomId,
      code: group.code,
      phase,
      map: map.ref,
      host: group.members.get(group.host ?? "")?.name ?? "",
      solo: rules.solo,
      players,
      spectators: group.members.size - players,
    },
    round: group.round,
    listed: !rules.private && !rules.loadTest && !movedTo,
    creator: rules.creator,
    openTo: isOpen ? audience : "nobody",
    mapId: map.ref.id,
  };
}

export async function allListings(): Promise<Listing[]> {
  const rooms: IRoomCache<Listing>[] = await matchMaker.query({ name: MATCH_ROOM });
  return rooms.flatMap(({ metadata }) => (metadata?.entry ? [metadata] : []));
}

/** Lobbies first. */
export async function publicRooms(): Promise<RoomEntry[]> {
  return (await allListings())
    .filter(({ listed, entry }) => listed && entry.phase !== "finished")
    .map(({ entry }) => entry)
    .sort((a, b) => Number(b.phase === "lobby") - Number(a.phase === "lobby"))
    .slice(0, LISTED_ROOMS_MAX);
}

/** A group's present room is that of its latest round. */
export async function roomOfCode(code: string): Promise<RoomEntry | undefined> {
  const rounds = (await allListings()).filter(({ entry }) => entry.code === code);
  return rounds.sort((a, b) => b.round - a.round)[0]?.entry;
}
