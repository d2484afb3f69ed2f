import { accessSync, constants, existsSync, mkdirSync, statfsSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Kysely, type SqliteDatabase, SqliteDialect, type SqliteStatement, sql } from "kysely";
import Libsql from "libsql";
import { LRUCache } from "lru-cache";
import { DatabaseFailure, errorCode, failureOf, StoreError } from "../failure.js";
import { type Database, type Dialect, inTransaction, type Scope, type Tables } from "./database.js";
import { releaseAll } from "./leases.js";
import { checkVersion, migrate } from "./migrations.js";
import type { Driver } from "./open.js";

const DATABASE_FILE = "lixrace.db";
const LOCK_FILE = "servers.lock";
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
  tableNames: sql`select name from sqlite_master where type = 'table' and name not like 'sqlite!_%' escape '!'`,
  continueNumbers: async () => {},
  bytesType: sql`blob`,
  serialKeyType: sql`integer primary key autoincrement`,
  clustered: sql`without rowid`,
};

export class Sqlite implements Driver {
  readonly name: string;
  private readonly folder: string;
  private readonly file: string;

  constructor(dataDir: string) {
    this.folder = resolve(dataDir);
    this.file = join(this.folder, DATABASE_FILE);
    this.name = `the database ${this.file}`;
  }

  async openForServer(): Promise<Database> {
    const { connection, database } = this.openAlone();
    try {
      await checkVersion(database);
      connection.exec("pragma journal_mode = wal; pragma synchronous = full");
      await migrate(database);
      // With the folder locked, every lease is a dead server's, and need not be waited out.
      await inTransaction(database, releaseAll);
      connection.exec(`pragma busy_timeout = ${BUSY_WAIT_MS}`);
      return database;
    } catch (error) {
      await database.close();
      throw error instanceof StoreError ? error : this.unusable(error);
    }
  }

  async readSnapshot<T>(work: (snapshot: Scope) => Promise<T>): Promise<T> {
    if (!existsSync(this.file)) throw new StoreError(`There is no database ${this.file}. Name its folder with --data.`);
    const { connection, db } = this.connect();
    try {
      connection.exec("begin deferred");
      return await work({ db, dialect });
    } finally {
      if (connection.inTransaction) connection.exec("rollback");
      await db.destroy();
    }
  }

  async writeAlone<T>(work: (transaction: Scope) => Promise<T>): Promise<T> {
    const { database } = this.openAlone();
    try {
      return await inTransaction(database, work);
    } finally {
      await database.close();
    }
  }

  private openAlone(): { connection: Libsql.Database; database: Database } {
    const { folder, file } = this;
    prepareFolder(folder, file);
    const lock = lockFolder(folder);
    try {
      const { connection, db } = this.connect();
      const close = (): Promise<void> => db.destroy().finally(() => lock.close());
      return { connection, database: { db, dialect, checkSpace: () => checkSpace(folder), close } };
    } catch (error) {
      lock.close();
      throw error;
    }
  }

  private connect(): { connection: Libsql.Database; db: Kysely<Tables> } {
    try {
      const connection = new Libsql(this.file);
      connection.exec(`pragma busy_timeout = ${OPENING_WAIT_MS}; pragma foreign_keys = on`);
      const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: reusingStatements(connection) }) });
      return { connection, db };
    } catch (error) {
      throw this.unusable(error);
    }
  }

  private unusable(error: unknown): StoreError {
    return new StoreError(`Cannot open ${this.name}: ${failureOf(error).detail}`);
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

/**
 * Two servers without Redis would take each other's matches. The system drops this lock however the process ends,
 * and the short wait is for one that is ending just now.
 */
function lockFolder(folder: string): Libsql.Database {
  const lock = new Libsql(join(folder, LOCK_FILE));
  try {
    lock.exec(`pragma busy_timeout = ${BUSY_WAIT_MS}; pragma journal_mode = memory; begin exclusive`);
    return lock;
  } catch (error) {
    lock.close();
    if (!errorCode(error).startsWith("SQLITE_BUSY")) throw error;
    throw new StoreError(
      `Another lixrace server is using the data folder ${folder}. Stop it, or name another folder with --data. ` +
        "Servers that work together need Postgres and Redis.",
    );
  }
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
