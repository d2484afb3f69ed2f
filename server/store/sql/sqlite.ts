import { accessSync, constants, mkdirSync, statfsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement, sql } from "kysely";
import Libsql from "libsql";
import { LRUCache } from "lru-cache";
import { DatabaseFailure, errorCode, failureOf, StoreError } from "../failure.js";
import { type Database, type Dialect, inTransaction, type Session, type Tables } from "./database.js";
import { releaseAll } from "./leases.js";
import { checkVersion, migrate } from "./migrations.js";

const DATABASE_FILE = "lixrace.db";
const PRESENCE_FILE = "servers.lock";
const BUSY_WAIT_MS = 1000;
const OPENING_WAIT_MS = 10_000;
const FREE_BYTES_MIN = 256 * 1024;
const PREPARED_STATEMENTS_MAX = 200;

const dialect: Dialect = {
  now: sql`cast(unixepoch('subsec') * 1000 as integer)`,
  jsonRows: sql`json_each`,
  // A transaction has the whole database to itself, so nothing more needs locking.
  holdingLeases: sql``,
  forUpdate: sql``,
  skippingLocked: sql``,
  lock: async () => {},
  tableNames: sql`select name from sqlite_master where type = 'table'`,
  bytesType: sql`blob`,
  serialKeyType: sql`integer primary key autoincrement`,
  clustered: sql`without rowid`,
};

export async function openSqlite(dataDir: string): Promise<Database> {
  const folder = resolve(dataDir);
  const file = join(folder, DATABASE_FILE);
  prepareFolder(folder, file);
  try {
    const connection = new Libsql(file);
    connection.exec(`pragma busy_timeout = ${BUSY_WAIT_MS}`);
    const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: reusingStatements(connection) }) });
    const session = { db, dialect };
    await whenFree(async () => {
      await checkVersion(session);
      connection.exec("pragma journal_mode = wal; pragma synchronous = full; pragma foreign_keys = on");
      await migrate(session);
    });
    const presence = await joinFolder(folder, session);
    return {
      ...session,
      checkSpace: () => checkSpace(folder),
      async close() {
        await db.destroy();
        presence.close();
      },
    };
  } catch (error) {
    if (error instanceof StoreError) throw error;
    throw new StoreError(`Cannot open the database ${file}: ${failureOf(error).detail}`);
  }
}

/** The database holds seat tokens and the secret, so only its owner may read it. */
function prepareFolder(folder: string, file: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    try {
      writeFileSync(file, "", { flag: "wx", mode: 0o600 });
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
      accessSync(file, constants.W_OK);
    }
  } catch (error) {
    throw new StoreError(`Cannot write to the data folder ${folder}: ${failureOf(error).detail}`);
  }
}

function isBusy(error: unknown): boolean {
  return errorCode(error).startsWith("SQLITE_BUSY");
}

/** SQLite does not wait for every lock by itself, and two servers may be starting at once. */
async function whenFree(work: () => Promise<void>): Promise<void> {
  const deadline = performance.now() + OPENING_WAIT_MS;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isBusy(error) || performance.now() > deadline) throw error;
      await sleep(20);
    }
  }
}

/**
 * Each server holds a shared lock on one file, which the system drops however the process ends.
 * Whoever can lock it alone knows that every lease is a dead server's, and need not wait for them to run out.
 */
async function joinFolder(folder: string, session: Session): Promise<Libsql.Database> {
  const presence = new Libsql(join(folder, PRESENCE_FILE));
  try {
    presence.exec("pragma journal_mode = memory; begin exclusive");
    await inTransaction(session, releaseAll);
  } catch (error) {
    if (!isBusy(error)) throw error;
  }
  if (presence.inTransaction) presence.exec("rollback");
  presence.exec("begin");
  await whenFree(async () => void presence.exec("select count(*) from sqlite_master"));
  return presence;
}

function checkSpace(folder: string): void {
  const { blocks, bavail, bsize } = statfsSync(folder);
  // Some network file systems report no size at all.
  if (blocks > 0 && bavail * bsize < FREE_BYTES_MIN) {
    throw new DatabaseFailure("full", `only ${bavail * bsize} bytes are free in ${folder}`);
  }
}

/** Kysely prepares every query anew, which costs more than running it. */
function reusingStatements(connection: Libsql.Database): SqliteDatabase {
  const statements = new LRUCache<string, SqliteStatement>({
    max: PREPARED_STATEMENTS_MAX,
    memoMethod: (text) => prepare(connection, text),
  });
  return {
    prepare: (text) => statements.memo(text),
    close: () => connection.close(),
    get inTransaction() {
      return connection.inTransaction;
    },
  };
}

/**
 * libsql never resets a prepared statement that found the database locked, and every later commit then fails.
 * So the write lock is only ever taken by `exec`, at the start of a transaction, and a lone write gets its own.
 */
function prepare(connection: Libsql.Database, text: string): SqliteStatement {
  const begin = (): void => void connection.exec("begin immediate");
  const statement = connection.prepare(text);
  const onlyReads = /^\s*select\b/.test(text);
  function locked<T>(execute: () => T): T {
    if (onlyReads || connection.inTransaction) return execute();
    begin();
    try {
      const result = execute();
      connection.exec("commit");
      return result;
    } finally {
      if (connection.inTransaction) connection.exec("rollback");
    }
  }
  return {
    reader: statement.reader,
    all: (parameters) => locked(() => statement.all(parameters)),
    run(parameters) {
      if (text !== "begin") return locked(() => statement.run(parameters));
      begin();
      return { changes: 0, lastInsertRowid: 0 };
    },
    iterate: (parameters) => statement.iterate(parameters),
  };
}
