import type { Database, Scope } from "./database.js";

export interface DatabasePlace {
  readonly dataDir: string;
  /** A Postgres URL. Without one, the database is SQLite in the data folder. */
  readonly databaseUrl?: string;
}

/** The ways into one database. Each throws a `StoreError` if it cannot be opened. */
export interface Driver {
  /** For the operator. It holds no password. */
  readonly name: string;
  /** Migrated, and with time limits on its queries. */
  openForServer(): Promise<Database>;
  /** `work` sees the database as it was at one moment, and holds no server up. Nothing is made or migrated. */
  readSnapshot<T>(work: (snapshot: Scope) => Promise<T>): Promise<T>;
  /** `work` is one transaction, in a database that no server is using. Nothing is migrated. */
  writeAlone<T>(work: (transaction: Scope) => Promise<T>): Promise<T>;
}

/** Each driver takes time to load, so only the one in use is. */
export async function driverOf({ dataDir, databaseUrl }: DatabasePlace): Promise<Driver> {
  if (databaseUrl) return new (await import("./postgres.js")).Postgres(databaseUrl);
  return new (await import("./sqlite.js")).Sqlite(dataDir);
}
