import { type RawBuilder, sql } from "kysely";
import { StoreError } from "../failure.js";
import { readRow } from "./damage.js";
import { type Dialect, inTransaction, type Scope } from "./database.js";

type Migration = (dialect: Dialect) => (RawBuilder<unknown> | ((transaction: Scope) => Promise<void>))[];

const createTables: Migration = ({ bytesType, serialKeyType, clustered }) => [
  sql`create table schema_version (version integer not null)`,
  sql`insert into schema_version values (0)`,
  sql`create table settings (name text primary key, value text not null)`,

  sql`create table maps (
    hash text primary key, kind text not null, upload_bytes bigint, wanted_at bigint not null,
    ref text not null, file ${bytesType} not null)`,
  sql`create index maps_uploaded on maps (upload_bytes)`,
  sql`create table tiles (hash text primary key, file ${bytesType} not null)`,
  sql`create table map_tiles (
    map_hash text not null references maps on delete cascade, position integer not null,
    path text not null, tile_hash text not null references tiles,
    primary key (map_hash, position)) ${clustered}`,
  sql`create index map_tiles_by_tile on map_tiles (tile_hash)`,

  sql`create table leases (
    match_id text primary key, room_id text not null,
    epoch integer not null, tick integer not null, expires_at bigint not null) ${clustered}`,
  sql`create index leases_by_room on leases (room_id)`,
  sql`create table journal_headers (
    match_id text primary key, map_hash text not null references maps, header text not null)`,
  sql`create table journal_inputs (
    match_id text not null, position integer not null, input text not null,
    primary key (match_id, position)) ${clustered}`,

  sql`create table matches (
    number ${serialKeyType}, id text not null unique, epoch integer not null, map_hash text not null references maps,
    visibility text not null, finished_at bigint not null, summary text not null)`,
  sql`create index matches_by_visibility on matches (visibility, number)`,
  sql`create index matches_by_map on matches (map_hash)`,
  sql`create table recordings (
    match_number bigint primary key references matches on delete cascade, recording text not null)`,
  sql`create table records (
    map_hash text not null, player text not null, ticks integer not null,
    match_number bigint not null unique references matches,
    primary key (player, map_hash)) ${clustered}`,
  sql`create index records_by_time on records (map_hash, ticks, match_number)`,
  sql`create table map_versions (
    id_digest text not null, map_hash text not null references maps on delete cascade,
    primary key (id_digest, map_hash)) ${clustered}`,
];

const addPlayersAndGroups: Migration = ({ serialKeyType, clustered }) => [
  sql`create table players (
    id text primary key, name text not null, name_fixed integer not null default 0, deleted integer not null default 0,
    generation integer not null default 0, recovery_digest text,
    matches integer not null default 0, wins integer not null default 0, rated_matches integer not null default 0,
    mu double precision, sigma double precision, listed_rating integer) ${clustered}`,
  sql`create index players_by_name on players (name)`,
  sql`create index players_by_key on players (recovery_digest) where recovery_digest is not null`,
  sql`create index players_by_rating on players (listed_rating, id) where listed_rating is not null`,
  sql`create table link_codes (digest text primary key, player_id text not null, expires_at bigint not null)`,
  sql`create table player_groups (
    code text primary key, room_id text not null, used_at bigint not null, kept_until bigint not null,
    state text not null)`,
  sql`create index player_groups_by_use on player_groups (used_at)`,

  sql`alter table leases add column failures integer not null default 0`,
  sql`create table set_aside (
    match_id text primary key, tick integer not null, set_aside_at bigint not null, reason text not null)`,

  sql`alter table matches add column group_code text`,
  sql`create index matches_by_group on matches (group_code, number) where group_code is not null`,
  sql`create table match_players (
    match_number bigint not null references matches on delete cascade, seat integer not null, player_id text not null,
    name text, rating_before integer, rating_after integer, provisional integer,
    primary key (match_number, seat)) ${clustered}`,
  sql`create index match_players_by_player on match_players (player_id, match_number)`,
  sql`create table solved (
    player_id text not null, map_hash text not null, practice integer not null, ticks integer not null,
    match_number bigint not null unique references matches on delete cascade,
    primary key (player_id, map_hash, practice)) ${clustered}`,
  sql`create table deliveries (
    match_number bigint primary key references matches on delete cascade,
    due_at bigint not null, failures integer not null default 0)`,
  sql`create index deliveries_by_time on deliveries (due_at)`,

  sql`create table uploads (
    number ${serialKeyType}, map_hash text not null references maps on delete cascade, player_id text, address text,
    bytes bigint not null, uploaded_at bigint not null, unique (player_id, map_hash))`,
  sql`create index uploads_by_map on uploads (map_hash)`,
  sql`create index uploads_by_address on uploads (address)`,
  sql`create table removed_uploads (map_hash text primary key)`,

  sql`create table bans (
    number ${serialKeyType}, kind text not null, player_id text, address text,
    created_at bigint not null, expires_at bigint not null, reason text not null)`,
  sql`create index bans_by_player on bans (player_id)`,
  sql`create index bans_by_address on bans (address)`,
  sql`create table reports (number ${serialKeyType}, created_at bigint not null, entry text not null)`,
  sql`create table audit (number ${serialKeyType}, created_at bigint not null, entry text not null)`,

  sql`insert into uploads (map_hash, bytes, uploaded_at)
    select hash, upload_bytes, wanted_at from maps where upload_bytes is not null order by wanted_at`,
  // Schema 1 kept a player's id only with a record.
  sql`insert into solved select player, map_hash, 0, ticks, match_number from records where player not like 'match-%'`,
  sql`insert into match_players (match_number, seat, player_id) select match_number, 0, player_id from solved`,
  addRecordHolders,
];

