import { sql } from "kysely";
import type { MatchDetails, MatchPage, MatchSummary, TimeRecord } from "../../../shared/protocol/http.js";
import { tagOf } from "../../../shared/protocol/tag.js";
import type { Recording } from "../../../shared/race/index.js";
import { isKey } from "../keys.js";
import type { Session } from "./database.js";
import { digestOfMapId, hasMap } from "./maps.js";
import type { StoredSummary } from "./results.js";

export interface PageQuery {
  readonly limit: number;
  /** The `next` of the page before. */
  readonly before?: number;
}

export interface RecordQuery {
  readonly limit: number;
  /** A hash, or an id, which stands for every version of the map. */
  readonly map?: string;
  readonly player?: string;
  /** The match id of the last record of the page before. */
  readonly after?: string;
}

const SUMMARY_COLUMNS = ["id", "finished_at", "summary"] as const;

function summaryOf(row: { id: string; finished_at: number; summary: string }): MatchSummary {
  const stored: StoredSummary = JSON.parse(row.summary);
  return { matchId: row.id, finishedAt: new Date(row.finished_at).toISOString(), ...stored };
}

export async function listMatches({ db }: Session, { limit, before }: PageQuery): Promise<MatchPage> {
  const rows = await db
    .selectFrom("matches")
    .select(["number", ...SUMMARY_COLUMNS])
    .where("visibility", "=", "listed")
    .where("number", "<", before ?? Number.MAX_SAFE_INTEGER)
    .orderBy("number", "desc")
    .limit(limit + 1)
    .execute();
  const matches = rows.slice(0, limit).map(summaryOf);
  return rows.length > limit ? { matches, next: String(rows[limit - 1].number) } : { matches };
}

export async function findMatch({ db }: Session, matchId: string): Promise<MatchDetails | undefined> {
  if (!isKey(matchId)) return undefined;
  const row = await db
    .selectFrom("matches")
    .innerJoin("recordings", "match_number", "number")
    .select([...SUMMARY_COLUMNS, "recording"])
    .where("id", "=", matchId)
    .executeTakeFirst();
  return row && { ...summaryOf(row), ...(JSON.parse(row.recording) as Recording) };
}

/** A place in the order of all records. */
type RecordKey = readonly [mapHash: string, ticks: number, matchNumber: number];

/** By map hash, and then fastest first. Undefined if `after` names no solved time trial. */
export async function listRecords(session: Session, query: RecordQuery): Promise<TimeRecord[] | undefined> {
  const after = query.after === undefined ? (["", 0, 0] as const) : await keyOfMatch(session, query.after);
  if (!after) return undefined;
  if (query.map === undefined) return readRecords(session, query, after);
  const records: TimeRecord[] = [];
  for (const hash of await hashesOf(session, query.map)) {
    const limit = query.limit - records.length;
    if (limit > 0) records.push(...(await readRecords(session, { ...query, limit }, after, hash)));
  }
  return records;
}

/** Read from the match and not its record, which a faster run may have replaced since the page before. */
async function keyOfMatch({ db }: Session, matchId: string): Promise<RecordKey | undefined> {
  const row = await db
    .selectFrom("matches")
    .select(["number", ...SUMMARY_COLUMNS])
    .where("id", "=", matchId)
    .executeTakeFirst();
  if (!row) return undefined;
  const { map, solvedTick } = summaryOf(row);
  return solvedTick === undefined ? undefined : [map.hash, solvedTick, row.number];
}

async function hashesOf(session: Session, map: string): Promise<string[]> {
  if (await hasMap(session, map)) return [map];
  const rows = await session.db
    .selectFrom("map_versions")
    .select("map_hash")
    .where("id_digest", "=", digestOfMapId(map))
    .orderBy("map_hash")
    .execute();
  return rows.map((row) => row.map_hash);
}

async function readRecords(
  { db }: Session,
  { limit, player }: RecordQuery,
  after: RecordKey,
  mapHash?: string,
): Promise<TimeRecord[]> {
  let page = db
    .selectFrom("records")
    .selectAll()
    .where(sql<boolean>`(map_hash, ticks, match_number) > (${sql.join(after)})`)
    .orderBy("map_hash")
    .limit(limit);
  if (mapHash !== undefined) page = page.where("map_hash", "=", mapHash);
  // One player has one record on a map, so the table's own key gives the whole order.
  if (player !== undefined) page = page.where("player", "=", player);
  else page = page.orderBy("ticks").orderBy("match_number");
  const rows = await db
    .selectFrom(page.as("page"))
    .innerJoin("matches", "number", "match_number")
    .select(["player", "ticks", ...SUMMARY_COLUMNS])
    .orderBy("page.map_hash")
    .orderBy("ticks")
    .orderBy("match_number")
    .execute();
  return rows.map((row) => {
    const { matchId, finishedAt, map, players } = summaryOf(row);
    const replay = `api/matches/${encodeURIComponent(matchId)}/replay`;
    return {
      map,
      player: row.player,
      name: players[0].name,
      tag: tagOf(row.player),
      ticks: row.ticks,
      matchId,
      finishedAt,
      replay,
    };
  });
}
