import { sql } from "kysely";
import type { SolvedMap, TimeRecord } from "../../../shared/protocol/http.js";
import { tagOf } from "../../../shared/protocol/tag.js";
import type { Scope } from "./database.js";
import { digestOfMapId, hasMap } from "./maps.js";
import { MATCH_COLUMNS, readMatch, readMatches } from "./summaries.js";

const SOLVED_MAX = 5000;

export interface RecordQuery {
  readonly limit: number;
  /** A hash, or an id, which stands for every version of the map. */
  readonly map?: string;
  readonly player?: string;
  /** The match id of the last record of the page before. */
  readonly after?: string;
}

/** A place in the order of all records. */
type RecordKey = readonly [mapHash: string, ticks: number, matchNumber: number];

/** By map hash, and then fastest first. Undefined if `after` names no solved time trial. */
export async function listRecords(scope: Scope, query: RecordQuery): Promise<TimeRecord[] | undefined> {
  const after = query.after === undefined ? (["", 0, 0] as const) : await keyOfMatch(scope, query.after);
  if (!after) return undefined;
  if (query.map === undefined) return readRecords(scope, query, after);
  const records: TimeRecord[] = [];
  for (const hash of await hashesOf(scope, query.map)) {
    const limit = query.limit - records.length;
    if (limit > 0) records.push(...(await readRecords(scope, { ...query, limit }, after, hash)));
  }
  return records;
}

/** Read from the match and not its record, which a faster run may have replaced since the page before. */
async function keyOfMatch(scope: Scope, matchId: string): Promise<RecordKey | undefined> {
  const match = await readMatch(scope, matchId);
  const ticks = match?.summary.solvedTick;
  return match && ticks !== undefined ? [match.summary.map.hash, ticks, match.number] : undefined;
}

async function hashesOf(scope: Scope, map: string): Promise<string[]> {
  if (await hasMap(scope, map)) return [map];
  const rows = await scope.db
    .selectFrom("map_versions")
    .select("map_hash")
    .where("id_digest", "=", digestOfMapId(map))
    .orderBy("map_hash")
    .execute();
  return rows.map((row) => row.map_hash);
}

async function readRecords(
  scope: Scope,
  query: RecordQuery,
  after: RecordKey,
  mapHash?: string,
): Promise<TimeRecord[]> {
  const { limit, player } = query;
  let page = scope.db
    .selectFrom("records")
    .selectAll()
    .where(sql<boolean>`(map_hash, ticks, match_number) > (${sql.join(after)})`)
    .orderBy("map_hash")
    .limit(limit);
  if (mapHash !== undefined) page = page.where("map_hash", "=", mapHash);
  // One player has one record on a map, so the table's own key gives the whole order.
  if (player !== undefined) page = page.where("player", "=", player);
  else page = page.orderBy("ticks").orderBy("match_number");
  const rows = await scope.db
    .selectFrom(page.as("page"))
    .innerJoin("matches", "number", "match_number")
    .select(["player", "ticks", "page.map_hash", ...MATCH_COLUMNS])
    .orderBy("page.map_hash")
    .orderBy("ticks")
    .orderBy("match_number")
    .execute();
  const records = (await readMatches(scope, rows)).map(({ player, ticks, summary }): TimeRecord => {
    const { matchId, finishedAt, map, players } = summary;
    const replay = `api/matches/${encodeURIComponent(matchId)}/replay`;
    return { map, player, name: players[0].name, tag: tagOf(player), ticks, matchId, finishedAt, replay };
  });
  if (records.length === rows.length) return records;
  // A short page would look like the last, so the places of damaged rows are filled.
  const { map_hash, ticks, number } = rows[rows.length - 1];
  const rest = { ...query, limit: limit - records.length };
  return [...records, ...(await readRecords(scope, rest, [map_hash, ticks, number], mapHash))];
}

/** A player's best time trial and best practice run on each map, the latest first. */
export async function listSolved(scope: Scope, playerId: string): Promise<SolvedMap[]> {
  const rows = await scope.db
    .selectFrom("solved")
    .innerJoin("matches", "number", "match_number")
    .select(["practice", "ticks", ...MATCH_COLUMNS])
    .where("player_id", "=", playerId)
    .orderBy("match_number", "desc")
    .limit(SOLVED_MAX)
    .execute();
  return (await readMatches(scope, rows)).map(({ summary: { map, matchId }, practice, ticks }) => ({
    map,
    practice: practice === 1,
    ticks,
    matchId,
  }));
}
