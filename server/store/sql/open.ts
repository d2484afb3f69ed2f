import type { Database } from "./database.js";

export interface DatabasePlace {
  readonly dataDir: string;
  /** A Postgres URL. Without one, the database is SQLite in the data folder. */
  readonly databaseUrl?: string;
}

// Each driver takes time to load, so only the one in use is.

/** Migrated, and with time limits on its queries. */
export async function openForServer({ dataDir, databaseUrl }: DatabasePlace): Promise<Database> {
  if (databaseUrl) return (await import("./postgres.js")).openPostgres(databaseUrl);
  return (await import("./sqlite.js")).openSqlite(dataDir);
}
