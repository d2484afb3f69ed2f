import { type Kysely, sql } from "kysely";
import { type BackupHead, type Batch, openBackupFile, type Row, writeBackupFile } from "./backup-file.js";
import { failureOf, StoreError } from "./failure.js";
import type { Scope, Tables } from "./sql/database.js";
import { releaseAll } from "./sql/leases.js";
import { checkVersion, migrateTo, SCHEMA_VERSION, tableNames } from "./sql/migrations.js";
import type { Driver } from "./sql/open.js";

/** Each table with its key, and after every table that it refers to. */
const KEYS: { readonly [T in Exclude<keyof Tables, "schema_version">]: readonly (keyof Tables[T] & string)[] } = {
  settings: ["name"],
  maps: ["hash"],
  tiles: ["hash"],
  map_tiles: ["map_hash", "position"],
  map_versions: ["id_digest", "map_hash"],
  uploads: ["number"],
  removed_uploads: ["map_hash"],
  leases: ["match_id"],
  journal_headers: ["match_id"],
  journal_inputs: ["match_id", "position"],
  set_aside: ["match_id"],
  matches: ["number"],
  match_players: ["match_number", "seat"],
  recordings: ["match_number"],
  records: ["player", "map_hash"],
  solved: ["player_id", "map_hash", "practice"],
  deliveries: ["match_number"],
  players: ["id"],
  link_codes: ["digest"],
  player_groups: ["code"],
  bans: ["number"],
  reports: ["number"],
  audit: ["number"],
};

const ROWS_PER_BATCH = 500;
/** One row of these may be megabytes. */
const WIDE_TABLES = ["maps", "tiles", "recordings"];
const WIDE_ROWS_PER_BATCH = 10;

export interface CopyOptions {
  readonly onProgress?: (step: "Saving" | "Checking" | "Restoring", rows: number, total: number) => void;
  readonly signal?: AbortSignal;
}

/** A backup has the tables and columns of its own schema, which may be an older one. */
function anyTables({ db }: Scope): Kysely<Record<string, Row>> {
  return db as unknown as Kysely<Record<string, Row>>;
}

/** Writes the database as it is at one moment, while servers go on using it. Throws a `StoreError`. */
export function backUp(driver: Driver, file: string, { onProgress, signal }: CopyOptions = {}): Promise<BackupHead> {
  const copy = driver.readSnapshot(async (snapshot) => {
    const schema = await checkVersion(snapshot);
    if (schema === 0) throw new StoreError(`No lixrace server has used ${driver.name}, so there is nothing to save.`);
    const present = await tableNames(snapshot);
    const tables = Object.entries(KEYS).filter(([table]) => present.includes(table));
    const head = { schema, takenAt: new Date().toISOString(), rows: 0 };
    for (const [table] of tables) head.rows += await countRows(snapshot, table);

    async function* batches(): AsyncGenerator<Batch> {
      let saved = 0;
      for (const [table, key] of tables) {
        for await (const rows of readTable(snapshot, table, key)) {
          yield { table, rows };
          saved += rows.length;
          onProgress?.("Saving", saved, head.rows);
        }
      }
      if (saved !== head.rows)
        throw new StoreError(`Only ${saved} of the ${head.rows} rows of ${driver.name} can be read.`);
    }
    await writeBackupFile(file, head, batches(), signal);
    return head;
  });
  return explained(copy, `Cannot save ${driver.name} to ${file}`);
}

async function countRows(scope: Scope, table: string): Promise<number> {
  const all = anyTables(scope).selectFrom(table);
  return (await all.select(sql<number>`count(*)`.as("count")).executeTakeFirstOrThrow()).count;
}

async function* readTable(scope: Scope, table: string, key: readonly string[]): AsyncGenerator<Row[]> {
  const columns = sql.join(key.map((column) => sql.id(column)));
  const first = anyTables(scope)
    .selectFrom(table)
    .selectAll()
    .orderBy(columns)
    .limit(WIDE_TABLES.includes(table) ? WIDE_ROWS_PER_BATCH : ROWS_PER_BATCH);
  let rows: Row[] = await first.execute();
  while (rows.length > 0) {
    yield rows;
    const last = rows[rows.length - 1];
    rows = await first.where(sql<boolean>`(${columns}) > (${sql.join(key.map((column) => last[column]))})`).execute();
  }
}

/** Fills an empty database, all or nothing. The file is checked to its end first. Throws a `StoreError`. */
export async function restore(driver: Driver, file: string, options: CopyOptions = {}): Promise<BackupHead> {
  async function eachBatch(step: "Checking" | "Restoring", use: (batch: Batch) => unknown): Promise<BackupHead> {
    const { head, batches, close } = await openBackupFile(file);
    try {
      if (head.schema > SCHEMA_VERSION) {
        throw new StoreError(`The backup ${file} is from a newer lixrace. Nothing was changed. Upgrade lixrace.`);
      }
      let done = 0;
      for await (const batch of batches) {
        options.signal?.throwIfAborted();
        await use(batch);
        done += batch.rows.length;
        options.onProgress?.(step, done, head.rows);
      }
      return head;
    } finally {
      await close();
    }
  }

  const problem = `Cannot restore ${file} into ${driver.name}, so nothing was changed`;
  const head = await explained(
    eachBatch("Checking", () => {}),
    problem,
  );
  const copy = driver.writeAlone(async (transaction) => {
    await clearUnused(transaction, driver.name);
    await migrateTo(transaction, head.schema);
    await eachBatch("Restoring", ({ table, rows }) => anyTables(transaction).insertInto(table).values(rows).execute());
    await migrateTo(transaction, SCHEMA_VERSION);
    for (const [table, [key]] of Object.entries(KEYS)) {
      if (key === "number") await transaction.dialect.continueNumbers(transaction.db, table);
    }
    await releaseAll(transaction);
  });
  await explained(copy, problem);
  return head;
}

/** A server that was started and never visited has left only its tables and settings, so that counts as empty. */
async function clearUnused(transaction: Scope, name: string): Promise<void> {
  const ours = ["schema_version", ...Object.keys(KEYS)];
  const present = await tableNames(transaction);
  for (const table of present) {
    const isOurs = ours.includes(table) && present.includes("schema_version");
    if (!isOurs || (!["schema_version", "settings"].includes(table) && (await countRows(transaction, table)) > 0)) {
      const what = isOurs ? `rows in the table "${table}"` : `a table "${table}"`;
      throw new StoreError(`Cannot restore into ${name}, which is not empty: it has ${what}. Nothing was changed.`);
    }
  }
  await checkVersion(transaction);
  for (const table of ours.reverse()) await transaction.db.schema.dropTable(table).ifExists().execute();
}

async function explained<T>(work: Promise<T>, problem: string): Promise<T> {
  try {
    return await work;
  } catch (error) {
    throw error instanceof StoreError ? error : new StoreError(`${problem}: ${failureOf(error).detail}`);
  }
}
