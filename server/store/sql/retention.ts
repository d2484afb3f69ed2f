import { sql } from "kysely";
import { DAY_MS, fromNow, inTransaction, type Scope, type Visibility } from "./database.js";
import { removeJournal } from "./leases.js";
import { removeMaps, unusedMaps, withMapsLocked } from "./maps.js";

const MATCHES_PER_BATCH = 100;
const GROUPS_PER_BATCH = 200;
const MAPS_PER_BATCH = 5;
const SET_ASIDE_KEPT_MS = 30 * DAY_MS;
const REPORTS_KEPT_MS = 90 * DAY_MS;

/**
 * Looks at one batch of matches from number `after` on, and removes the old ones that are nobody's best time
 * and that `onResult` has heard of.
 * `next` goes on past those that were spared, and is absent once the matches are too young.
 */
export async function removeOldMatches(
  { db, dialect }: Scope,
  visibility: Visibility,
  ageMs: number,
  after: number,
): Promise<{ removed: number; next?: number }> {
  const batch = await db
    .selectFrom("matches")
    .select(["number", sql<number>`${dialect.now} - finished_at`.as("age")])
    .where("visibility", "=", visibility)
    .where("number", ">", after)
    .orderBy("number")
    .limit(MATCHES_PER_BATCH)
    .execute();
  const old = batch.filter(({ age }) => age > ageMs).map(({ number }) => number);
  if (old.length === 0) return { removed: 0 };
  const { numDeletedRows } = await db
    .deleteFrom("matches")
    .where("number", "in", old)
    .where(sql<boolean>`not exists (select 1 from records where match_number = matches.number)`)
    .where(sql<boolean>`not exists (select 1 from solved where match_number = matches.number)`)
    .where(sql<boolean>`not exists (select 1 from deliveries where match_number = matches.number)`)
    .executeTakeFirstOrThrow();
  return { removed: Number(numDeletedRows), next: old.at(-1) };
}

/** Removes one batch, and says how many. A group whose match is unfinished is in use. */
export async function removeUnusedGroups(scope: Scope, unusedMs: number): Promise<number> {
  const { db, dialect } = scope;
  const unused = db
    .selectFrom("player_groups")
    .select("code")
    .where("used_at", "<", fromNow(scope, -unusedMs))
    .where("kept_until", "<", dialect.now)
    .where(sql<boolean>`not exists (select 1 from leases where room_id = player_groups.room_id)`)
    .limit(GROUPS_PER_BATCH)
    .modifyEnd(dialect.skippingLocked);
  return Number((await db.deleteFrom("player_groups").where("code", "in", unused).executeTakeFirst()).numDeletedRows);
}

/** Removes one batch of the maps that are no uploads and that nothing needs. Says how many. */
export function removeUnusedMaps(scope: Scope): Promise<number> {
  return withMapsLocked(scope, async (transaction) => {
    const unused = await unusedMaps(transaction).where("upload_bytes", "is", null).limit(MAPS_PER_BATCH).execute();
    await removeMaps(
      transaction,
      unused.map(({ hash }) => hash),
    );
    return unused.length;
  });
}

/** The few small things that have a time of their own. */
export function removeExpired(scope: Scope): Promise<void> {
  return inTransaction(scope, async (transaction) => {
    const { db, dialect } = transaction;
    await db.deleteFrom("link_codes").where("expires_at", "<", dialect.now).execute();
    await db.deleteFrom("bans").where("expires_at", "<", dialect.now).execute();
    await db.deleteFrom("reports").where("created_at", "<", fromNow(scope, -REPORTS_KEPT_MS)).execute();
    const old = await db
      .deleteFrom("set_aside")
      .where("set_aside_at", "<", fromNow(scope, -SET_ASIDE_KEPT_MS))
      .returning("match_id")
      .execute();
    for (const { match_id } of old) await removeJournal(transaction, match_id);
  });
}
