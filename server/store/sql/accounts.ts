// Players' identities: their tokens' generations, names, link codes and recovery keys.
import { type Selectable, sql } from "kysely";
import { friendlyNames } from "../../players/names.js";
import { isKey } from "../keys.js";
import { readRow } from "./damage.js";
import { fromNow, inTransaction, isoTime, type Scope, type Tables } from "./database.js";
import { eraseStoredNames } from "./summaries.js";

export interface StoredPlayer {
  readonly id: string;
  readonly name: string;
  readonly generation: number;
  /** An operator gave the name. */
  readonly nameFixed: boolean;
  readonly hasRecoveryKey: boolean;
}

/** Whom a visitor has proved to be, and the name that they ask for. */
export interface Credentials {
  readonly id: string;
  /** Their token's. Absent for a user of the site's login. */
  readonly generation?: number;
  readonly name?: string;
}

export interface CheckedVisitor {
  /** Absent if there were no credentials, or their token is void. */
  readonly player?: StoredPlayer;
  readonly bannedUntil?: number;
  readonly banReason?: string;
  readonly mutedUntil?: number;
}

const COLUMNS = ["id", "name", "name_fixed", "deleted", "generation", "recovery_digest"] as const;
type Row = Pick<Selectable<Tables["players"]>, (typeof COLUMNS)[number]>;

function accountOf({ id, name, generation, name_fixed, recovery_digest }: Row): StoredPlayer {
  return { id, name, generation, nameFixed: name_fixed === 1, hasRecoveryKey: recovery_digest !== null };
}

/** The player and the bans, in one query. It writes only for a new name, or a player who has no row yet. */
export async function checkVisitor(
  scope: Scope,
  credentials: Credentials | undefined,
  address: string | undefined,
): Promise<CheckedVisitor> {
  const { db, dialect } = scope;
  const id = credentials?.id ?? null;
  type Found = (Row | { id: null }) & { number: number; kind: string | null; expires_at: number; reason: string };
  const { rows } = await sql<Found>`
    select ${sql.raw(COLUMNS.join())}, number, kind, expires_at, reason
    from (select 1) as visitor
    left join players on id = ${id}
    left join bans on (player_id = ${id} or address = ${address && isKey(address) ? address : null}) and expires_at > ${dialect.now}
    order by expires_at desc`.execute(db);
  const [ban, mute] = ["ban", "mute"].map((kind) => rows.find((row) => row.kind === kind));
  const [row] = rows;
  // Whoever is banned gets no new name on the leaderboard.
  const wish =
    credentials && ban && row.id !== null && !row.deleted ? { ...credentials, name: undefined } : credentials;
  return {
    player: wish && (await honor(scope, wish, row.id === null ? undefined : row)),
    bannedUntil: ban?.expires_at,
    banReason: ban && (readRow("bans", ban.number, () => JSON.parse(ban.reason)) ?? ""),
    mutedUntil: mute?.expires_at,
  };
}

async function honor(
  scope: Scope,
  { id, generation, name }: Credentials,
  row: Row | undefined,
): Promise<StoredPlayer | undefined> {
  if (generation !== undefined && generation !== (row?.generation ?? 0)) return undefined;
  // A token of version 0.1.0 and a new user of the login have no row. A user who deleted theirs begins anew.
  if (!row || row.deleted) return addPlayer(scope, id, name);
  if (name === undefined || name === row.name || row.name_fixed) return accountOf(row);
  await scope.db
    .updateTable("players")
    .set({ name })
    .where("id", "=", id)
    .where("name_fixed", "=", 0)
    .where("deleted", "=", 0)
    .execute();
  return accountOf({ ...row, name });
}

/** Without a name, the player gets a friendly one that nobody has. */
export async function addPlayer({ db }: Scope, id: string, name?: string): Promise<StoredPlayer> {
  if (name === undefined) {
    const names = friendlyNames();
    const taken = await db.selectFrom("players").select("name").distinct().where("name", "in", names).execute();
    name = names.find((candidate) => !taken.some((row) => row.name === candidate)) ?? names[0];
  }
  const row = await db
    .insertInto("players")
    .values({ id, name })
    .onConflict((conflict) => conflict.column("id").doUpdateSet({ name, deleted: 0 }))
    .returning(COLUMNS)
    .executeTakeFirstOrThrow();
  return accountOf(row);
}

