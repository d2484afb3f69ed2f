// How a room appears from outside: in the directory, and to an operator.
import type { AdminPerson } from "../../shared/protocol/admin.js";
import type { Phase } from "../../shared/protocol/messages.js";
import { PLAYER_COLORS } from "../../shared/race/index.js";
import { type Match, type MatchStatus, tagOfMember } from "../match/index.js";
import { KEYS, type Listing } from "./directory.js";

export interface RoomFacts {
  readonly roomId: string;
  readonly processId: string;
  readonly phase: Phase;
  /** The address that has opened it. */
  readonly creator?: string;
  /** Players who are on their way in. */
  readonly expected: number;
  /** Until someone has asked for a place, a room is found by its code alone. */
  readonly isVisited: boolean;
  /** False once the group is another room's. */
  readonly hasGroup: boolean;
}

/** Quick match fills a lobby until each color could have one player. */
export function takesQuickMatch({ options, group, members }: MatchStatus, { phase, expected }: RoomFacts): boolean {
  const players = members.filter(({ spectator }) => !spectator).length + expected;
  const isClosed = options.private || options.solo || group.locked || group.reserved;
  return phase === "lobby" && !isClosed && players < PLAYER_COLORS.length;
}

export function listingOf(status: MatchStatus, facts: RoomFacts): Listing {
  const { options, map, group, members, away } = status;
  const { roomId, processId, phase } = facts;
  const players = members.filter(({ spectator }) => !spectator).length;
  return {
    entry: {
      roomId,
      code: group.code,
      phase,
      map: map.ref,
      host: members.find(({ isHost }) => isHost)?.name ?? "",
      solo: options.solo,
      players,
      spectators: members.length - players,
      locked: group.locked === true,
      reserved: group.reserved !== undefined,
    },
    processId,
    round: group.round,
    memberTags: [...members, ...away].filter(({ playerId }) => playerId).map(tagOfMember),
    keys: keysOf(status, facts),
  };
}

function keysOf(status: MatchStatus, facts: RoomFacts): string[] {
  const { options, map, group, hasMoved } = status;
  const { phase, creator, isVisited, hasGroup } = facts;
  const keys = hasGroup && !hasMoved ? [KEYS.code(group.code)] : [];
  if (phase === "finished") return keys;
  if (creator !== undefined) keys.push(KEYS.creator(creator));
  if (!isVisited) return keys;
  if (!options.private && !options.loadTest) keys.push(phase === "lobby" ? KEYS.publicLobbies : KEYS.publicMatches);
  if (takesQuickMatch(status, facts)) keys.push(KEYS.open(options.loadTest), KEYS.open(options.loadTest, map.ref.id));
  return keys;
}

export function peopleOf({ status, people }: Match): AdminPerson[] {
  const networks = new Map(people.map(({ sessionId, network }) => [sessionId, network]));
  return status.members.map((member) => ({
    sessionId: member.id,
    name: member.name,
    tag: tagOfMember(member),
    playerId: member.playerId,
    address: networks.get(member.id),
    color: member.spectator ? "" : member.color,
    host: member.isHost,
    bot: member.bot !== undefined,
    connected: member.connected,
  }));
}
