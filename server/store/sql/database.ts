import { type Generated, type Kysely, type RawBuilder, sql } from "kysely";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** libsql aborts the process on a boolean. */
type Flag = 0 | 1;

/** libsql reads a blob as an `ArrayBuffer`. */
type Bytes = Uint8Array | ArrayBuffer;

/** All that users wrote is stored as JSON, whose escapes carry NUL and lone surrogates through either database. */
type Json = string;

export type Visibility = "listed" | "private" | "load-test";

/** Times are milliseconds since 1970, by the database's clock. */
export interface Tables {
  schema_version: { version: number };
  settings: { name: string; value: string };
  maps: { hash: string; ref: Json; kind: string; file: Bytes; upload_bytes: number | null; wanted_at: number };
  tiles: { hash: string; file: Bytes };
  map_tiles: { map_hash: string; position: number; path: Json; tile_hash: string };
  /** The first sender of an upload is charged its `bytes`. A later one has a row too, to find it again. */
  uploads: {
    number: Generated<number>;
    map_hash: string;
    player_id: string | null;
    address: string | null;
    bytes: number;
    uploaded_at: number;
  };
  removed_uploads: { map_hash: string };

  leases: {
    match_id: string;
    room_id: string;
    epoch: number;
    tick: number;
    expires_at: number;
    failures: Generated<number>;
  };
  journal_headers: { match_id: string; map_hash: string; header: Json };
  journal_inputs: { match_id: string; position: number; input: Json };
  /** Takes the place of a match's lease, and leaves its header and inputs where they are. */
  set_aside: { match_id: string; tick: number; set_aside_at: number; reason: Json };

  matches: {
    number: Generated<number>;
    id: string;
    epoch: number;
    map_hash: string;
    visibility: Visibility;
    finished_at: number;
    summary: Json;
    group_code: string | null;
  };
  /**
   * The seats that had an identity. Their names are here and not in the match's JSON, so that one statement renames
   * a player everywhere. Only in a match of schema 1 is `name` null, and in the JSON.
   */
  match_players: {
    match_number: number;
    seat: number;
    player_id: string;
    name: Json | null;
    rating_before: number | null;
    rating_after: number | null;
    provisional: Flag | null;
  };
  recordings: { match_number: number; recording: Json };
  records: { map_hash: string; player: string; ticks: number; match_number: number };
  map_versions: { id_digest: string; map_hash: string };
  solved: { player_id: string; map_hash: string; practice: Flag; ticks: number; match_number: number };
  deliveries: { match_number: number; due_at: number; failures: Generated<number> };

  /** A deleted player's row stays, emptied, so that their tokens stay void. */
  players: {
    id: string;
    /** Has passed `NAME`, so it is safe as plain text. */
    name: string;
    name_fixed: Generated<Flag>;
    deleted: Generated<Flag>;
    generation: Generated<number>;
    recovery_digest: string | null;
    matches: Generated<number>;
    wins: Generated<number>;
    rated_matches: Generated<number>;
    /** Null until a match has counted. */
    mu: number | null;
    sigma: number | null;
    /** Null for a player who is not on the leaderboard. */
    listed_rating: number | null;
  };
  link_codes: { digest: string; player_id: string; expires_at: number };
  player_groups: { code: string; room_id: string; used_at: number; kept_until: number; state: Json };

  bans: {
    number: Generated<number>;
    kind: "ban" | "mute";
    player_id: string | null;
    address: string | null;
    created_at: number;
    expires_at: number;
    reason: Json;
  };
  reports: { number: Generated<number>; created_at: number; entry: Json };
  audit: { number: Generated<number>; created_at: number; entry: Json };
}

/** The few words in which SQLite and Postgres differ. Every query is written once, with these. */
export interface Dialect {
  readonly now: RawBuilder<number>;
  /** The function that turns a JSON array into rows with a `value`, so that a batch of any size is one statement. */
  readonly jsonRows: RawBuilder<unknown>;
  /** Ends a select whose leases nobody may claim until its transaction is over. */
  readonly holdingLeases: RawBuilder<unknown>;
  /** Ends a select that locks its rows. */
  readonly forUpdate: RawBuilder<unknown>;
  /** Ends a select that locks its rows and passes over those that another has locked. */
  readonly skippingLocked: RawBuilder<unknown>;
  /** Lists the tables, as `name`. */
  readonly tableNames: RawBuilder<{ name: string }>;
  /** Waits until no other transaction holds the lock of this name. */
  lock(transaction: Kysely<Tables>, name: "schema" | "maps"): Promise<void>;
  /** After rows have been added with their own `number`, makes the table count on from the highest. */
  continueNumbers(transaction: Kysely<Tables>, table: string): Promise<void>;
  readonly bytesType: RawBuilder<unknown>;
  readonly serialKeyType: RawBuilder<unknown>;
  /** Ends the definition of a narrow table that is best stored in the order of its key. */
  readonly clustered: RawBuilder<unknown>;
}

/** A database, or a transaction in one. */
export interface Scope {
  readonly db: Kysely<Tables>;
  readonly dialect: Dialect;
}

export interface Database extends Scope {
  /** Throws if the disk is known to be full, which small writes into space that is already taken would not show. */
  checkSpace(): void;
  close(): Promise<void>;
}

export function inTransaction<T>({ db, dialect }: Scope, work: (transaction: Scope) => Promise<T>): Promise<T> {
  return db.transaction().execute((transaction) => work({ db: transaction, dialect }));
}

/** A time by the database's clock. `ms` may be negative. */
export function fromNow({ dialect }: Scope, ms: number): RawBuilder<number> {
  return sql`${dialect.now} + cast(${Math.round(ms)} as bigint)`;
}

export function isoTime(ms: number): string {
  return new Date(ms).toISOString();
}
