import type { Generated, Kysely, RawBuilder } from "kysely";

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
  leases: { match_id: string; room_id: string; epoch: number; tick: number; expires_at: number };
  journal_headers: { match_id: string; map_hash: string; header: Json };
  journal_inputs: { match_id: string; position: number; input: Json };
  matches: {
    number: Generated<number>;
    id: string;
    epoch: number;
    map_hash: string;
    visibility: Visibility;
    finished_at: number;
    summary: Json;
  };
  recordings: { match_number: number; recording: Json };
  records: { map_hash: string; player: string; ticks: number; match_number: number };
  map_versions: { id_digest: string; map_hash: string };
}

/** The few words in which SQLite and Postgres differ. Every query is written once, with these. */
export interface Dialect {
  readonly now: RawBuilder<number>;
  /** The function that turns a JSON array into rows with a `value`, so that a batch of any size is one statement. */
  readonly jsonRows: RawBuilder<unknown>;
  /** Ends a select whose leases nobody may claim until its transaction is over. */
  readonly holdingLeases: RawBuilder<unknown>;
  /** Ends a select that locks its rows and passes over those that another has locked. */
  readonly skippingLocked: RawBuilder<unknown>;
  /** Lists the tables, as `name`. */
  readonly tableNames: RawBuilder<{ name: string }>;
  /** Waits until no other transaction holds the lock of this name. */
  lock(transaction: Kysely<Tables>, name: "schema" | "maps"): Promise<void>;
  readonly bytesType: RawBuilder<unknown>;
  readonly serialKeyType: RawBuilder<unknown>;
  /** Ends the definition of a narrow table that is best stored in the order of its key. */
  readonly clustered: RawBuilder<unknown>;
}

/** A database, or a transaction in one. */
export interface Session {
  readonly db: Kysely<Tables>;
  readonly dialect: Dialect;
}

export interface Database extends Session {
  /** Throws if the disk is known to be full, which small writes into space that is already taken would not show. */
  checkSpace(): void;
  close(): Promise<void>;
}

export function inTransaction<T>({ db, dialect }: Session, work: (transaction: Session) => Promise<T>): Promise<T> {
  return db.transaction().execute((transaction) => work({ db: transaction, dialect }));
}
