import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { sql } from "kysely";
import type { MatchPage, MatchSummary, StoredMatch } from "../../../shared/protocol/http.js";
import { isKey } from "../keys.js";
import type { Scope } from "./database.js";
import {
  bytesWithInputs,
  MATCH_COLUMNS,
  readMatch,
  readMatches,
  readRecording,
  renamed,
  withCode,
} from "./summaries.js";

const MATCHES_OF_GROUP_MAX = 100;

export interface PageQuery {
  readonly limit: number;
  /** The `next` of the page before. */
  readonly before?: number;
  readonly player?: string;
  /** With `player`: their private matches too. */
  readonly own?: boolean;
}

export async function listMatches(
  scope: Scope,
  { limit, before = Number.MAX_SAFE_INTEGER, player, own }: PageQuery,
): Promise<MatchPage> {
  const { db } = scope;
  let query = db.selectFrom("matches").select(MATCH_COLUMNS);
  if (player === undefined) {
    query = query.where("visibility", "=", "listed").where("number", "<", before);
  } else {
    // A subquery and no join, so that neither database sets out from the list of all matches.
    const visibility = sql<string>`(select visibility from matches where number = match_number)`;
    const numbers = db
      .selectFrom("match_players")
      .select("match_number")
      .distinct()
      .where("player_id", "=", player)
      .where("match_number", "<", before)
      .where(visibility, "in", own ? ["listed", "private"] : ["listed"])
      .orderBy("match_number", "desc")
      .limit(limit + 1);
    query = query.where("number", "in", numbers);
  }
  const rows = await query
    .orderBy("number", "desc")
    .limit(limit + 1)
    .execute();
  const matches = (await readMatches(scope, rows.slice(0, limit))).map(({ summary }) => summary);
  return rows.length > limit ? { matches, next: String(rows[limit - 1].number) } : { matches };
}

/** Newest first, the private ones too. */
export async function listMatchesOfGroup(scope: Scope, code: string): Promise<StoredMatch[]> {
  if (!isKey(code)) return [];
  const rows = await scope.db
    .selectFrom("matches")
    .select(MATCH_COLUMNS)
    .where("group_code", "=", code)
    .orderBy("number", "desc")
    .limit(MATCHES_OF_GROUP_MAX)
    .execute();
  return (await readMatches(scope, rows)).map(withCode);
}

export async function findSummary(scope: Scope, matchId: string): Promise<MatchSummary | undefined> {
  return (await readMatch(scope, matchId))?.summary;
}

/** About the size of `findMatchJson`'s answer, found without reading it. */
export async function countInputBytes({ db }: Scope, matchId: string): Promise<number | undefined> {
  if (!isKey(matchId)) return undefined;
  const row = await db
    .selectFrom("matches")
    .innerJoin("recordings", "match_number", "number")
    .select(sql<number>`octet_length(recording)`.as("bytes"))
    .where("id", "=", matchId)
    .executeTakeFirst();
  return row?.bytes;
}

/** A `MatchDetails` as UTF-8. Gzipped here, a long one never reaches the thread that runs the ticks at its full size. */
export async function findMatchJson(
  scope: Scope,
  matchId: string,
  { gzipped = false }: { gzipped?: boolean } = {},
): Promise<Uint8Array | undefined> {
  const match = await readMatch(scope, matchId);
  const recording = match && (await readRecording(scope, match));
  if (!recording) return undefined;
  const lineup = renamed(recording.lineup, (seat) => match.summary.players[seat]?.name ?? "");
  const json = bytesWithInputs({ ...match.summary, lineup }, recording.inputsJson);
  // Copied, as a small buffer is a view of a pool, which cannot be handed to another thread.
  return gzipped ? new Uint8Array(await promisify(gzip)(json, { level: 1 })) : json;
}
