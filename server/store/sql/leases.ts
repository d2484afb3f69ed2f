import { sql } from "kysely";
import { type MatchHeader, readHeader } from "../../match/header.js";
import type { JournaledInput } from "../../match/journal.js";
import { isKey } from "../keys.js";
import { type ClaimedMatch, LEASE_MS, type MatchWrite } from "../writes.js";
import { readRow } from "./damage.js";
import { inTransaction, type Scope } from "./database.js";

/** The `expires_at` of a match whose owner gave it up, or is known to be dead. */
const RELEASED = 0;

export interface Orphan {
  readonly matchId: string;
  /** Otherwise its lease ran out, and its owner may only have been cut off. */
  readonly released: boolean;
}

/**
 * The fence. Renews the leases whose epochs still hold, and names them. Their rows stay locked until the
 * transaction ends, so nothing that it goes on to write for them can land after a claim.
 */
export async function renew({ db, dialect }: Scope, writes: readonly MatchWrite[]): Promise<Set<string>> {
  const entries = JSON.stringify(writes.map(({ matchId, epoch, tick, failures }) => [matchId, epoch, tick, failures]));
  const { rows } = await sql<{ match_id: string }>`
    update leases
    set expires_at = ${dialect.now} + ${sql.lit(LEASE_MS)},
      tick = case when cast(entry.value ->> 2 as integer) > tick then cast(entry.value ->> 2 as integer) else tick end,
      failures = coalesce(cast(entry.value ->> 3 as integer), failures)
    from ${dialect.jsonRows}(${entries}) as entry
    where match_id = entry.value ->> 0 and epoch = cast(entry.value ->> 1 as integer)
    returning match_id`.execute(db);
  return new Set(rows.map((row) => row.match_id));
}

/** The new epoch keeps a write that was delayed on its way from taking the lease back. */
export async function release({ db }: Scope, matchId: string): Promise<void> {
  await db
    .updateTable("leases")
    .set({ expires_at: RELEASED, epoch: sql`epoch + 1` })
    .where("match_id", "=", matchId)
    .execute();
}

export async function releaseAll({ db }: Scope): Promise<void> {
  await db.updateTable("leases").set({ expires_at: RELEASED }).execute();
}

export async function findOrphans({ db, dialect }: Scope): Promise<Orphan[]> {
  const rows = await db
    .selectFrom("leases")
    .select(["match_id", "expires_at"])
    .where("expires_at", "<", dialect.now)
    .orderBy("expires_at")
    .execute();
  return rows.map((row) => ({ matchId: row.match_id, released: row.expires_at === RELEASED }));
}

/** Keeps the match's header and inputs, for an operator. Without its lease it is never claimed again. */
export async function setAside({ db, dialect }: Scope, matchId: string, reason: string): Promise<void> {
  const { tick } = await db
    .deleteFrom("leases")
    .where("match_id", "=", matchId)
    .returning("tick")
    .executeTakeFirstOrThrow();
  await db
    .insertInto("set_aside")
    .values({ match_id: matchId, tick, set_aside_at: dialect.now, reason: JSON.stringify(reason) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function removeJournal({ db }: Scope, matchId: string): Promise<void> {
  for (const table of ["journal_inputs", "journal_headers", "leases"] as const) {
    await db.deleteFrom(table).where("match_id", "=", matchId).execute();
  }
}

/** Takes those of the matches that are still orphans. One whose header cannot be read is set aside. */
export function claim(scope: Scope, matchIds: readonly string[]): Promise<ClaimedMatch[]> {
  return inTransaction(scope, async (transaction) => {
    const { db, dialect } = transaction;
    const { rows } = await sql<{ match_id: string; epoch: number; tick: number; failures: number }>`
      update leases set epoch = epoch + 1, expires_at = ${dialect.now} + ${sql.lit(LEASE_MS)}
      where match_id in (
        select match_id from leases
        where match_id in (${sql.join(matchIds)}) and expires_at < ${dialect.now} ${dialect.skippingLocked})
      returning match_id, epoch, tick, failures`.execute(db);
    const claimed: ClaimedMatch[] = [];
    for (const { match_id, ...lease } of rows) {
      const row = await db
        .selectFrom("journal_headers")
        .select([
          "header",
          sql<number | null>`(select max(position) from journal_inputs where match_id = ${match_id})`.as("last"),
        ])
        .where("match_id", "=", match_id)
        .executeTakeFirst();
      const header = readRow("journal_headers", match_id, () => headerOf(match_id, row?.header ?? ""));
      if (header) claimed.push({ header, ...lease, inputCount: (row?.last ?? -1) + 1 });
      else await setAside(transaction, match_id, "The row of its header is damaged.");
    }
    return claimed;
  });
}

function headerOf(matchId: string, json: string): MatchHeader | undefined {
  const header = readHeader(json);
  return header.matchId === matchId && typeof header.map.hash === "string" ? header : undefined;
}

/** Up to `count` inputs in the order in which they were appended, less any that are damaged. */
export async function readInputs(
  { db }: Scope,
  matchId: string,
  first: number,
  count: number,
): Promise<JournaledInput[]> {
  // As one text, since libsql takes longer to hand over a row than this takes to parse it.
  const { lines } = await db
    .selectFrom("journal_inputs")
    .select(sql<string | null>`string_agg(input, ${"\n"} order by position)`.as("lines"))
    .where("match_id", "=", matchId)
    .where("position", ">=", first)
    .where("position", "<", first + count)
    .executeTakeFirstOrThrow();
  return (lines?.split("\n") ?? []).flatMap((line) => readRow("journal_inputs", matchId, () => inputOf(line)) ?? []);
}

function inputOf(json: string): JournaledInput | undefined {
  const input: JournaledInput = JSON.parse(json);
  const isWhole = Number.isInteger(input.tick) && Number.isInteger(input.player);
  return isWhole && typeof input.action.type === "string" ? input : undefined;
}

export async function hasUnfinishedRoom({ db }: Scope, roomId: string): Promise<boolean> {
  if (!isKey(roomId)) return false;
  const row = await db.selectFrom("leases").select("epoch").where("room_id", "=", roomId).limit(1).executeTakeFirst();
  return row !== undefined;
}
