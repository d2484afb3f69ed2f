import { type SelectQueryBuilder, sql } from "kysely";
import type { KindName } from "../../../shared/courses.js";
import type { MapRef } from "../../../shared/protocol/http.js";
import type { MapSource } from "../../maps/format.js";
import { digest } from "../../maps/hash.js";
import { isKey } from "../keys.js";
import { readRow } from "./damage.js";
import { DAY_MS, fromNow, inTransaction, type Scope, type Tables } from "./database.js";

const TILES_PER_STATEMENT = 100;

/** An id is a path, of any length and with any characters. This fits an index. */
export function digestOfMapId(id: string): string {
  return digest(JSON.stringify(id));
}

export async function hasMap({ db }: Scope, hash: string): Promise<boolean> {
  if (!isKey(hash)) return false;
  return (await db.selectFrom("maps").select("hash").where("hash", "=", hash).executeTakeFirst()) !== undefined;
}

/** Whether the map is kept. If so, it is safe from retention for a while, as a lobby may be waiting on it. */
export async function wantMap({ db, dialect }: Scope, hash: string): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable("maps")
    .set({ wanted_at: dialect.now })
    .where("hash", "=", hash)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}

export function keepMap(scope: Scope, ref: MapRef, source: MapSource): Promise<void> {
  return withMapsLocked(scope, (transaction) => insertMap(transaction, ref, source));
}

/** Maps share tiles and the uploads' total, so they are added and removed by one process at a time. */
export function withMapsLocked<T>(scope: Scope, work: (transaction: Scope) => Promise<T>): Promise<T> {
  return inTransaction(scope, async (transaction) => {
    await transaction.dialect.lock(transaction.db, "maps");
    return work(transaction);
  });
}

/** Removes maps with the tiles that only they use. Call it with the maps locked. */
export async function removeMaps({ db }: Scope, hashes: readonly string[]): Promise<void> {
  if (hashes.length === 0) return;
  await db.deleteFrom("maps").where("hash", "in", hashes).execute();
  await db
    .deleteFrom("tiles")
    .where(sql<boolean>`not exists (select 1 from map_tiles where tile_hash = tiles.hash)`)
    .execute();
}

/** The maps that no match refers to, and that no lobby or opened replay can still be waiting on. */
export function unusedMaps(scope: Scope): SelectQueryBuilder<Tables, "maps", { hash: string }> {
  return scope.db
    .selectFrom("maps")
    .select("hash")
    .where("wanted_at", "<", fromNow(scope, -DAY_MS))
    .where(sql<boolean>`not exists (select 1 from matches where map_hash = maps.hash)`)
    .where(sql<boolean>`not exists (select 1 from journal_headers where map_hash = maps.hash)`)
    .modifyEnd(scope.dialect.skippingLocked);
}

export async function insertMap(transaction: Scope, ref: MapRef, { kind, file, tiles }: MapSource): Promise<void> {
  if (await hasMap(transaction, ref.hash)) return;
  const { db, dialect } = transaction;
  await db
    .insertInto("maps")
    .values({ hash: ref.hash, ref: JSON.stringify(ref), kind, file, wanted_at: dialect.now })
    .execute();
  const all = Object.entries(tiles).map(([path, file], position) => ({ path, file, position, hash: digest(file) }));
  for (let start = 0; start < all.length; start += TILES_PER_STATEMENT) {
    const some = all.slice(start, start + TILES_PER_STATEMENT);
    await db
      .insertInto("tiles")
      .values(some.map(({ hash, file }) => ({ hash, file })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    const uses = some.map(({ path, position, hash }) => ({
      map_hash: ref.hash,
      position,
      path: JSON.stringify(path),
      tile_hash: hash,
    }));
    await db.insertInto("map_tiles").values(uses).execute();
  }
}

export async function findMap({ db }: Scope, hash: string): Promise<{ ref: MapRef; source: MapSource } | undefined> {
  if (!isKey(hash)) return undefined;
  // One statement, so that a map that is added or removed meanwhile is seen whole or not at all.
  const [map, ...rows] = await db
    .selectFrom("maps")
    .select([sql<number>`-1`.as("position"), "ref as name", "kind", "file"])
    .where("hash", "=", hash)
    .unionAll(
      db
        .selectFrom("map_tiles")
        .innerJoin("tiles", "tiles.hash", "tile_hash")
        .select(["position", "path as name", sql<string>`''`.as("kind"), "file"])
        .where("map_hash", "=", hash),
    )
    .orderBy("position")
    .execute();
  if (!map) return undefined;
  return readRow("maps", hash, () => {
    // Copied, because pg's small buffers are views of one pool, all of which would go to the other thread.
    const tiles = Object.fromEntries(rows.map(({ name, file }) => [JSON.parse(name), new Uint8Array(file)]));
    return { ref: JSON.parse(map.name), source: { kind: map.kind as KindName, file: new Uint8Array(map.file), tiles } };
  });
}
