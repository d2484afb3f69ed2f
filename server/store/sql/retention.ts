import { sql } from "kysely";
import type { Session, Visibility } from "./database.js";
import { withMapsLocked } from "./maps.js";

const MATCHES_PER_BATCH = 100;
const MAPS_PER_BATCH = 5;

/**
 * Looks at one batch of matches from number `after` on, and removes the old ones that hold no record.
 * `next` goes on past those that were spared, and is absent once the matches are too young.
 */
export async function removeOldMatches(
  { db, dialect }: Session,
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
    .executeTakeFirstOrThrow();
  return { removed: Number(numDeletedRows), next: old.at(-1) };
}

/** Removes one batch of the maps that are no uploads and that nothing needs, with their own tiles. Says how many. */
export function removeUnusedMaps(session: Session, unwantedMs: number): Promise<number> {
  return withMapsLocked(session, async ({ db, dialect }) => {
    const unused = await db
      .selectFrom("maps")
      .select("hash")
      .where("upload_bytes", "is", null)
      .where("wanted_at", "<", sql<number>`${dialect.now} - ${unwantedMs}`)
      .where(sql<boolean>`not exists (select 1 from matches where map_hash = maps.hash)`)
      .where(sql<boolean>`not exists (select 1 from journal_headers where map_hash = maps.hash)`)
      .limit(MAPS_PER_BATCH)
      .modifyEnd(dialect.skippingLocked)
      .execute();
    if (unused.length === 0) return 0;
    const hashes = unused.map(({ hash }) => hash);
    await db.deleteFrom("maps").where("hash", "in", hashes).execute();
    await db
      .deleteFrom("tiles")
      .where(sql<boolean>`not exists (select 1 from map_tiles where tile_hash = tiles.hash)`)
      .execute();
    return unused.length;
  });
}
