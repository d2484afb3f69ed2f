// A group's `state` is JSON that the store never reads. Its room's id is the fence: only that room can write it.
import { isKey } from "../keys.js";
import { fromNow, HOUR_MS, type Scope } from "./database.js";

/** False if the code is taken. For `keepHours` the group is kept even if nobody uses it. */
export async function createGroup(
  scope: Scope,
  code: string,
  roomId: string,
  state: string,
  keepHours: number = 0,
): Promise<boolean> {
  const { db, dialect } = scope;
  const { numInsertedOrUpdatedRows } = await db
    .insertInto("player_groups")
    .values({ code, room_id: roomId, used_at: dialect.now, kept_until: fromNow(scope, keepHours * HOUR_MS), state })
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirstOrThrow();
  return Boolean(numInsertedOrUpdatedRows);
}

export async function findGroup({ db }: Scope, code: string): Promise<{ roomId: string; state: string } | undefined> {
  if (!isKey(code)) return undefined;
  return db
    .selectFrom("player_groups")
    .select(["room_id as roomId", "state"])
    .where("code", "=", code)
    .executeTakeFirst();
}

/** False unless the room is still the group's. */
export function saveGroup(scope: Scope, code: string, roomId: string, state: string): Promise<boolean> {
  return moveGroup(scope, code, roomId, roomId, state);
}

/** False unless `fromRoomId` is still the group's room. */
export async function moveGroup(
  { db, dialect }: Scope,
  code: string,
  fromRoomId: string,
  toRoomId: string,
  state: string,
): Promise<boolean> {
  const { numUpdatedRows } = await db
    .updateTable("player_groups")
    .set({ room_id: toRoomId, used_at: dialect.now, state })
    .where("code", "=", code)
    .where("room_id", "=", fromRoomId)
    .executeTakeFirstOrThrow();
  return numUpdatedRows > 0;
}

export async function removeGroup({ db }: Scope, code: string): Promise<void> {
  if (isKey(code)) await db.deleteFrom("player_groups").where("code", "=", code).execute();
}
