import { type RawBuilder, sql } from "kysely";
import { StoreError } from "../failure.js";
import { type Dialect, inTransaction, type Session } from "./database.js";

type Migration = (dialect: Dialect) => RawBuilder<unknown>[];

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

/** Migration N makes schema version N. One that has been released never changes: add the next. */
const MIGRATIONS: readonly Migration[] = [createTables];

/** Reads the schema's version, 0 in an empty database, and refuses one that this program does not know. */
export async function checkVersion({ db, dialect }: Session): Promise<number> {
  const { rows: tables } = await dialect.tableNames.execute(db);
  if (!tables.some(({ name }) => name === "schema_version")) return 0;
  const { version } = await db.selectFrom("schema_version").select("version").executeTakeFirstOrThrow();
  if (version > MIGRATIONS.length) {
    throw new StoreError(
      `The database is from a newer lixrace: its schema is version ${version}, and this one knows up to ` +
        `${MIGRATIONS.length}. Nothing was changed. Upgrade lixrace, or use another database.`,
    );
  }
  return version;
}

/** All or nothing, and one process at a time. Kysely's own migrator promises neither on SQLite. */
export async function migrate(session: Session): Promise<void> {
  if ((await checkVersion(session)) === MIGRATIONS.length) return;
  await inTransaction(session, async (transaction) => {
    const { db, dialect } = transaction;
    await dialect.lock(db, "schema");
    for (const migration of MIGRATIONS.slice(await checkVersion(transaction))) {
      for (const statement of migration(dialect)) await statement.execute(db);
    }
    await db.updateTable("schema_version").set({ version: MIGRATIONS.length }).execute();
  });
}
