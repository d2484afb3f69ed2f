import { sql } from "kysely";
import type { MapRef, OwnUpload } from "../../../shared/protocol/http.js";
import type { StoredUpload } from "../../../shared/protocol/moderation.js";
import type { MapSource } from "../../maps/format.js";
import type { Uploader } from "../../maps/loaded-map.js";
import { isKey } from "../keys.js";
import { readRow } from "./damage.js";
import { isoTime, type Scope } from "./database.js";
import { insertMap, removeMaps, unusedMaps, withMapsLocked } from "./maps.js";

/** One address may fill this part of the space for uploads. Its first upload may be larger. */
const SHARE_OF_ADDRESS = 1 / 8;
const EVICTED_AT_ONCE_MAX = 2000;
const OWN_UPLOADS_MAX = 200;

type UploadSender = Pick<Uploader, "address" | "playerId">;

export function keepUpload(
  scope: Scope,
  ref: MapRef,
  source: MapSource,
  totalBytesMax: number,
  sender: UploadSender,
): Promise<"kept" | "no-room" | "removed"> {
  return withMapsLocked(scope, async (transaction) => {
    const { db, dialect } = transaction;
    if (await isRemovedUpload(transaction, ref.hash)) return "removed";
    const wanted = db.updateTable("maps").set({ wanted_at: dialect.now }).where("hash", "=", ref.hash);
    const isNew = !(await wanted.where("upload_bytes", "is not", null).executeTakeFirstOrThrow()).numUpdatedRows;
    const bytes = isNew ? Object.values(source.tiles).reduce((sum, tile) => sum + tile.length, source.file.length) : 0;
    if (isNew) {
      if (!(await makeRoom(transaction, bytes, totalBytesMax, sender))) return "no-room";
      await insertMap(transaction, ref, source);
      await wanted.set({ upload_bytes: bytes, ref: JSON.stringify(ref) }).execute();
    }
    const { playerId = null, address = null } = sender;
    if (isNew || playerId !== null) {
      await db
        .insertInto("uploads")
        .values({ map_hash: ref.hash, player_id: playerId, address, bytes, uploaded_at: dialect.now })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    return "kept";
  });
}

/** Where space is short, uploads that nobody has played or asked for of late give way. If that is not enough, none does. */
async function makeRoom(
  transaction: Scope,
  bytes: number,
  totalBytesMax: number,
  { address }: UploadSender,
): Promise<boolean> {
  const ofSender = sql<number>`case when address = ${address ?? null} then bytes else 0 end`;
  const used = await transaction.db
    .selectFrom("uploads")
    .select(({ fn }) => [fn.sum("bytes").as("total"), fn.sum(ofSender).as("own")])
    .executeTakeFirstOrThrow();
  let overTotal = Number(used.total) + bytes - totalBytesMax;
  let overShare = Number(used.own) - Math.max(0, totalBytesMax * SHARE_OF_ADDRESS - bytes);
  if (overTotal <= 0 && overShare <= 0) return true;

  const unused = await unusedMaps(transaction)
    .select(["upload_bytes", sql<number>`(select sum(${ofSender}) from uploads where map_hash = hash)`.as("own")])
    .where("upload_bytes", "is not", null)
    .orderBy("own", "desc")
    .orderBy("wanted_at")
    .limit(EVICTED_AT_ONCE_MAX)
    .execute();
  const evicted: string[] = [];
  for (const { hash, upload_bytes, own } of unused) {
    if (overTotal <= 0 && overShare <= 0) break;
    evicted.push(hash);
    overTotal -= Number(upload_bytes);
    overShare -= Number(own);
  }
  if (overTotal > 0 || overShare > 0) return false;
  await removeMaps(transaction, evicted);
  return true;
}

export async function isRemovedUpload({ db }: Scope, hash: string): Promise<boolean> {
  if (!isKey(hash)) return false;
  return (await db.selectFrom("removed_uploads").selectAll().where("map_hash", "=", hash).execute()).length > 0;
}

/** It cannot be played or sent again. Its matches leave the public lists and the records, and keep their ratings. */
export async function removeUpload(scope: Scope, hash: string): Promise<boolean> {
  if (!isKey(hash)) return false;
  return withMapsLocked(scope, async (transaction) => {
    const { db } = transaction;
    const { numDeletedRows } = await db.deleteFrom("uploads").where("map_hash", "=", hash).executeTakeFirstOrThrow();
    if (!numDeletedRows) return false;
    await db.insertInto("removed_uploads").values({ map_hash: hash }).execute();
    await db.updateTable("maps").set({ upload_bytes: null, wanted_at: 0 }).where("hash", "=", hash).execute();
    // The very same file may be one of the server's own maps too, whose matches stay as they are.
    const onUpload = db
      .selectFrom("matches")
      .select("number")
      .where("map_hash", "=", hash)
      .where("summary", "like", `%"id":"upload/${hash}"%`);
    for (const table of ["records", "solved"] as const)
      await db.deleteFrom(table).where("match_number", "in", onUpload).execute();
    await db
      .updateTable("matches")
      .set({ visibility: "private" })
      .where("number", "in", onUpload)
      .where("visibility", "=", "listed")
      .execute();
    if (await unusedMaps(transaction).where("hash", "=", hash).executeTakeFirst())
      await removeMaps(transaction, [hash]);
    return true;
  });
}

/** Newest first. Of all senders, or with `player` of that one. */
export async function listUploads(
  { db }: Scope,
  { limit, player }: { limit: number; player?: string },
): Promise<StoredUpload[]> {
  const all = db
    .selectFrom("uploads")
    .innerJoin("maps", "hash", "map_hash")
    .select(["hash", "ref", "bytes", "address", "player_id", "uploaded_at"]);
  const some = player === undefined ? all.where("bytes", ">", 0) : all.where("player_id", "=", player);
  const rows = await some.orderBy("number", "desc").limit(limit).execute();
  return rows.flatMap(({ hash, ref, bytes, address, player_id, uploaded_at }) => {
    const map = readRow<MapRef>("maps", hash, () => JSON.parse(ref));
    return map
      ? { map, bytes, address: address ?? undefined, playerId: player_id ?? undefined, at: isoTime(uploaded_at) }
      : [];
  });
}

export async function listOwnUploads(scope: Scope, player: string): Promise<OwnUpload[]> {
  return (await listUploads(scope, { limit: OWN_UPLOADS_MAX, player })).map(({ map, at }) => ({
    map,
    uploadedAt: at,
  }));
}
