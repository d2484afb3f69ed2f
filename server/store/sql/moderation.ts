import { type Selectable, sql } from "kysely";
import type {
  AuditEntry,
  Ban,
  NewAuditEntry,
  NewBan,
  NewReport,
  Report,
  SetAsideMatch,
} from "../../../shared/protocol/moderation.js";
import { hasWon } from "../../players/ratings.js";
import { isKey } from "../keys.js";
import { readRow } from "./damage.js";
import { fromNow, inTransaction, isoTime, type Scope, type Tables } from "./database.js";
import { readMatch } from "./summaries.js";

const LISTED_MAX = 1000;

export interface EntryQuery {
  readonly limit: number;
  /** The id of the last entry of the page before. */
  readonly before?: string;
}

/** The number of a row, from an id that came from outside. 0 is no row's. */
function numberOf(id: string): number {
  return /^\d{1,15}$/.test(id) ? Number(id) : 0;
}

function banOf(row: Selectable<Tables["bans"]> & { name?: string | null }): Ban {
  return {
    id: String(row.number),
    kind: row.kind,
    player: row.player_id ?? undefined,
    name: row.name ?? undefined,
    address: row.address ?? undefined,
    reason: readRow("bans", row.number, () => JSON.parse(row.reason)) ?? "",
    at: isoTime(row.created_at),
    until: isoTime(row.expires_at),
  };
}

/** In force for every join from now on, in all processes. */
export async function addBan(scope: Scope, { kind, player, address, minutes, reason }: NewBan): Promise<Ban> {
  const row = await scope.db
    .insertInto("bans")
    .values({
      kind,
      player_id: player ?? null,
      address: address ?? null,
      created_at: scope.dialect.now,
      expires_at: fromNow(scope, minutes * 60_000),
      reason: JSON.stringify(reason),
    })
    .returningAll()
    .executeTakeFirstOrThrow();
  return banOf(row);
}

/** Those in force, newest first. */
export async function listBans({ db, dialect }: Scope): Promise<Ban[]> {
  const rows = await db
    .selectFrom("bans")
    .leftJoin("players", "id", "player_id")
    .selectAll("bans")
    .select("name")
    .where("expires_at", ">", dialect.now)
    .orderBy("number", "desc")
    .limit(LISTED_MAX)
    .execute();
  return rows.map(banOf);
}

export async function liftBan({ db }: Scope, id: string): Promise<Ban | undefined> {
  const row = await db.deleteFrom("bans").where("number", "=", numberOf(id)).returningAll().executeTakeFirst();
  return row && banOf(row);
}

async function addEntry({ db, dialect }: Scope, table: "reports" | "audit", entry: object): Promise<void> {
  await db
    .insertInto(table)
    .values({ created_at: dialect.now, entry: JSON.stringify(entry) })
    .execute();
}

async function listEntries<T>({ db }: Scope, table: "reports" | "audit", { limit, before }: EntryQuery): Promise<T[]> {
  const rows = await db
    .selectFrom(table)
    .selectAll()
    .where("number", "<", before === undefined ? Number.MAX_SAFE_INTEGER : numberOf(before))
    .orderBy("number", "desc")
    .limit(limit)
    .execute();
  return rows.flatMap(
    ({ number, created_at, entry }) =>
      readRow<T>(table, number, () => ({ ...JSON.parse(entry), id: String(number), at: isoTime(created_at) })) ?? [],
  );
}

export function addReport(scope: Scope, report: NewReport): Promise<void> {
  return addEntry(scope, "reports", report);
}

/** Newest first. */
export function listReports(scope: Scope, query: EntryQuery): Promise<Report[]> {
  return listEntries(scope, "reports", query);
}

export async function dismissReport({ db }: Scope, id: string): Promise<boolean> {
  return (await db.deleteFrom("reports").where("number", "=", numberOf(id)).executeTakeFirst()).numDeletedRows > 0;
}

export function addAuditEntry(scope: Scope, entry: NewAuditEntry): Promise<void> {
  return addEntry(scope, "audit", entry);
}

/** Newest first. */
export function listAudit(scope: Scope, query: EntryQuery): Promise<AuditEntry[]> {
  return listEntries(scope, "audit", query);
}

/** The match stays. */
export async function removeRecord({ db }: Scope, matchId: string): Promise<boolean> {
  if (!isKey(matchId)) return false;
  const match = db.selectFrom("matches").select("number").where("id", "=", matchId);
  return (await db.deleteFrom("records").where("match_number", "in", match).executeTakeFirst()).numDeletedRows > 0;
}

/** With its replay and its record, and out of its players' counts. Ratings stay, as later matches rest on them. */
export async function removeMatch(scope: Scope, matchId: string): Promise<boolean> {
  if (!isKey(matchId)) return false;
  return inTransaction(scope, async (transaction) => {
    const { db } = transaction;
    const summary = (await readMatch(transaction, matchId))?.summary;
    await removeRecord(transaction, matchId);
    if (!(await db.deleteFrom("matches").where("id", "=", matchId).executeTakeFirst()).numDeletedRows) return false;
    if (!summary || summary.practice) return true;
    const players = summary.players.map(({ id, color, forfeited = false }) => ({ id, color, forfeited }));
    for (const id of new Set(players.flatMap(({ id }) => id ?? []).sort())) {
      const won = hasWon(players[players.findIndex((player) => player.id === id)], players, summary.standings);
      await db
        .updateTable("players")
        .set({ matches: sql`matches - 1`, wins: sql`wins - ${Number(won)}` })
        .where("id", "=", id)
        .execute();
    }
    return true;
  });
}

/** Newest first. */
export async function listSetAside({ db }: Scope): Promise<SetAsideMatch[]> {
  const rows = await db.selectFrom("set_aside").selectAll().orderBy("set_aside_at", "desc").limit(LISTED_MAX).execute();
  return rows.map(({ match_id, tick, reason, set_aside_at }) => ({
    matchId: match_id,
    reason: readRow("set_aside", match_id, () => JSON.parse(reason)) ?? "",
    tick,
    at: isoTime(set_aside_at),
  }));
}

/** `{tick, header, inputs}` as UTF-8 JSON. A row that is no JSON comes as the text that it is. */
export async function findSetAsideJson({ db }: Scope, matchId: string): Promise<Uint8Array | undefined> {
  if (!isKey(matchId)) return undefined;
  const match = await db
    .selectFrom("set_aside")
    .leftJoin("journal_headers", "journal_headers.match_id", "set_aside.match_id")
    .select(["tick", "header"])
    .where("set_aside.match_id", "=", matchId)
    .executeTakeFirst();
  if (!match) return undefined;
  const rows = await db
    .selectFrom("journal_inputs")
    .select("input")
    .where("match_id", "=", matchId)
    .orderBy("position")
    .execute();
  const read = (table: string, text: string): unknown => readRow(table, matchId, () => JSON.parse(text)) ?? text;
  const inputs = rows.map(({ input }) => read("journal_inputs", input));
  const header = read("journal_headers", match.header ?? "");
  return new TextEncoder().encode(JSON.stringify({ tick: match.tick, header, inputs }));
}
