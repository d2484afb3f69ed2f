import type { MapRef } from "../../shared/protocol/http.js";
import { GRACE_TICKS_DEFAULT } from "../../shared/protocol/messages.js";
import { isHandicapped, type Lineup } from "../../shared/race/index.js";
import type { Member, SavedGroup } from "./group.js";

/** What a group's first room was created with. It holds for all of its rounds. */
export interface RoomOptions {
  /** Stored, and open to whoever has its id, but neither listed nor a record. */
  readonly private: boolean;
  readonly solo: boolean;
  readonly grace: number;
  /** Created with the operator's token: stored like any other, but kept out of lists, history and records. */
  readonly loadTest: boolean;
}

/** What is fixed when a countdown begins. It is journaled as JSON, and every later release must read it. */
export interface MatchHeader {
  readonly version: 2;
  readonly rulesVersion: number;
  readonly matchId: string;
  readonly roomId: string;
  readonly map: MapRef;
  readonly options: RoomOptions;
  /** Those of its members who do not watch are the players, by number. */
  readonly group: SavedGroup;
  /** The starting position of each color, in color order. */
  readonly permutation: readonly number[];
  /** For the bots. */
  readonly seed: number;
}

interface HeaderVersion1 extends Pick<MatchHeader, "matchId" | "roomId" | "map"> {
  readonly version?: undefined;
  readonly lineup: Lineup;
  readonly room: {
    readonly rules: RoomOptions;
    readonly seed: number;
    readonly group: Omit<SavedGroup, "members" | "bars"> & {
      readonly members: readonly (Member & { readonly guest?: string })[];
      /** Session ids and players' ids, mixed. */
      readonly barred: readonly string[];
    };
  };
}

/** Takes a journaled header of any version that was released, and throws on a later one. */
export function readHeader(json: string): MatchHeader {
  const header: MatchHeader | HeaderVersion1 = JSON.parse(json);
  const { version } = header;
  if (header.version === 2) return header;
  if (version !== undefined) throw new RangeError(`the match's header is of version ${version}, from a newer lixrace`);
  const { matchId, roomId, map, lineup, room } = header;
  const { barred, members, ...group } = room.group;
  const { private: isPrivate, solo, grace, loadTest } = room.rules;
  return {
    version: 2,
    rulesVersion: 1,
    matchId,
    roomId,
    map,
    options: { private: isPrivate, solo, grace, loadTest },
    group: {
      ...group,
      members: members.map(({ guest, ...member }) => ({ ...member, playerId: guest })),
      chat: group.chat.map((line) => ({ ...line, tag: "" })),
      bars: barred.map((id) => ({ id, playerId: id, name: "" })),
    },
    permutation: lineup.permutation,
    seed: room.seed,
  };
}

export function playersOf({ group }: MatchHeader): Member[] {
  return group.members.filter(({ spectator }) => !spectator);
}

export function lineupOf(header: MatchHeader): Lineup {
  const players = playersOf(header).map(({ name, color, handicap }, number) => ({ number, name, color, handicap }));
  return { players, permutation: header.permutation };
}

/** Why a match of these players would change no rating, in words for them. Undefined if it counts. */
export function whyUnrated(options: RoomOptions, players: readonly Member[]): string | undefined {
  const known = players.filter(({ playerId }) => playerId !== undefined);
  if (options.solo) return "A time trial is not rated.";
  if (options.grace !== GRACE_TICKS_DEFAULT) return "The room has a grace of its own.";
  if (players.some(({ bot }) => bot !== undefined)) return "A bot plays.";
  if (players.some(({ handicap }) => isHandicapped(handicap))) return "Someone has a handicap.";
  if (new Set(known.map(({ playerId }) => playerId)).size < known.length) return "One player has two seats.";
  if (new Set(known.map(({ color }) => color)).size < 2) return "It takes two colors whose players have an identity.";
  return undefined;
}