/** Says when it expires. */
export async function addLink(scope: Scope, playerId: string, digest: string, goodMs: number): Promise<string> {
  const { expires_at } = await scope.db
    .insertInto("link_codes")
    .values({ digest, player_id: playerId, expires_at: fromNow(scope, goodMs) })
    .returning("expires_at")
    .executeTakeFirstOrThrow();
  return isoTime(expires_at);
}

export function redeemLink(scope: Scope, digest: string): Promise<StoredPlayer | undefined> {
  return inTransaction(scope, async (transaction) => {
    const link = await transaction.db
      .deleteFrom("link_codes")
      .where("digest", "=", digest)
      .where("expires_at", ">", scope.dialect.now)
      .returning("player_id")
      .executeTakeFirst();
    return link && findAccount(transaction, "id", link.player_id);
  });
}

export async function setRecoveryKey({ db }: Scope, id: string, digest: string): Promise<void> {
  await db.updateTable("players").set({ recovery_digest: digest }).where("id", "=", id).execute();
}

export function findByRecoveryKey(scope: Scope, digest: string): Promise<StoredPlayer | undefined> {
  return findAccount(scope, "recovery_digest", digest);
}

async function findAccount(
  { db }: Scope,
  by: "id" | "recovery_digest",
  value: string,
): Promise<StoredPlayer | undefined> {
  const row = await db
    .selectFrom("players")
    .select(COLUMNS)
    .where(by, "=", value)
    .where("deleted", "=", 0)
    .executeTakeFirst();
  return row && accountOf(row);
}

/** Voids every token and link code, and replaces the recovery key. Undefined if another device did so first. */
export function signOut(
  scope: Scope,
  { id, generation }: StoredPlayer,
  recoveryDigest?: string,
): Promise<StoredPlayer | undefined> {
  return inTransaction(scope, async ({ db }) => {
    await db.deleteFrom("link_codes").where("player_id", "=", id).execute();
    const row = await db
      .updateTable("players")
      .set({ generation: generation + 1, recovery_digest: recoveryDigest ?? null })
      .where("id", "=", id)
      .where("generation", "=", generation)
      .returning(COLUMNS)
      .executeTakeFirst();
    return row && accountOf(row);
  });
}

/** In every match, record and replay too. While the name is `fixed`, the player cannot change it. */
export async function renamePlayer(scope: Scope, id: string, name: string, fixed: boolean = true): Promise<boolean> {
  if (!isKey(id)) return false;
  return inTransaction(scope, async (transaction) => {
    const { db } = transaction;
    const { numUpdatedRows } = await db
      .updateTable("players")
      .set({ name, name_fixed: fixed ? 1 : 0 })
      .where("id", "=", id)
      .where("deleted", "=", 0)
      .executeTakeFirstOrThrow();
    if (!numUpdatedRows) return false;
    await eraseStoredNames(transaction, id);
    await db
      .updateTable("match_players")
      .set({ name: JSON.stringify(name) })
      .where("player_id", "=", id)
      .execute();
    return true;
  });
}

/** The player's matches, records and uploads stay, with no name and no id. */
export function deletePlayer(scope: Scope, id: string): Promise<void> {
  return inTransaction(scope, async (transaction) => {
    const { db } = transaction;
    const unrated = { matches: 0, wins: 0, rated_matches: 0, mu: null, sigma: null, listed_rating: null };
    await db
      .updateTable("players")
      .set({ deleted: 1, generation: sql`generation + 1`, name: "", name_fixed: 0, recovery_digest: null, ...unrated })
      .where("id", "=", id)
      .execute();
    await eraseStoredNames(transaction, id);
    for (const table of ["match_players", "solved", "link_codes"] as const) {
      await db.deleteFrom(table).where("player_id", "=", id).execute();
    }
    await db.updateTable("uploads").set({ player_id: null }).where("player_id", "=", id).execute();
    await db
      .updateTable("records")
      .set({ player: sql`'match-' || (select id from matches where number = match_number)` })
      .where("player", "=", id)
      .execute();
  });
}
