import type { EveningRow, MatchResult } from "../../shared/protocol/messages.js";
import { Group, type Member, playersMaxOf, type SavedGroup, tagOfMember } from "./group.js";
import type { GroupRecord } from "./services.js";

const MATCH_LOST = "An error in the server ended the last match, which has no result.";

/** Counts a result in its group's series and playlist. Returns it with the table of the evening, if that is over. */
export function countResult(group: Group, result: MatchResult): MatchResult {
  const { playlist } = group.facts;
  for (const player of group.players) {
    const { rank, points } = result.standings.find(({ color }) => color === player.color) ?? { rank: 0, points: 0 };
    const won = Number(rank === 1 && points > 0 && !player.forfeit);
    const { evening = { wins: 0, points: 0 } } = player;
    player.wins += won;
    if (playlist) player.evening = { wins: evening.wins + won, points: evening.points + points };
  }
  const played = (playlist?.played ?? 0) + 1;
  const lastResult = played === playlist?.maps.length ? { ...result, evening: eveningTable(group) } : result;
  group.update({ lastResult, playlist: playlist && { ...playlist, played } });
  return lastResult;
}

/** By wins, and then by points. */
function eveningTable(group: Group): EveningRow[] {
  const rows = group.everyone.flatMap((member) =>
    member.evening ? { name: member.name, tag: tagOfMember(member), color: member.color, ...member.evening } : [],
  );
  const order = (a: (typeof rows)[number], b: (typeof rows)[number]): number => b.wins - a.wins || b.points - a.points;
  return rows.sort(order).map((row) => ({ ...row, rank: 1 + rows.filter((other) => order(other, row) < 0).length }));
}

/** With no maps, ends the playlist. */
export function setPlaylist(group: Group, maps: readonly string[]): void {
  group.update({ playlist: maps.length > 0 ? { maps, played: 0 } : undefined });
  for (const member of group.everyone) member.evening = undefined;
}

/** The map that the playlist has next, if it has one. */
export function nextOfPlaylist({ playlist }: Pick<SavedGroup, "playlist">): string | undefined {
  return playlist?.maps[playlist.played];
}

/** The group as its next lobby finds it, on the map `mapId`. Whoever does not stay is away. */
export function nextRound(
  saved: SavedGroup,
  mapId: string,
  playersMax: number,
  stays: (member: Member) => boolean,
): SavedGroup {
  const group = new Group({ ...saved, round: saved.round + 1, match: undefined, notice: undefined }, playersMax);
  if (nextOfPlaylist(saved) !== mapId) setPlaylist(group, []);
  for (const member of group.people) {
    member.forfeit = undefined;
    if (!stays(member)) group.remove(member);
  }
  for (const member of group.people) {
    if (member.waitsForSeat && group.hasFreeSeat) Object.assign(member, { spectator: false, waitsForSeat: false });
  }
  return group.save();
}

/**
 * A stored group as its lobby opens again, when no room has it any more. A crash can come between storing a match's
 * result and counting it, so `findResult` is asked for one that the group does not know.
 */
export async function resumeGroup(
  record: GroupRecord,
  findResult: (matchId: string) => Promise<MatchResult | undefined>,
): Promise<GroupRecord> {
  const { match, lastResult } = record.group;
  if (!match) return record;
  const group = new Group(record.group);
  const isCounted = lastResult?.matchId === match.id;
  const result = isCounted ? lastResult : await findResult(match.id);
  if (result && !isCounted) countResult(group, result);
  const mapId = nextOfPlaylist(group.facts) ?? record.mapId;
  const next = nextRound(group.save(), mapId, playersMaxOf(record.options), () => true);
  return { ...record, mapId, group: result ? next : { ...next, notice: MATCH_LOST } };
}
