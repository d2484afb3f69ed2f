import { sql } from "kysely";
import { isKey } from "../keys.js";
import { type ClaimedMatch, LEASE_MS, type MatchWrite } from "../writes.js";
import { inTransaction, type Session } from "./database.js";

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
export async function renew({ db, dialect }: Session, writes: readonly MatchWrite[]): Promise<Set<string>> {
  const entries = JSON.stringify(writes.map(({ matchId, epoch, tick }) => [matchId, epoch, tick]));
  const { rows } = await sql<{ match_id: string }>`
    update leases
    set expires_at = ${dialect.now} + ${sql.lit(LEASE_MS)},
      tick = case when cast(entry.value ->> 2 as integer) > tick then cast(entry.value ->> 2 as integer) else tick end
    from ${dialect.jsonRows}(${entries}) as entry
    where match_id = entry.value ->> 0 and epoch = cast(entry.value ->> 1 as integer)
    returning match_id`.execute(db);
  return new Set(rows.map((row) => row.match_id));
}

/** The new epoch keeps a write that was delayed on its way from taking the lease back. */
export async function release({ db }: Session, matchId: string): Promise<void> {
  await db
    .updateTable("leases")
    .set({ expires_at: RELEASED, epoch: sql`epoch + 1` })
    .where("match_id", "=", matchId)
    .execute();
}

export async function releaseAll({ db }: Session): Promise<void> {
  await db.updateTable("leases").set({ expires_at: RELEASED }).execute();
}

export async function findOrphans({ db, dialect }: Session): Promise<Orphan[]> {
  const rows = await db
    .selectFrom("leases")
    .select(["match_id", "expires_at"])
    .where("expires_at", "<", dialect.now)
    .orderBy("expires_at")
    .execute();
  return rows.map((row) => ({ matchId: row.match_id, released: row.expires_at === RELEASED }));
}

/** Takes those of the matches that are still orphans. */
export function claim(session: Session, matchIds: readonly string[]): Promise<ClaimedMatch[]> {
  return inTransaction(session, async (transaction) => {
    const { db, dialect } = transaction;
    const { rows } = await sql<{ match_id: string; epoch: number; tick: number }>`
      update leases set epoch = epoch + 1, expires_at = ${dialect.now} + ${sql.lit(LEASE_MS)}
      where match_id in (
        select match_id from leases
        where match_id in (${sql.join(matchIds)}) and expires_at < ${dialect.now} ${dialect.skippingLocked})
      returning match_id, epoch, tick`.execute(db);
    const claimed: ClaimedMatch[] = [];
    for (const { match_id, epoch, tick } of rows) {
      const header = await readHeader(transaction, match_id);
      const inputs = await db
        .selectFrom("journal_inputs")
        .select("input")
        .where("match_id", "=", match_id)
        .orderBy("position")
        .execute();
      claimed.push({ header, epoch, tick, inputs: inputs.map(({ input }) => JSON.parse(input)) });
    }
    return claimed;
  });
}

export async function readHeader({ db }: Session, matchId: string): Promise<ClaimedMatch["header"]> {
  const { header } = await db
    .selectFrom("journal_headers")
    .select("header")
    .where("match_id", "=", matchId)
    .executeTakeFirstOrThrow();
  return JSON.parse(header);
}

export async function hasUnfinishedRoom({ db }: Session, roomId: string): Promise<boolean> {
  if (!isKey(roomId)) return false;
  const row = await db.selectFrom("leases").select("epoch").where("room_id", "=", roomId).limit(1).executeTakeFirst();
  return row !== undefined;
}