/** Each under the name of their latest record. */
async function addRecordHolders({ db }: Scope): Promise<void> {
  const { rows } = await sql<{ player_id: string; count: number; id: string; summary: string }>`
    select player_id, count, id, summary
    from (select player_id, count(*) as count, max(match_number) as latest from solved group by player_id) as holders
    join matches on number = latest`.execute(db);
  for (const { player_id, count, id, summary } of rows) {
    const name = readRow("matches", id, () => JSON.parse(summary).players[0].name.replaceAll("\0", "")) ?? "Guest";
    await sql`insert into players (id, name, matches) values (${player_id}, ${name}, ${count})`.execute(db);
  }
}

/** Migration N makes schema version N. One that has been released never changes: add the next. */
const MIGRATIONS: readonly Migration[] = [createTables, addPlayersAndGroups];

export const SCHEMA_VERSION = MIGRATIONS.length;

export async function tableNames({ db, dialect }: Scope): Promise<string[]> {
  return (await dialect.tableNames.execute(db)).rows.map(({ name }) => name);
}

/** Reads the schema's version, 0 in an empty database, and refuses one that this program does not know. */
export async function checkVersion(scope: Scope): Promise<number> {
  if (!(await tableNames(scope)).includes("schema_version")) return 0;
  const { version } = await scope.db.selectFrom("schema_version").select("version").executeTakeFirstOrThrow();
  if (version > SCHEMA_VERSION) {
    throw new StoreError(
      `The database is from a newer lixrace: its schema is version ${version}, and this one knows up to ` +
        `${SCHEMA_VERSION}. Nothing was changed. Upgrade lixrace, or use another database.`,
    );
  }
  return version;
}

/** All or nothing, and one process at a time. Kysely's own migrator promises neither on SQLite. */
export async function migrate(scope: Scope): Promise<void> {
  if ((await checkVersion(scope)) === SCHEMA_VERSION) return;
  await inTransaction(scope, async (transaction) => {
    await transaction.dialect.lock(transaction.db, "schema");
    await migrateTo(transaction, SCHEMA_VERSION);
  });
}

export async function migrateTo(transaction: Scope, version: number): Promise<void> {
  const { db, dialect } = transaction;
  for (const migration of MIGRATIONS.slice(await checkVersion(transaction), version)) {
    for (const step of migration(dialect)) await (typeof step === "function" ? step(transaction) : step.execute(db));
  }
  await db.updateTable("schema_version").set({ version }).execute();
}
